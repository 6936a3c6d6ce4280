//! How the queue and its reasons are worded.

use super::api::project_use;
use super::bumps::{BumpCells, standing};
use super::columns::{aligned, narrow};
use crate::base::text::{counted, grouped, shortened};
use crate::ecosystem::lockfile::Standing;
use crate::review::{
    AttentionReason, Queue, QueueEntry, QueueSection, Sharing, Stake, Summary, TableRow,
};
use crate::view::role::Role;
use crate::view::strip::Strip;

/// All that "routine" claims.
pub const ROUTINE: &str = "Each of these was checked for, and none was found: a finding to decide; new code that runs at install; a new use of the network, processes, eval or native code; a break in your code; a major release of a direct dependency; a release under three days old; code that could not be read.";

const WIDE_COLUMNS: usize = 140;
const MOST_GISTS: usize = 4;
const GIST_CHARACTERS: usize = 60;
/// Of the copies of a place, and of the project's lines, where there is no way to unfold more.
pub const MOST_USES: usize = 4;
/// Name, versions, use, lines left and reasons. They give way in turn, down to these widths.
const YIELDING: [(usize, usize); 8] = [
    (4, 40),
    (1, 18),
    (0, 28),
    (2, 24),
    (4, 24),
    (3, 0),
    (2, 10),
    (4, 12),
];

/// `41 need attention · 425 routine · 154 same bytes · 131 removed`
pub fn queue_counts(queue: &Queue) -> Strip {
    let queued = queue.members().count();
    let verb = if queued == 1 { "needs" } else { "need" };
    let mut line = Strip::of(
        &format!("{} {verb} attention", grouped(queued)),
        Role::Strong,
    );
    for (count, words) in [
        (queue.routine.len(), "routine"),
        (queue.same_bytes, "same bytes"),
        (queue.removed, "removed"),
        (queue.own, "with nothing to approve"),
    ] {
        if count > 0 {
            line.push(" · ", Role::Dim);
            line.push(&format!("{} {words}", grouped(count)), Role::Text);
        }
    }
    line
}

/// `entries` are those of one section.
pub fn section_heading(entries: &[QueueEntry]) -> String {
    let words = match entries.first().map(|entry| entry.section) {
        Some(QueueSection::At(stake)) => stake_heading(stake),
        Some(QueueSection::OtherPlatforms) | None => "For other platforms, by their own word",
    };
    let packages: usize = entries.iter().map(|entry| entry.members.len()).sum();
    format!("{words} ({})", grouped(packages))
}

fn stake_heading(stake: Stake) -> &'static str {
    match stake {
        Stake::Malicious => "Known to be malicious",
        Stake::Vulnerability => "Brings in a known vulnerability",
        Stake::Install => "Runs code at install or build",
        Stake::HighFinding => "High findings",
        Stake::Breaks => "Breaks your project",
        Stake::Capability => "Newly uses the network, processes, eval or native code",
        Stake::Unread => "Could not be read",
        Stake::MayBreak => "May break your project",
        Stake::Finding => "Findings to decide",
        Stake::Major => "Major releases",
        Stake::Age => "Not known to be old enough",
    }
}

fn stake_role(stake: Stake) -> Role {
    match stake {
        Stake::Malicious | Stake::Install | Stake::HighFinding => Role::High,
        Stake::Vulnerability | Stake::Breaks | Stake::Capability | Stake::Unread => Role::Medium,
        Stake::MayBreak | Stake::Finding | Stake::Major | Stake::Age => Role::Text,
    }
}

/// One for each entry. With a width, they are shortened to fit it.
pub fn queue_rows(queue: &Queue, summaries: &[Summary], width: Option<usize>) -> Vec<Strip> {
    let cells_of = |entry: &QueueEntry| Some(entry_cells(entry, entry.row.as_ref()?, summaries));
    let mut cells = Vec::from_iter(queue.entries.iter().filter_map(cells_of));
    if let Some(width) = width {
        // A cut name of a dependent says less than none.
        if width < WIDE_COLUMNS {
            for (cells, row) in cells
                .iter_mut()
                .zip(queue.entries.iter().filter_map(|it| it.row.as_ref()))
            {
                cells[2] = standing(&Standing {
                    via: Vec::new(),
                    ..row.summary.standing.clone()
                });
            }
        }
        narrow(&mut cells, width.saturating_sub(2), &YIELDING);
    }
    let mut rows = aligned(cells).into_iter();
    let row = |entry: &QueueEntry| {
        let own = entry.row.as_ref().and_then(|_| rows.next());
        let own = own.unwrap_or_else(|| Strip::of(&shared_title(entry, summaries), Role::Text));
        let sign = if entry.is_approved(summaries) {
            "✓ "
        } else {
            "  "
        };
        Strip::of(sign, Role::Added).then(&own)
    };
    queue.entries.iter().map(row).collect()
}

