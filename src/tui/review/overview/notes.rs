//! The overview's part on the reader's own notes.

use super::lines::PageWriter;
use crate::review::NoteSite;
use crate::tui::keys::Command;
use crate::tui::review::action::{FileGoal, Goal, Link};
use crate::tui::review::known::Known;
use crate::view::{Role, Strip};

const MOST_OTHERS: usize = 10;

pub fn notes(page: &mut PageWriter, known: &Known) {
    let one_line = |text: &str| format!("  {}", text.replace('\n', " ⏎ "));
    for (&site, text) in &known.remarks.notes {
        let link = match site {
            NoteSite::Package => Link::Run(Command::WriteNote),
            NoteSite::File(file) => Link::To(FileGoal {
                file,
                goal: Goal::Start,
            }),
            NoteSite::Lines { first, .. } => Link::To(FileGoal::raw(first)),
        };
        let note = known.review.describe_note(site, text);
        page.wrapping_row(
            &Strip::of(&note.side_words(), Role::Dim)
                .and(&note.place(), Role::Accent)
                .and(&one_line(text), Role::Text),
            link,
        );
    }

    let others = &known.remarks.other_notes;
    if !others.is_empty() {
        page.heading("Notes from other versions");
    }
    for note in others.iter().rev().take(MOST_OTHERS) {
        let place: Vec<&str> = [&note.upgrade, &note.site.path]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        page.remark(&(place.join(", ") + &one_line(&note.text)));
    }
    page.more(others.len(), MOST_OTHERS, "note", None);
}
