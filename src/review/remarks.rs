//! The reviewer's own marks and notes on one upgrade.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::Review;
use super::notes::{NoteSite, WrittenNote};
use super::selection::Selection;
use crate::base::error::Result;
use crate::compare::{FileChange, FileId, FilePoint, Place};
use crate::ecosystem::loose_name;
use crate::state::{ChangeKey, NOTE_SEPARATOR, Note, SavedSite, Store, Update};

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub reviewed: HashSet<FileId>,
    pub notes: BTreeMap<NoteSite, String>,
    /// The package's notes that are about other bytes than these.
    pub other_notes: Vec<Note>,
    /// Where the reader left off, unless that was the overview.
    pub stop: Option<FilePoint>,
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
    fn add_note(&mut self, site: NoteSite, text: &str) {
        let note = self.notes.entry(site).or_default();
        if !note.is_empty() {
            note.push_str(NOTE_SEPARATOR);
        }
        note.push_str(text);
    }
}

impl Review {
    fn declared_name(&self) -> Option<&str> {
        self.comparison
            .manifests
            .as_ref()
            .map(|manifest| manifest.name.as_deref())
            .newest()
    }

    fn store(&self) -> Store {
        // Marks go by content, so archives that no manifest names can safely share one file.
        Store::of_package(&loose_name(self.declared_name().unwrap_or_default()))
    }

    /// With the notes of its approval, which is how they reach the rest of a team.
    pub fn load_remarks(&self) -> Result<Remarks> {
        let mut remarks = self.own_remarks()?;
        let own: Vec<String> = remarks
            .notes
            .iter()
            .map(|(&site, text)| self.describe_note(site, text).in_approval())
            .collect();
        let approved = self
            .approval()
            .map(|approved| approved.approval.notes)
            .unwrap_or_default();
        for written in approved
            .iter()
            .filter(|written| !own.iter().any(|own| own.starts_with(*written)))
        {
            let (site, text) = self.approved_note(written);
            if !remarks
                .notes
                .get(&site)
                .is_some_and(|known| known.contains(text))
            {
                remarks.add_note(site, text);
            }
        }
        Ok(remarks)
    }

    fn own_remarks(&self) -> Result<Remarks> {
        let saved = self.store().load()?;
        let mut remarks = Remarks::default();
        if saved.is_empty() {
            return Ok(remarks);
        }
        let stop = saved.stops.get(&self.title());
        let sites: Vec<&SavedSite> = saved
            .notes
            .iter()
            .map(|note| &note.site)
            .chain(stop)
            .collect();
        let files = self.files_by_key(&sites);
        for (key, &file) in &files {
            if saved
                .reviewed
                .contains(&key.of_mark(&self.comparison[file]))
            {
                remarks.reviewed.insert(file);
            }
        }
        if let Some(NoteSite::Lines { first, .. }) = stop.and_then(|stop| site_in(&files, stop)) {
            remarks.stop = Some(first);
        }
        for note in &saved.notes {
            match site_in(&files, &note.site) {
                Some(site) => remarks.add_note(site, &note.text),
                None if note.site.path.is_none()
                    && note.site == self.saved_site(NoteSite::Package)? =>
                {
                    remarks.add_note(NoteSite::Package, &note.text);
                }
                None if self.declared_name().is_some() => remarks.other_notes.push(note.clone()),
                // It may be about any package that has no name.
                None => {}
            }
        }
        Ok(remarks)
    }

    /// Those on the package first, then by path and line. This reads their files.
    pub fn written_notes(&self, remarks: &Remarks) -> Vec<WrittenNote> {
        let write = |site: NoteSite| self.written_note(site, &remarks.notes[&site]);
        self.sites_in_order(remarks)
            .into_iter()
            .map(write)
            .collect()
    }

    pub fn sites_in_order(&self, remarks: &Remarks) -> Vec<NoteSite> {
        let mut sites = Vec::from_iter(remarks.notes.keys().copied());
        sites.sort_by_cached_key(|&site| {
            let note = self.describe_note(site, "");
            (note.path, note.line, note.side)
        });
        sites
    }

    /// A key takes a hash of its file, so an unchanged file gets one only if a note names it.
    /// A file that cannot be hashed counts as not reviewed, and from then on makes the comparison incomplete.
    fn files_by_key(&self, sites: &[&SavedSite]) -> HashMap<ChangeKey, FileId> {
        let has_note = |file: &FileChange| {
            sites
                .iter()
                .any(|site| site.path.as_deref() == Some(&*file.path().text()))
        };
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
            .map(|&file| &self.comparison[file])
            .map(|file| Ok(ChangeKey::of(file)?.of_mark(file)))
            .collect();
        self.store().update(Update::Mark {
            changes: keys.iter().flatten().cloned().collect(),
            is_reviewed,
        })?;
        keys.into_iter().try_for_each(|key| key.map(drop))
    }

    pub fn save_note(&self, site: NoteSite, text: String, replaced: Option<String>) -> Result<()> {
        let note = Note {
            site: self.saved_site(site)?,
            upgrade: Some(self.title()),
            text,
        };
        self.store().update(Update::Note { note, replaced })
    }

    pub fn save_stop(&self, point: Option<FilePoint>) -> Result<()> {
        let site = point
            .map(|point| self.saved_site(NoteSite::line(point)))
            .transpose()?;
        self.store().update(Update::Stop {
            upgrade: self.title(),
            site,
        })
    }

    fn saved_site(&self, site: NoteSite) -> Result<SavedSite> {
        let file = site.file().map(|file| &self.comparison[file]);
        let change = match file {
            Some(file) => ChangeKey::of(file)?,
            None => ChangeKey::of_upgrade(&self.hashes()?),
        };
        let mut saved = SavedSite {
            change,
            path: file.map(|file| file.path().to_string()),
            side: None,
            line: None,
            byte: None,
            end: None,
        };
        if let NoteSite::Lines { first, last } = site {
            saved.side = Some(first.place.side);
            saved.line = Some(first.place.line + 1);
            saved.byte = (first.byte > 0).then_some(first.byte);
            saved.end = (last != first).then_some((last.place.line + 1, last.byte));
        }
        Ok(saved)
    }
}

fn site_in(files: &HashMap<ChangeKey, FileId>, saved: &SavedSite) -> Option<NoteSite> {
    let file = *files.get(&saved.change)?;
    let Some((side, line)) = saved.side.zip(saved.line) else {
        return Some(NoteSite::File(file));
    };
    let point = |(line, byte): (u32, usize)| FilePoint {
        place: Place {
            file,
            side,
            line: line.saturating_sub(1),
        },
        byte,
    };
    let first = point((line, saved.byte.unwrap_or(0)));
    Some(NoteSite::Lines {
        first,
        last: saved.end.map_or(first, point),
    })
}
