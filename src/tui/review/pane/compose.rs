//! Makes the items of a file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::expanded::Expanded;
use super::items::{PaneItem, PaneItems};
use crate::analysis::repeats::{Folds, Settled};
use crate::base::side::{Pair, SideLine};
use crate::compare::Status;
use crate::tui::messages::{LoadedFile, LoadedText};
use crate::tui::review::known::Scene;
use crate::view::{self, Annotation, Annotations, Document, Medium, Role, Row, RowPlan, around};

/// As a number of lines of context.
pub const WHOLE_FILE: u32 = u32::MAX;

pub struct Composer<'a> {
    pub scene: Scene<'a>,
    pub loaded: &'a LoadedFile,
    pub folds: Option<&'a Folds>,
    pub expanded: &'a Expanded,
    pub context_lines: u32,
}

impl Composer<'_> {
    pub fn items(&self) -> PaneItems {
        let Annotations {
            on_file,
            mut on_lines,
        } = self.annotations();
        let mut items = self.preamble(on_file);
        if let Some(document) = self.loaded.document() {
            for row in self.rows(document, on_lines.keys().copied()) {
                self.add_row(row, &mut on_lines, &mut items);
            }
        }
        PaneItems(items)
    }

    fn status(&self) -> Status {
        self.scene.known.file(self.loaded.id).status
    }

    fn folding(&self) -> Option<&Folds> {
        self.folds
            .filter(|_| self.scene.context.preferences.is_folding)
    }

    fn annotations(&self) -> Annotations {
        let known = self.scene.known;
        let loaded = self.loaded;
        let findings = known.findings().unwrap_or_default();
        Annotations::of(
            &known.review,
            loaded.id,
            &loaded.origins,
            findings,
            &known.remarks,
        )
        .within(loaded.document().map(Arc::as_ref))
    }

    /// What stands above the first row.
    fn preamble(&self, annotations: Vec<Annotation>) -> Vec<PaneItem> {
        let aside = |text: &str| PaneItem::Fact(Role::Dim, text.to_owned());
        let mut items: Vec<PaneItem> = self
            .loaded
            .facts
            .iter()
            .map(|fact| PaneItem::Fact(Role::Changed, fact.to_string()))
            .collect();
        items.extend(annotations.into_iter().map(PaneItem::Annotation));
        if self.folding().and_then(|folds| folds.settled) == Some(Settled::Record) {
            items.push(aside("it agrees with the files"));
        }
        if let Some(reason) = self
            .scene
            .known
            .aside_of(self.loaded)
            .and_then(|lines| lines.whole)
        {
            items.push(aside(&format!("set aside: {}", reason.label())));
        }
        match (&self.loaded.text, self.status()) {
            (LoadedText::Unreadable(error), _) => {
                items.push(PaneItem::Fact(Role::High, error.to_string()));
            }
            (_, Status::Unchanged) => items.push(aside("this file is unchanged")),
            (_, Status::Renamed) if items.is_empty() && self.loaded.lines.sum() == 0 => {
                items.push(aside("only moved; its content is the same"));
            }
            _ => {}
        }
        items
    }

    /// An `annotated` line is never left out.
    fn rows(&self, document: &Document, annotated: impl Iterator<Item = SideLine>) -> Vec<Row> {
        let folds = self.folding();
        let aside = self.scene.known.aside_of(self.loaded);
        let is_whole = self.status() == Status::Unchanged
            || (self.context_lines == WHOLE_FILE && folds.is_none() && aside.is_none());
        let opened = if is_whole {
            vec![Pair::new(0..0, 0..u32::MAX)]
        } else {
            let mut opened = self.expanded.stretches();
            opened.extend(annotated.map(|line| around(line, 0)));
            opened
        };
        let outline = RowPlan {
            medium: Medium::Screen,
            layout: self.scene.context.layout(self.scene.area),
            context: self.context_lines,
            folds,
            aside,
            opened: &opened,
        };
        view::split_long_lines(
            outline.rows(document),
            document,
            &self.expanded.whole_lines(),
        )
    }

    /// With the twins that begin at it above, and its annotations below.
    fn add_row(
        &self,
        row: Row,
        annotations: &mut BTreeMap<SideLine, Vec<Annotation>>,
        items: &mut Vec<PaneItem>,
    ) {
        let mut below = Vec::new();
        if let Some(code) = row.code() {
            for at in code.lines().filter(|at| code.starts_line(at.side)) {
                if code.is_change()
                    && let Some(folds) = self.folds
                    && let Some(twin) = folds.twin_at(at.side, at.line)
                    && twin.lines.start == at.line
                {
                    items.push(PaneItem::Twin(twin.clone()));
                }
                below.extend(annotations.remove(&at).unwrap_or_default());
            }
        }
        items.push(PaneItem::Row(row));
        items.extend(below.into_iter().map(PaneItem::Annotation));
    }
}
