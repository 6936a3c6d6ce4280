//! One file of a comparison.

use std::sync::{Arc, OnceLock};

use sha2::{Digest as _, Sha256};

use super::content::{self, Content, Examined, Loaded, TextBudget};
use super::pairing::Counterparts;
use super::{Fact, Kind, Magic};
use crate::archive::{Digest, Entry, Mode};
use crate::base::error::{Error, Result};
use crate::base::path::{EntryPath, rename_notation};
use crate::base::side::{Pair, Side};
use crate::base::text::{Encoding, Text};
use crate::diff::{Edit, LineDiff, Whitespace, line_diff};

/// An absent side is an empty text.
pub type Texts = Arc<Pair<Text>>;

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
    pub magic: Pair<Option<Magic>>,
    /// The new entry, or the old one of a deleted file.
    newest: Arc<Entry>,
    /// The old entry of a file that is on both sides.
    earlier: Option<Arc<Entry>>,
    content_facts: Vec<Fact>,
    mean_line_bytes: usize,
}

impl FileChange {
    pub(super) fn new(found: Counterparts, budget: &TextBudget) -> Self {
        let examine = |old, new| content::examine(Pair::new(old, new), budget);
        let (status, examined, newest, earlier) = match &found {
            Counterparts::Added(new) => (Status::Added, examine(None, Some(new)), new, None),
            Counterparts::Deleted(old) => (Status::Deleted, examine(Some(old), None), old, None),
            Counterparts::Both {
                entries: Pair { old, new },
                is_moved,
                is_identical,
            } => {
                let status = match is_moved {
                    true => Status::Renamed,
                    false if *is_identical && old.mode == new.mode => Status::Unchanged,
                    false => Status::Changed,
                };
                let examined = if *is_identical {
                    Content::Same.into()
                } else {
                    examine(Some(old), Some(new))
                };
                (status, examined, new, Some(Arc::clone(old)))
            }
        };
        let Examined {
            content,
            facts: content_facts,
            magic,
            mean_line_bytes,
        } = examined;
        FileChange {
            status,
            content,
            magic,
            newest: Arc::clone(newest),
            earlier,
            content_facts,
            mean_line_bytes,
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

    pub fn kind(&self) -> Kind {
        match self.content {
            Content::Opaque {
                why: super::Opacity::Binary,
                ..
            } => Kind::Binary,
            _ => Kind::of_text(
                self.path(),
                self.newest.mode == Mode::Executable,
                self.mean_line_bytes,
            ),
        }
    }

    pub fn error(&self) -> Option<&str> {
        if let Content::Unreadable(reason) = &self.content {
            Some(reason)
        } else {
            None
        }
    }

    /// The exact ones until `whitespace` has been prepared.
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
        Some(
            self.relaxed(whitespace)
                .and_then(OnceLock::get)
                .unwrap_or(&change.exact),
        )
    }

    fn relaxed(&self, whitespace: Whitespace) -> Option<&OnceLock<LineDiff>> {
        match (&self.content, whitespace) {
            (Content::Text(change), Whitespace::IgnoreCrAtEol) => Some(&change.ignoring_cr),
            (Content::Text(change), Whitespace::IgnoreAll) => Some(&change.ignoring_space),
            _ => None,
        }
    }

    pub fn prepare(&self, whitespace: Whitespace) {
        if let Some(relaxed) = self
            .relaxed(whitespace)
            .filter(|relaxed| relaxed.get().is_none())
            && let Ok(Some(texts)) = self.texts()
        {
            relaxed.get_or_init(|| line_diff((*texts).as_ref().map(Text::whole_lines), whitespace));
        }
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
                facts.push(Fact::Empty)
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
                let loaded = content::on_each_side(self.entries(), Loaded::read)
                    .map_err(|reason| self.failure(reason))?;
                let texts =
                    loaded.map(|loaded| loaded.map_or(Some(Text::default()), Loaded::into_text));
                Ok(texts.both().map(Arc::new))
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
