//! The `yarn.lock` of Yarn 2 and later.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::form_urlencoded;

use super::entry::{binding_of_range, elsewhere, published, split_name};
use super::needs;
use crate::ecosystem::lockfile::tree::{self, members, written};
use crate::ecosystem::lockfile::{
    Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Seal, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["yarn.lock"],
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["__metadata:", "\"__metadata\":"])),
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut read = Lockfile::default();
    for document in tree::of_yaml(&lockfile.text)? {
        let cache_key = written(&document["__metadata"]["cacheKey"]);
        for (ranges, entry) in members(&document) {
            let key = entry["resolution"].as_str().unwrap_or(ranges).to_owned();
            let own = Passage {
                key,
                value: entry.clone(),
            };
            let heading = Passage::new(&own.key, "ranges", ranges.split(", ").collect());
            match package(entry, &cache_key) {
                Some(locked) => {
                    let uses: Vec<String> = ranges.split(", ").map(str::to_owned).collect();
                    read.bindings
                        .extend(uses.iter().map(|range| binding_of_range(range, &locked)));
                    read.entries.push(LockEntry {
                        locked,
                        uses,
                        passages: vec![own, heading],
                    });
                }
                None => read.rest.extend([own, heading]),
            }
        }
    }
    Ok(read.with_needs(|read| needs::of_yarn_berry(lockfile, read)))
}

/// A resolution is `name@protocol:location::parameters`. `None` for what is no package of its own.
fn package(entry: &Value, cache_key: &str) -> Option<Locked> {
    let (name, reference) = split_name(entry["resolution"].as_str()?)?;
    let (location, parameters) = reference.split_once("::").unwrap_or((reference, ""));
    let version = written(&entry["version"]);
    let locked = match location.split_once(':') {
        Some(("npm", version)) => {
            let archive = form_urlencoded::parse(parameters.as_bytes())
                .filter(|(key, _)| key == "__archiveUrl")
                .last();
            published(
                name,
                version,
                archive.as_ref().map(|(_, address)| &**address),
                None,
            )
        }
        Some(("patch", patched)) if is_built_in(patched, name) => return None,
        Some(("patch", _)) => {
            Locked::new(NPM, name, &version).supplied_by(Supplier::Patch, reference)
        }
        _ => Locked {
            place: Some(reference.to_owned()),
            ..elsewhere(name, &version, location, None)
        },
    };
    Some(Locked {
        seal: seal(&entry["checksum"], cache_key),
        ..locked
    })
}

/// Yarn's own fixes to a registry's package, which has an entry too.
fn is_built_in(patched: &str, name: &str) -> bool {
    let Some((source, patches)) = patched.split_once('#') else {
        return false;
    };
    let source = percent_decode_str(source).decode_utf8_lossy();
    let is_published = source
        .strip_prefix(name)
        .and_then(|rest| rest.strip_prefix("@npm:"))
        .is_some_and(super::entry::is_version);
    let is_own = |patch: &str| {
        let patch = patch
            .trim_start_matches("optional!")
            .trim_start_matches('~');
        patch.starts_with("builtin<") && patch.ends_with('>')
    };
    is_published && patches.split('&').all(is_own)
}

/// Yarn 2 and 3 leave out the prefix when it is the file's cache key.
fn seal(checksum: &Value, cache_key: &str) -> Option<Seal> {
    let checksum = Some(written(checksum)).filter(|checksum| !checksum.is_empty())?;
    let (scheme, digest) = checksum.split_once('/').unwrap_or((cache_key, &checksum));
    Some(Seal {
        scheme: scheme.to_owned(),
        digest: digest.to_owned(),
        is_current: scheme == cache_key,
    })
}
