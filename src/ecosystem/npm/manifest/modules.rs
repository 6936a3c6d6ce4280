//! Where node finds a module.

use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::code::Kind;
use crate::ecosystem::manifest::resolved;

/// `target` is relative to the top of the package.
pub fn find(target: &str, package: &Package) -> Option<EntryPath> {
    ["", ".js", "/index.js"]
        .into_iter()
        .map(|ending| resolved(&format!("{target}{ending}")))
        .find(|path| package.entry(path).is_some())
}

/// What a pattern such as `test/*.js` offers on purpose. One that offers everything says nothing of its tests.
pub fn tests_matching(target: &str, package: &Package) -> Vec<EntryPath> {
    let Some((start, end)) = target.split_once('*') else {
        return Vec::new();
    };
    let offered = resolved(target);
    if !Kind::is_in_tests(&offered) && !Kind::is_in_docs(&offered) {
        return Vec::new();
    }
    let fits = |path: &&EntryPath| {
        let rest = path.bytes().strip_prefix(start.as_bytes());
        rest.is_some_and(|rest| rest.ends_with(end.as_bytes()))
    };
    let paths = package.entries.iter().map(|entry| &entry.path);
    paths.filter(fits).cloned().collect()
}
