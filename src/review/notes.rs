//! What a note is about, and notes as they are exported.

use serde::Serialize;

use super::Review;
use crate::base::side::Side;
use crate::base::text::{escape, shortened};
use crate::compare::{FileId, FilePoint, Place};

const MOST_QUOTED_LINES: usize = 12;
const QUOTE_CHARACTERS: usize = 200;
const PACKAGE: &str = "the package";
/// A path may hold the colon that ends it, so the first few are tried.
const MOST_COLONS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteSite {
    Package,
    File(FileId),
    /// Of one side of one raw file. The two are equal for a single line.
    Lines {
        first: FilePoint,
        last: FilePoint,
    },
}

impl NoteSite {
    pub fn line(point: FilePoint) -> Self {
        NoteSite::Lines {
            first: point,
            last: point,
        }
    }

    pub fn file(self) -> Option<FileId> {
        match self {
            NoteSite::Package => None,
            NoteSite::File(file) => Some(file),
            NoteSite::Lines { first, .. } => Some(first.place.file),
        }
    }
}

/// It needs the review no more. Lines count from 1, and nothing is escaped yet.
#[derive(Clone, Debug, Serialize)]
pub struct WrittenNote {
    pub path: Option<String>,
    pub side: Option<Side>,
    pub line: Option<u32>,
    pub end_line: Option<u32>,
    pub text: String,
    /// The first of its lines.
    pub quote: Vec<String>,
}

impl WrittenNote {
    /// `a.js:4-6`, `a.js` or `the package`
    pub fn place(&self) -> String {
        let path = self.path.as_deref().unwrap_or(PACKAGE);
        match (self.line, self.end_line) {
            (Some(first), Some(last)) if first != last => {
                format!("{path}:{first}-{last}")
            }
            (Some(first), _) => format!("{path}:{first}"),
            _ => path.to_owned(),
        }
    }

    /// `new side of a.js:4-6: the text`
    pub(super) fn in_approval(&self) -> String {
        format!(
            "{}{}: {}",
            self.side_words(),
            escape(&self.place()),
            self.text
        )
    }

    /// What comes before its place, such as `old side of `.
    pub fn side_words(&self) -> String {
        self.side
            .map(|side| format!("{side} side of "))
            .unwrap_or_default()
    }
}

impl Review {
    /// Without its quote, so nothing is read.
    pub fn describe_note(&self, site: NoteSite, text: &str) -> WrittenNote {
        let mut note = WrittenNote {
            path: site
                .file()
                .map(|file| self.comparison[file].path().to_string()),
            side: None,
            line: None,
            end_line: None,
            text: text.to_owned(),
            quote: Vec::new(),
        };
        if let NoteSite::Lines { first, last } = site {
            let file = &self.comparison[first.place.file];
            note.path = Some(
                file.paths()[first.place.side]
                    .unwrap_or(file.path())
                    .to_string(),
            );
            if file.has_lines() {
                note.side = Some(first.place.side);
                note.line = Some(first.place.line + 1);
                note.end_line = Some(last.place.line + 1);
            }
        }
        note
    }

    /// The site and the text of a note as an approval has it. One that names no place here is on the package.
    pub(super) fn approved_note<'a>(&self, written: &'a str) -> (NoteSite, &'a str) {
        let mut colons = written.match_indices(": ").take(MOST_COLONS);
        let found = colons.find_map(|(end, colon)| {
            Some((
                self.site_named(&written[..end])?,
                &written[end + colon.len()..],
            ))
        });
        found.unwrap_or((NoteSite::Package, written))
    }

    fn site_named(&self, place: &str) -> Option<NoteSite> {
        let file_at = |side: Side, path: &str| {
            let mut files = self.comparison.all();
            files.find_map(|(id, file)| {
                (escape(&file.paths()[side].unwrap_or(file.path()).text()) == path).then_some(id)
            })
        };
        let sided = Side::BOTH
            .into_iter()
            .find_map(|side| Some((side, place.strip_prefix(&format!("{side} side of "))?)));
        let Some((side, place)) = sided else {
            return file_at(Side::New, place)
                .map(NoteSite::File)
                .or((place == PACKAGE).then_some(NoteSite::Package));
        };
        let (path, lines) = place.rsplit_once(':')?;
        let file = file_at(side, path)?;
        let point = |line: &str| {
            Some(FilePoint {
                place: Place {
                    file,
                    side,
                    line: line.parse::<u32>().ok()?.checked_sub(1)?,
                },
                byte: 0,
            })
        };
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        Some(NoteSite::Lines {
            first: point(first)?,
            last: point(last)?,
        })
    }

    /// This reads its file.
    pub fn written_note(&self, site: NoteSite, text: &str) -> WrittenNote {
        WrittenNote {
            quote: self.quote(site),
            ..self.describe_note(site, text)
        }
    }

    /// A file that cannot be read gives no quote, and makes the comparison incomplete.
    fn quote(&self, site: NoteSite) -> Vec<String> {
        let NoteSite::Lines { first, last } = site else {
            return Vec::new();
        };
        let Ok(texts) = self.comparison[first.place.file].read() else {
            return Vec::new();
        };
        let text = &texts[first.place.side];
        let lines = first.place.line..last.place.line.saturating_add(1).min(text.line_count());
        let quote = |line| {
            let start = if line == first.place.line {
                first.byte
            } else {
                0
            };
            shortened(
                text.line(line).get(start..).unwrap_or_default().trim_end(),
                QUOTE_CHARACTERS,
            )
        };
        let mut quoted: Vec<String> = lines.clone().take(MOST_QUOTED_LINES).map(quote).collect();
        quoted.extend((lines.len() > MOST_QUOTED_LINES).then(|| "…".to_owned()));
        quoted
    }
}
