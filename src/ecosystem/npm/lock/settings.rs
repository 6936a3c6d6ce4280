//! The options that pnpm and bun copy into their lockfiles, where they let code run or come from elsewhere.

use serde_json::Value;

use super::entry::split_name;
use crate::ecosystem::lockfile::tree::{items, members, written};
use crate::ecosystem::lockfile::{LockEntry, Locked, Supplier};
use crate::ecosystem::npm::NPM;

/// Lists of the packages whose install scripts may run.
const TRUST_LISTS: [&str; 2] = ["trustedDependencies", "onlyBuiltDependencies"];
const HOOKS_CHECKSUM: &str = "pnpmfileChecksum";

pub fn read(root: &Value) -> Vec<LockEntry> {
    let mut entries = Vec::new();
    for list in TRUST_LISTS {
        for name in items(&root[list]) {
            entries.push(setting(&format!("{list} {}", written(name)), ""));
        }
    }
    for (name, wanted) in members(&root["overrides"]) {
        if let Some(source) = other_source(name, &written(wanted)) {
            entries.push(setting(&format!("overrides {name}"), source));
        }
    }
    if let Some(checksum) = root.get(HOOKS_CHECKSUM) {
        entries.push(setting(HOOKS_CHECKSUM, &written(checksum)));
    }
    entries
}

fn setting(name: &str, value: &str) -> LockEntry {
    LockEntry::without_passage(Locked::new(NPM, name, "").supplied_by(Supplier::Setting, value))
}

/// `None` for an override that only picks a version, as ordinary upgrades do.
fn other_source<'a>(name: &str, wanted: &'a str) -> Option<&'a str> {
    match wanted.split_once(':') {
        Some(("workspace" | "catalog", _)) => None,
        Some(("npm", alias)) => {
            Some(split_name(alias).map_or(alias, |(real, _)| real)).filter(|real| *real != name)
        }
        Some(_) => Some(wanted),
        None => (wanted.contains('/') && !wanted.starts_with('$')).then_some(wanted),
    }
}
