//! The overview's parts on the public interface, and on what the project uses of the package.

use super::lines::PageWriter;
use crate::analysis::api::{ApiChange, ChangeKind};
use crate::tui::keys::Command;
use crate::tui::review::action::{FileGoal, Link};
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

const MOST_CHANGES: usize = 8;
const MOST_TOUCHING: usize = 12;
const MOST_USES: usize = 3;

pub fn api(page: &mut PageWriter, known: &Known) {
    page.heading("API changes");
    let Some(api) = known.review.ready_api() else {
        return page.remark("Looking…");
    };
    let all = (!api.changes.is_empty()).then_some(Link::ApiChanges);
    match &all {
        Some(link) => {
            page.wrapping_row(&Strip::of(&labels::api_tally(api), Role::Dim), link.clone());
        }
        None => page.remark(&labels::api_tally(api)),
    }
    if let Some(line) = labels::api_impact(api) {
        page.text(Strip::of("  ", Role::Text).then(&line));
    }
    let touching = api
        .changes
        .iter()
        .take_while(|change| change.touches_project())
        .count();
    let shown = if touching > 0 {
        touching.min(MOST_TOUCHING)
    } else {
        MOST_CHANGES
    };
    for change in api.changes.iter().take(shown) {
        page.row(&labels::api_change(change), Some(Link::to_change(change)));
        for line in below(change) {
            page.row(&Strip::of(&" ".repeat(9), Role::Text).then(&line), None);
        }
    }
    page.more(api.changes.len(), shown, "change", all);
    for doubt in labels::api_doubts(api, labels::MOST_DOUBTS) {
        page.row(&doubt, None);
    }
    for sentence in &api.unseen {
        page.remark(sentence);
    }
}

pub fn used(page: &mut PageWriter, known: &Known) {
    let Some(Some(used)) = known.review.ready_used() else {
        return;
    };
    page.heading(labels::USED_HEADING);
    let offer = Strip::of("u", Role::Heading).and(
        &format!(" shows only these: {}", labels::used_tally(used)),
        Role::Text,
    );
    let toggle = Some(Link::Run(Command::ToggleUsedOnly));
    page.row(&offer, toggle.clone());
    for definition in used.definitions.iter().take(MOST_CHANGES) {
        let row = labels::used_definition(&known.review.comparison, definition, '−');
        page.row(&row, Some(Link::To(FileGoal::line(definition.place))));
    }
    page.more(used.definitions.len(), MOST_CHANGES, "definition", toggle);
}

fn below(change: &ApiChange) -> Vec<Strip> {
    let mut lines = if change.kind == ChangeKind::Changed {
        labels::api_signatures(change)
    } else {
        Vec::new()
    };
    lines.extend(labels::api_uses(change, MOST_USES));
    lines
}
