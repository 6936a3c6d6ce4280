//! Where node finds a module.

use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::ecosystem::manifest::resolved;

/// `target` is relative to the top of the package.
pub fn find(target: &str, package: &Package) -> Option<EntryPath> {
    ["", ".js", "/index.js"]
        .into_iter()
        .map(|ending| resolved(&format!("{target}{ending}")))
        .find(|path| package.entry(path).is_some())
}
