//! Native code, new executables, and what else changed about how files are installed.

use std::cell::LazyCell;

use super::unread::new_program;
use super::{Evidence, Finding, Rule, Severity};
use crate::archive::{Mode, Privileges};
use crate::base::text;
use crate::code::{self, Kind, Magic, Naming};
use crate::compare::{Content, FileChange, FileId};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let had_native = LazyCell::new(|| had_native_code(evidence));
    let root_change = evidence.comparison.root_change();
    let mut findings = Vec::from_iter(
        root_change
            .map(|change| Finding::new(Rule::NameChange, Severity::Low, format!("{change}."))),
    );
    for (id, file) in evidence.comparison.changed() {
        let has_new_bytes = matches!(file.content, Content::Text(_) | Content::Opaque { .. });
        let runnable = match new_program(file).filter(|_| has_new_bytes) {
            Some(magic) => Some(Finding {
                is_about_program: true,
                ..program(evidence, file, magic, || *had_native)
            }),
            None => newly_runnable(evidence, id),
        };
        let found = [runnable, newly_privileged(file)].into_iter().flatten();
        findings.extend(found.map(|finding| finding.at(file.path(), None)));
    }
    findings
}

fn program(
    evidence: Evidence<'_>,
    file: &FileChange,
    magic: Magic,
    had_native: impl Fn() -> bool,
) -> Finding {
    let size = text::size(file.entries().new.map_or(0, |entry| entry.size));
    if magic.is_native() && !had_native() {
        let before = if evidence.is_first_release() {
            ""
        } else {
            ", in a package that had no native code"
        };
        let message = format!("This is a new {magic} ({size}){before}.");
        Finding::new(Rule::NativeCode, evidence.severity_of_new(), message)
    } else {
        Finding::new(
            Rule::NewExecutable,
            Severity::Medium,
            format!("This is a new {magic} ({size})."),
        )
    }
}

/// Many honest archives are world-writable throughout, so that is only stated beside the file.
fn newly_privileged(file: &FileChange) -> Option<Finding> {
    let privileges = file
        .entries()
        .map(|entry| entry.map_or(Privileges::NONE, |entry| entry.privileges.of_identity()));
    let message = || {
        format!(
            "This file is newly {}, so it may run as another user or group.",
            privileges.new
        )
    };
    privileges
        .new
        .exceeds(privileges.old)
        .then(|| Finding::new(Rule::NewExecutable, Severity::Medium, message()))
}

/// Packages built on some systems mark every file executable, so the mark alone says nothing.
fn newly_runnable(evidence: Evidence<'_>, id: FileId) -> Option<Finding> {
    let file = &evidence.comparison[id];
    let new = file.types().new?;
    let entries = file.entries();
    let is_executable =
        entries.map(|entry| entry.is_some_and(|entry| entry.mode == Mode::Executable));
    let is_prose = new.kind == Kind::Docs && new.naming != Naming::SourceCode;
    let is_runnable = is_executable.new
        && entries.new?.size > 0
        && new.is_script
        && !is_prose
        && (new.kind != Kind::Binary || new.magic.is_none());
    if !is_runnable || is_executable.old || evidence.is_first_release() {
        return None;
    }
    let severity = if !evidence.comparison.may_be_loaded(id) {
        Severity::Low
    } else {
        Severity::Medium
    };
    Some(Finding::new(
        Rule::NewExecutable,
        severity,
        "This script is newly executable.",
    ))
}

fn had_native_code(evidence: Evidence<'_>) -> bool {
    evidence.comparison.all().any(|(_, file)| {
        let is_typed = !matches!(file.content, Content::Same);
        (is_typed || file.entries().old.is_some_and(code::may_be_native))
            && file
                .types()
                .old
                .and_then(|old| old.magic)
                .is_some_and(Magic::is_native)
    })
}
