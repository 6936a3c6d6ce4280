//! Changes to what a package declares.

use super::{Evidence, Finding, Rule, Severity};
use crate::base::text;
use crate::diff::Whitespace;
use crate::ecosystem::manifest::{self, Ecosystem, ManifestChange, Section};

const MOST_NAMED: usize = 8;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let manifests = evidence.manifests;
    if let Some(problem) = &manifests.new.problem {
        let message = format!(
            "The manifest cannot be read ({problem}), so its scripts and dependencies were not checked."
        );
        return vec![in_manifest(
            evidence,
            Finding::new(Rule::NotInspected, Severity::Medium, message),
            "",
        )];
    }
    let changes = manifest::changes(manifests);
    let mut findings: Vec<Finding> = new_dependencies(evidence, &changes).into_iter().collect();
    if manifests.old.path.is_none() || manifests.new.path.is_none() {
        return findings;
    }
    let mut report = |rule, message: String, clue: &str| {
        findings.push(in_manifest(
            evidence,
            Finding::new(rule, Severity::Low, message),
            clue,
        ));
    };
    let of = |section| {
        changes
            .iter()
            .filter(move |change| change.section == section)
    };
    // A new year in a copyright line, or other punctuation, is the same licence.
    let essence = |licence: &String| {
        let words = licence.split(|character: char| !character.is_alphanumeric());
        words
            .filter(|word| word.len() != 4 || word.parse::<u16>().is_err())
            .collect::<String>()
            .to_lowercase()
    };
    for change in of(Section::Licence).filter(|change| {
        change
            .values
            .as_ref()
            .map(|value| value.as_ref().map(essence))
            .differs()
    }) {
        let named = change.values.as_ref().map(|value| {
            value
                .as_deref()
                .map_or("none", |name| name.trim_end_matches('.'))
        });
        report(
            Rule::LicenceChange,
            format!("The licence changed from {} to {}.", named.old, named.new),
            "icense",
        );
    }
    let entry_points: Vec<String> = of(Section::EntryPoint)
        .map(|change| change.key.clone())
        .collect();
    if let Some(value) = of(Section::EntryPoint)
        .next()
        .map(|change| change.values.new.as_deref().unwrap_or_default())
    {
        report(
            Rule::EntryPointChange,
            format!("Entry points changed: {}.", listed(&entry_points)),
            value,
        );
    }
    let normal = |name: &String| {
        manifests
            .new
            .ecosystem
            .unwrap_or(Ecosystem::Npm)
            .normal_name(name)
    };
    if let Some(names) = manifests
        .map(|manifest| manifest.name.as_ref())
        .both()
        .filter(|names| names.map(normal).differs())
    {
        report(
            Rule::NameChange,
            format!("The name changed from {} to {}.", names.old, names.new),
            names.new,
        );
    }
    findings
}

fn new_dependencies(evidence: Evidence<'_>, changes: &[ManifestChange]) -> Option<Finding> {
    let is_npm = evidence.manifests.new.ecosystem == Some(Ecosystem::Npm);
    let installed: &[Section] = match is_npm {
        true => &[Section::Dependency, Section::OptionalDependency],
        false => &[Section::Dependency, Section::BuildDependency],
    };
    // An address, a git repository or an alias: the name no longer says what is installed.
    let is_foreign = |value: &str| {
        value
            .split(';')
            .next()
            .is_some_and(|wanted| wanted.contains([':', '/']))
    };
    let mut new: Vec<(&str, Option<&str>)> = Vec::new();
    for change in changes
        .iter()
        .filter(|change| installed.contains(&change.section))
    {
        let Some(value) = change.values.new.as_deref() else {
            continue;
        };
        let before = installed
            .iter()
            .find_map(|&section| evidence.manifests.old.get(section, &change.key));
        let source = |value: &str| {
            value
                .rsplit_once('@')
                .filter(|_| value.starts_with("npm:"))
                .map_or(value, |(alias, _)| alias)
                .to_owned()
        };
        if before.is_none_or(|before| is_foreign(value) && source(before) != source(value)) {
            new.push((&change.key, Some(value).filter(|value| is_foreign(value))));
        }
    }
    new.sort_by_key(|(name, source)| (source.is_none(), *name));
    new.dedup();
    let (first, first_source) = *new.first()?;
    let describe = |(name, source): &(&str, Option<&str>)| match source {
        Some(source) => format!(
            "{name} (from {})",
            text::shortened(source.trim_start_matches('@'), 120)
        ),
        None => (*name).to_owned(),
    };
    let names: Vec<String> = new.iter().map(describe).collect();
    let is_routine = evidence.is_first_release() && first_source.is_none();
    let message = format!(
        "{}: {}.",
        text::counted(new.len(), "new runtime dependency"),
        listed(&names)
    );
    let finding = Finding::new(
        Rule::NewDependency,
        if is_routine {
            Severity::Low
        } else {
            Severity::Medium
        },
        message,
    );
    Some(in_manifest(evidence, finding, first))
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
    let Some(path) = &evidence.manifests.new.path else {
        return finding;
    };
    let plain = |text: &str| text.to_lowercase().replace(['_', '.'], "-");
    let line = || {
        let file = &evidence.comparison[evidence
            .comparison
            .find(path)
            .filter(|_| !clue.is_empty())?];
        let texts = file.texts().ok()??;
        let clue = plain(clue);
        let mut added = file
            .edits(Whitespace::Exact)
            .iter()
            .flat_map(|edit| edit.new.clone());
        added.find(|&line| plain(texts.new.line(line)).contains(&clue))
    };
    finding.at(path, line())
}
