//! Code that runs by itself: at install, at build, or whenever Python starts.

use super::manifest::in_manifest;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Text};
use crate::compare::{Content, FileChange, Status};
use crate::diff::Whitespace;
use crate::ecosystem;
use crate::ecosystem::manifest::{self, ManifestChange, Section};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let changes = manifest::changes(evidence.manifests);
    let mut findings: Vec<Finding> = changes
        .iter()
        .filter_map(|change| declared(evidence, change))
        .collect();
    let scripts = scripts_that_hooks_run(evidence);
    for (_, file) in evidence
        .comparison
        .changed()
        .filter(|(_, file)| file.status != Status::Deleted)
    {
        if let Some((does, line)) = runs_by_itself(evidence, file, Side::New) {
            findings.extend(if runs_by_itself(evidence, file, Side::Old).is_some() {
                changed_script(evidence, file, &format!("which {does}"))
            } else {
                let message = format!(
                    "This {} {does}.",
                    if evidence.is_first_release() {
                        "file"
                    } else {
                        "new code"
                    }
                );
                Some(
                    Finding::new(Rule::InstallHook, evidence.severity_of_new(), message)
                        .at(file.path(), line),
                )
            });
        } else if let Some((_, section)) = scripts.iter().find(|(path, _)| path == file.path()) {
            let when = if *section == Section::Hook {
                "installed"
            } else {
                "built"
            };
            findings.extend(changed_script(
                evidence,
                file,
                &format!("which runs when the package is {when}"),
            ));
        }
    }
    findings
}

fn declared(evidence: Evidence<'_>, change: &ManifestChange) -> Option<Finding> {
    let key = &change.key;
    let new = &change.values.new.as_ref()?.to_string();
    let command = text::shortened(new, 120);
    let finding = match (change.section, &change.values.old) {
        (Section::Hook, None) if evidence.is_first_release() => Finding::new(
            Rule::InstallHook,
            Severity::Medium,
            format!("The package has an install script ({key}): {command}"),
        ),
        (Section::Hook, None) => Finding::new(
            Rule::InstallHook,
            Severity::High,
            format!("A new install script ({key}) runs by itself: {command}"),
        ),
        (Section::Hook, Some(old)) => {
            let severity = if only_version_differs(evidence, Pair::new(&old.to_string(), new)) {
                Severity::Low
            } else {
                Severity::Medium
            };
            Finding::new(
                Rule::ChangedHook,
                severity,
                format!("The install script ({key}) changed to: {command}"),
            )
        }
        (Section::Build, _) => {
            let message = format!(
                "The package has a {}{key}, which runs when it is built.",
                if evidence.is_first_release() {
                    ""
                } else {
                    "new "
                }
            );
            let finding = Finding::new(Rule::BuildScript, Severity::Medium, message);
            return Some(if new.is_empty() {
                in_manifest(evidence, finding, "macro")
            } else {
                finding.at(&new.as_str().into(), None)
            });
        }
        _ => return None,
    };
    Some(in_manifest(evidence, finding, &format!("\"{key}\"")))
}

/// The files that hooks name which both versions have. A new hook is a finding already.
fn scripts_that_hooks_run(evidence: Evidence<'_>) -> Vec<(EntryPath, Section)> {
    let Pair { old, new } = evidence.manifests;
    let mut scripts = Vec::new();
    for section in [Section::Hook, Section::Build] {
        for (_, commands) in new
            .section(section)
            .filter(|(key, _)| old.get(section, key).is_some())
        {
            let paths = commands
                .iter()
                .flat_map(|command| new.ecosystem.files_run_by(command, new));
            scripts.extend(paths.map(|path| (path, section)));
        }
    }
    scripts
}

/// What the file does, and from which line.
fn runs_by_itself(
    evidence: Evidence<'_>,
    file: &FileChange,
    side: Side,
) -> Option<(&'static str, Option<u32>)> {
    let path = file.paths()[side]?;
    let starter = ecosystem::ALL
        .iter()
        .find_map(|ecosystem| ecosystem.self_starter(path, evidence.manifests[side]))?;
    let Some(is_active) = starter.is_active_line else {
        return Some((starter.effect, None));
    };
    // What cannot be read may have such a line.
    let Ok(Some(texts)) = file.texts() else {
        return Some((starter.effect, None));
    };
    let line = (0..texts[side].line_count()).find(|&line| is_active(texts[side].line(line)))?;
    Some((starter.effect, Some(line)))
}

fn changed_script(evidence: Evidence<'_>, file: &FileChange, which: &str) -> Option<Finding> {
    if matches!(file.content, Content::Same) {
        return None;
    }
    let texts = file.texts().ok().flatten();
    let is_routine =
        texts.is_some_and(|texts| only_version_differs(evidence, texts.plain().map(Text::as_str)));
    let (severity, message) = if is_routine {
        (
            Severity::Low,
            format!("Only the version changed in this file, {which}."),
        )
    } else {
        (Severity::Medium, format!("This file, {which}, changed."))
    };
    let line = file
        .edits(Whitespace::Exact)
        .first()
        .map(|edit| edit.new.start);
    Some(Finding::new(Rule::ChangedHook, severity, message).at(file.path(), line))
}

fn only_version_differs(evidence: Evidence<'_>, texts: Pair<&str>) -> bool {
    let versions = evidence.manifests.map(|manifest| {
        manifest
            .version
            .as_deref()
            .map(|version| version.trim_start_matches('v'))
    });
    // The package chooses its version, which must not be able to hold code.
    let is_plain = |version: &str| {
        version.starts_with(|first: char| first.is_ascii_digit())
            && version
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
    };
    versions
        .both()
        .filter(|versions| versions.into_iter().all(is_plain))
        .is_some_and(|versions| texts.old.replace(versions.old, versions.new) == texts.new)
}
