//! A box of the overview: a heading, and rows that mostly lead somewhere.

use askama::Template;
use askama::filters::HtmlSafe;

use super::markup::{Marked, discreet};
use crate::base::text::grouped;
use crate::review::WrittenNote;
use crate::view::{Role, Strip};

/// The rest are a click away.
const OPEN_ITEMS: usize = 8;
/// The rest are counted.
const MOST_ITEMS: usize = 2000;

#[derive(Template)]
#[template(path = "panel.html")]
pub struct Panel {
    heading: Marked,
    /// Of the style sheet, besides `panel`.
    class: Option<&'static str>,
    remarks: Vec<Marked>,
    items: Vec<PanelItem>,
    /// With those that are only counted.
    count: usize,
    open_items: usize,
}

impl HtmlSafe for Panel {}

#[derive(Template)]
#[template(path = "item.html")]
pub struct PanelItem {
    label: Marked,
    text: Linked,
    below: Vec<Linked>,
    /// Whether what is below waits for a click.
    is_collapsed: bool,
}

impl HtmlSafe for PanelItem {}

#[derive(Template)]
#[template(path = "linked.html")]
pub struct Linked {
    text: Marked,
    /// An id of the page.
    address: Option<String>,
}

impl HtmlSafe for Linked {}

impl Panel {
    pub fn new(heading: &str, mut items: Vec<PanelItem>) -> Self {
        let count = items.len();
        if count > MOST_ITEMS {
            let more = items.split_off(MOST_ITEMS).len();
            items.push(PanelItem::new(Linked::more(more)));
        }
        Panel {
            heading: Marked::of(heading, Role::Text),
            class: None,
            remarks: Vec::new(),
            items,
            count,
            open_items: OPEN_ITEMS,
        }
    }

    /// It shows all its rows.
    pub fn banner(words: &str, items: Vec<PanelItem>) -> Self {
        Panel {
            class: Some("banner"),
            ..Panel::new(words, items).all_open()
        }
    }

    pub fn of_code(self) -> Self {
        Panel {
            class: Some("code"),
            ..self
        }
    }

    pub fn all_open(self) -> Self {
        Panel {
            open_items: usize::MAX,
            ..self
        }
    }

    pub fn remarking(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(
            sentences
                .into_iter()
                .map(|sentence| discreet(&Strip::of(&sentence, Role::Text))),
        );
        self
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.remarks.is_empty()
    }

    fn first_items(&self) -> &[PanelItem] {
        &self.items[..self.items.len().min(self.open_items)]
    }

    fn more(&self) -> String {
        format!("{} more", grouped(self.count - self.first_items().len()))
    }

    fn other_items(&self) -> &[PanelItem] {
        &self.items[self.first_items().len()..]
    }
}

impl PanelItem {
    pub fn new(text: Linked) -> Self {
        PanelItem {
            label: Marked::default(),
            text,
            below: Vec::new(),
            is_collapsed: false,
        }
    }

    /// The row's first span is its label.
    pub fn led(row: &Strip, address: Option<String>) -> Self {
        let mut spans = row.spans();
        let label = spans
            .next()
            .map(|(text, roles)| Strip::of(text.trim_end(), roles))
            .unwrap_or_default();
        let rest = spans.fold(Strip::default(), |rest, (text, roles)| {
            rest.and(text, roles)
        });
        PanelItem::new(Linked::new(rest, address)).labelled(label)
    }

    pub fn of_note(note: &WrittenNote, address: Option<String>) -> Self {
        let place = Strip::of(&note.side_words(), Role::Dim).and(&note.place(), Role::Accent);
        let mut below = Vec::new();
        for line in note.quote.iter().filter(|line| !line.is_empty()) {
            let mut quoted = Strip::of("│ ", Role::Faint);
            quoted.push_code(line, Role::Dim, None);
            below.push(Linked::unlinked(quoted));
        }
        below.extend(
            note.text
                .lines()
                .map(|line| Linked::unlinked(Strip::of(line, Role::Note))),
        );
        PanelItem {
            below,
            ..PanelItem::new(Linked::new(place, address))
        }
    }

    pub fn labelled(self, label: Strip) -> Self {
        PanelItem {
            label: Marked(label),
            ..self
        }
    }

    pub fn above(mut self, lines: impl IntoIterator<Item = Linked>) -> Self {
        let mut lines = lines.into_iter();
        self.below.extend(lines.by_ref().take(MOST_ITEMS));
        self.below.extend(
            Some(lines.count())
                .filter(|&more| more > 0)
                .map(Linked::more),
        );
        self
    }

    fn first_below(&self) -> &[Linked] {
        &self.below[..self.below.len().min(OPEN_ITEMS)]
    }

    fn other_below(&self) -> &[Linked] {
        &self.below[self.first_below().len()..]
    }

    pub fn collapsed(self) -> Self {
        PanelItem {
            is_collapsed: !self.below.is_empty(),
            ..self
        }
    }
}

impl Linked {
    pub fn new(text: Strip, address: Option<String>) -> Self {
        Linked {
            text: Marked(text),
            address,
        }
    }

    pub fn unlinked(text: Strip) -> Self {
        Linked::new(text, None)
    }

    fn more(count: usize) -> Self {
        Linked::unlinked(Strip::of(
            &format!("and {} more, which --format json lists", grouped(count)),
            Role::Dim,
        ))
    }
}
