//! What no rule could read. Each such finding comes from the reason that a file or a manifest carries.

use super::{Evidence, Finding, Rule, Severity, UnreadCode};
use crate::base::text;
use crate::code::program::Unparsed;
use crate::code::{Exposure, FileType, Magic, Naming};
use crate::compare::{CodeFile, Comparison, FileChange, Opacity, Unread};
use crate::ecosystem::manifest::UnreadManifest;

const DATA: &str = "This is binary data, which no rule can read.";

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let (data, others): (Vec<_>, Vec<_>) = comparison
        .changed()
        .filter_map(|(_, file)| Some((file, file.unread()?)))
        .partition(|(file, reason)| is_data(file, reason));
    let files = others
        .iter()
        .filter_map(|(file, reason)| of_file(file, reason))
        .chain(data.first().map(|(first, _)| of_data(first, data.len())));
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

/// Images, fonts, time zones and the like, which nothing is known to run.
fn is_data(file: &FileChange, reason: &Unread) -> bool {
    let is_plain = |new: &FileType| {
        new.magic.is_none()
            && new.exposure != Exposure::Public
            && !matches!(new.naming, Naming::CompiledCode | Naming::SourceCode)
    };
    *reason == Unread::Opaque(Opacity::Binary) && file.types().new.is_some_and(is_plain)
}

fn of_data(first: &FileChange, count: usize) -> Finding {
    let message = match count {
        1 => DATA.to_owned(),
        _ => format!(
            "This and {} are binary data, which no rule can read.",
            text::counted(count - 1, "more file")
        ),
    };
    Finding::new(Rule::NotInspected, Severity::Low, message).at(first.path(), None)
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
    let may_run = comparison.may_be_loaded(code.id);
    let is_ordinary = *reason == Unparsed::Invalid || !may_run;
    let severity = if is_ordinary {
        Severity::Low
    } else {
        Severity::Medium
    };
    let message = format!("This file was only scanned as text, because {reason}.");
    let finding = Finding::new(Rule::NotInspected, severity, message).at(file.path(), None);
    Some(Finding {
        unread_code: may_run.then_some(UnreadCode::Unparsed),
        ..finding.in_short("code that does not parse")
    })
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
    let finding = Finding::new(Rule::NotInspected, severity, message).at(file.path(), None);
    let magic = file.types().new.and_then(|new| new.magic);
    Some(match magic.filter(|magic| magic.is_program()) {
        Some(_) => Finding {
            unread_code: Some(UnreadCode::Compiled),
            ..finding
        },
        None => finding,
    })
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
        (None, _) => (Severity::Low, DATA.to_owned()),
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
