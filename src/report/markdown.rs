//! A summary to paste into a pull request. Package text stands only in code spans, the one place
//! where forges make no links, mentions or markup of it.

use super::Report;
use crate::analysis::findings::{self, Finding, Severity};
use crate::base::text::{self, counted, grouped};
use crate::ecosystem::manifest;
use crate::review::{Remarks, Totals};
use crate::view::labels;

/// A longer list starts out collapsed.
const MOST_OPEN_FILES: usize = 20;
const MOST_PATTERNS: usize = 20;

pub fn code(text: &str) -> String {
    let text = text::escape(text);
    let fence = "`".repeat(
        text.split(|character| character != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            + 1,
    );
    let padding = if text.contains('`') || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// `level` is the title's run of `#`.
pub fn package(report: &Report<'_>, level: &str) -> String {
    let review = report.review;
    let loaded = review.load_remarks();
    let remarks = loaded.clone().unwrap_or_default();
    let mut parts = vec![format!("{level} {}", code(&review.title()))];
    parts.extend(review.chosen_files().map(|files| code(&files)));
    parts.extend(findings_part(review.findings()));
    let mut add = |heading: &str, items: Vec<String>| {
        parts.extend(
            (!items.is_empty()).then(|| format!("{level}# {heading}\n\n- {}", items.join("\n- "))),
        );
    };

    let changes = manifest::changes(review.comparison.manifests.as_ref());
    let describe = |change: &manifest::ManifestChange| {
        format!(
            "{}: {}",
            change.section.label(),
            code(&format!("{} {change}", change.sign()))
        )
    };
    add("Manifest changes", changes.iter().map(describe).collect());
    if let Some(repeats) = report.repeats {
        let patterns = report.patterns(repeats);
        let describe = |pattern: &&_| {
            format!(
                "{}: {}",
                code(labels::pattern(pattern, 80).text()),
                labels::pattern_counts(pattern)
            )
        };
        let mut items: Vec<String> = patterns.iter().take(MOST_PATTERNS).map(describe).collect();
        items.extend(
            (patterns.len() > MOST_PATTERNS)
                .then(|| format!("and {} more", patterns.len() - MOST_PATTERNS)),
        );
        items.push(format!(
            "{} of {} folded",
            grouped(report.folded()),
            counted(report.totals().lines.sum(), "line")
        ));
        add("Repeated edits", items);
    }
    let note = |(place, note): (&crate::compare::Place, &String)| {
        format!(
            "{}: {}",
            code(&labels::place(&review.comparison, *place)),
            text::escape(note)
        )
    };
    add("Notes", remarks.notes.iter().map(note).collect());

    parts.push(
        report
            .nothing_to_show()
            .map_or_else(|| files(report, &remarks, level), |reason| code(&reason)),
    );
    parts.extend(report.left_out().map(|left_out| format!("{left_out}.")));
    parts.extend(
        loaded
            .err()
            .map(|error| format!("Marks and notes are missing: {}", code(&error.message))),
    );
    parts.join("\n\n") + "\n"
}

pub fn findings_part(findings: &[Finding]) -> Vec<String> {
    let heading = match findings::worst(findings) {
        None => return vec!["No findings.".to_owned()],
        Some(Severity::High) => format!("> **{}**", findings::BANNER),
        Some(_) => format!("**Findings:** {}", findings::tally(findings)),
    };
    let row = |group: &[Finding]| {
        let first = &group[0];
        let place = first
            .place()
            .map(|place| format!(" in {}", code(&place)))
            .unwrap_or_default();
        let count = if group.len() > 1 {
            format!(" ({} in all)", group.len())
        } else {
            String::new()
        };
        format!(
            "- **{}** {}{place}{count}: {}",
            first.severity,
            first.rule,
            code(&first.message)
        )
    };
    vec![
        heading,
        findings::groups(findings)
            .map(row)
            .collect::<Vec<_>>()
            .join("\n"),
    ]
}

fn files(report: &Report<'_>, remarks: &Remarks, level: &str) -> String {
    let totals = report.totals();
    let whitespace = report.options.whitespace;
    let row = |id: &crate::compare::FileId| {
        let file = report.file(*id);
        let tick = if remarks.reviewed.contains(id) {
            'x'
        } else {
            ' '
        };
        let fact = file
            .facts(whitespace)
            .first()
            .map(|fact| format!(" {}", code(&fact.to_string())))
            .unwrap_or_default();
        let counts = file.counts(whitespace);
        let status = file.status.label().to_lowercase();
        format!(
            "- [{tick}] {} {status} +{} -{}{fact}",
            code(&file.title()),
            counts.new,
            counts.old
        )
    };
    let mut list = report.files.iter().map(row).collect::<Vec<_>>().join("\n");
    if totals.files > MOST_OPEN_FILES {
        list = format!(
            "<details><summary>{}</summary>\n\n{list}\n\n</details>",
            counted(totals.files, "file")
        );
    }
    let reviewed = report
        .files
        .iter()
        .filter(|id| remarks.reviewed.contains(id))
        .count();
    let Totals { files, lines } = totals;
    format!(
        "{level}# Files changed ({files}) +{} -{}\n\n{reviewed} of {files} reviewed.\n\n{list}",
        lines.new, lines.old
    )
}
