//! Text for a person: title, findings, repeated edits, the list of files, then each file.

use std::io::{self, Write};

use super::{Report, Stop, sections};
use crate::analysis::findings::{self, Finding, Severity};
use crate::analysis::repeats::{Pattern, PatternKind, Repeats, Settled};
use crate::base::text::{self, counted, grouped};
use crate::compare::FileId;
use crate::view::{Role, Strip, Theme, labels};

pub fn write_lines(lines: &[Strip], theme: &Theme, out: &mut dyn Write) -> io::Result<()> {
    let mut text = String::new();
    lines
        .iter()
        .for_each(|line| line.write_line(theme, &mut text));
    out.write_all(text.as_bytes())
}

pub fn write_names(report: &Report<'_>, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    report.files.iter().try_for_each(|&id| {
        writeln!(
            out,
            "{}",
            text::escape(&format!("{prefix}{}", report.file(id).path()))
        )
    })
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let mut lines = vec![Strip::of(&report.review.title(), Role::Strong)];
    lines.extend(
        report
            .review
            .chosen_files()
            .map(|files| Strip::of(&files, Role::Dim)),
    );
    lines.push(Strip::default());
    lines.extend(findings_part(report.review.findings()));
    match report.nothing_to_show() {
        Some(reason) => lines.push(Strip::of(&reason, Role::Text)),
        None => {
            lines.extend(
                report
                    .repeats
                    .map(|repeats| repeats_part(report, repeats))
                    .unwrap_or_default(),
            );
            lines.extend(list(report));
        }
    }
    lines.extend(
        report
            .left_out()
            .map(|left_out| Strip::of(&left_out, Role::Changed)),
    );
    write_lines(&lines, &report.options.theme, out)?;
    out.flush()?;
    sections::write(report, out)
}

fn indented(line: &Strip) -> Strip {
    Strip::of("  ", Role::Text).then(line)
}

/// Empty if there are none.
pub fn findings_part(findings: &[Finding]) -> Vec<Strip> {
    let heading = match findings::worst(findings) {
        None => return Vec::new(),
        Some(Severity::High) => Strip::of(findings::BANNER, Role::Banner),
        Some(_) => Strip::of(&format!("Findings ({})", findings.len()), Role::Heading),
    };
    let rows = findings::groups(findings).map(|group| indented(&labels::finding(group)));
    [heading]
        .into_iter()
        .chain(rows)
        .chain([Strip::default()])
        .collect()
}

fn repeats_part(report: &Report<'_>, repeats: &Repeats) -> Vec<Strip> {
    let all = report.totals().lines.sum();
    let folded = report.folded();
    let patterns = report.patterns(repeats);
    let savings = format!(
        "  {} of {} folded, {} left",
        grouped(folded),
        counted(all, "line"),
        grouped(all - folded)
    );
    let mut lines = vec![
        Strip::of(
            &format!("Repeated edits ({})", patterns.len()),
            Role::Heading,
        )
        .and(&savings, Role::Text),
    ];
    for pattern in patterns {
        let counts = labels::pattern_counts(pattern);
        let example = pattern
            .occurrences
            .last()
            .map(|usual| labels::place(&report.review.comparison, usual.place))
            .unwrap_or_default();
        let row = labels::pattern(pattern, usize::MAX / 2)
            .and(&format!("  {counts}, as at {example}"), Role::Dim);
        lines.push(indented(&row));
        lines.extend(example_lines(pattern));
    }
    lines.push(Strip::default());
    lines
}

/// A block is given whole: this is the one place where its lines are read.
fn example_lines(pattern: &Pattern) -> Vec<Strip> {
    let block = if pattern.texts.old.is_empty() {
        &pattern.texts.new
    } else {
        &pattern.texts.old
    };
    let is_long_block = pattern.kind == PatternKind::Block && block.lines().count() > 1;
    let line = |line: &str| {
        let mut strip = Strip::of("    │ ", Role::Faint);
        strip.push_code(line, Role::Dim, None);
        strip
    };
    if is_long_block {
        block
    } else {
        &pattern.example
    }
    .lines()
    .map(line)
    .collect()
}

fn list(report: &Report<'_>) -> Vec<Strip> {
    let totals = report.totals();
    let heading = Strip::of(&format!("Files changed ({})", totals.files), Role::Heading)
        .and("  ", Role::Text);
    let is_recompressed = |id: &FileId| {
        report
            .folds(*id)
            .is_some_and(|folds| folds.settled == Some(Settled::Recompressed))
    };
    let (recompressed, listed): (Vec<FileId>, Vec<FileId>) = report
        .files
        .iter()
        .partition(|id| is_recompressed(id) && report.is_folded_away(**id));
    let row = |id: FileId| {
        let file = report.file(id);
        let row = Strip::of(&format!("  {} ", file.title()), Role::Text)
            .then(&labels::counts(file.counts(report.options.whitespace), '-'));
        let remark = match report.folds(id) {
            Some(folds) if folds.settled == Some(Settled::Record) => {
                "  folded: it agrees with the files".to_owned()
            }
            Some(folds) if report.is_folded_away(id) && !folds.twins.is_empty() => {
                format!(
                    "  folded: {}",
                    labels::twins(&report.review.comparison, &folds.twins, folds.count)
                )
            }
            Some(_) if report.is_folded_away(id) => "  folded".to_owned(),
            _ => String::new(),
        };
        row.and(&remark, Role::Dim)
    };
    let mut lines = vec![heading.then(&labels::counts(totals.lines, '-'))];
    lines.extend(listed.into_iter().map(row));
    if !recompressed.is_empty() {
        lines.push(Strip::of(
            &format!(
                "  ⋯ {} only recompressed ⋯",
                counted(recompressed.len(), "gzipped file")
            ),
            Role::Dim,
        ));
    }
    lines
}

impl<'a> Report<'a> {
    pub(super) fn folds(&self, file: FileId) -> Option<&'a crate::analysis::repeats::Folds> {
        self.repeats?.of(file)
    }

    pub(super) fn is_folded_away(&self, file: FileId) -> bool {
        self.folds(file)
            .is_some_and(|folds| folds.covers(self.file(file), self.options.whitespace))
    }

    /// Those that occur in the files that are shown.
    pub(super) fn patterns(&self, repeats: &'a Repeats) -> Vec<&'a Pattern> {
        let is_shown = |pattern: &&Pattern| {
            pattern
                .occurrences
                .iter()
                .any(|found| self.files.binary_search(&found.place.file).is_ok())
        };
        repeats.patterns.iter().filter(is_shown).collect()
    }
}