pub fn entry_cells(entry: &QueueEntry, row: &TableRow, summaries: &[Summary]) -> [Strip; 5] {
    let cells = BumpCells::of(row, '-', &[]);
    let left = row.summary.totals.map(|_| entry.lines_left(summaries));
    [
        cells.name,
        cells.versions,
        standing(&row.summary.standing),
        Strip::of(
            &left.map(|it| counted(it, "line")).unwrap_or_default(),
            Role::Dim,
        ),
        entry_gists(entry, summaries),
    ]
}

/// `name 1.0 → 1.1`, or what its packages share.
pub fn entry_title(entry: &QueueEntry, summaries: &[Summary]) -> String {
    match &entry.row {
        Some(row) => row.summary.title(),
        None => shared_title(entry, summaries),
    }
}

/// `24 indirect packages need node 14 to 20`
fn shared_title(entry: &QueueEntry, summaries: &[Summary]) -> String {
    let packages = counted(entry.members.len(), "package");
    let indirect = counted(entry.members.len(), "indirect package");
    let floors = entry
        .stops
        .iter()
        .filter_map(|stop| match &stop.of(summaries).sharing {
            Sharing::Floor(floor) => Some(floor),
            Sharing::Own | Sharing::Alike => None,
        });
    match floors.clone().min().zip(floors.max()) {
        Some((lowest, highest)) if lowest != highest => {
            format!("{indirect} need {lowest} to {}", highest.number())
        }
        Some((only, _)) => format!("{indirect} need {only}"),
        None => format!("{packages}: {}", entry.stops[0].of(summaries).gist),
    }
}

/// `postinstall: node a.js · network (https.get +2)`
pub fn entry_gists(entry: &QueueEntry, summaries: &[Summary]) -> Strip {
    let mut kinds: Vec<(&AttentionReason, Vec<&str>)> = Vec::new();
    let reasons = entry.stops.iter().map(|stop| stop.of(summaries));
    for reason in reasons.filter(|reason| reason.unlisted == 0) {
        let known = kinds.iter().position(|(it, _)| it.gist == reason.gist);
        kinds.extend(known.is_none().then(|| (reason, Vec::new())));
        let last = kinds.len() - 1;
        let (_, subjects) = &mut kinds[known.unwrap_or(last)];
        let subject = reason.subject.as_deref();
        subjects.extend(subject.filter(|it| !subjects.contains(it)));
    }
    let mut line = Strip::default();
    for (reason, subjects) in kinds.iter().take(MOST_GISTS) {
        line.push(if line.width() > 0 { " · " } else { "" }, Role::Dim);
        line.push(
            &shortened(&reason.gist, GIST_CHARACTERS),
            stake_role(reason.stake),
        );
        if let Some((first, rest)) = subjects.split_first() {
            let more = (!rest.is_empty()).then(|| format!(" +{}", rest.len()));
            let first = shortened(first, GIST_CHARACTERS);
            line.push(
                &format!(" ({first}{})", more.unwrap_or_default()),
                Role::Dim,
            );
        }
    }
    if kinds.len() > MOST_GISTS {
        line.push(&format!(" · {} more", kinds.len() - MOST_GISTS), Role::Dim);
    }
    line
}

/// Its place and its sentence, then the project's lines. The package's code is painted apart.
pub fn reason_lines(reason: &AttentionReason, most: usize) -> Vec<Strip> {
    let mut first = Strip::default();
    if let Some(place) = &reason.place {
        let view = place.excerpt.as_ref().and_then(|excerpt| excerpt.view);
        first = Strip::of(&place.title(), Role::Accent)
            .then(&super::files::view(view))
            .and("  ", Role::Text);
    }
    let mut lines = vec![first.and(&reason.message, stake_role(reason.stake))];
    let copies = reason.place.as_ref().map_or(&[][..], |it| &it.copies);
    if !copies.is_empty() {
        let named = copies[..copies.len().min(most)].join(", ");
        let rest = more(copies.len(), most).map(|it| format!(" {it}"));
        let sentence = format!("the same at {named}{}", rest.unwrap_or_default());
        lines.push(Strip::of(&sentence, Role::Dim));
    }
    lines.extend(reason.uses.iter().take(most).map(project_use));
    lines.extend(more(reason.uses.len(), most).map(|it| Strip::of(&it, Role::Dim)));
    lines
}

fn more(all: usize, shown: usize) -> Option<String> {
    (all > shown).then(|| format!("and {} more", grouped(all - shown)))
}

/// For a shared reason: the project's line once, then a line for each package.
pub fn shared_lines(entry: &QueueEntry, summaries: &[Summary]) -> Vec<Strip> {
    let first = entry.stops.first().map(|stop| stop.of(summaries));
    let uses = first
        .into_iter()
        .flat_map(|it| it.uses.iter().take(MOST_USES));
    let cells = entry.stops.iter().map(|stop| {
        let summary = &summaries[stop.package];
        [
            Strip::of(&summary.title(), Role::Text),
            standing(&summary.standing),
            Strip::of(&stop.of(summaries).message, Role::Dim),
        ]
    });
    uses.map(project_use)
        .chain(aligned(cells.collect()))
        .collect()
}
