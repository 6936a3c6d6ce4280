//! Yarn 1's `yarn.lock`, which only looks like YAML.

use serde_json::{Map, Value};

use super::entry::{binding_of_range, elsewhere, published, split_name};
use super::needs;
use crate::ecosystem::lockfile::{
    Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Supplier,
};

pub const FORMAT: LockFormat = LockFormat {
    names: &["yarn.lock"],
    fit: |lockfile| {
        Fit::certain_if(
            lockfile.has_line(&["# yarn lockfile v1", "  version \"", "  \"version\" \""])
                && !lockfile.has_line(&["__metadata:"]),
        )
    },
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let is_content =
        |(_, line): &(usize, &str)| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let mut lines = lockfile
        .text
        .lines()
        .enumerate()
        .filter(is_content)
        .peekable();
    let mut read = Lockfile::default();
    while let Some((index, heading)) = lines.next() {
        let body = std::iter::from_fn(|| lines.next_if(|(_, line)| line.starts_with([' ', '\t'])));
        let fields = fields(body.map(|(_, line)| line));
        let patterns = heading
            .trim_end()
            .strip_suffix(':')
            .map(words)
            .unwrap_or_default();
        if patterns.is_empty() || !fields["version"].is_string() {
            return Err(format!(
                "line {} does not begin a yarn entry with a version",
                index + 1
            ));
        }
        // One heading can hold aliases, and so several names.
        for pattern in patterns {
            let passage = Passage {
                key: pattern.clone(),
                value: fields.clone(),
            };
            let locked = package(&pattern, &fields);
            read.bindings.push(binding_of_range(&pattern, &locked));
            read.entries
                .push(LockEntry::new(locked, passage).used_as(vec![pattern]));
        }
    }
    Ok(read.with_needs(|read| needs::of_yarn_classic(lockfile, read)))
}

/// Bare words and quoted strings, as yarn's own reader parts them: by spaces, commas and colons.
fn words(mut line: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        line = line.trim_start_matches([' ', '\t', ',', ':']);
        let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
        let length = match line.starts_with('"').then(|| strings.next()) {
            Some(Some(Ok(quoted))) => {
                words.push(quoted);
                strings.byte_offset()
            }
            _ if line.is_empty() || line.starts_with('#') => return words,
            _ => {
                let length = line.find([' ', ',', ':']).unwrap_or(line.len());
                words.push(line[..length].to_owned());
                length
            }
        };
        line = &line[length..];
    }
}

/// Several names may share one value. The lines of a nested table become keys such as `dependencies a`.
fn fields<'a>(lines: impl Iterator<Item = &'a str>) -> Value {
    let mut fields = Map::new();
    let mut table = String::new();
    for line in lines {
        let mut keys = words(line);
        let value = if keys.len() > 1 { keys.pop() } else { None };
        let is_nested = line.starts_with("   ");
        for key in keys {
            if !is_nested {
                table.clone_from(&key);
            }
            fields.insert(
                if is_nested {
                    format!("{table} {key}")
                } else {
                    key
                },
                value.clone().into(),
            );
        }
    }
    Value::Object(fields)
}

fn package(pattern: &str, fields: &Value) -> Locked {
    let (name, range) = split_name(pattern).unwrap_or((pattern, ""));
    let name = range
        .strip_prefix("npm:")
        .map_or(name, |real| split_name(real).map_or(real, |(name, _)| name));
    let version = fields["version"].as_str().unwrap_or_default();
    let integrity = fields["integrity"].as_str();
    let is_range = !range.contains(':') || range.starts_with("npm:");
    let Some(resolved) = fields["resolved"].as_str() else {
        return if is_range {
            published(name, version, None, integrity)
        } else {
            elsewhere(name, version, range, integrity)
        };
    };
    // After a repository comes its commit, and after a tarball its SHA-1.
    let (address, sha1) = match resolved.split_once('#') {
        Some((address, sha1)) if Supplier::of_location(resolved) != Supplier::Git => {
            (address, Some(format!("sha1:{sha1}")))
        }
        _ => (resolved, None),
    };
    let hash = integrity.or(sha1.as_deref());
    if is_range {
        published(name, version, Some(address), hash)
    } else {
        elsewhere(name, version, address, hash)
    }
}
