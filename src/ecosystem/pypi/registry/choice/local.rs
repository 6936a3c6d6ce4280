//! A local version such as `1.1+cpu` meets `==1.1`, and outranks `1.1` itself.

use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::registry::{Catalogue, Published};

/// The local versions that meet `==version`, the highest first.
pub fn builds_of<'a>(catalogue: &'a Catalogue, version: &str) -> Vec<&'a Published> {
    let later = catalogue.since(version).iter();
    let mut builds: Vec<&Published> = later
        .skip_while(|published| PYPI.version(&published.version) == PYPI.version(version))
        .take_while(|published| is_build_of(&published.version, version))
        .collect();
    builds.reverse();
    builds
}

pub fn is_build_of(local: &str, version: &str) -> bool {
    local
        .split_once('+')
        .is_some_and(|(public, _)| PYPI.version(public) == PYPI.version(version))
}
