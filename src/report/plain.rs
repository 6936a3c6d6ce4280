//! Text for a person: title, findings, capabilities, repeated edits, the list of files, then each file.

use std::io::{self, Write};

use super::options::Detail;
use super::sections;
use super::stop::Stop;
use super::upgrade::{MOST_PLACES, Report};
use crate::analysis::advisories::Advisory;
use crate::analysis::api::Api;
use crate::analysis::capabilities;
use crate::analysis::findings::{self, Finding};
use crate::analysis::repeats::{Pattern, PatternKind, Settled};
use crate::base::text::{self, counted, grouped};
use crate::review::{Savings, SelectedFile, Verdict};
use crate::view::{Role, Strip, Theme, labels};

/// Room for a pattern's label that shortens nothing, and that can still be doubled.
const WHOLE_LABEL: usize = usize::MAX / 2;

const MOST_NAME_CHARACTERS: usize = 160;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    write_lines(&summary(report), &report.options.theme, out)?;
    out.flush()?;
    if report.options.detail == Detail::Api {
        return Ok(());
    }
    sections::write(report, out)?;
    let edited = (report.options.detail == Detail::Hunks).then(|| report.review.edited_code());
    if let Some(edited) = edited.flatten().transpose()? {
        let heading = Strip::of(&format!("From {}", edited.sources()), Role::Heading);
        write_lines(&[Strip::default(), heading], &report.options.theme, out)?;
        sections::write(&Report::new(&edited, report.options, None)?, out)?;
    }
    Ok(())
}

pub fn write_lines(lines: &[Strip], theme: &Theme, out: &mut dyn Write) -> io::Result<()> {
    let mut text = String::new();
    for line in lines {
        line.write_line(theme, &mut text);
    }
    out.write_all(text.as_bytes())
}

pub fn write_names(report: &Report<'_>, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    for file in &report.selection.files {
        let name = format!("{prefix}{}", report.change(file).path());
        writeln!(out, "{}", text::escape(&name))?;
    }
    Ok(())
}

pub fn indented(columns: usize, line: &Strip) -> Strip {
    Strip::of(&" ".repeat(columns), Role::Text).then(line)
}

/// What was compared, and its approval.
pub fn title(report: &Report<'_>) -> Vec<Strip> {
    let mut lines = vec![Strip::of(&report.review.title(), Role::Strong)];
    if let Some(files) = report.review.chosen_files() {
        lines.push(Strip::of(&files, Role::Dim));
    }
    for sentence in labels::publications(&report.review.identities, None)
        .into_iter()
        .chain(report.review.caveats())
    {
        lines.push(Strip::of(&sentence, Role::Dim));
    }
    lines.extend(labels::entry_lines(&report.review.entry));
    lines.extend(report.selection.approval.as_ref().map(labels::approval));
    lines.push(Strip::default());
    lines
}

/// All that comes before the first file.
fn summary(report: &Report<'_>) -> Vec<Strip> {
    let mut lines = title(report);
    lines.extend(findings_part(&report.selection.findings));
    lines.extend(evidence_part(report));
    lines.extend(advisories_part(report));
    lines.extend(
        report
            .api()
            .map(|api| api_part(report, api))
            .unwrap_or_default(),
    );
    if report.options.detail == Detail::Api {
        return lines;
    }
    lines.extend(used_part(report));
    lines.extend(capabilities_part(report));
    if let Some(reason) = report.nothing_to_show() {
        lines.push(Strip::of(&reason, Role::Text));
    } else {
        lines.extend(aside_part(report));
        if let Some(savings) = report.selection.folding() {
            lines.extend(repeats_part(report, savings));
        }
        lines.extend(files_part(report));
    }
    for unlisted in [report.left_out(), report.unlisted_members()]
        .into_iter()
        .flatten()
    {
        lines.push(Strip::of(&unlisted, Role::Changed));
    }
    lines
}

fn findings_part(findings: &[Finding]) -> Vec<Strip> {
    if findings.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![match Verdict::of(findings).banner() {
        Some(banner) => Strip::of(banner, Role::Banner),
        None => Strip::of(&format!("Findings ({})", findings.len()), Role::Heading),
    }];
    lines.extend(findings::groups(findings).map(|group| indented(2, &labels::finding(group))));
    lines.push(Strip::default());
    lines
}

