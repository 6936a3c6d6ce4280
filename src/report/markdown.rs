//! A summary to paste into a pull request. Package text stands only in code spans, the one place
//! where forges make no links, mentions or markup of it.

use super::options::Detail;
use super::upgrade::{MOST_PLACES, Report};
use crate::analysis::capabilities;
use crate::analysis::findings::{self, Finding};
use crate::analysis::repeats::Pattern;
use crate::base::text::{self, counted, grouped};
use crate::compare::Fact;
use crate::ecosystem::manifest::ManifestChange;
use crate::review::{Coverage, Remarks, SelectedFile, Verdict};
use crate::view::labels;

/// A longer list starts out collapsed.
const MOST_OPEN_FILES: usize = 20;
const MOST_PATTERNS: usize = 20;
const PATTERN_CHARACTERS: usize = 80;

/// `level` is the title's run of `#`.
pub fn package(report: &Report<'_>, level: &str) -> String {
    let review = report.review;
    let (remarks, remarks_error) = match review.load_remarks() {
        Ok(remarks) => (remarks, None),
        Err(error) => (Remarks::default(), Some(error)),
    };
    let mut blocks = vec![format!("{level} {}", code(&review.title()))];
    blocks.extend(review.chosen_files().as_deref().map(code));
    blocks.extend(review.caveats().iter().map(|caveat| code(caveat)));
    blocks.push(findings_part(review.findings()));
    let lists = [
        (
            "Advisories mentioned",
            review
                .advisories()
                .iter()
                .map(|advisory| code(&advisory.number))
                .collect(),
        ),
        ("API changes", api_items(report)),
        ("New capabilities", capability_items(report)),
        ("Manifest changes", manifest_items(report)),
        ("Set aside", aside_items(report)),
        ("Repeated edits", repeat_items(report)),
        ("Notes", note_items(report, &remarks)),
    ];
    for (heading, items) in lists {
        if !items.is_empty() {
            blocks.push(format!("{level}# {heading}\n\n- {}", items.join("\n- ")));
        }
    }
    match report.nothing_to_show() {
        Some(reason) => blocks.push(code(&reason)),
        None if report.options.detail == Detail::Api => {}
        None => blocks.push(files_part(report, &remarks, level)),
    }
    for unlisted in [report.left_out(), report.unlisted_members()]
        .into_iter()
        .flatten()
    {
        blocks.push(format!("{unlisted}."));
    }
    if let Some(error) = remarks_error {
        blocks.push(format!(
            "Marks and notes are missing: {}",
            code(&error.message)
        ));
    }
    blocks.join("\n\n") + "\n"
}

