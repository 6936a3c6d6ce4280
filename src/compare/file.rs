//! One file of a comparison.

use std::sync::{Arc, OnceLock};

use sha2::{Digest as _, Sha256};

use super::content::{self, Content, TextBudget};
use super::fact::Fact;
use super::loaded::{Loaded, on_each_side};
use super::pairing::Counterparts;
use super::texts::Texts;
use crate::archive::{Digest, Entry, Mode};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::path::{EntryPath, rename_notation};
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Encoding, Text};
use crate::code::{Body, FileType, Kind, Specimen};
use crate::diff::{Edit, LineDiff, Whitespace, line_diff};
use crate::ecosystem::manifest::Manifest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Added,
    Changed,
    Renamed,
    Deleted,
    Unchanged,
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Status::Added => "ADDED",
            Status::Changed => "CHANGED",
            Status::Renamed => "RENAMED",
            Status::Deleted => "DELETED",
            Status::Unchanged => "UNCHANGED",
        }
    }
}

pub struct FileChange {
    pub status: Status,
    pub content: Content,
    /// The new entry, or the old one of a deleted file.
    newest: Arc<Entry>,
    /// The old entry of a file that is on both sides.
    earlier: Option<Arc<Entry>>,
    is_entry_point: Pair<bool>,
    content_facts: Vec<Fact>,
    /// A file that needed no diff is only typed when that is asked for.
    types: OnceLock<Box<Pair<Option<FileType>>>>,
}

impl FileChange {
    pub(super) fn new(
        counterparts: Counterparts,
        manifests: Pair<&Manifest>,
        budget: &TextBudget,
    ) -> Self {
        let status = status(&counterparts);
        let is_identical = matches!(
            counterparts,
            Counterparts::Both {
                is_identical: true,
                ..
            }
        );
        let (newest, earlier) = match counterparts {
            Counterparts::Added(entry) | Counterparts::Deleted(entry) => (entry, None),
            Counterparts::Both { entries, .. } => (entries.new, Some(entries.old)),
        };
        let mut file = FileChange {
            status,
            content: Content::Same,
            newest,
            earlier,
            is_entry_point: Pair::default(),
            content_facts: Vec::new(),
            types: OnceLock::new(),
        };
        file.is_entry_point = Pair::from_fn(|side| {
            file.paths()[side].is_some_and(|path| manifests[side].is_entry_point(path))
        });
        if !is_identical {
            file.examine(budget);
        }
        file
    }

    fn examine(&mut self, budget: &TextBudget) {
        match content::examine(self.entries(), self.is_entry_point, budget) {
            Ok(examined) => {
                self.content = examined.content;
                self.content_facts = examined.facts;
                self.types = OnceLock::from(Box::new(examined.types));
            }
            Err(reason) => self.content = Content::Unreadable(reason),
        }
    }

    pub fn entries(&self) -> Pair<Option<&Entry>> {
        match self.status {
            Status::Deleted => Pair::new(Some(&self.newest), None),
            _ => Pair::new(self.earlier.as_deref(), Some(&self.newest)),
        }
    }

    pub fn paths(&self) -> Pair<Option<&EntryPath>> {
        self.entries().map(|entry| entry.map(|entry| &entry.path))
    }

    /// The new path, or the old one of a deleted file.
    pub fn path(&self) -> &EntryPath {
        &self.newest.path
    }

    /// The path, in `{old → new}` notation if it changed. Not yet escaped.
    pub fn title(&self) -> String {
        self.paths()
            .both()
            .filter(Pair::differs)
            .map_or_else(|| self.path().to_string(), rename_notation)
    }

    /// Whether the new manifest names it as something that runs.
    pub fn is_entry_point(&self) -> bool {
        self.is_entry_point.new
    }

    /// May read the start of a file whose content is the same on both sides.
    pub fn types(&self) -> Pair<Option<&FileType>> {
        let types = self
            .types
            .get_or_init(|| Box::new(Pair::from_fn(|side| self.sniff(side))));
        Pair::new(types.old.as_ref(), types.new.as_ref())
    }

    fn sniff(&self, side: Side) -> Option<FileType> {
        let entry = self.entries()[side]?;
        // A file that cannot be read goes by its name. Whoever asks for its text gets the error.
        let start = entry
            .read_start(limits::SNIFF_BYTES as u64)
            .unwrap_or_default();
        let body = if text::looks_binary(&start) {
            Body::Binary(&start)
        } else {
            Body::TextStart(&start)
        };
        Some(FileType::of(Specimen {
            entry,
            is_entry_point: self.is_entry_point[side],
            body,
        }))
    }

    /// The newest version's, unless either is binary.
    pub fn kind(&self) -> Kind {
        let kinds = self
            .types()
            .map(|file_type| file_type.map(|file_type| file_type.kind));
        match kinds.old {
            Some(Kind::Binary) => Kind::Binary,
            _ => kinds.newest().unwrap_or(Kind::Data),
        }
    }

