//! Rules that read the changed lines of code.

mod hidden;
mod network;
mod obfuscation;
mod signs;

use std::ops::Range;

use rayon::prelude::*;

use self::network::GainedPair;
use super::{Evidence, Finding, Rule, Severity};
use crate::base::side::Side;
use crate::code::{Kind, Language, Regions};
use crate::compare::{Content, FileChange, Texts};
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
    let code = Code::of(file)?;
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
    fn of(file: &'a FileChange) -> Option<Self> {
        if !matches!(file.content, Content::Text(_)) {
            return None;
        }
        let language = file.types().newest()?.language?;
        Some(Code {
            file,
            texts: file.texts().ok()??,
            edits: file.edits(Whitespace::Exact),
            language,
            is_aside: !file.is_entry_point() && matches!(file.kind(), Kind::Tests | Kind::Docs),
        })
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
            .filter(|lines| !lines.is_empty())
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
        let bytes = 0..self.texts[side].as_str().len();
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