fn capabilities_part(report: &Report<'_>) -> Vec<Strip> {
    let all = &report.selection.capabilities;
    if all.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![Strip::of(
        &format!("New capabilities ({})", grouped(all.len())),
        Role::Heading,
    )];
    for (kind, places) in capabilities::by_kind(all) {
        lines.push(Strip::of(
            &format!("  {} ({})", kind.label(), grouped(places.len())),
            Role::Strong,
        ));
        for found in places.iter().take(MOST_PLACES) {
            lines.push(indented(
                4,
                &labels::capability(&report.review.comparison, found),
            ));
        }
        if places.len() > MOST_PLACES {
            let more = counted(places.len() - MOST_PLACES, "more place");
            lines.push(Strip::of(&format!("    ⋯ {more} ⋯"), Role::Dim));
        }
    }
    lines.push(Strip::default());
    lines
}

pub fn evidence_part(report: &Report<'_>) -> Vec<Strip> {
    let mut lines = Vec::new();
    for (heading, own) in labels::evidence_parts(report.review.gathered()) {
        lines.push(Strip::of(heading, Role::Heading));
        lines.extend(own.iter().map(|line| indented(2, line)));
        lines.push(Strip::default());
    }
    lines
}

fn advisories_part(report: &Report<'_>) -> Vec<Strip> {
    let advisories = report.review.advisories();
    if advisories.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![Strip::of(
        &format!("Advisories mentioned ({})", advisories.len()),
        Role::Heading,
    )];
    for Advisory { number, place } in advisories {
        lines.push(Strip::of(&format!("  {number}  "), Role::Medium).and(
            &labels::place(&report.review.comparison, place),
            Role::Accent,
        ));
    }
    lines.push(Strip::default());
    lines
}

fn api_part<'a>(report: &Report<'a>, api: &'a Api) -> Vec<Strip> {
    let mut lines = vec![
        Strip::of("API changes", Role::Heading)
            .and(&format!("  {}", labels::api_tally(api)), Role::Text),
    ];
    lines.extend(labels::api_impact(api).map(|answer| indented(2, &answer)));
    let mut doubts = labels::api_doubts(api, labels::MOST_DOUBTS);
    for change in report.api_changes(api) {
        if !change.touches_project() {
            lines.extend(doubts.drain(..).map(|line| indented(2, &line)));
        }
        let place = change
            .place
            .map(|place| labels::place(&report.review.comparison, place));
        lines.push(indented(2, &labels::api_change(change)).and(
            &place.map(|place| format!("  {place}")).unwrap_or_default(),
            Role::Dim,
        ));
        let below = labels::api_signatures(change)
            .into_iter()
            .chain(labels::api_uses(change, usize::MAX));
        lines.extend(below.map(|line| indented(11, &line)));
    }
    lines.extend(doubts.iter().map(|line| indented(2, line)));
    let undeclared = api.undeclared.iter().filter(|_| report.options.has_api);
    lines.extend(undeclared.map(|name| {
        Strip::of("  unsure   ", Role::Dim)
            .and(&text::shortened(name, MOST_NAME_CHARACTERS), Role::Text)
    }));
    lines.extend(
        api.unseen
            .iter()
            .map(|sentence| indented(2, &Strip::of(sentence, Role::Dim))),
    );
    lines.push(Strip::default());
    lines
}

fn used_part(report: &Report<'_>) -> Vec<Strip> {
    let heading = Strip::of(labels::USED_HEADING, Role::Heading);
    let Some(used) = report.used() else {
        let remark = "  could not tell, since no use of its code was found";
        let lines = [heading.and(remark, Role::Text), Strip::default()];
        return if report.selection.scope.is_used_only {
            lines.to_vec()
        } else {
            Vec::new()
        };
    };
    let mut lines = vec![heading.and(&format!("  {}", labels::used_tally(used)), Role::Text)];
    let row = |it| {
        indented(
            2,
            &labels::used_definition(&report.review.comparison, it, '-'),
        )
    };
    lines.extend(used.definitions.iter().map(row));
    lines.push(Strip::default());
    lines
}

