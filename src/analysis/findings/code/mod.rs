//! Rules that read the changed lines of code.

mod hidden;
mod network;
mod obfuscation;
mod signs;

use std::ops::Range;

use rayon::prelude::*;

use self::network::GainedPair;
use super::{Evidence, Finding, Rule, Severity, unread};
use crate::base::side::Side;
use crate::code::{Kind, Language, Regions, SourceText};
use crate::compare::{Content, FileChange, Texts, Unread};
use crate::diff::{Edit, Whitespace};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let inspected: Vec<CodeInspection> = evidence
        .comparison
        .changed_in_parallel()
        .filter_map(|(_, file)| inspect(file))
        .collect();
    let mut findings = Vec::new();
    let mut gained = Vec::new();
    for inspection in inspected {
        findings.extend(inspection.findings);
        gained.extend(inspection.gained);
    }
    findings.extend(network::not_moved(evidence, gained));
    findings
}

/// What one file shows by itself.
struct CodeInspection {
    findings: Vec<Finding>,
    /// These are findings unless another file lost them.
    gained: Vec<GainedPair>,
}

fn inspect(file: &FileChange) -> Option<CodeInspection> {
    let code = match Code::of(file) {
        Ok(code) => code?,
        Err(reason) => {
            return Some(CodeInspection {
                findings: Vec::from_iter(unread::of_file(file, &reason)),
                gained: Vec::new(),
            });
        }
    };
    if code.edits.iter().all(|edit| edit.new.is_empty()) {
        return None;
    }
    let mut findings = hidden::find(&code);
    findings.extend(obfuscation::find(&code));
    Some(CodeInspection {
        findings,
        gained: network::gained(&code),
    })
}

/// The rules look for names, so those are spelled as the interpreter takes them.
fn as_they_run(texts: Texts) -> Texts {
    if Side::BOTH
        .into_iter()
        .any(|side| texts[side].has_disguised_names())
    {
        Texts::new(texts.as_ref().map(SourceText::with_plain_names))
    } else {
        texts
    }
}

/// A changed file that holds code.
struct Code<'a> {
    file: &'a FileChange,
    texts: Texts,
    edits: &'a [Edit],
    language: Language,
    /// Tests and examples hold odd things on purpose, and do not run when a package is used.
    is_aside: bool,
}

impl<'a> Code<'a> {
    /// `None` if it has no changed lines of code.
    fn of(file: &'a FileChange) -> Result<Option<Self>, Unread> {
        if !matches!(file.content, Content::Text(_)) {
            return Ok(None);
        }
        let Some(language) = file.types().newest().and_then(|newest| newest.language) else {
            return Ok(None);
        };
        Ok(Some(Code {
            file,
            texts: as_they_run(file.read()?),
            edits: file.edits(Whitespace::Exact),
            language,
            is_aside: !file.is_run() && matches!(file.kind(), Kind::Tests | Kind::Docs),
        }))
    }

    /// What the old version of new code held never ran, and excuses nothing.
    fn counts(&self, side: Side) -> bool {
        side == Side::New || !self.file.is_new_code()
    }

    fn regions(&self, side: Side) -> &Regions {
        self.texts[side].regions()
    }

    /// The bytes of the changed lines and `around` more on either side, without overlaps.
    fn changed_bytes(&self, side: Side, around: u32) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for lines in self
            .edits
            .iter()
            .map(|edit| &edit[side])
            .filter(|lines| !lines.is_empty() && self.counts(side))
        {
            let start = self.texts[side].offset_of(lines.start.saturating_sub(around));
            let end = self.texts[side].offset_of(lines.end + around);
            match ranges.last_mut() {
                Some(last) if last.end >= start => last.end = end,
                _ => ranges.push(start..end),
            }
        }
        ranges
    }

    /// The whole file, in the form that `changed_bytes` has.
    fn whole(&self, side: Side) -> [Range<usize>; 1] {
        let bytes = 0..if self.counts(side) {
            self.texts[side].as_str().len()
        } else {
            0
        };
        [bytes]
    }

    fn is_added(&self, offset: usize) -> bool {
        let line = self.texts.new.line_at(offset);
        self.edits
            .get(self.edits.partition_point(|edit| edit.new.end <= line))
            .is_some_and(|edit| edit.new.contains(&line))
    }

    fn finding(
        &self,
        rule: Rule,
        severity: Severity,
        offset: usize,
        message: impl Into<String>,
    ) -> Finding {
        let severity = if self.is_aside {
            Severity::Low
        } else {
            severity
        };
        Finding::new(rule, severity, message)
            .at(self.file.path(), Some(self.texts.new.line_at(offset)))
    }
}
