//! A lockfile change as one comment: the queue, the direct dependencies and the notes, then the rest, collapsed.

use super::queue::QueueReport;
use super::{HOW_TO_APPROVE, others, table};
use crate::analysis::findings::Severity;
use crate::base::text::counted;
use crate::ecosystem::lockfile::Difference;
use crate::report::markdown::{self, Comment, CommentPart, code};
use crate::report::options::Detail;
use crate::review::{ApprovalScope, Approved, Requirements, Summary, TableRow, TableSummary};
use crate::view::labels::{self, BUMP_HEADINGS, BumpCells};

/// A change with no more rows than this is shown whole.
const MOST_OPEN_ROWS: usize = 12;

/// `bodies` are the packages' own parts.
pub fn comment(
    queue: &QueueReport<'_>,
    rows: &[TableRow],
    differences: &[Difference],
    bodies: Vec<String>,
) -> Comment {
    let summaries = queue.summaries;
    let requirements = queue.options.requirements;
    let mut lead = lead(rows, summaries, requirements);
    lead.push(labels::queue_counts(&queue.queue).text().to_owned());
    lead.extend(
        labels::evidence_totals(summaries.iter())
            .iter()
            .map(|it| code(it)),
    );
    let mut parts = queue.markdown();
    if queue.options.detail != Detail::Attention {
        lead.extend(
            labels::common_sentence(&labels::common_remarks(summaries)).map(|it| code(&it)),
        );
        parts.extend(details(rows, summaries, requirements));
        parts.push(others::markdown(differences));
        parts.push(CommentPart::collapsed("Each package", "package", bodies));
    }
    Comment { lead, parts }
}

fn details(
    rows: &[TableRow],
    summaries: &[Summary],
    requirements: Requirements,
) -> Vec<CommentPart> {
    let all = TableSummary::of(summaries);
    let urgent = Requirements {
        fail_on: requirements.fail_on.or(Some(Severity::High)),
        ..requirements
    };
    let [first, rest] = tables(rows, &labels::common_remarks(summaries));
    let approvals = |is_new: bool| approvals(rows, summaries, is_new);

    vec![
        CommentPart::open(
            "### Not accepted yet",
            "line",
            rows.iter()
                .flat_map(|row| objections(row, summaries, urgent))
                .collect(),
        ),
        first,
        CommentPart::open("### Notes", "note", notes(summaries)),
        CommentPart::collapsed(
            &format!(
                "Approvals that are new since the base ({})",
                all.new_approvals
            ),
            "approval",
            approvals(true),
        ),
        CommentPart::collapsed(
            "Other findings",
            "finding",
            rows.iter()
                .flat_map(|row| other_findings(row, summaries, urgent))
                .collect(),
        ),
        rest,
        CommentPart::collapsed(
            &format!("Approvals ({})", all.approved - all.new_approvals),
            "approval",
            approvals(false),
        ),
    ]
}

fn lead(rows: &[TableRow], summaries: &[Summary], requirements: Requirements) -> Vec<String> {
    let all = TableSummary::of(summaries);
    let mut lead = vec![format!("## {}", table::heading(summaries))];
    lead.extend(markdown::banner(all.verdict));
    lead.push(format!(
        "**Findings:** {}",
        labels::table_totals(&all).text()
    ));
    lead.extend(
        summaries
            .iter()
            .find_map(|summary| summary.remarks_error.as_ref())
            .map(|error| format!("Marks and notes are missing: {}", code(&error.message))),
    );

    let failing = rows
        .iter()
        .filter(|row| !labels::objections(row, summaries, requirements).is_empty());
    let failing: usize = failing.map(|row| row.members.len()).sum();
    if failing > 0 {
        let packages = counted(failing, "package");
        lead.push(format!(
            "**The gate fails**, for {packages}. {HOW_TO_APPROVE}"
        ));
    }
    lead
}

