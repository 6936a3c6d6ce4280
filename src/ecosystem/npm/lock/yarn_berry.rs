//! The `yarn.lock` of Yarn 2 and later.

use serde_json::Value;

use super::entry::{named, split_npm_name};
use super::yaml::{documents, entries};
use crate::ecosystem::lockfile::{Fit, LockFormat, Locked, Supplier};

pub const FORMAT: LockFormat = LockFormat {
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["__metadata:"])),
    read: |lockfile| parse(&lockfile.text),
};

fn parse(text: &str) -> Result<Vec<Locked>, String> {
    let read = |(_, entry): (&String, &Value)| {
        let (name, location) = split_npm_name(entry["resolution"].as_str()?)?;
        let locked = match location.strip_prefix("npm:") {
            Some(published) => {
                let (version, address) = published
                    .split_once("::")
                    .map_or((published, None), |(version, rest)| (version, Some(rest)));
                named(name, version).located(Supplier::Registry, address)
            }
            // Yarn's own fixes come with the package that they patch, which has an entry too.
            None if location.contains("builtin<") => return None,
            None => named(name, entry["version"].as_str().unwrap_or_default())
                .located(Supplier::of_location(location), Some(location)),
        };
        Some(Locked {
            other_hash: entry["checksum"].as_str().map(str::to_owned),
            ..locked
        })
    };
    Ok(documents(text)?
        .iter()
        .flat_map(entries)
        .filter_map(read)
        .collect())
}
