//! Where the registry's copy of a manifest contradicts the tarball's.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::side::Pair;
use crate::ecosystem::manifest::{Manifest, Section};
use crate::ecosystem::npm::manifest::INSTALL_HOOKS;

/// One sentence each. In the pairs here, old is the registry's and new the tarball's.
pub fn contradictions(registry: &Manifest, tarball: &Manifest) -> Vec<String> {
    let manifests = Pair::new(registry, tarball);
    let mut messages = Vec::new();
    for hook in INSTALL_HOOKS {
        let scripts = manifests.map(|manifest| written_script(manifest, hook));
        if scripts.map(|script| script.map(command_essence)).differs() {
            messages.push(describe(&format!("the {hook} script"), scripts));
        }
    }
    let dependencies = manifests.map(dependencies);
    let names: BTreeSet<_> = dependencies
        .old
        .keys()
        .chain(dependencies.new.keys())
        .collect();
    for name in names {
        let ranges = dependencies.as_ref().map(|table| table.get(name).copied());
        if ranges.map(|range| range.map(range_essence)).differs() {
            messages.push(describe(&format!("the dependency {name}"), ranges));
        }
    }
    messages
}

/// Publishing fills in the build that `binding.gyp` implies.
fn written_script<'a>(manifest: &'a Manifest, hook: &str) -> Option<&'a str> {
    manifest
        .get(Section::Hook, hook)?
        .only()
        .filter(|script| *script != "node-gyp rebuild")
}

/// Publishing drops this prefix.
fn command_essence(script: &str) -> &str {
    script
        .trim_start_matches("./")
        .trim_start_matches("node_modules/.bin/")
}

/// Publishing copies optional dependencies among the others.
fn dependencies(manifest: &Manifest) -> BTreeMap<&str, &str> {
    let all = manifest
        .section(Section::Dependency)
        .chain(manifest.section(Section::OptionalDependency));
    all.filter_map(|(name, ranges)| Some((name, ranges.only()?)))
        .collect()
}

/// Publishing rewrites the addresses of repositories.
fn range_essence(range: &str) -> String {
    let ending: Vec<&str> = range.rsplit(['/', ':']).take(2).collect();
    ending.join("/").replace(".git", "").replace([' ', '*'], "")
}

fn describe(what: &str, values: Pair<Option<&str>>) -> String {
    let Pair {
        old: registry,
        new: tarball,
    } = values.map(|value| value.map_or("nothing".to_owned(), |value| format!("\"{value}\"")));
    format!("For {what} the registry's manifest has {registry}, but the tarball's has {tarball}.")
}
