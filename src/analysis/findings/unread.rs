//! What no rule could read. Each such finding comes from the reason that a file or a manifest carries.

use super::{Evidence, Finding, Rule, Severity};
use crate::base::text;
use crate::code::program::Unparsed;
use crate::code::{Exposure, FileType, Magic, Naming};
use crate::compare::{CodeFile, Comparison, FileChange, Opacity, Unread};
use crate::ecosystem::manifest::UnreadManifest;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let files = evidence
        .comparison
        .changed()
        .filter_map(|(_, file)| of_file(file, &file.unread()?));
    let manifests = evidence
        .manifests
        .new
        .unread
        .iter()
        .map(|unread| of_manifest(evidence, unread));
    let mut findings: Vec<Finding> = files.chain(manifests).collect();
    for (id, reason) in &evidence.survey.unread_imports {
        findings.extend(of_import(&evidence.comparison[*id], reason));
    }
    for code in &evidence.survey.files {
        findings.extend(of_unparsed(code, evidence.comparison));
    }
    findings
}

fn of_import(file: &FileChange, reason: &Unread) -> Option<Finding> {
    if *reason != Unread::Opaque(Opacity::Binary) {
        return of_file(file, reason);
    }
    let message = "Code imports this file, but it holds binary data, so no rule checked it.";
    Some(Finding::new(Rule::NotInspected, Severity::Medium, message).at(file.path(), None))
}

fn of_unparsed(code: &CodeFile, comparison: &Comparison) -> Option<Finding> {
    let file = &comparison[code.id];
    let reason = code.unparsed.as_ref()?;
    // Templates and dialects are common, and mostly cannot run as they are.
    let is_ordinary = *reason == Unparsed::Invalid || !comparison.may_be_loaded(code.id);
    let severity = if is_ordinary {
        Severity::Low
    } else {
        Severity::Medium
    };
    let message = format!("This file was only scanned as text, because {reason}.");
    Some(Finding::new(Rule::NotInspected, severity, message).at(file.path(), None))
}

/// `None` only for a new program, which the rules on executables report.
pub fn of_file(file: &FileChange, reason: &Unread) -> Option<Finding> {
    let (severity, message) = match reason {
        Unread::Failed(cause) => (
            Severity::Medium,
            format!("No rule could check this file, because {cause}."),
        ),
        Unread::Embedded => (
            Severity::Medium,
            "This script has binary data among its lines, which no rule can read.".to_owned(),
        ),
        Unread::Opaque(Opacity::TooLarge) => (
            Severity::Medium,
            "This file is too large to diff, so no rule checked it.".to_owned(),
        ),
        Unread::Opaque(Opacity::Binary) => binary(file, file.types().new?)?,
    };
    Some(Finding::new(Rule::NotInspected, severity, message).at(file.path(), None))
}

/// What kind of program it is, if the old version was none of that kind.
pub fn new_program(file: &FileChange) -> Option<Magic> {
    let magics = file
        .types()
        .map(|file_type| file_type?.magic.filter(|magic| magic.is_program()));
    magics.new.filter(|new| {
        magics
            .old
            .is_none_or(|old| old.is_native() != new.is_native())
    })
}

fn binary(file: &FileChange, new: &FileType) -> Option<(Severity, String)> {
    if new_program(file).is_some() {
        return None;
    }
    let size = text::size(file.entries().new.map_or(0, |entry| entry.size));
    let because = file.why_unopened().map(|reason| format!(": {reason}"));
    let medium = |message: &str| (Severity::Medium, message.to_owned());
    Some(match (new.magic, new.naming) {
        (Some(magic), _) if magic.is_program() => (
            Severity::Low,
            format!("This {magic} ({size}) changed, and compiled code cannot be read here."),
        ),
        (_, Naming::CompiledCode) => medium("This is compiled code, which no rule can read."),
        (_, Naming::SourceCode) => {
            medium("This file is named like code but holds binary data, so no rule checked it.")
        }
        _ if new.exposure == Exposure::Public => {
            medium("The manifest runs this file, but it holds binary data, so no rule checked it.")
        }
        (Some(_), _) => (
            Severity::Low,
            format!(
                "This archive ({size}) was not opened, so no rule saw what it holds{}.",
                because.unwrap_or_default()
            ),
        ),
        (None, _) => (
            Severity::Low,
            "This is binary data, which no rule can read.".to_owned(),
        ),
    })
}

fn of_manifest(evidence: Evidence<'_>, unread: &UnreadManifest) -> Finding {
    let comparison = evidence.comparison;
    let was_unread = evidence.manifests.old.unread.contains(unread);
    let is_as_before = was_unread
        && comparison
            .find(&unread.path)
            .is_some_and(|id| comparison[id].has_same_bytes());
    let severity = if unread.may_hide_hook && !is_as_before {
        Severity::High
    } else {
        Severity::Medium
    };
    let message = format!(
        "The manifest cannot be read ({}), so its scripts and dependencies were not checked.",
        unread.reason
    );
    Finding::new(Rule::NotInspected, severity, message).at(&unread.path, None)
}
