//! Code that runs by itself: at install, at build, or whenever Python starts.

use std::collections::HashSet;

use super::manifest::{in_file, in_manifest};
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

    for file in files_to_check(evidence) {
        if let Some((does, line)) = runs_by_itself(evidence, file, Side::New) {
            findings.extend(self_starter(evidence, file, does, line));
        } else if let Some(when) = moment(evidence, file.path()) {
            findings.extend(changed_script(
                evidence,
                file,
                &format!("which runs when the package is {when}"),
            ));
        }
    }
    findings.extend(changed_imports(evidence));
    findings
}

/// When a hook that both versions have runs the file. A new hook is a finding already.
fn moment(evidence: Evidence<'_>, path: &EntryPath) -> Option<&'static str> {
    Some(match manifest::lasting_runner(evidence.manifests, path)? {
        Section::Build => "built",
        _ => "installed",
    })
}

/// Of the hooks that both versions have. A new hook is a finding already.
fn changed_imports(evidence: Evidence<'_>) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let index = comparison.index(Side::New);
    // A hook's own file has been reported as that, and a manifest changes in every release.
    let is_told = |file: &FileChange| {
        file.status == Status::Unchanged
            || moment(evidence, file.path()).is_some()
            || runs_by_itself(evidence, file, Side::New).is_some()
            || evidence.manifests.new.path.as_ref() == Some(file.path())
    };
    let mut findings = Vec::new();
    let mut reported = HashSet::new();
    for (id, hook) in comparison
        .all()
        .filter(|(_, file)| is_lasting_hook(evidence, file))
    {
        let Some(language) = index.files.language(id) else {
            continue;
        };
        let reach = index.reach_of_hook(id, language);
        let which = format!("which the hook {} imports", hook.path());
        for &file in reach
            .runs
            .iter()
            .filter(|&&file| !is_told(&comparison[file]))
        {
            if reported.insert(file) {
                findings.extend(changed_script(evidence, &comparison[file], &which));
            }
        }
        let doubtful = reach.may_run.iter().map(|&file| &comparison[file]);
        let doubtful: Vec<&FileChange> = doubtful.filter(|file| !is_told(file)).collect();
        findings.extend(doubtful.first().map(|first| {
            let message = format!(
                "Could not tell whether the hook {} runs {}, such as this: only a computed import, or a function that it is not seen to call, leads there.",
                hook.path(),
                text::counted(doubtful.len(), "changed file"),
            );
            Finding::new(Rule::ChangedHook, Severity::Medium, message).at(first.path(), None)
        }));
    }
    findings
}

fn is_lasting_hook(evidence: Evidence<'_>, file: &FileChange) -> bool {
    let starts_itself = |side: Side| {
        file.paths()[side]
            .is_some_and(|path| ecosystem::self_starter(path, evidence.manifests[side]).is_some())
    };
    moment(evidence, file.path()).is_some() || Side::BOTH.into_iter().all(starts_itself)
}

/// The changed ones, and those that only the old manifest may have kept from running.
fn files_to_check(evidence: Evidence<'_>) -> impl Iterator<Item = &FileChange> {
    let comparison = evidence.comparison;
    let disarmed = evidence.manifests.old.disarmed_files.iter();
    let unchanged = disarmed
        .filter_map(|path| Some(&comparison[comparison.find(path)?]))
        .filter(|file| file.status == Status::Unchanged);
    comparison
        .changed()
        .map(|(_, file)| file)
        .filter(|file| file.status != Status::Deleted && !file.is_inner())
        .chain(unchanged)
}

fn self_starter(
    evidence: Evidence<'_>,
    file: &FileChange,
    does: &str,
    line: Option<u32>,
) -> Option<Finding> {
    let is_disarmed = evidence
        .manifests
        .map(|it| it.disarmed_files.contains(file.path()));
    if runs_by_itself(evidence, file, Side::Old).is_some() && (is_disarmed.new || !is_disarmed.old)
    {
        return changed_script(evidence, file, &format!("which {does}"));
    }
    let what = if evidence.is_first_release() {
        "file"
    } else {
        "new code"
    };
    Some(
        Finding::new(
            Rule::InstallHook,
            Severity::High,
            format!("This {what} {does}."),
        )
        .at(file.path(), line),
    )
}

fn declared(evidence: Evidence<'_>, change: &ManifestChange) -> Option<Finding> {
    let key = &change.key;
    let home = evidence.manifests.new.home_of(change.section, key);
    let new = &change.values.new.as_ref()?.to_string();
    let command = text::shortened(new, 120);
    let finding = match (change.section, &change.values.old) {
        (Section::Hook, None) if evidence.is_first_release() => Finding::new(
            Rule::InstallHook,
            Severity::High,
            format!("The package has an install script ({key}): {command}"),
        ),
        (Section::Hook, None) => Finding::new(
            Rule::InstallHook,
            Severity::High,
            format!("A new install script ({key}) runs by itself: {command}"),
        ),
        // If there was no hook before, that is the finding.
        (Section::HookStep, None)
            if evidence
                .manifests
                .old
                .section(Section::Hook)
                .next()
                .is_some() =>
        {
            Finding::new(
                Rule::ChangedHook,
                Severity::Medium,
                format!("An install script now also runs the script {key}: {command}"),
            )
        }
        (Section::Hook | Section::HookStep, Some(old)) => {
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
        (Section::Build, _) => return build_step(evidence, change),
        _ => return None,
    };
    let finding = finding.in_short(format!("{key}: {command}"));
    // A bundled package's name stands before that of its script.
    let script = key.rsplit(' ').next().unwrap_or(key);
    Some(in_file(evidence, finding, home, &format!("\"{script}\"")))
}

fn build_step(evidence: Evidence<'_>, change: &ManifestChange) -> Option<Finding> {
    let new = if evidence.is_first_release() {
        ""
    } else {
        "new "
    };
    let key = &change.key;
    let finding = if evidence.origins.new.is_built_at_install {
        let message =
            format!("The package has a {new}{key}, which runs at install, as no wheel is taken.");
        Finding::new(Rule::InstallHook, Severity::High, message)
    } else {
        let message = format!("The package has a {new}{key}, which runs when it is built.");
        Finding::new(Rule::BuildScript, Severity::Medium, message)
    };
    let finding = finding.in_short(format!("{new}{key}"));
    Some(match change.values.new.as_ref()?.iter().last()? {
        "" => in_manifest(evidence, finding, "macro"),
        script => finding.at(&manifest::resolved(script), None),
    })
}

/// What the file does, and from which line.
fn runs_by_itself(
    evidence: Evidence<'_>,
    file: &FileChange,
    side: Side,
) -> Option<(&'static str, Option<u32>)> {
    let path = file.paths()[side]?;
    let starter = ecosystem::self_starter(path, evidence.manifests[side])?;
    let Some(is_active) = starter.is_active_line else {
        return Some((starter.effect, None));
    };
    // What cannot be read may have such a line now, and is not known to have had one.
    let texts = match (file.read(), file.unread(), side) {
        (Err(_), _, Side::Old) => return None,
        (Err(_), _, Side::New) | (_, Some(_), Side::New) => return Some((starter.effect, None)),
        (Ok(texts), _, _) => texts,
    };
    let line = (0..texts[side].line_count()).find(|&line| is_active(texts[side].line(line)))?;
    Some((starter.effect, Some(line)))
}

fn changed_script(evidence: Evidence<'_>, file: &FileChange, which: &str) -> Option<Finding> {
    if matches!(file.content, Content::Same) {
        return None;
    }
    // A change that cannot be read is not routine.
    let is_routine = file
        .read()
        .is_ok_and(|texts| only_version_differs(evidence, texts.plain().map(Text::as_str)));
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
    let finding = Finding::new(Rule::ChangedHook, severity, message).at(file.path(), line);
    Some(finding.in_short(format!("{} changed", file.path())))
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
