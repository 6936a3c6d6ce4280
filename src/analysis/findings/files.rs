//! Native code, new executables, and files that no rule could read.

use std::cell::LazyCell;

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::Mode;
use crate::base::text;
use crate::code::{self, FileType, Kind, Magic, Naming};
use crate::compare::{Content, FileChange, Opacity};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let had_native = LazyCell::new(|| had_native_code(evidence));
    let mut findings = Vec::new();
    for (_, file) in evidence.comparison.changed() {
        let mut found = Vec::from_iter(unreadable(file));
        if let Some(new) = file.types().new {
            let has_new_bytes = matches!(file.content, Content::Text(_) | Content::Opaque { .. });
            match new.magic.filter(|_| has_new_bytes) {
                Some(magic) => found.push(binary(evidence, file, magic, || *had_native)),
                None => {
                    found.extend(unread(file, new));
                    found.extend(newly_runnable(evidence, file, new));
                }
            }
        }
        findings.extend(
            found
                .into_iter()
                .map(|finding| finding.at(file.path(), None)),
        );
    }
    findings
}

fn unreadable(file: &FileChange) -> Option<Finding> {
    let message = format!("No rule could check this file, because {}.", file.error()?);
    Some(Finding::new(Rule::NotInspected, Severity::Medium, message))
}

fn binary(
    evidence: Evidence<'_>,
    file: &FileChange,
    magic: Magic,
    had_native: impl Fn() -> bool,
) -> Finding {
    let size = text::size(file.entries().new.map_or(0, |entry| entry.size));
    let old_magic = file.types().old.and_then(|old| old.magic);
    let was_alike =
        old_magic.is_some_and(|old| old != Magic::Archive && old.is_native() == magic.is_native());
    if magic == Magic::Archive {
        let message =
            format!("This archive ({size}) was not opened, so no rule saw what it holds.");
        Finding::new(Rule::NotInspected, Severity::Low, message)
    } else if was_alike {
        let message =
            format!("This {magic} ({size}) changed, and compiled code cannot be read here.");
        Finding::new(Rule::NotInspected, Severity::Low, message)
    } else if magic.is_native() && !had_native() {
        let before = if evidence.is_first_release() {
            ""
        } else {
            ", in a package that had no native code"
        };
        let message = format!("This is a new {size} {magic}{before}.");
        Finding::new(Rule::NativeCode, evidence.severity_of_new(), message)
    } else {
        Finding::new(
            Rule::NewExecutable,
            Severity::Medium,
            format!("This is a new {size} {magic}."),
        )
    }
}

fn unread(file: &FileChange, new: &FileType) -> Option<Finding> {
    let Content::Opaque { why, .. } = file.content else {
        return None;
    };
    let message = match (why, new.naming) {
        (Opacity::TooLarge, _) => "This file is too large to diff, so no rule checked it.",
        (Opacity::Binary, Naming::CompiledCode) => "This is compiled code, which no rule can read.",
        (Opacity::Binary, Naming::SourceCode) => {
            "This file is named like code but holds binary data, so no rule checked it."
        }
        (Opacity::Binary, Naming::Other) => return None,
    };
    Some(Finding::new(Rule::NotInspected, Severity::Medium, message))
}

/// Packages built on some systems mark every file executable, so the mark alone says nothing.
fn newly_runnable(evidence: Evidence<'_>, file: &FileChange, new: &FileType) -> Option<Finding> {
    let entries = file.entries();
    let is_executable =
        entries.map(|entry| entry.is_some_and(|entry| entry.mode == Mode::Executable));
    let is_prose = new.kind == Kind::Docs && new.naming != Naming::SourceCode;
    let is_runnable = is_executable.new && entries.new?.size > 0 && new.is_script && !is_prose;
    if !is_runnable || is_executable.old || evidence.is_first_release() {
        return None;
    }
    let severity = if new.kind == Kind::Tests {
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
