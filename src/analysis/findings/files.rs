//! Native code, new executables, and files that no rule could read.

use bstr::ByteSlice;

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::{Entry, Mode};
use crate::base::text;
use crate::code::Language;
use crate::compare::{Content, FileChange, Kind, Magic, Opacity};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let had_native = std::cell::LazyCell::new(|| had_native_code(evidence));
    let mut findings = Vec::new();
    for (_, file) in evidence.comparison.changed() {
        let mut report = |rule, severity, message: String| {
            findings.push(Finding::new(rule, severity, message).at(file.path(), None));
        };
        if let Some(reason) = file.error() {
            report(
                Rule::NotInspected,
                Severity::Medium,
                format!("No rule could check this file, because {reason}."),
            );
        }
        let Some(entry) = file.entries().new else {
            continue;
        };
        let size = text::size(entry.size);
        match (file.magic.new, file.magic.old) {
            (Some(Magic::Archive), _) => {
                report(
                    Rule::NotInspected,
                    Severity::Low,
                    format!("This archive ({size}) was not opened, so no rule saw what it holds."),
                );
            }
            (Some(new), Some(old))
                if old.is_native() == new.is_native() && old != Magic::Archive =>
            {
                report(
                    Rule::NotInspected,
                    Severity::Low,
                    format!("This {new} ({size}) changed, and compiled code cannot be read here."),
                );
            }
            (Some(new), _) if new.is_native() && !*had_native => {
                let before = if evidence.is_first_release() {
                    ""
                } else {
                    ", in a package that had no native code"
                };
                report(
                    Rule::NativeCode,
                    evidence.severity_of_new(),
                    format!("This is a new {size} {new}{before}."),
                );
            }
            (Some(new), _) => report(
                Rule::NewExecutable,
                Severity::Medium,
                format!("This is a new {size} {new}."),
            ),
            (None, _) => {
                if let Some((severity, message)) = unread(file) {
                    report(Rule::NotInspected, severity, message.to_owned());
                }
                if became_runnable(file, entry) && !evidence.is_first_release() {
                    let severity = if file.kind() == Kind::Tests {
                        Severity::Low
                    } else {
                        Severity::Medium
                    };
                    report(
                        Rule::NewExecutable,
                        severity,
                        "This script is newly executable.".to_owned(),
                    );
                }
            }
        }
    }
    findings
}

fn unread(file: &FileChange) -> Option<(Severity, &'static str)> {
    let Content::Opaque { why, .. } = file.content else {
        return None;
    };
    let is_code = Language::of(file.path(), "").is_some();
    match (why, file.path().extension().as_str()) {
        (Opacity::TooLarge, _) => Some((
            Severity::Medium,
            "This file is too large to diff, so no rule checked it.",
        )),
        (_, "pyc" | "pyo" | "jsc" | "node" | "so" | "pyd" | "dll" | "dylib" | "exe") => Some((
            Severity::Medium,
            "This is compiled code, which no rule can read.",
        )),
        _ => is_code.then_some((
            Severity::Medium,
            "This file is named like code but holds binary data, so no rule checked it.",
        )),
    }
}

/// Packages built on some systems mark every file executable, so the mark alone says nothing.
fn became_runnable(file: &FileChange, entry: &Entry) -> bool {
    let was_executable = file
        .entries()
        .old
        .is_some_and(|old| old.mode == Mode::Executable);
    let is_script = || {
        matches!(file.path().extension().as_str(), "" | "sh")
            || entry.read_start(2).is_ok_and(|start| start == b"#!")
    };
    let is_prose = file.kind() == Kind::Docs && Language::of(file.path(), "").is_none();
    entry.mode == Mode::Executable && !was_executable && entry.size > 0 && !is_prose && is_script()
}

fn had_native_code(evidence: Evidence<'_>) -> bool {
    let could_be_native = |entry: &Entry| {
        let extension = entry.path.extension();
        entry.mode == Mode::Executable
            || entry.path.file_name().contains_str(".so.")
            || matches!(
                extension.as_str(),
                "" | "so" | "pyd" | "dll" | "dylib" | "node" | "exe" | "a" | "lib" | "o" | "bundle"
            )
    };
    evidence.comparison.all().any(|(_, file)| {
        let is_unread = matches!(file.content, Content::Same);
        let sniffed = || {
            Magic::of(
                &file
                    .entries()
                    .old
                    .filter(|old| is_unread && could_be_native(old))?
                    .read_start(64)
                    .ok()?,
            )
        };
        file.magic
            .old
            .or_else(sniffed)
            .is_some_and(Magic::is_native)
    })
}
