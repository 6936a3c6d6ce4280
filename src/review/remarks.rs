//! The reviewer's own marks and notes on one upgrade.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::Review;
use crate::base::error::Result;
use crate::compare::{FileId, Place};
use crate::ecosystem::manifest::loose_name;
use crate::state::{ChangeKey, NOTE_SEPARATOR, Note, Store, Update};

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub reviewed: HashSet<FileId>,
    pub notes: BTreeMap<Place, String>,
}

impl Review {
    fn store(&self) -> Store {
        // Marks go by content, so archives that no manifest names can safely share one file.
        let name = self
            .comparison
            .manifests
            .as_ref()
            .map(|manifest| manifest.name.as_deref())
            .newest();
        Store::of_package(&loose_name(name.unwrap_or_default()))
    }

    pub fn load_remarks(&self) -> Result<Remarks> {
        let saved = self.store().load()?;
        let mut remarks = Remarks::default();
        if saved.is_empty() {
            return Ok(remarks);
        }
        let has_note = |file: &crate::compare::FileChange| {
            saved
                .notes
                .iter()
                .any(|note| note.path == file.path().text())
        };
        let unchanged = self
            .comparison
            .all()
            .skip(self.comparison.changed_count())
            .filter(|(_, file)| has_note(file));
        let files: Vec<_> = self.comparison.changed().chain(unchanged).collect();
        let by_key: HashMap<ChangeKey, FileId> = files
            .into_par_iter()
            .filter_map(|(id, file)| Some((ChangeKey::of(file).ok()?, id)))
            .collect();
        remarks
            .reviewed
            .extend(saved.reviewed.iter().filter_map(|key| by_key.get(key)));
        for note in &saved.notes {
            let Some(&file) = by_key.get(&note.change) else {
                continue;
            };
            let text = remarks
                .notes
                .entry(Place {
                    file,
                    side: note.side,
                    line: note.line.saturating_sub(1),
                })
                .or_default();
            *text = if text.is_empty() {
                note.text.clone()
            } else {
                format!("{text}{NOTE_SEPARATOR}{}", note.text)
            };
        }
        Ok(remarks)
    }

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

    pub fn save_note(&self, place: Place, text: String, replaced: Option<String>) -> Result<()> {
        let file = &self.comparison[place.file];
        let note = Note {
            change: ChangeKey::of(file)?,
            path: file.path().to_string(),
            side: place.side,
            line: place.line + 1,
            text,
        };
        self.store().update(Update::Note { note, replaced })
    }
}
