//! What the entries of all these lockfiles have in common.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::ecosystem::Version;
use crate::ecosystem::lockfile::{Claim, Locked, Supplier};
use crate::ecosystem::npm::NPM;

/// A release that says where its tarball is, if it says so at all. Any web address may be a registry's, so the
/// package is looked up in the configured one and held to the hash.
pub fn published(
    name: &str,
    version: &str,
    address: Option<&str>,
    integrity: Option<&str>,
) -> Locked {
    if let Some(address) = address.filter(|address| Supplier::of_location(address) != Supplier::Url)
    {
        return elsewhere(name, version, address, integrity);
    }
    let mut locked = Locked::new(NPM, name, version);
    let claim = address.map_or(Claim::Unknown, |address| claim(address, name, version));
    locked.add_artifact(address, claim, integrity);
    locked
}

/// One from a repository, an address or a path.
pub fn elsewhere(name: &str, version: &str, location: &str, integrity: Option<&str>) -> Locked {
    let is_tarball = [".tgz", ".tar.gz", ".tar"]
        .iter()
        .any(|ending| location.contains(ending));
    let supplier = match location.split_once(':') {
        Some(("workspace" | "root", _)) => Supplier::Workspace,
        Some(("link" | "portal" | "file", path)) if !is_tarball => Supplier::of_folder(path),
        _ => Supplier::of_location(location),
    };
    let mut locked = Locked::new(NPM, name, version).supplied_by(supplier, location);
    locked.add_artifact(None, Claim::Unknown, integrity);
    locked
}

/// `key` is a name, perhaps with a version or a range. A patch that is carried over to the next version is the same.
pub fn patch(key: &str, description: &str) -> Locked {
    Locked::new(NPM, name_of_range(key), "").supplied_by(Supplier::Patch, description)
}

/// `range` is `name@range`, as yarn heads an entry, or a bare name.
pub fn name_of_range(range: &str) -> &str {
    split_name(range).map_or(range, |(name, _)| name)
}

/// `@scope/b` of the names that lead to a package, such as `a/@scope/b`.
pub fn last_name(key: &str) -> &str {
    let mut starts = key
        .rmatch_indices('/')
        .map(|(slash, _)| slash + 1)
        .chain([0]);
    let last = starts.next().unwrap_or(0);
    let scope = starts.next().filter(|&start| key[start..].starts_with('@'));
    &key[scope.unwrap_or(last)..]
}

pub fn is_version(text: &str) -> bool {
    Version::semantic(text).is_regular()
}

/// Splits `name@rest`, where the name may be `@scope/name`.
pub fn split_name(spec: &str) -> Option<(&str, &str)> {
    let at = spec.get(1..)?.find('@')? + 1;
    Some((&spec[..at], &spec[at + 1..]))
}

fn claim(address: &str, name: &str, version: &str) -> Claim {
    Url::parse(address).map_or(Claim::Unknown, |address| {
        claim_of_path(address.path(), name, version)
    })
}

/// Registries serve a tarball as `…/NAME/-/BASE-VERSION.tgz`, and a few as `…/NAME/VERSION/…`.
pub fn claim_of_path(path: &str, name: &str, version: &str) -> Claim {
    let path = percent_decode_str(path).decode_utf8_lossy();
    if path.split('/').any(|part| part == "..") {
        return Claim::OtherRelease;
    }
    let is_package = |folder: &str| {
        let outer = folder
            .strip_suffix(name)
            .and_then(|outer| outer.strip_suffix('/'));
        // `@other/name` is not `name`.
        outer.is_some_and(|outer| {
            name.starts_with('@')
                || !outer
                    .rsplit('/')
                    .next()
                    .is_some_and(|part| part.starts_with('@'))
        })
    };
    let base = name.rsplit('/').next().unwrap_or(name);
    let is_tarball = |file: &str| {
        [name, base]
            .iter()
            .any(|stem| file == format!("{stem}-{version}.tgz"))
            || file == format!("{version}.tgz")
    };
    let file = path.rsplit('/').next().unwrap_or_default();
    let is_this = match path.split_once("/-/") {
        Some((folder, file)) => is_package(folder) && is_tarball(file),
        None if path
            .split_once(&format!("/{version}/"))
            .is_some_and(|(folder, _)| is_package(folder)) =>
        {
            true
        }
        None if crate::ecosystem::name_and_version(file).1.is_some() => is_tarball(file),
        None => return Claim::Unknown,
    };
    if is_this {
        Claim::ThisRelease
    } else {
        Claim::OtherRelease
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_names_one_release() {
        for (path, name, expected) in [
            ("npm/a/-/a-1.0.0.tgz?token=t", "a", Claim::ThisRelease),
            ("@s%2fa/-/a-1.0.0.tgz", "@s/a", Claim::ThisRelease),
            ("@s/a/-/@s/a-1.0.0.tgz", "@s/a", Claim::ThisRelease),
            ("download/@s/a/1.0.0/0a1b", "@s/a", Claim::ThisRelease),
            ("@s/a/-/a-1.0.0.tgz", "a", Claim::OtherRelease),
            ("b/-/a-1.0.0.tgz", "a", Claim::OtherRelease),
            ("a/-/a-1.0.1.tgz", "a", Claim::OtherRelease),
            (
                "a/-/../../b/-/b-1.0.0.tgz#/a/-/a-1.0.0.tgz",
                "a",
                Claim::OtherRelease,
            ),
            ("b-2.0.0.tgz", "a", Claim::OtherRelease),
            ("blobs/0a1b", "a", Claim::Unknown),
        ] {
            assert_eq!(
                claim(&format!("https://example.invalid/{path}"), name, "1.0.0"),
                expected,
                "{path}"
            );
        }
    }
}
