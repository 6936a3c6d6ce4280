//! What is saved about one package, and the ways in which it changes. The fields are the stored format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::key::ChangeKey;
use crate::base::side::Side;
use crate::base::text;

const FORMAT_VERSION: u64 = 2;

/// Stands between several notes on one line.
pub const NOTE_SEPARATOR: &str = " ¦ ";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    #[serde(flatten)]
    pub site: SavedSite,
    /// The upgrade in which it was written, such as `name 1.0 → 1.1`.
    pub upgrade: Option<String>,
    pub text: String,
}

/// Some lines; without those, a file; without a path, the package. Format 1 has a side and a line in every one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedSite {
    pub change: ChangeKey,
    pub path: Option<String>,
    pub side: Option<Side>,
    /// From 1.
    pub line: Option<u32>,
    /// In that line, for a place in a view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte: Option<usize>,
    /// The last line and its byte, of a range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<(u32, usize)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    version: u64,
    package: String,
    pub reviewed: BTreeSet<ChangeKey>,
    pub notes: Vec<Note>,
    /// Where the reader stopped, by upgrade.
    #[serde(default)]
    pub stops: BTreeMap<String, SavedSite>,
}

pub enum Update {
    Mark {
        changes: Vec<ChangeKey>,
        is_reviewed: bool,
    },
    /// Replaces the note `replaced` on its line. An empty text only removes it.
    Note {
        note: Note,
        replaced: Option<String>,
    },
    /// No site is the overview.
    Stop {
        upgrade: String,
        site: Option<SavedSite>,
    },
}

/// Why a file's content cannot be used.
pub(super) enum Unusable {
    Damaged(serde_json::Error),
    Newer { version: u64 },
}

impl Saved {
    pub fn is_empty(&self) -> bool {
        self.reviewed.is_empty() && self.notes.is_empty() && self.stops.is_empty()
    }

    /// The version is read first, since a newer format may have any shape.
    pub(super) fn from_json(bytes: Vec<u8>) -> Result<Self, Unusable> {
        let json: serde_json::Value =
            serde_json::from_str(&text::tidied(bytes)).map_err(Unusable::Damaged)?;
        match json["version"].as_u64() {
            Some(version) if version > FORMAT_VERSION => Err(Unusable::Newer { version }),
            _ => serde_json::from_value(json).map_err(Unusable::Damaged),
        }
    }

    pub(super) fn into_json(self, package: &str) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec_pretty(&Saved {
            version: FORMAT_VERSION,
            package: package.to_owned(),
            ..self
        })
    }

    pub(super) fn apply(&mut self, update: Update) {
        match update {
            Update::Mark {
                changes,
                is_reviewed,
            } => self.mark(changes, is_reviewed),
            Update::Note { note, replaced } => self.put_note(note, replaced.as_deref()),
            Update::Stop {
                upgrade,
                site: Some(site),
            } => drop(self.stops.insert(upgrade, site)),
            Update::Stop {
                upgrade,
                site: None,
            } => drop(self.stops.remove(&upgrade)),
        }
    }

    fn mark(&mut self, changes: Vec<ChangeKey>, is_reviewed: bool) {
        for change in changes {
            if is_reviewed {
                self.reviewed.insert(change);
            } else {
                self.reviewed.remove(&change);
            }
        }
    }

    /// A note that another instance wrote on the same line meanwhile stays.
    fn put_note(&mut self, note: Note, replaced: Option<&str>) {
        if let Some(replaced) = replaced {
            self.notes
                .retain(|old| !(old.site.is_same_as(&note.site) && old.is_among(replaced)));
        }
        if !note.text.is_empty() {
            self.notes.push(note);
        }
    }
}

impl SavedSite {
    /// The path is only for people.
    fn is_same_as(&self, other: &SavedSite) -> bool {
        SavedSite {
            path: other.path.clone(),
            ..self.clone()
        } == *other
    }
}

impl Note {
    /// `joined` is all the notes of a line, as they were shown.
    fn is_among(&self, joined: &str) -> bool {
        joined == self.text || joined.split(NOTE_SEPARATOR).any(|text| text == self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{
  "version": 1,
  "package": "p",
  "reviewed": [
    "a"
  ],
  "notes": [
    {
      "change": "b",
      "path": "x.py",
      "side": "old",
      "line": 4,
      "text": "why?"
    }
  ]
}"#;

    #[test]
    fn format_1_opens_whole_and_is_written_as_format_2() {
        let Ok(saved) = Saved::from_json(STORED.into()) else {
            panic!("it is not usable")
        };
        let written: serde_json::Value =
            serde_json::from_slice(&saved.into_json("p").unwrap()).unwrap();
        let note = serde_json::json!({"change": "b", "path": "x.py", "side": "old", "line": 4, "upgrade": null, "text": "why?"});
        assert_eq!(
            written,
            serde_json::json!({"version": 2, "package": "p", "reviewed": ["a"], "notes": [note], "stops": {}})
        );
    }
}
