//! Which of a package's scripts run at install, and which files they name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use serde_json::Value;

use super::command::{named_files, words};
use super::gyp;
use crate::archive::Package;
use crate::ecosystem::manifest::{Manifest, Section, resolved};

/// The scripts that npm runs when it installs a package from a registry.
pub const INSTALL_HOOKS: [&str; 3] = ["preinstall", "install", "postinstall"];
/// npm builds a package that has it, even if no script says so.
pub const GYP_FILE: &str = "binding.gyp";
/// A command that runs scripts by name holds one of these. In `node-gyp build`, the word names no script.
const RUNNERS: [&str; 7] = ["npm", "NPM", "yarn", "bun", "run", "concurrently", "turbo"];

/// The package itself, or one that it bundles.
pub struct ScriptOwner<'a> {
    pub json: &'a Value,
    /// Empty for the package itself.
    pub folder: &'a str,
    /// Stands before the names of its scripts.
    pub prefix: String,
}

pub struct Script<'a> {
    pub section: Section,
    pub key: String,
    pub command: &'a str,
}

type Commands<'a> = BTreeMap<&'a str, &'a str>;

impl<'a> ScriptOwner<'a> {
    pub fn top(json: &'a Value) -> Self {
        ScriptOwner {
            json,
            folder: "",
            prefix: String::new(),
        }
    }

    pub fn scripts(&self) -> Vec<Script<'a>> {
        let table = self.json["scripts"].as_object().into_iter().flatten();
        let commands: Commands<'a> = table
            .filter_map(|(name, command)| Some((name.as_str(), command.as_str()?)))
            .collect();
        let reached = reached_by_hooks(&commands);
        let describe = |(name, command): (&str, &'a str)| Script {
            section: if INSTALL_HOOKS.contains(&name) {
                Section::Hook
            } else if reached.contains(name) {
                Section::HookStep
            } else {
                Section::Script
            },
            key: format!("{}{name}", self.prefix),
            command,
        };
        commands.into_iter().map(describe).collect()
    }

    pub fn add_run_files(&self, manifest: &mut Manifest, package: &Package) {
        let gyp_file = resolved(&format!("{}/{GYP_FILE}", self.folder));
        for script in self
            .scripts()
            .iter()
            .filter(|script| script.section != Section::Script)
        {
            let mut named = named_files(script.command, self.folder, package);
            if script.command.contains("gyp") && package.entry(&gyp_file).is_some() {
                named.insert(gyp_file.clone());
            }
            for path in named {
                manifest.add_run_file(script.section, &script.key, path);
            }
        }
        gyp::add_run_files(manifest, &gyp_file, package);
    }
}

/// The hooks, the scripts that they run through any number of others, and the `pre` and `post` of those.
fn reached_by_hooks<'a>(commands: &Commands<'a>) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut followed_words = BTreeSet::new();
    let mut waiting = Vec::from(INSTALL_HOOKS.map(str::to_owned));
    while let Some(name) = waiting.pop() {
        let Some((&name, command)) = commands.get_key_value(name.as_str()) else {
            continue;
        };
        if !reached.insert(name) || !RUNNERS.iter().any(|runner| command.contains(runner)) {
            continue;
        }
        for word in words(command).filter(|word| followed_words.insert(*word)) {
            for called in scripts_named(word, commands) {
                waiting.extend(["pre", "", "post"].map(|stage| format!("{stage}{called}")));
            }
        }
    }
    reached
}

/// Runners of several scripts also take `npm:build` and `build:*`.
fn scripts_named<'a>(word: &str, commands: &Commands<'a>) -> Vec<&'a str> {
    let name = word.strip_prefix("npm:").unwrap_or(word);
    match name.split_once('*') {
        Some((start, _)) => {
            let from_start = commands.range::<str, _>((Bound::Included(start), Bound::Unbounded));
            from_start
                .map(|(name, _)| *name)
                .take_while(|name| name.starts_with(start))
                .collect()
        }
        None => Vec::from_iter(commands.get_key_value(name).map(|(name, _)| *name)),
    }
}