/// The one that is open, and the one that is collapsed.
fn tables(rows: &[TableRow], common: &[String]) -> [CommentPart; 2] {
    let is_few = rows.len() <= MOST_OPEN_ROWS;
    let (first, rest): (Vec<&TableRow>, Vec<&TableRow>) = rows
        .iter()
        .partition(|row| is_few || row.summary.standing.is_direct == Some(true));
    let (head, lines) = table_of(&first, common);
    let open = CommentPart::open(
        if is_few {
            "### Packages"
        } else {
            "### Direct dependencies"
        },
        "package",
        lines,
    )
    .headed(&head);
    let (head, lines) = table_of(&rest, common);
    let count: usize = rest.iter().map(|row| row.members.len()).sum();
    [
        open,
        CommentPart::collapsed(&format!("Other packages ({count})"), "row", lines).headed(&head),
    ]
}

fn title(row: &TableRow) -> String {
    code(&row.summary.title())
}

/// Those that are accepted, or less than `urgent`.
fn other_findings(row: &TableRow, summaries: &[Summary], urgent: Requirements) -> Vec<String> {
    let lines = labels::row_findings(row, summaries).into_iter();
    lines
        .filter(|(open, _)| *open < urgent.fail_on)
        .map(|(_, line)| format!("- {}: {}", title(row), code(line.text())))
        .collect()
}

/// What is `urgent`, and an approval that no longer counts.
fn objections(row: &TableRow, summaries: &[Summary], urgent: Requirements) -> Vec<String> {
    let stale = row.summary.stale_approval.map(|_| ApprovalScope::All);
    let urgent = Requirements {
        approval: stale.or(urgent.approval),
        ..urgent
    };
    let lines = labels::objections(row, summaries, urgent).into_iter();
    lines
        .map(|line| format!("- {}: {}", title(row), code(line.text())))
        .collect()
}

fn notes(summaries: &[Summary]) -> Vec<String> {
    let of_package = |summary: &Summary| {
        Vec::from_iter(
            summary
                .notes
                .iter()
                .map(|note| markdown::note(&format!("{}, ", code(summary.name())), note)),
        )
    };
    summaries.iter().flat_map(of_package).collect()
}

/// Variants that were approved in the same words share a line.
fn approvals(rows: &[TableRow], summaries: &[Summary], is_new: bool) -> Vec<String> {
    let words = |summary: &Summary| {
        let approved = summary
            .approval
            .as_ref()
            .filter(|approved| (approved.is_new == Some(true)) == is_new)?;
        Some(code(
            labels::approval(&Approved {
                is_new: None,
                ..approved.clone()
            })
            .text(),
        ))
    };
    let mut items = Vec::new();
    for row in rows {
        let members = row.members.iter().map(|&member| &summaries[member]);
        let listed: Vec<&Summary> = if members
            .clone()
            .all(|member| words(member) == words(&row.summary))
        {
            vec![&row.summary]
        } else {
            members.collect()
        };
        items.extend(listed.into_iter().filter_map(|summary| {
            Some(format!("- {}: {}", code(&summary.title()), words(summary)?))
        }));
    }
    items
}

/// Its head and its lines, without the columns that are empty.
fn table_of(rows: &[&TableRow], common: &[String]) -> (String, Vec<String>) {
    let cells: Vec<_> = rows
        .iter()
        .map(|row| BumpCells::of(row, '-', common).in_order())
        .collect();
    let columns: Vec<usize> = (0..BUMP_HEADINGS.len())
        .filter(|&column| cells.iter().any(|row| row[column].width() > 0))
        .collect();
    let line = |cell: &dyn Fn(usize) -> String| {
        format!(
            "| {} |",
            Vec::from_iter(columns.iter().map(|&column| cell(column))).join(" | ")
        )
    };
    let head = format!(
        "{}\n{}\n",
        line(&|column| BUMP_HEADINGS[column].to_owned()),
        line(&|_| "---".to_owned())
    );
    (
        head,
        cells
            .iter()
            .map(|row| line(&|column| cell(row[column].text())))
            .collect(),
    )
}

/// A bar ends a cell even inside a code span.
fn cell(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        code(text).replace('|', "\\|")
    }
}
