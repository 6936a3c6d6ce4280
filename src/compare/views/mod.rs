//! Readable texts made from opaque files. Each pair is diffed as a file of its own, which stands in for the raw one.

mod hex;
mod making;
mod source_map;

use std::ops::Deref;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use self::making::Viewed;
use self::source_map::FilesBySize;
use super::lens::{Presentation, View};
use super::origins::Origins;
use super::{Comparison, Fact, FileChange, FileId, Status};
use crate::base::side::Pair;
use crate::base::{limits, text};
use crate::diff::Whitespace;

/// Those of the changed files. Each is made on first use, and kept.
#[derive(Default)]
pub struct Views {
    planned: Vec<Option<Box<PlannedView>>>,
    files_by_size: OnceLock<Pair<FilesBySize>>,
}

struct PlannedView {
    view: View,
    /// For a new binary, the deleted one of the same name.
    predecessor: Option<FileId>,
    /// An error completes "because …".
    made: OnceLock<Result<Viewed, String>>,
}

/// A file as it is to be read.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    raw: &'a FileChange,
    made: Option<&'a Result<Viewed, String>>,
}

impl Views {
    /// The budget goes to the files in their order, so that it does not depend on which is opened first.
    pub(super) fn plan(changed: &[FileChange]) -> Self {
        let mut bytes = 0;
        let binaries = changed
            .iter()
            .enumerate()
            .filter(|(_, file)| file.status == Status::Deleted && !file.has_lines());
        let mut deleted: HashMap<&[u8], FileId> = binaries
            .map(|(index, file)| (file.path().file_name(), FileId(index)))
            .collect();
        let mut plan = |file: &FileChange| {
            let view = making::choose(file)?;
            let made = OnceLock::new();
            if !matches!(view, View::Listing | View::Hex) {
                bytes += file.weight();
                if bytes > limits::ALL_VIEWS_BYTES {
                    made.get_or_init(|| {
                        Err(format!(
                            "the views together would take more than {}",
                            text::size(limits::ALL_VIEWS_BYTES)
                        ))
                    });
                }
            }
            let is_new_binary = view == View::Listing && file.status == Status::Added;
            let predecessor = is_new_binary
                .then(|| deleted.remove(file.path().file_name()))
                .flatten();
            Some(Box::new(PlannedView {
                view,
                predecessor,
                made,
            }))
        };
        Views {
            planned: changed.iter().map(&mut plan).collect(),
            files_by_size: OnceLock::new(),
        }
    }

    fn of(&self, id: FileId, presentation: Presentation) -> Option<&PlannedView> {
        self.planned
            .get(id.0)?
            .as_deref()
            .filter(|_| presentation == Presentation::Readable)
    }
}

impl Comparison {
    /// Makes its view if that is still to do.
    pub fn shown(&self, id: FileId, presentation: Presentation) -> Shown<'_> {
        let raw = &self[id];
        let planned = self.views.of(id, presentation);
        Shown {
            raw,
            made: planned.map(|planned| planned.made.get_or_init(|| self.make_view(raw, planned))),
        }
    }

    fn make_view(&self, raw: &FileChange, planned: &PlannedView) -> Result<Viewed, String> {
        let joined = planned.predecessor.map(|old| raw.succeeding(&self[old]));
        making::make(joined.as_ref().unwrap_or(raw), planned.view, || {
            let gather = || self.packages.as_ref().map(FilesBySize::of);
            self.views.files_by_size.get_or_init(gather).as_ref()
        })
    }

    /// Raw until its view is made.
    pub fn shown_so_far(&self, id: FileId, presentation: Presentation) -> Shown<'_> {
        Shown {
            raw: &self[id],
            made: self
                .views
                .of(id, presentation)
                .and_then(|planned| planned.made.get()),
        }
    }

    pub fn has_view(&self, id: FileId) -> bool {
        self.views.of(id, Presentation::Readable).is_some()
    }

    /// Whether there was any to make.
    pub fn make_views(&self, files: &[FileId], presentation: Presentation) -> bool {
        let unmade = |id: &&FileId| {
            self.views
                .of(**id, presentation)
                .is_some_and(|planned| planned.made.get().is_none())
        };
        let wanted: Vec<FileId> = files.iter().filter(unmade).copied().collect();
        wanted.par_iter().with_max_len(1).for_each(|&id| {
            self.shown(id, presentation);
        });
        !wanted.is_empty()
    }
}

impl<'a> Shown<'a> {
    fn viewed(self) -> Option<&'a Viewed> {
        self.made?.as_ref().ok()
    }

    pub fn file(self) -> &'a FileChange {
        self.viewed().map_or(self.raw, |viewed| &viewed.file)
    }

    pub fn view(self) -> Option<View> {
        Some(self.viewed()?.view)
    }

    pub fn origins(self) -> Origins {
        self.viewed()
            .map(|viewed| viewed.origins.clone())
            .unwrap_or_default()
    }

    /// The raw file's, and what there is to say of its view.
    pub fn facts(self, whitespace: Whitespace) -> Vec<Fact> {
        let Some(Viewed { view, file, .. }) = self.viewed() else {
            let failure = self.made.and_then(|made| made.as_ref().err());
            let mut facts = self.raw.facts(whitespace);
            facts.extend(failure.cloned().map(Fact::NoView));
            return facts;
        };
        let mut facts = self.raw.facts(Whitespace::Exact);
        facts.retain(|fact| *fact != Fact::Coarse);
        facts.push(if file.counts(Whitespace::Exact).sum() == 0 {
            Fact::EqualIn(*view)
        } else {
            Fact::View(*view)
        });
        if file.status != self.raw.status {
            facts.extend(file.paths().old.cloned().map(Fact::ComparedWith));
        }
        let of_diff = |fact: &Fact| matches!(fact, Fact::Coarse | Fact::IgnoredWhitespace { .. });
        facts.extend(file.facts(whitespace).into_iter().filter(of_diff));
        facts
    }
}

impl Deref for Shown<'_> {
    type Target = FileChange;

    fn deref(&self) -> &FileChange {
        self.file()
    }
}
