//! Asks for the syntax colours of the rows in view.

use std::ops::Range;
use std::sync::Arc;

use super::items::PaneItems;
use crate::base::side::SideLine;
use crate::tui::jobs::Job;
use crate::view::{self, Document};

#[derive(Default)]
pub struct Colouring {
    awaited: Vec<SideLine>,
}

impl Colouring {
    pub fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// What is visible first. After that the next page, so that scrolling finds it ready.
    pub fn next_job(
        &mut self,
        document: &Arc<Document>,
        items: &PaneItems,
        visible: Range<usize>,
    ) -> Option<Job> {
        let next_page = visible.end..visible.end + visible.len();
        let mut lacking = uncoloured(document, items, visible);
        if lacking.is_empty() {
            lacking = uncoloured(document, items, next_page);
        }
        if lacking == self.awaited {
            return None;
        }
        self.awaited = lacking;
        self.is_waiting()
            .then(|| Job::Colour(Arc::clone(document), self.awaited.clone()))
    }
}

fn uncoloured(document: &Document, items: &PaneItems, among: Range<usize>) -> Vec<SideLine> {
    let mut lines = view::lines_to_colour(items.rows_in(among));
    lines.retain(|at| document.highlights.get(at.side, at.line).is_none());
    lines
}
