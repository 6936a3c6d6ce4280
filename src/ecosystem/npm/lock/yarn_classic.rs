//! Yarn 1's `yarn.lock`, which only looks like YAML.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::edges::{self, Dependency, Sites, UnmetRange, declared};
use super::entry::{elsewhere, name_of_range, published, split_name};
use super::{fields, yarn_edges};
use crate::ecosystem::lockfile::tree::items;
use crate::ecosystem::lockfile::{
    Fields, Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Supplier,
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
        let table = table(body.map(|(_, line)| line));
        let patterns = heading
            .trim_end()
            .strip_suffix(':')
            .map(words)
            .unwrap_or_default();
        if patterns.is_empty() || !table["version"].is_string() {
            return Err(format!(
                "line {} does not begin a yarn entry with a version",
                index + 1
            ));
        }
        // One heading can hold aliases, and so several names.
        for pattern in patterns {
            let passage = Passage {
                key: pattern.clone(),
                value: table.clone(),
            };
            let locked = package(&pattern, &table);
            let own_keys = ["resolved", "integrity", "uid"];
            let mut fields = fields::of_entry(&table, &locked.name, &own_keys, &["dependencies"]);
            // yarn takes this for the folder to install it in, slashes and all.
            if let Some(name) = table.get("name")
                && *name != name_of_range(&pattern)
            {
                fields.add_value("name", name);
            }
            let entry = LockEntry {
                fields,
                ..LockEntry::new(locked, passage)
            };
            read.entries
                .push(entry.at_site(&pattern, name_of_range(&pattern)));
        }
    }
    Ok(link(lockfile, read))
}

/// The file does not list the project's own packages, so their manifests tell what they ask for.
fn link(lockfile: &LockText<'_>, mut read: Lockfile) -> Lockfile {
    let sites = Sites::of(&read);
    let find = |dependency: &Dependency<'_>| sites.in_range(dependency.name, &dependency.range);
    for user in 0..read.entries.len() {
        let table = read.entries[user].table().clone();
        edges::link_entry(
            &mut read,
            user,
            &declared(&table),
            UnmetRange::ResolvesAgain,
            find,
        );
        if read.entries[user].locked.supplier == Supplier::Workspace {
            read.entries[user].fields = Fields::default();
        }
    }
    let Some(top) = lockfile.manifest("package.json") else {
        return yarn_edges::finish(read, false);
    };
    let workspaces = &top["workspaces"];
    let patterns = items(workspaces.get("packages").unwrap_or(workspaces));
    let members = lockfile.members(patterns, "package.json");
    let has_all_direct = members.is_some();
    let mut manifests = members.unwrap_or_default();
    manifests.push((String::new(), top));
    let own_names: HashSet<&str> = manifests
        .iter()
        .filter_map(|(_, manifest)| manifest["name"].as_str())
        .collect();
    for (folder, manifest) in &manifests {
        let mut dependencies = declared(manifest);
        dependencies.retain(|dependency| {
            find(dependency).is_some() || !own_names.contains(dependency.name)
        });
        edges::link_project(&mut read, folder, Fields::default(), &dependencies, find);
    }
    yarn_edges::finish(read, has_all_direct)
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

/// Several names may share one value.
fn table<'a>(lines: impl Iterator<Item = &'a str>) -> Value {
    let mut table = Map::new();
    let mut outer_keys = Vec::new();
    for line in lines {
        let mut keys = words(line);
        let value = Value::from(if keys.len() > 1 { keys.pop() } else { None });
        if !line.starts_with("   ") {
            table.extend(keys.iter().map(|key| (key.clone(), value.clone())));
            outer_keys = keys;
            continue;
        }
        for outer in &outer_keys {
            let inner = table.entry(outer).or_insert(Value::Null);
            if !inner.is_object() {
                *inner = Map::new().into();
            }
            for key in &keys {
                inner[key] = value.clone();
            }
        }
    }
    Value::Object(table)
}

fn package(pattern: &str, table: &Value) -> Locked {
    let (name, range) = split_name(pattern).unwrap_or((pattern, ""));
    let name = range
        .strip_prefix("npm:")
        .map_or(name, |real| split_name(real).map_or(real, |(name, _)| name));
    let version = table["version"].as_str().unwrap_or_default();
    let integrity = table["integrity"].as_str();
    let is_range = !range.contains(':') || range.starts_with("npm:");
    let Some(resolved) = table["resolved"].as_str() else {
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
