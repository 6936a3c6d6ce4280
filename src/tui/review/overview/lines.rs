//! The kinds of line that a section is written in.

use crate::base::text::counted;
use crate::tui::review::action::Link;
use crate::view::{Role, Strip, labels};

const INDENT: &str = "  ";

pub struct OverviewLine {
    pub text: Strip,
    pub link: Option<Link>,
    wraps: bool,
}

impl OverviewLine {
    /// Whether it takes the place of a line of the page as that was before.
    pub fn stands_for(&self, earlier: &OverviewLine) -> bool {
        match (&self.link, &earlier.link) {
            (Some(Link::Kind(kind)), Some(Link::Kind(other))) => kind == other,
            _ => self.text.text() == earlier.text.text(),
        }
    }

    pub fn rows(&self, width: u16) -> Vec<Strip> {
        if !self.wraps {
            return vec![self.text.clone()];
        }
        let hanging = Strip::of(&INDENT.repeat(2), Role::Text);
        let room = usize::from(width).saturating_sub(2 + hanging.width());
        let mut rows = self.text.clone().wrapped(room.max(8));
        for row in rows.iter_mut().skip(1) {
            *row = hanging.clone().then(row);
        }
        rows
    }
}

pub struct LinkedCells<const COLUMNS: usize> {
    pub cells: [Strip; COLUMNS],
    pub link: Option<Link>,
}

#[derive(Default)]
pub struct PageWriter {
    pub lines: Vec<OverviewLine>,
}

impl PageWriter {
    pub fn text(&mut self, text: Strip) {
        self.lines.push(OverviewLine {
            text,
            link: None,
            wraps: true,
        });
    }

    pub fn heading(&mut self, heading: &str) {
        self.text(Strip::default());
        self.text(Strip::of(heading, Role::Heading));
    }

    pub fn remark(&mut self, remark: &str) {
        self.text(Strip::of(&format!("{INDENT}{remark}"), Role::Dim));
    }

    pub fn row(&mut self, text: &Strip, link: Option<Link>) {
        self.lines.push(OverviewLine {
            text: indented(text),
            link,
            wraps: false,
        });
    }

    pub fn wrapping_row(&mut self, text: &Strip, link: Link) {
        self.lines.push(OverviewLine {
            text: indented(text),
            link: Some(link),
            wraps: true,
        });
    }

    pub fn table<const COLUMNS: usize>(
        &mut self,
        rows: impl Iterator<Item = LinkedCells<COLUMNS>>,
    ) {
        let (cells, links): (Vec<_>, Vec<_>) = rows.map(|row| (row.cells, row.link)).unzip();
        for (row, link) in labels::aligned(cells).iter().zip(links) {
            self.row(row, link);
        }
    }

    /// Counts what a list leaves out, if anything.
    pub fn more(&mut self, total: usize, shown: usize, noun: &str, link: Option<Link>) {
        if total > shown {
            let count = counted(total - shown, &format!("more {noun}"));
            self.row(&Strip::of(&format!("⋯ {count} ⋯"), Role::Dim), link);
        }
    }
}

fn indented(text: &Strip) -> Strip {
    Strip::of(INDENT, Role::Text).then(text)
}
