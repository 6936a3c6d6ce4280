//! An archive that contradicts what was asked for, or what its registry says of it.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::in_manifest;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::side::{Pair, Side};
use crate::ecosystem::manifest::{INSTALL_HOOKS, Manifest, Section, npm_manifest};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for side in Side::BOTH {
        let Some(asked) = &evidence.origins[side].release else {
            continue;
        };
        let manifest = evidence.manifests[side];
        let ecosystem = asked.ecosystem;
        if evidence.origins[side].is_yanked {
            let severity = if side == Side::New {
                Severity::Medium
            } else {
                Severity::Low
            };
            findings.push(Finding::new(
                Rule::Yanked,
                severity,
                format!("Version {} was yanked from its registry.", asked.version),
            ));
        }
        let name = manifest.name.as_ref().unwrap_or(&asked.name);
        let version = manifest.version.as_ref().unwrap_or(&asked.version);
        let is_other_name = ecosystem.normal_name(name) != ecosystem.normal_name(&asked.name);
        if is_other_name || ecosystem.version(version) != ecosystem.version(&asked.version) {
            let message = format!(
                "{} {} was asked for, but the archive says it is {name} {version}.",
                asked.name, asked.version
            );
            let finding = Finding::new(Rule::IdentityMismatch, Severity::High, message);
            findings.push(in_manifest(
                evidence,
                finding,
                if is_other_name { name } else { version },
            ));
        }
    }
    if let Some(json) = evidence
        .origins
        .new
        .registry_manifest
        .as_ref()
        .filter(|_| evidence.manifests.new.problem.is_none())
    {
        let contradictions =
            contradictions(&npm_manifest(json), evidence.manifests.new).into_iter();
        findings.extend(contradictions.map(|message| {
            in_manifest(
                evidence,
                Finding::new(Rule::RegistryMismatch, Severity::High, message),
                "",
            )
        }));
    }
    findings
}

fn contradictions(registry: &Manifest, tarball: &Manifest) -> Vec<String> {
    let describe = |what: String, values: Pair<Option<&str>>| {
        let [registry, tarball] = [values.old, values.new]
            .map(|value| value.map_or("nothing".to_owned(), |value| format!("\"{value}\"")));
        format!(
            "For {what} the registry's manifest has {registry}, but the tarball's has {tarball}."
        )
    };
    let manifests = Pair::new(registry, tarball);
    let mut messages = Vec::new();
    for hook in INSTALL_HOOKS {
        // Publishing fills in the build that `binding.gyp` implies, and drops this prefix.
        let scripts = manifests.map(|manifest| {
            manifest
                .get(Section::Hook, hook)
                .filter(|script| *script != "node-gyp rebuild")
        });
        if scripts
            .map(|script| {
                script.map(|script| {
                    script
                        .trim_start_matches("./")
                        .trim_start_matches("node_modules/.bin/")
                })
            })
            .differs()
        {
            messages.push(describe(format!("the {hook} script"), scripts));
        }
    }
    // Publishing also copies optional dependencies among the others, and rewrites the addresses of repositories.
    let dependencies = manifests.map(|manifest| {
        manifest
            .section(Section::Dependency)
            .chain(manifest.section(Section::OptionalDependency))
            .collect::<BTreeMap<_, _>>()
    });
    for name in dependencies
        .old
        .keys()
        .chain(dependencies.new.keys())
        .collect::<BTreeSet<_>>()
    {
        let ranges = dependencies.as_ref().map(|table| table.get(name).copied());
        let essence = |range: &str| {
            let ending: Vec<&str> = range.rsplit(['/', ':']).take(2).collect();
            ending.join("/").replace(".git", "").replace([' ', '*'], "")
        };
        if ranges.map(|range| range.map(essence)).differs() {
            messages.push(describe(format!("the dependency {name}"), ranges));
        }
    }
    messages
}
