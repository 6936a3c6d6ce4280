//! The overview's parts on the release's repository, its advisories and its notes.

use super::lines::PageWriter;
use crate::base::side::Side;
use crate::compare::Place;
use crate::review::Changelog;
use crate::tui::context::offers_for;
use crate::tui::keys::Command;
use crate::tui::review::action::{FileGoal, Link};
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

const MOST_CHANGELOG_LINES: usize = 15;

pub fn evidence(page: &mut PageWriter, known: &Known) {
    let review = &known.review;
    let Some(gathered) = review.ready_gathered() else {
        return;
    };
    let mut strays = review.strays_wanted(|_| true);
    for (heading, lines) in labels::evidence_parts(gathered) {
        page.heading(heading);
        for line in &lines {
            page.text(Strip::of("  ", Role::Text).then(line));
        }
        // The repository's part is the first.
        if let Some(wanted) = strays.take() {
            let offer = Strip::of(
                "⏎ opens the diff from the repository's files to these",
                Role::Accent,
            );
            page.row(&offer, Some(Link::Dependency(Box::new(wanted))));
        }
    }
}

pub fn offers(page: &mut PageWriter, known: &Known) {
    let offers = offers_for(known.review.checks());
    if known.review.is_package && !offers.is_empty() {
        page.heading("Not checked");
        for offer in &offers {
            page.row(offer, None);
        }
    }
}

pub fn changelog(page: &mut PageWriter, known: &Known) {
    let review = &known.review;
    match &known.overview.changelog {
        Some(changelog) => added_lines(page, changelog),
        None if review.sources_wanted().is_some() => {
            page.heading("Changelog");
            let offer = Strip::of("C", Role::Heading)
                .and(" reads the sdist's, since the wheel has none", Role::Text);
            page.row(&offer, Some(Link::Run(Command::Changelog)));
        }
        None if review.repository_address().is_some() => {
            page.heading("Changelog");
            page.remark(&review.lack_of_notes());
        }
        None => {}
    }
}

fn added_lines(page: &mut PageWriter, changelog: &Changelog) {
    page.heading(&format!("Changelog: new in {}", changelog.title));
    let link = |line: u32| match changelog.file {
        Some(file) => Link::To(FileGoal::line(Place {
            file,
            side: Side::New,
            line,
        })),
        None => Link::Run(Command::Changelog),
    };
    let list = |page: &mut PageWriter, lines: &[(u32, String)], sign: &str| {
        for (line, text) in lines.iter().take(MOST_CHANGELOG_LINES) {
            let row = Strip::of(sign, Role::Medium).and(&text.replace('\t', "  "), Role::Text);
            page.wrapping_row(&row, link(*line));
        }
        let next = lines.get(MOST_CHANGELOG_LINES).map(|(line, _)| link(*line));
        page.more(lines.len(), MOST_CHANGELOG_LINES, "line", next);
    };
    list(page, &changelog.notable, "! ");
    if !changelog.notable.is_empty() {
        page.text(Strip::default());
    }
    list(page, &changelog.lines, "");
}
