//! Changes to what a package declares.

use std::collections::BTreeSet;

use super::{Evidence, Finding, Rule, Severity};
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::base::text;
use crate::diff::Whitespace;
use crate::ecosystem::manifest::{self, ManifestChange, Section, Values};

const MOST_NAMED: usize = 8;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let manifests = evidence.manifests;
    if !manifests.new.is_read() {
        return Vec::new();
    }
    let changes = manifest::changes(manifests);
    let mut findings = Vec::from_iter(new_dependencies(evidence, &changes));
    if manifests.old.path.is_some() && manifests.new.path.is_some() {
        findings.extend(licence_change(evidence, &changes));
        findings.extend(entry_point_change(evidence, &changes));
        findings.extend(name_change(evidence));
    }
    findings
}

fn licence_change(evidence: Evidence<'_>, changes: &[ManifestChange]) -> Option<Finding> {
    let change = changes
        .iter()
        .find(|change| change.section == Section::Licence)?;
    let licences = change
        .values
        .as_ref()
        .map(|values| values.as_ref().map(Values::to_string));
    let both = licences.as_ref().map(Option::as_deref).both();
    if both.is_some_and(|it| manifest::is_same_licence(it.old, it.new)) {
        return None;
    }
    let Pair { old, new } = licences.as_ref().map(|licence| {
        licence
            .as_deref()
            .map_or("none", |name| name.trim_end_matches('.'))
    });
    let finding = Finding::new(
        Rule::LicenceChange,
        Severity::Low,
        format!("The licence changed from {old} to {new}."),
    );
    // The key is `license` or `License`.
    Some(in_manifest(evidence, finding, "icense"))
}

fn entry_point_change(evidence: Evidence<'_>, changes: &[ManifestChange]) -> Option<Finding> {
    let changed: Vec<&ManifestChange> = changes
        .iter()
        .filter(|change| change.section == Section::EntryPoint)
        .collect();
    let clue = changed
        .first()?
        .values
        .new
        .as_ref()
        .map(Values::to_string)
        .unwrap_or_default();
    let keys: Vec<String> = changed.iter().map(|change| change.key.clone()).collect();
    let message = format!("Entry points changed: {}.", listed(&keys));
    Some(in_manifest(
        evidence,
        Finding::new(Rule::EntryPointChange, Severity::Low, message),
        &clue,
    ))
}

fn name_change(evidence: Evidence<'_>) -> Option<Finding> {
    let names = evidence
        .manifests
        .map(|manifest| manifest.name.as_deref())
        .both()?;
    if !names
        .map(|name| evidence.manifests.new.ecosystem.normal_name(name))
        .differs()
    {
        return None;
    }
    let message = format!("The name changed from {} to {}.", names.old, names.new);
    Some(in_manifest(
        evidence,
        Finding::new(Rule::NameChange, Severity::Low, message),
        names.new,
    ))
}

struct NewDependency<'a> {
    name: &'a str,
    is_for_build: bool,
    home: Option<&'a EntryPath>,
    /// Its requirement, if that is an address, a repository or an alias: the name then does not say what is installed.
    foreign: Option<&'a Values>,
}

fn new_dependencies(evidence: Evidence<'_>, changes: &[ManifestChange]) -> Option<Finding> {
    let mut new: Vec<NewDependency<'_>> = changes
        .iter()
        .filter_map(|change| new_dependency(evidence, change))
        .collect();
    new.sort_by_key(|dependency| (dependency.foreign.is_none(), dependency.name));
    new.dedup_by_key(|dependency| (dependency.name, dependency.foreign));
    let first = new.first()?;
    let describe = |NewDependency { name, foreign, .. }: &NewDependency<'_>| match foreign {
        Some(source) => format!(
            "{name} (from {})",
            text::shortened(source.to_string().trim_start_matches('@'), 120)
        ),
        None => (*name).to_owned(),
    };
    let names: Vec<String> = new.iter().map(describe).collect();
    let message = format!(
        "{}: {}.",
        text::counted(new.len(), noun(&new)),
        listed(&names)
    );
    let is_routine = evidence.is_first_release() && first.foreign.is_none();
    let severity = if is_routine {
        Severity::Low
    } else {
        Severity::Medium
    };
    Some(in_file(
        evidence,
        Finding::new(Rule::NewDependency, severity, message),
        first.home,
        first.name,
    ))
}

fn noun(new: &[NewDependency<'_>]) -> &'static str {
    match new
        .iter()
        .filter(|dependency| dependency.is_for_build)
        .count()
    {
        0 => "new runtime dependency",
        count if count == new.len() => "new build dependency",
        _ => "new runtime or build dependency",
    }
}

fn new_dependency<'a>(
    evidence: Evidence<'a>,
    change: &'a ManifestChange,
) -> Option<NewDependency<'a>> {
    let ecosystem = evidence.manifests.new.ecosystem;
    let installed = ecosystem.installed_sections();
    let after = change
        .values
        .new
        .as_ref()
        .filter(|_| installed.contains(&change.section))?;
    let sources = |values: &Values| -> BTreeSet<String> {
        values
            .iter()
            .filter_map(|value| ecosystem.foreign_source(value))
            .map(str::to_owned)
            .collect()
    };
    let is_foreign = !sources(after).is_empty();
    let before = std::iter::once(&change.section)
        .chain(installed)
        .find_map(|&section| evidence.manifests.old.get(section, &change.key));
    let is_new = before.is_none_or(|before| !sources(after).is_subset(&sources(before)));
    is_new.then_some(NewDependency {
        name: &change.key,
        is_for_build: change.section == Section::BuildDependency,
        home: evidence.manifests.new.home_of(change.section, &change.key),
        foreign: is_foreign.then_some(after),
    })
}

fn listed(names: &[String]) -> String {
    let shown = names[..names.len().min(MOST_NAMED)].join(", ");
    if names.len() > MOST_NAMED {
        format!("{shown} and {} more", names.len() - MOST_NAMED)
    } else {
        shown
    }
}

/// Places a finding in the manifest, at the first added line that holds `clue`.
pub fn in_manifest(evidence: Evidence<'_>, finding: Finding, clue: &str) -> Finding {
    in_file(
        evidence,
        finding,
        evidence.manifests.new.path.as_ref(),
        clue,
    )
}

/// The same for any file that declares something.
pub fn in_file(
    evidence: Evidence<'_>,
    finding: Finding,
    path: Option<&EntryPath>,
    clue: &str,
) -> Finding {
    let Some(path) = path else {
        return finding;
    };
    let plain = |text: &str| text.to_lowercase().replace(['_', '.'], "-");
    let line = || {
        let file = &evidence.comparison[evidence
            .comparison
            .find(path)
            .filter(|_| !clue.is_empty())?];
        // Only the line is lost: the file keeps the reason, which becomes a finding of its own.
        let Ok(texts) = file.read() else {
            return None;
        };
        let clue = plain(clue);
        let mut added = file
            .edits(Whitespace::Exact)
            .iter()
            .flat_map(|edit| edit.new.clone());
        added.find(|&line| plain(texts.new.line(line)).contains(&clue))
    };
    finding.at(path, line())
}
