//! What the entries of all these lockfiles have in common.

use crate::ecosystem::lockfile::{Locked, Supplier};
use crate::ecosystem::npm::NPM;

/// npm leaves addresses out if it is told to.
pub fn named(name: &str, version: &str) -> Locked {
    Locked {
        may_omit_address: true,
        ..Locked::new(NPM, name, version)
    }
}

/// Splits `name@rest`, where the name may be `@scope/name`.
pub fn split_npm_name(spec: &str) -> Option<(&str, &str)> {
    let at = spec.get(1..)?.find('@')? + 1;
    Some((&spec[..at], &spec[at + 1..]))
}

/// A web address may be a registry's, so the package is looked up there and held to the lockfile's hash.
pub fn source_of_tarball(address: &str) -> Supplier {
    match Supplier::of_location(address) {
        Supplier::Url => Supplier::Registry,
        other => other,
    }
}
