//! Reasons for attention with their code, as plain text and as Markdown.

use super::markdown::{self, Comment, CommentPart, code};
use super::options::PrintOptions;
use super::plain::{self, indented};
use super::upgrade::Report;
use crate::base::text::counted;
use crate::review::{AttentionReason, Review};
use crate::view::{ExcerptPainter, Role, Strip, labels};

const CONTEXT_LINES: usize = 2;
/// Of one package. Later places are named without their code.
const MOST_EXCERPTS: usize = 4;

/// Each with its code, if there is still room for that.
fn with_code<'a>(
    reasons: impl Iterator<Item = &'a AttentionReason>,
    options: &PrintOptions,
) -> impl Iterator<Item = (Vec<Strip>, Vec<Strip>)> {
    let painter = ExcerptPainter {
        theme: &options.theme,
        context: CONTEXT_LINES,
        tab_width: options.tab_width,
        width: None,
    };
    let mut painted = 0;
    reasons.map(move |reason| {
        let excerpt = reason.place.as_ref().and_then(|it| it.excerpt.as_ref());
        let excerpt = excerpt.filter(|_| painted < MOST_EXCERPTS);
        painted += usize::from(excerpt.is_some());
        let rows = excerpt.map(|excerpt| painter.paint(excerpt));
        (
            labels::reason_lines(reason, labels::MOST_USES),
            rows.unwrap_or_default(),
        )
    })
}

pub fn plain<'a>(
    reasons: impl Iterator<Item = &'a AttentionReason>,
    options: &PrintOptions,
) -> Vec<Strip> {
    let mut lines = Vec::new();
    for (words, rows) in with_code(reasons, options) {
        for (position, line) in words.iter().chain(&rows).enumerate() {
            lines.push(indented(if position == 0 { 0 } else { 2 }, line));
        }
    }
    lines
}

/// The items of a list.
pub fn markdown<'a>(
    reasons: impl Iterator<Item = &'a AttentionReason>,
    options: &PrintOptions,
) -> Vec<String> {
    let item = |(words, rows): (Vec<Strip>, Vec<Strip>)| {
        let words = Vec::from_iter(words.iter().map(|line| code(line.text())));
        format!("- {}{}", words.join("  \n  "), markdown::block(&rows))
    };
    with_code(reasons, options).map(item).collect()
}

pub fn plain_upgrade(report: &Report<'_>) -> Vec<Strip> {
    let mut lines = plain::title(report);
    lines.extend(
        report
            .verdict()
            .banner()
            .map(|it| Strip::of(it, Role::Banner)),
    );
    lines.extend(plain::evidence_part(report));
    lines.push(conclusion(report.review));
    let reasons = plain(report.review.attention().iter(), report.options);
    lines.extend(reasons.iter().map(|line| indented(2, line)));
    lines
}

pub fn markdown_upgrade(report: &Report<'_>) -> Comment {
    let mut lead = markdown::package(report, "##").lead;
    lead.push(conclusion(report.review).text().to_owned());
    let items = markdown(report.review.attention().iter(), report.options);
    Comment {
        lead,
        parts: vec![CommentPart::open("", "place", items)],
    }
}

/// What one upgrade comes to.
fn conclusion(review: &Review) -> Strip {
    match review.attention().len() {
        0 if review.impact().is_none() => Strip::of(
            "Routine, but your code was not checked: add --project.",
            Role::Heading,
        ),
        0 => Strip::of("Routine.", Role::Heading).and(&format!(" {}", labels::ROUTINE), Role::Text),
        places => Strip::of(
            &format!("Needs attention in {}", counted(places, "place")),
            Role::Heading,
        ),
    }
}
