//! The list of keys.

use crossterm::event::Event;

use super::canvas::{Canvas, centered};
use super::context::Context;
use super::keys::{self, Command, QUEUE_KEYS, REVIEW_KEYS, TABLE_KEYS};
use crate::view::{Role, Strip};

const COLUMN_WIDTH: usize = 38;

struct Legend {
    signs: &'static str,
    role: Role,
    meaning: &'static str,
}

#[rustfmt::skip]
const LEGENDS: [Legend; 4] = [
    Legend { signs: "A M", role: Role::Changed, meaning: "added, changed" },
    Legend { signs: "R D", role: Role::Changed, meaning: "renamed, deleted" },
    Legend { signs: "! *", role: Role::Medium, meaning: "a finding, a note" },
    Legend { signs: "✓ ▶", role: Role::Added, meaning: "reviewed, entry point" },
];

/// The screen that help is asked for on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HelpTopic {
    Queue,
    Table,
    Overview,
    File,
}

pub struct Help {
    topic: HelpTopic,
    scrolled: usize,
}

#[derive(PartialEq, Eq)]
pub enum HelpOutcome {
    StayOpen,
    Close,
}

impl Help {
    pub fn new(topic: HelpTopic) -> Self {
        Help { topic, scrolled: 0 }
    }

    /// A key that moves scrolls it, and any other closes it.
    pub fn handle(&mut self, event: &Event, context: &Context) -> HelpOutcome {
        match keys::command_for(event) {
            Some(Command::Move(_, direction)) => {
                let scrolled = self.scrolled.saturating_add_signed(direction.times(1));
                self.scrolled = scrolled.min(overflow(self.topic, context));
                HelpOutcome::StayOpen
            }
            _ if event.is_key() => HelpOutcome::Close,
            _ => HelpOutcome::StayOpen,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let lines = lines(self.topic, context);
        let width = lines.iter().map(Strip::width).max().unwrap_or(0) + 3;
        let area = centered(context.screen, width, lines.len() + 2);
        let inside = canvas.put_box(area, "Help: keys");
        let first = self
            .scrolled
            .min(overflow(self.topic, context))
            .min(lines.len());
        let end = lines.len().min(first + usize::from(inside.height));
        canvas.put_all(inside, &lines[first..]);
        canvas.put_scrollbar(inside, first..end, lines.len());
    }
}

/// In two columns where they fit.
fn lines(topic: HelpTopic, context: &Context) -> Vec<Strip> {
    let mut columns = [Vec::new(), Vec::new()];
    let groups = match topic {
        HelpTopic::Queue => QUEUE_KEYS,
        HelpTopic::Table => TABLE_KEYS,
        HelpTopic::Overview | HelpTopic::File => REVIEW_KEYS,
    };
    for (index, (title, bindings)) in groups.iter().enumerate() {
        let working = bindings
            .iter()
            .filter(|binding| topic != HelpTopic::Overview || !binding.needs_a_file());
        let rows = working.map(|binding| {
            Strip::of(&format!("  {:<14}", binding.label), Role::Accent)
                .and(binding.meaning, Role::Text)
        });
        columns[index / 2].extend(group(title, rows));
    }
    let signs = LEGENDS.iter().map(|legend| {
        Strip::of(&format!("  {:<14}", legend.signs), legend.role).and(legend.meaning, Role::Text)
    });
    let [first, mut second] = columns;
    if matches!(topic, HelpTopic::Overview | HelpTopic::File) {
        second.extend(group("Signs", signs));
    }
    let mut lines = if usize::from(context.screen.width) < 2 * COLUMN_WIDTH + 4 {
        [first, second].concat()
    } else {
        let cell = |column: &[Strip], row: usize| column.get(row).cloned().unwrap_or_default();
        (0..first.len().max(second.len()))
            .map(|row| {
                cell(&first, row)
                    .fitted(COLUMN_WIDTH - 1)
                    .then(&cell(&second, row))
            })
            .collect()
    };
    lines.pop();
    lines
}

fn group(title: &str, rows: impl Iterator<Item = Strip>) -> impl Iterator<Item = Strip> {
    [Strip::of(&format!(" {title}"), Role::Strong)]
        .into_iter()
        .chain(rows)
        .chain([Strip::default()])
}

/// The most that the list can be scrolled.
fn overflow(topic: HelpTopic, context: &Context) -> usize {
    (lines(topic, context).len() + 2).saturating_sub(context.screen.height.into())
}
