//! The reviewer's own marks and notes on one upgrade.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::Review;
use super::selection::Selection;
use crate::base::error::Result;
use crate::compare::{FileChange, FileId, FilePoint, Place};
use crate::ecosystem::loose_name;
use crate::state::{ChangeKey, NOTE_SEPARATOR, Note, Store, Update};

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub reviewed: HashSet<FileId>,
    pub notes: BTreeMap<FilePoint, String>,
}

/// How far a review has come, in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub reviewed: usize,
    pub total: usize,
}

impl Remarks {
    pub fn coverage(&self, selection: &Selection) -> Coverage {
        Coverage {
            reviewed: selection
                .ids()
                .filter(|id| self.reviewed.contains(id))
                .count(),
            total: selection.totals.files,
        }
    }

    /// Notes on one line are joined.
    fn add_note(&mut self, point: FilePoint, text: &str) {
        let note = self.notes.entry(point).or_default();
        if !note.is_empty() {
            note.push_str(NOTE_SEPARATOR);
        }
        note.push_str(text);
    }
}

impl Review {
    fn store(&self) -> Store {
        // Marks go by content, so archives that no manifest names can safely share one file.
        let manifests = self.comparison.manifests.as_ref();
        let name = manifests.map(|manifest| manifest.name.as_deref()).newest();
        Store::of_package(&loose_name(name.unwrap_or_default()))
    }

    pub fn load_remarks(&self) -> Result<Remarks> {
        let saved = self.store().load()?;
        let mut remarks = Remarks::default();
        if saved.is_empty() {
            return Ok(remarks);
        }
        let files = self.files_by_key(&saved.notes);
        remarks
            .reviewed
            .extend(saved.reviewed.iter().filter_map(|key| files.get(key)));
        for note in &saved.notes {
            if let Some(&file) = files.get(&note.change) {
                let place = Place {
                    file,
                    side: note.side,
                    line: note.line.saturating_sub(1),
                };
                remarks.add_note(
                    FilePoint {
                        place,
                        byte: note.byte.unwrap_or(0),
                    },
                    &note.text,
                );
            }
        }
        Ok(remarks)
    }

    /// A key takes a hash of its file, so an unchanged file gets one only if a note names it.
    /// A file that cannot be hashed counts as not reviewed, and from then on makes the comparison incomplete.
    fn files_by_key(&self, notes: &[Note]) -> HashMap<ChangeKey, FileId> {
        let has_note = |file: &FileChange| notes.iter().any(|note| note.path == file.path().text());
        let unchanged = self.comparison.unchanged();
        let noted = unchanged.filter(|(_, file)| has_note(file));
        let files: Vec<_> = self.comparison.changed().chain(noted).collect();
        files
            .into_par_iter()
            .filter_map(|(id, file)| Some((ChangeKey::of(file).ok()?, id)))
            .collect()
    }

    /// Saves those that can be, even if another file cannot be read.
    pub fn save_marks(&self, files: &[FileId], is_reviewed: bool) -> Result<()> {
        let keys: Vec<Result<ChangeKey>> = files
            .iter()
            .map(|&file| ChangeKey::of(&self.comparison[file]))
            .collect();
        self.store().update(Update::Mark {
            changes: keys.iter().flatten().cloned().collect(),
            is_reviewed,
        })?;
        keys.into_iter().try_for_each(|key| key.map(drop))
    }

    pub fn save_note(
        &self,
        point: FilePoint,
        text: String,
        replaced: Option<String>,
    ) -> Result<()> {
        let FilePoint { place, byte } = point;
        let file = &self.comparison[place.file];
        let note = Note {
            change: ChangeKey::of(file)?,
            path: file.path().to_string(),
            side: place.side,
            line: place.line + 1,
            byte: (byte > 0).then_some(byte),
            text,
        };
        self.store().update(Update::Note { note, replaced })
    }
}