fn aside_part(report: &Report<'_>) -> Vec<Strip> {
    let Some(totals) = &report.selection.set_aside else {
        return Vec::new();
    };
    let all = report.selection.totals.lines.sum();
    let saved = format!(
        "  {} of {}, {} left",
        grouped(totals.count()),
        counted(all, "line"),
        grouped(all - totals.count())
    );
    let mut lines = vec![Strip::of("Set aside", Role::Heading).and(&saved, Role::Text)];
    lines.extend(
        labels::aligned(labels::aside_rows(totals))
            .iter()
            .map(|row| indented(2, row)),
    );
    lines.push(Strip::default());
    lines
}

fn repeats_part(report: &Report<'_>, savings: &Savings) -> Vec<Strip> {
    let heading = format!("Repeated edits ({})", savings.patterns.len());
    let saved = format!(
        "  {} of {} folded, {} left",
        grouped(savings.folded),
        counted(savings.lines, "line"),
        grouped(savings.remaining())
    );
    let mut lines = vec![Strip::of(&heading, Role::Heading).and(&saved, Role::Text)];
    lines.extend(
        report
            .unsearched()
            .iter()
            .map(|sentence| indented(2, &Strip::of(sentence, Role::Changed))),
    );
    for pattern in report.patterns() {
        lines.push(indented(2, &pattern_row(report, pattern)));
        lines.extend(example(pattern).lines().map(quoted));
    }
    lines.push(Strip::default());
    lines
}

fn pattern_row(report: &Report<'_>, pattern: &Pattern) -> Strip {
    let counts = labels::pattern_counts(pattern);
    let usual = pattern.occurrences.last();
    let place = usual
        .map(|usual| labels::place(&report.review.comparison, usual.place))
        .unwrap_or_default();
    labels::pattern(pattern, WHOLE_LABEL).and(&format!("  {counts}, as at {place}"), Role::Dim)
}

/// A block is given whole: this is the one place where its lines are read.
fn example(pattern: &Pattern) -> &str {
    let block = if pattern.texts.old.is_empty() {
        &pattern.texts.new
    } else {
        &pattern.texts.old
    };
    if pattern.kind == PatternKind::Block && block.lines().count() > 1 {
        block
    } else {
        &pattern.example
    }
}

fn quoted(code: &str) -> Strip {
    let mut line = Strip::of("    │ ", Role::Faint);
    line.push_code(code, Role::Dim, None);
    line
}

fn files_part(report: &Report<'_>) -> Vec<Strip> {
    let totals = report.selection.totals;
    let heading = Strip::of(&format!("Files changed ({})", totals.files), Role::Heading)
        .and("  ", Role::Text)
        .then(&labels::counts(totals.lines, '-'));
    let mut lines = vec![heading];
    let mut recompressed = 0;
    for file in &report.selection.files {
        let settled = report.folds(file).and_then(|folds| folds.settled);
        if file.is_folded_away && settled == Some(Settled::Recompressed) {
            recompressed += 1;
        } else {
            lines.push(file_row(report, file));
        }
    }
    if recompressed > 0 {
        let files = counted(recompressed, "gzipped file");
        lines.push(Strip::of(
            &format!("  ⋯ {files} only recompressed ⋯"),
            Role::Dim,
        ));
    }
    lines
}

fn file_row(report: &Report<'_>, file: &SelectedFile) -> Strip {
    let mut row = Strip::of(&format!("  {} ", report.change(file).title()), Role::Text)
        .then(&labels::counts(file.lines, '-'));
    if let Some(remark) = folding_remark(report, file) {
        row.push(&format!("  {remark}"), Role::Dim);
    }
    row
}

fn folding_remark(report: &Report<'_>, file: &SelectedFile) -> Option<String> {
    if let Some(reason) = file.aside_as.filter(|_| file.is_folded_away) {
        return Some(format!("set aside: {}", reason.label()));
    }
    if file.is_folded_away && file.set_aside > 0 && file.folded == 0 {
        return Some("set aside".to_owned());
    }
    let folds = report.folds(file)?;
    if folds.settled == Some(Settled::Record) {
        Some("folded: it agrees with the files".to_owned())
    } else if !file.is_folded_away {
        None
    } else if folds.twins.is_empty() {
        Some("folded".to_owned())
    } else {
        let twins = labels::twins(&report.review.comparison, &folds.twins, file.folded);
        Some(format!("folded: {twins}"))
    }
}
