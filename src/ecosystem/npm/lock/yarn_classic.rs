//! Yarn 1's `yarn.lock`, which only looks like YAML.

use super::entry::{named, source_of_tarball, split_npm_name};
use crate::ecosystem::lockfile::{Fit, LockFormat, Locked, Supplier};

pub const FORMAT: LockFormat = LockFormat {
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["# yarn lockfile v1", "  version \""])),
    read: |lockfile| parse(&lockfile.text),
};

fn parse(text: &str) -> Result<Vec<Locked>, String> {
    let mut lines = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        .peekable();
    let mut locked = Vec::new();
    while let Some((index, heading)) = lines.next() {
        let body = std::iter::from_fn(|| lines.next_if(|(_, line)| line.starts_with([' ', '\t'])));
        let fields: Vec<(&str, &str)> = body
            .filter_map(|(_, line)| line.strip_prefix("  ")?.split_once(' '))
            .collect();
        let field = |name| {
            fields
                .iter()
                .rfind(|(key, _)| *key == name)
                .map(|(_, value)| value.trim().trim_matches('"'))
        };
        let first_pattern = heading
            .trim_end()
            .strip_suffix(':')
            .and_then(|patterns| patterns.split(", ").next());
        let entry = first_pattern
            .and_then(|pattern| split_npm_name(pattern.trim_matches('"')))
            .zip(field("version"));
        let ((name, range), version) = entry.ok_or_else(|| {
            format!(
                "line {} does not begin a yarn entry with a version",
                index + 1
            )
        })?;
        let name = range.strip_prefix("npm:").map_or(name, |real| {
            split_npm_name(real).map_or(real, |(name, _)| name)
        });
        let source = match field("resolved") {
            _ if range.starts_with("http") && !range.contains(".git") => Supplier::Url,
            Some(address) => source_of_tarball(address),
            None if range.contains(':') && !range.starts_with("npm:") => {
                Supplier::of_location(range)
            }
            None => Supplier::Registry,
        };
        let (address, sha1) =
            match field("resolved").map(|address| (address, address.split_once('#'))) {
                Some((_, Some((address, sha1)))) if source == Supplier::Registry => {
                    (Some(address), Some(format!("sha1:{sha1}")))
                }
                other => (other.map(|(address, _)| address), None),
            };
        locked.push(
            named(name, version)
                .located(source, address)
                .hashed(field("integrity").or(sha1.as_deref())),
        );
    }
    Ok(locked)
}
