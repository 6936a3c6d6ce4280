//! Code that runs by itself: at install, at build, or whenever Python starts.

use super::manifest::in_manifest;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Text};
use crate::compare::{Content, FileChange, Status};
use crate::diff::Whitespace;
use crate::ecosystem::manifest::{self, Ecosystem, ManifestChange, Section};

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
    let new = change.values.new.as_ref()?;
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
            let severity = if only_version_differs(evidence, Pair::new(old, new)) {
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
        for (_, command) in new
            .section(section)
            .filter(|(key, _)| old.get(section, key).is_some())
        {
            let words = |command| {
                str::split(command, [' ', ';', '&', '|', '(', ')', '"', '\''])
                    .filter(|word| !word.is_empty())
            };
            // `npm run other` runs what that script says.
            let indirect = words(command)
                .filter_map(|word| new.get(Section::Script, word))
                .flat_map(words);
            for word in words(command).chain(indirect) {
                let paths = ["", ".js", "/index.js"]
                    .map(|ending| EntryPath::from(&*format!("{word}{ending}")));
                scripts.extend(paths.map(|path| (path, section)));
            }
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
    let folders: Vec<&[u8]> = path.components().rev().skip(1).take(4).collect();
    // Python looks for these at the top of site-packages only.
    let is_at_top = |folders: &[&[u8]]| {
        matches!(
            folders,
            [] | [b"src"] | [b"purelib" | b"platlib", _] | [b"site-packages", ..]
        )
    };
    let is_in_data = path
        .components()
        .next()
        .is_some_and(|top| top.ends_with(b".data"));
    let is_python = evidence.manifests[side]
        .ecosystem
        .is_none_or(|ecosystem| ecosystem == Ecosystem::Pypi);
    let at_start = "runs whenever Python starts";
    match (path.file_name(), &folders[..]) {
        (b"binding.gyp", []) => Some(("makes npm run a build at install", None)),
        (
            b"sitecustomize.py" | b"usercustomize.py" | b"sitecustomize.pyc" | b"usercustomize.pyc",
            folders,
        )
        | (b"__init__.py", [b"sitecustomize" | b"usercustomize", folders @ ..])
            if is_python && is_at_top(folders) =>
        {
            Some((at_start, None))
        }
        (name, folders)
            if name.ends_with(b".pth") && is_python && (is_at_top(folders) || is_in_data) =>
        {
            let Ok(Some(texts)) = file.texts() else {
                return Some((at_start, None));
            };
            let imports = |line: &str| {
                line.split('\r')
                    .any(|line| line.starts_with("import ") || line.starts_with("import\t"))
            };
            (0..texts[side].line_count())
                .find(|&line| imports(texts[side].line(line)))
                .map(|line| (at_start, Some(line)))
        }
        _ => None,
    }
}

fn changed_script(evidence: Evidence<'_>, file: &FileChange, which: &str) -> Option<Finding> {
    if matches!(file.content, Content::Same) {
        return None;
    }
    let texts = file.texts().ok().flatten();
    let is_routine =
        texts.is_some_and(|texts| only_version_differs(evidence, texts.plain().map(Text::as_str)));
    let (severity, message) = match is_routine {
        true => (
            Severity::Low,
            format!("Only the version changed in this file, {which}."),
        ),
        false => (Severity::Medium, format!("This file, {which}, changed.")),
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
