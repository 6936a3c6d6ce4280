//! The findings and notes of one file, by the lines that they stand under.

use std::collections::BTreeMap;

use super::document::Document;
use super::labels;
use crate::analysis::findings::{Finding, Severity};
use crate::base::side::{Side, SideLine};
use crate::compare::{FileId, FilePoint, Origins};
use crate::review::{NoteSite, Remarks, Review};

/// Its text is not yet escaped.
pub enum Annotation {
    Finding(Severity, String),
    Note(String),
}

#[derive(Default)]
pub struct Annotations {
    pub on_file: Vec<Annotation>,
    /// By the lines of the text that is shown, which may be a view.
    pub on_lines: BTreeMap<SideLine, Vec<Annotation>>,
}

impl Annotations {
    pub fn of(
        review: &Review,
        file: FileId,
        origins: &Origins,
        findings: &[Finding],
        remarks: &Remarks,
    ) -> Self {
        let shown_line = |point: FilePoint| origins.in_view(point.in_file()).line;
        let path = review.comparison[file].path();
        let mut annotations = Annotations::default();
        for finding in findings
            .iter()
            .filter(|finding| finding.path.as_ref() == Some(path))
        {
            let point = review.point_of(finding).filter(|_| finding.line.is_some());
            annotations.add(point.map(shown_line), Annotation::of_finding(finding));
        }
        for (&site, note) in remarks
            .notes
            .iter()
            .filter(|(site, _)| site.file() == Some(file))
        {
            let line = match site {
                NoteSite::Lines { last, .. } => Some(shown_line(last)),
                NoteSite::File(_) | NoteSite::Package => None,
            };
            annotations.add(line, Annotation::of_note(site, note));
        }
        annotations
    }

    /// Those whose line the document lacks go to the whole file.
    pub fn within(self, document: Option<&Document>) -> Self {
        let has_line = |at: &SideLine| {
            document.is_some_and(|document| at.line < document.texts[at.side].line_count())
        };
        let mut kept = Annotations {
            on_file: self.on_file,
            on_lines: BTreeMap::new(),
        };
        for (line, annotations) in self.on_lines {
            for annotation in annotations {
                kept.add(Some(line).filter(has_line), annotation);
            }
        }
        kept
    }

    fn add(&mut self, line: Option<SideLine>, annotation: Annotation) {
        match line {
            Some(line) => self.on_lines.entry(line).or_default().push(annotation),
            None => self.on_file.push(annotation),
        }
    }
}

impl Annotation {
    fn of_finding(finding: &Finding) -> Self {
        let Finding {
            severity,
            rule,
            message,
            ..
        } = finding;
        let accepted = if finding.is_accepted {
            " (accepted)"
        } else {
            ""
        };
        Annotation::Finding(*severity, format!("{severity} {rule}{accepted}: {message}"))
    }

    /// It says what it is on, unless its position does.
    fn of_note(site: NoteSite, note: &str) -> Self {
        Annotation::Note(match site {
            NoteSite::Lines { first, last } if first != last || last.place.side == Side::Old => {
                format!("on {}: {note}", labels::note_site(site))
            }
            _ => note.to_owned(),
        })
    }
}
