//! One upgrade: what needs attention first, and the rest collapsed where it is long.

use super::comment::{Comment, CommentPart};
use super::spans::{banner, code, note};
use crate::analysis::capabilities;
use crate::analysis::findings::{self, Finding};
use crate::analysis::repeats::Pattern;
use crate::base::text::{counted, grouped, shortened};
use crate::compare::Fact;
use crate::ecosystem::manifest::ManifestChange;
use crate::report::options::Detail;
use crate::report::upgrade::{MOST_PLACES, Report};
use crate::review::{Coverage, Remarks, SelectedFile};
use crate::view::labels;

/// A longer list starts out collapsed.
const MOST_OPEN_ITEMS: usize = 20;
const MOST_PATTERNS: usize = 20;
const PATTERN_CHARACTERS: usize = 80;
const ENTRY_CHARACTERS: usize = 400;

/// `level` is the title's run of `#`.
pub fn package(report: &Report<'_>, level: &str) -> Comment {
    let review = report.review;
    let list = |heading: &str, noun, items: Vec<String>| {
        let items: Vec<String> = items.iter().map(|item| format!("- {item}")).collect();
        if items.len() > MOST_OPEN_ITEMS {
            CommentPart::collapsed(
                &format!("{heading} ({})", grouped(items.len())),
                noun,
                items,
            )
        } else {
            CommentPart::open(&format!("{level}# {heading}"), noun, items)
        }
    };
    let findings = findings::groups(&report.selection.findings).filter_map(finding_row);
    let written = review.written_notes(report.remarks());
    let notes = written.iter().map(|written| note("", written));
    let advisories = review.advisories();
    let numbers = advisories.iter().map(|advisory| code(&advisory.number));
    let entry = labels::entry_lines(&review.entry);
    let entry = entry
        .iter()
        .map(|line| code(&shortened(line.text(), ENTRY_CHARACTERS)));
    let mut parts = vec![
        CommentPart::open("", "finding", findings.collect()),
        list("In the lockfile", "field", entry.collect()),
        CommentPart::open(&format!("{level}# Notes"), "note", notes.collect()),
        list("Advisories mentioned", "number", numbers.collect()),
        list("New capabilities", "kind", capability_items(report)),
        list("Manifest changes", "change", manifest_items(report)),
        list("API changes", "change", api_items(report)),
        list(labels::USED_HEADING, "definition", used_items(report)),
        list("Set aside", "reason", aside_items(report)),
        list("Repeated edits", "pattern", repeat_items(report)),
    ];
    let evidence = labels::evidence_parts(review.gathered())
        .into_iter()
        .map(|(heading, lines)| {
            list(
                heading,
                "line",
                lines.iter().map(|it| code(it.text())).collect(),
            )
        });
    parts.splice(1..1, evidence);
    if report.nothing_to_show().is_none() && report.options.detail != Detail::Api {
        parts.push(files_part(report, level));
    }
    Comment {
        lead: lead(report, level),
        parts,
    }
}

/// What is never left out. It ends with what the findings come to.
fn lead(report: &Report<'_>, level: &str) -> Vec<String> {
    let review = report.review;
    let mut sentences = Vec::from_iter(review.chosen_files());
    sentences.extend(labels::publications(&review.identities, None));
    sentences.extend(review.caveats());
    sentences.extend(
        report
            .selection
            .approval
            .iter()
            .map(|approved| labels::approval(approved).text().to_owned()),
    );
    sentences.extend(report.nothing_to_show());
    sentences.extend(report.remarks_error());

    let mut lead = vec![format!("{level} {}", code(&review.title()))];
    lead.extend(sentences.iter().map(|sentence| code(sentence)));
    lead.extend(
        [report.left_out(), report.unlisted_members()]
            .into_iter()
            .flatten()
            .map(|unlisted| format!("{unlisted}.")),
    );
    let verdict = report.verdict();
    lead.push(match banner(verdict) {
        _ if report.selection.findings.is_empty() => "No findings.".to_owned(),
        Some(banner) => banner,
        None => format!("**Findings:** {}", verdict.tally()),
    });
    lead
}

fn finding_row(group: &[Finding]) -> Option<String> {
    let first = group.first()?;
    let mut row = format!("- **{}** {}", first.severity, first.rule);
    if first.is_accepted {
        row += " (accepted)";
    }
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
    items.extend(labels::api_impact(api).map(|answer| format!("**{}**", answer.text())));
    for change in report.api_changes(api) {
        let mut item = code(labels::api_change(change).text());
        for line in labels::api_signatures(change)
            .into_iter()
            .chain(labels::api_uses(change, usize::MAX))
        {
            item += &format!("\n  - {}", code(line.text()));
        }
        items.push(item);
    }
    items.extend(
        labels::api_doubts(api, labels::MOST_DOUBTS)
            .iter()
            .map(|doubt| code(doubt.text())),
    );
    items.extend(api.unseen.iter().map(|sentence| code(sentence)));
    items
}

fn used_items(report: &Report<'_>) -> Vec<String> {
    let all = report.used().into_iter().flat_map(|it| &it.definitions);
    let item = |it| code(labels::used_definition(&report.review.comparison, it, '-').text());
    all.map(item).collect()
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

fn files_part(report: &Report<'_>, level: &str) -> CommentPart {
    let selection = &report.selection;
    let remarks = report.remarks();
    let Coverage { reviewed, total } = remarks.coverage(selection);
    let rows = selection
        .files
        .iter()
        .map(|file| file_row(report, file, remarks))
        .collect();
    let list = if total > MOST_OPEN_ITEMS {
        CommentPart::collapsed(&counted(total, "file"), "file", rows)
    } else {
        CommentPart::open("", "file", rows)
    };
    let lines = selection.totals.lines;
    list.under(&format!(
        "{level}# Files changed ({total}) +{} -{}\n\n{reviewed} of {total} reviewed.",
        lines.new, lines.old
    ))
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