/// A code span, whose fence is longer than any run of backticks in it.
pub fn code(text: &str) -> String {
    let text = text::escape(text);
    let runs = text.split(|character| character != '`');
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub fn banner(verdict: Verdict) -> Option<String> {
    verdict.banner().map(|banner| format!("> **{banner}**"))
}

pub fn findings_part(findings: &[Finding]) -> String {
    if findings.is_empty() {
        return "No findings.".to_owned();
    }
    let verdict = Verdict::of(findings);
    let heading = banner(verdict).unwrap_or_else(|| format!("**Findings:** {}", verdict.tally()));
    let rows: Vec<String> = findings::groups(findings).filter_map(finding_row).collect();
    format!("{heading}\n\n{}", rows.join("\n"))
}

fn finding_row(group: &[Finding]) -> Option<String> {
    let first = group.first()?;
    let mut row = format!("- **{}** {}", first.severity, first.rule);
    if let Some(place) = first.place() {
        row += &format!(" in {}", code(&place));
    }
    if group.len() > 1 {
        row += &format!(" ({} in all)", group.len());
    }
    Some(format!("{row}: {}", code(&first.message)))
}

fn capability_items(report: &Report<'_>) -> Vec<String> {
    let mut items = Vec::new();
    for (kind, places) in capabilities::by_kind(&report.selection.capabilities) {
        let mut item = format!("{} ({})", kind.label(), grouped(places.len()));
        for found in places.iter().take(MOST_PLACES) {
            let place = labels::place(&report.review.comparison, found.place);
            item += &format!("\n  - {}: {}", code(&place), code(&found.name));
        }
        if places.len() > MOST_PLACES {
            item += &format!("\n  - and {} more", grouped(places.len() - MOST_PLACES));
        }
        items.push(item);
    }
    items
}

fn api_items(report: &Report<'_>) -> Vec<String> {
    let Some(api) = report.api() else {
        return Vec::new();
    };
    let mut items = vec![labels::api_tally(api)];
    items.extend(labels::api_touching(api).map(|sentence| format!("**{}**", sentence.text())));
    for change in report.api_changes(api) {
        let mut item = code(labels::api_change(change).text());
        for line in labels::api_signatures(change)
            .into_iter()
            .chain(change.uses.iter().map(labels::project_use))
        {
            item += &format!("\n  - {}", code(line.text()));
        }
        items.push(item);
    }
    items.extend(api.unseen.iter().map(|sentence| code(sentence)));
    items
}

fn aside_items(report: &Report<'_>) -> Vec<String> {
    let rows = report
        .selection
        .set_aside
        .as_ref()
        .map(labels::aside_rows)
        .unwrap_or_default();
    rows.iter()
        .map(|[reason, count]| format!("{}: {}", reason.text(), count.text()))
        .collect()
}

fn manifest_items(report: &Report<'_>) -> Vec<String> {
    let item = |change: &ManifestChange| {
        let signed = format!("{} {change}", change.sign());
        format!("{}: {}", change.section.label(), code(&signed))
    };
    report.review.manifest_changes().iter().map(item).collect()
}

fn repeat_items(report: &Report<'_>) -> Vec<String> {
    let Some(savings) = report.selection.folding() else {
        return Vec::new();
    };
    let item = |pattern: &Pattern| {
        let edit = labels::pattern(pattern, PATTERN_CHARACTERS);
        let mut item = format!("{}: {}", code(edit.text()), labels::pattern_counts(pattern));
        for line in labels::pattern_lines(pattern, PATTERN_CHARACTERS) {
            item += &format!("\n  - {}", code(line.text()));
        }
        item
    };
    let mut items: Vec<String> = report
        .patterns()
        .into_iter()
        .take(MOST_PATTERNS)
        .map(item)
        .collect();
    if savings.patterns.len() > MOST_PATTERNS {
        items.push(format!(
            "and {} more",
            savings.patterns.len() - MOST_PATTERNS
        ));
    }
    items.push(format!(
        "{} of {} folded",
        grouped(savings.folded),
        counted(savings.lines, "line")
    ));
    items.extend(report.unsearched().iter().map(|sentence| code(sentence)));
    items
}

fn note_items(report: &Report<'_>, remarks: &Remarks) -> Vec<String> {
    let mut items = Vec::new();
    for (point, note) in &remarks.notes {
        let place = labels::place(&report.review.comparison, point.place);
        items.push(format!("{}: {}", code(&place), text::escape(note)));
    }
    items
}

fn files_part(report: &Report<'_>, remarks: &Remarks, level: &str) -> String {
    let selection = &report.selection;
    let Coverage { reviewed, total } = remarks.coverage(selection);
    let rows: Vec<String> = selection
        .files
        .iter()
        .map(|file| file_row(report, file, remarks))
        .collect();
    let mut list = rows.join("\n");
    if total > MOST_OPEN_FILES {
        let summary = counted(total, "file");
        list = format!("<details><summary>{summary}</summary>\n\n{list}\n\n</details>");
    }
    let lines = selection.totals.lines;
    let heading = format!("Files changed ({total}) +{} -{}", lines.new, lines.old);
    format!("{level}# {heading}\n\n{reviewed} of {total} reviewed.\n\n{list}")
}

fn file_row(report: &Report<'_>, file: &SelectedFile, remarks: &Remarks) -> String {
    let change = report.change(file);
    let is_reviewed = remarks.reviewed.contains(&file.id);
    let tick = if is_reviewed { 'x' } else { ' ' };
    let title = code(&change.title());
    let status = change.status.label().to_lowercase();
    let mut row = format!(
        "- [{tick}] {title} {status} +{} -{}",
        file.lines.new, file.lines.old
    );
    for fact in file
        .facts
        .iter()
        .filter(|fact| !matches!(fact, Fact::Hash(_)))
    {
        row += &format!(" {}", code(&fact.to_string()));
    }
    row
}
