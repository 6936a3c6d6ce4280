//! Rules that read the changed lines of code.

mod hidden;
mod network;
mod obfuscation;
mod signs;

use std::ops::Range;

use rayon::prelude::*;

use super::{Evidence, Finding, Rule, Severity};
use crate::base::side::Side;
use crate::code::{Kind, Language, Regions};
use crate::compare::{Content, FileChange, Texts};
use crate::diff::{Edit, Whitespace};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let inspect = |(_, file)| {
        let code =
            Code::of(file).filter(|code| code.edits.iter().any(|edit| !edit.new.is_empty()))?;
        Some((
            hidden::find(&code)
                .into_iter()
                .chain(obfuscation::find(&code))
                .collect::<Vec<_>>(),
            network::gained(&code),
        ))
    };
    let (findings, gained): (Vec<_>, Vec<_>) = evidence
        .comparison
        .changed_in_parallel()
        .filter_map(inspect)
        .unzip();
    findings
        .into_iter()
        .flatten()
        .chain(network::not_moved(
            evidence,
            gained.into_iter().flatten().collect(),
        ))
        .collect()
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
            let [start, end] = [lines.start.saturating_sub(around), lines.end + around]
                .map(|line| self.texts[side].offset_of(line));
            match ranges.last_mut() {
                Some(last) if last.end >= start => last.end = end,
                _ => ranges.push(start..end),
            }
        }
        ranges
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
