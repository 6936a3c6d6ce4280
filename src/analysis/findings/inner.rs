//! What an inner archive does as a whole. Its members are read by the other rules, like any file.

use std::collections::BTreeMap;

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::{Fault, Oddity};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::compare::Status;
use crate::ecosystem;
use crate::ecosystem::manifest::{self, Manifest, Section};

const INSTALLED: [Section; 3] = [
    Section::Dependency,
    Section::OptionalDependency,
    Section::PeerDependency,
];

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let installed = Pair::from_fn(|side| installed_archives(evidence, side));
    let mut findings = Vec::new();
    for archive in &evidence.comparison.inner_archives {
        let severity = if installed.new.contains_key(&archive.path) {
            Severity::High
        } else {
            Severity::Medium
        };
        let ambiguity = |oddity: &Oddity| Finding {
            path: oddity.path.clone(),
            ..Finding::new(Rule::AmbiguousArchive, severity, oddity.kind.to_string())
        };
        findings.extend(archive.oddities.iter().map(ambiguity));
    }
    findings.extend(hooks_of_installed(evidence, &installed));
    findings
}

/// The files that `file:` dependencies name, each with the name of one.
fn installed_archives(evidence: Evidence<'_>, side: Side) -> BTreeMap<EntryPath, &str> {
    let dependencies = INSTALLED
        .into_iter()
        .flat_map(|section| evidence.manifests[side].section(section));
    dependencies
        .flat_map(|(name, values)| {
            values
                .iter()
                .filter(|wanted| ecosystem::is_named_like_archive(wanted))
                .map(move |wanted| (manifest::resolved(wanted.trim_start_matches("file:")), name))
        })
        .filter(|(path, _)| evidence.comparison.packages[side].entry(path).is_some())
        .collect()
}

/// An archive that did not change counts too, once a dependency comes to name it.
fn hooks_of_installed(
    evidence: Evidence<'_>,
    installed: &Pair<BTreeMap<EntryPath, &str>>,
) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let mut spare = Pair::from_fn(|_| limits::INNER_ARCHIVE_BYTES);
    let mut read = |side: Side, path: &EntryPath| {
        let entry = comparison.packages[side]
            .entry(path)
            .ok_or(Fault::NotAnArchive)?;
        // A failed try costs as much as the limit, so it is the last.
        let (package, manifest) = ecosystem::open_entry(entry, std::mem::take(&mut spare[side]))?;
        spare[side] = package.spare_bytes;
        Ok::<_, Fault>(manifest)
    };
    let earlier: BTreeMap<&str, &EntryPath> = installed
        .old
        .iter()
        .map(|(path, &name)| (name, path))
        .collect();
    let mut findings = Vec::new();
    for (path, name) in &installed.new {
        let is_unchanged = comparison
            .find(path)
            .is_some_and(|id| comparison[id].status == Status::Unchanged);
        if is_unchanged && installed.old.contains_key(path) {
            continue;
        }
        match read(Side::New, path) {
            Ok(new) => {
                // An old version that cannot be opened excuses nothing.
                let old = earlier
                    .get(name)
                    .and_then(|old| read(Side::Old, old).ok())
                    .unwrap_or_default();
                findings.extend(
                    hooks(evidence, Pair::new(&old, &new)).map(|finding| finding.at(path, None)),
                );
            }
            Err(fault) => {
                let message =
                    format!("This dependency's install scripts could not be read: {fault}");
                findings
                    .push(Finding::new(Rule::NotInspected, Severity::High, message).at(path, None));
            }
        }
    }
    findings
}

fn hooks(evidence: Evidence<'_>, manifests: Pair<&Manifest>) -> impl Iterator<Item = Finding> {
    manifests
        .new
        .section(Section::Hook)
        .filter_map(move |(key, values)| {
            let command = text::shortened(&values.to_string(), 120);
            match manifests.old.get(Section::Hook, key) {
                Some(old) if old == values => None,
                Some(_) => Some(Finding::new(
                    Rule::ChangedHook,
                    Severity::Medium,
                    format!("The install script ({key}) of this dependency changed to: {command}"),
                )),
                None => Some(Finding::new(
                    Rule::InstallHook,
                    evidence.severity_of_new(),
                    format!("This dependency has a new install script ({key}): {command}"),
                )),
            }
        })
}