    pub fn error(&self) -> Option<&str> {
        if let Content::Unreadable(reason) = &self.content {
            Some(reason)
        } else {
            None
        }
    }

    /// The exact ones are at hand. Any others are worked out on first use, which takes time.
    pub fn edits(&self, whitespace: Whitespace) -> &[Edit] {
        self.diff(whitespace).map_or(&[], |diff| &diff.edits)
    }

    /// Removed and added lines.
    pub fn counts(&self, whitespace: Whitespace) -> Pair<usize> {
        self.diff(whitespace)
            .map(LineDiff::counts)
            .unwrap_or_default()
    }

    fn diff(&self, whitespace: Whitespace) -> Option<&LineDiff> {
        let Content::Text(change) = &self.content else {
            return None;
        };
        let relaxed = match whitespace {
            Whitespace::Exact => return Some(&change.exact),
            Whitespace::IgnoreCrAtEol => &change.ignoring_cr,
            Whitespace::IgnoreAll => &change.ignoring_space,
        };
        Some(relaxed.get_or_init(|| match self.texts() {
            Ok(Some(texts)) => line_diff(texts.plain().map(Text::whole_lines), whitespace),
            // Nothing may be ignored in a text that is no longer there. Showing it gives the error.
            _ => change.exact.clone(),
        }))
    }

    pub fn facts(&self, whitespace: Whitespace) -> Vec<Fact> {
        let entries = self.entries();
        let modes = entries.map(|entry| entry.map(|entry| entry.mode));
        let mut facts: Vec<Fact> = modes
            .both()
            .filter(Pair::differs)
            .map(Fact::Mode)
            .into_iter()
            .collect();
        facts.extend(
            (modes == Pair::new(None, Some(Mode::Executable))).then_some(Fact::NewExecutable),
        );
        facts.extend(
            modes
                .into_iter()
                .any(|mode| mode == Some(Mode::Symlink))
                .then_some(Fact::Symlink),
        );
        facts.extend(self.content_facts.iter().cloned());
        match &self.content {
            Content::Same => {}
            Content::Recompressed => facts.push(Fact::Recompressed),
            Content::Text(_) if self.earlier.is_none() && self.newest.size == 0 => {
                facts.push(Fact::Empty);
            }
            Content::Text(change) => {
                let is_all_ignored =
                    !change.exact.edits.is_empty() && self.edits(whitespace).is_empty();
                facts.extend(is_all_ignored.then_some(Fact::OnlyWhitespace));
            }
            Content::Opaque { why, digests } => {
                facts.push(Fact::Opaque {
                    why: *why,
                    sizes: entries.map(|entry| entry.map(|entry| entry.size)),
                });
                facts.push(Fact::Hash(digests.clone()));
            }
            Content::Unreadable(reason) => facts.push(Fact::Unreadable(reason.clone())),
        }
        facts
    }

    /// `None` for a file that is not text. Reads the file again unless its text was kept.
    pub fn texts(&self) -> Result<Option<Texts>> {
        match &self.content {
            Content::Opaque { .. } | Content::Unreadable(_) => Ok(None),
            Content::Text(change) if change.kept.is_some() => Ok(change.kept.clone()),
            _ => {
                let loaded = on_each_side(self.entries(), Loaded::read)
                    .map_err(|reason| self.failure(reason))?;
                let texts =
                    loaded.map(|loaded| loaded.map_or(Some(Text::default()), Loaded::into_text));
                Ok(texts
                    .both()
                    .map(|texts| content::with_languages(texts, self.types())))
            }
        }
    }

    /// Of the bytes in the package, from memory where they are still there.
    pub fn digest(&self, side: Side) -> Result<Option<Digest>> {
        let Some(entry) = self.entries()[side] else {
            return Ok(None);
        };
        let is_gzipped = self
            .content_facts
            .iter()
            .any(|fact| matches!(fact, Fact::Gzipped(_)));
        match &self.content {
            Content::Opaque { digests, .. } => return Ok(digests[side]),
            Content::Text(change) if !is_gzipped => {
                if let Some(texts) = change
                    .kept
                    .as_ref()
                    .filter(|texts| texts[side].encoding == Encoding::Utf8)
                {
                    return Ok(Some(Sha256::digest(texts[side].as_str()).into()));
                }
            }
            _ => {}
        }
        entry
            .digest()
            .map(Some)
            .map_err(|error| self.failure(error))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::about(self.path(), cause)
    }
}

fn status(counterparts: &Counterparts) -> Status {
    match counterparts {
        Counterparts::Added(_) => Status::Added,
        Counterparts::Deleted(_) => Status::Deleted,
        Counterparts::Both { is_moved: true, .. } => Status::Renamed,
        Counterparts::Both {
            entries,
            is_identical: true,
            ..
        } if entries.old.mode == entries.new.mode => Status::Unchanged,
        Counterparts::Both { .. } => Status::Changed,
    }
}
