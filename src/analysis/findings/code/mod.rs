//! Rules that read code.

mod across_files;
mod embedded;
mod hidden;
mod obfuscation;
mod pairs;

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::{Evidence, Finding, Rule, Severity, unread};
use crate::base::ranges::merged;
use crate::base::side::Side;
use crate::code::{Language, Regions};
use crate::compare::{CodeFile, FileChange, FileId, Status, Texts};
use crate::diff::Edit;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let in_file = |surveyed: &CodeFile| {
        let found = in_text(surveyed, &comparison[surveyed.id]).into_iter();
        Vec::from_iter(found.map(|finding| (surveyed.id, finding)))
    };
    let mut findings: Vec<(FileId, Finding)> = evidence
        .survey
        .files
        .par_iter()
        .flat_map_iter(in_file)
        .collect();
    findings.extend(pairs::find(evidence));
    findings.extend(across_files::find(evidence));
    // Tests and examples hold odd things on purpose.
    for (file, finding) in &mut findings {
        if finding.severity > Severity::Low
            && finding.rule != Rule::NotInspected
            && !comparison.may_be_loaded(*file)
        {
            finding.severity = Severity::Low;
        }
    }
    findings.into_iter().map(|(_, finding)| finding).collect()
}

/// What the changed lines look like, whatever they use.
fn in_text(surveyed: &CodeFile, file: &FileChange) -> Vec<Finding> {
    if file.status == Status::Deleted {
        return Vec::new();
    }
    let texts = match file.read() {
        Ok(texts) => texts,
        Err(reason) => return Vec::from_iter(unread::of_file(file, &reason)),
    };
    let code = Code {
        surveyed,
        file,
        edits: surveyed.edits(file, &texts),
        texts,
        language: surveyed.language,
    };
    let mut findings = hidden::find(&code);
    findings.extend(obfuscation::find(&code));
    findings.extend(embedded::find(&code));
    findings
}

/// A file of code, with its texts.
struct Code<'a> {
    surveyed: &'a CodeFile,
    file: &'a FileChange,
    texts: Texts,
    edits: Cow<'a, [Edit]>,
    language: Language,
}

impl Code<'_> {
    fn regions(&self, side: Side) -> &Regions {
        self.texts[side].regions()
    }

    fn changed_bytes(&self, side: Side) -> Vec<Range<usize>> {
        let text = &self.texts[side];
        let changed = self
            .edits
            .iter()
            .map(|edit| &edit[side])
            .filter(|lines| !lines.is_empty());
        merged(changed.map(|lines| text.offset_of(lines.start)..text.offset_of(lines.end)))
    }

    fn finding(&self, rule: Rule, severity: Severity, offset: usize, message: &str) -> Finding {
        let line = self.texts.new.line_at(offset);
        Finding::new(rule, severity, message)
            .at(self.file.path(), Some(line))
            .at_byte(offset - self.texts.new.offset_of(line))
    }
}
