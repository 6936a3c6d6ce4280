//! The overview's part on the public interface: what touches the project, then what breaks.

use super::lines::PageWriter;
use crate::analysis::api::{ApiChange, ChangeKind};
use crate::tui::review::action::Link;
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

const MOST_CHANGES: usize = 8;
const MOST_TOUCHING: usize = 20;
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
    if let Some(sentence) = labels::api_touching(api) {
        page.row(&sentence, all.clone());
    }
    let touching = api
        .changes
        .iter()
        .take_while(|change| !change.uses.is_empty())
        .count();
    let shown = touching.clamp(MOST_CHANGES, MOST_TOUCHING);
    for change in api.changes.iter().take(shown) {
        page.row(&labels::api_change(change), Some(Link::to_change(change)));
        for line in below(change) {
            page.row(&Strip::of(&" ".repeat(9), Role::Text).then(&line), None);
        }
    }
    page.more(api.changes.len(), shown, "change", all);
    for sentence in &api.unseen {
        page.remark(sentence);
    }
}

fn below(change: &ApiChange) -> Vec<Strip> {
    let mut lines = if change.kind == ChangeKind::Changed {
        labels::api_signatures(change)
    } else {
        Vec::new()
    };
    lines.extend(change.uses.iter().take(MOST_USES).map(labels::project_use));
    if change.uses.len() > MOST_USES {
        lines.push(Strip::of(
            &format!("and {} more", change.uses.len() - MOST_USES),
            Role::Dim,
        ));
    }
    lines
}
