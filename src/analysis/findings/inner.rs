//! What an inner archive does as a whole. Its members are read by the other rules, like any file.

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::Oddity;
use crate::base::text;
use crate::compare::InnerArchive;
use crate::ecosystem::manifest::{self, Manifest, Section};

const INSTALLED: [Section; 3] = [
    Section::Dependency,
    Section::OptionalDependency,
    Section::PeerDependency,
];

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for archive in &evidence.comparison.inner_archives {
        let is_installed = installs(evidence.manifests.new, archive);
        let severity = if is_installed {
            Severity::High
        } else {
            Severity::Medium
        };
        let ambiguity = |oddity: &Oddity| Finding {
            path: oddity.path.clone(),
            ..Finding::new(Rule::AmbiguousArchive, severity, oddity.kind.to_string())
        };
        findings.extend(archive.oddities.iter().map(ambiguity));
        if is_installed {
            findings.extend(hooks(evidence, archive));
        }
    }
    findings
}

/// Whether a `file:` dependency names it.
fn installs(outer: &Manifest, archive: &InnerArchive) -> bool {
    let dependencies = INSTALLED
        .into_iter()
        .flat_map(|section| outer.section(section));
    dependencies
        .flat_map(|(_, values)| values.iter())
        .any(|wanted| manifest::resolved(wanted.trim_start_matches("file:")) == archive.path)
}

fn hooks(evidence: Evidence<'_>, archive: &InnerArchive) -> impl Iterator<Item = Finding> {
    archive
        .manifests
        .new
        .section(Section::Hook)
        .filter_map(move |(key, values)| {
            let command = text::shortened(&values.to_string(), 120);
            let finding = match archive.manifests.old.get(Section::Hook, key) {
                Some(old) if old == values => return None,
                Some(_) => Finding::new(
                    Rule::ChangedHook,
                    Severity::Medium,
                    format!("The install script ({key}) of this dependency changed to: {command}"),
                ),
                None => Finding::new(
                    Rule::InstallHook,
                    evidence.severity_of_new(),
                    format!("This dependency has a new install script ({key}): {command}"),
                ),
            };
            Some(finding.at(&archive.path, None))
        })
}
