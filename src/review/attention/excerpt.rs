//! The lines around a place, copied so that they can be shown once the archives are closed.

use foldhash::HashMap;

use crate::base::side::Side;
use crate::code::FileType;
use crate::compare::{Comparison, FileId, FilePoint, Origins, Place, Presentation, Texts, View};
use crate::diff::{self, Slot, SlotKind, Whitespace};

/// On each side of the place.
const CONTEXT_LINES: usize = 12;
const LINE_BYTES: usize = 300;

#[derive(Clone, Debug)]
pub struct CodePlace {
    pub path: String,
    /// In the raw file, from 0. `None` for a file as a whole.
    pub line: Option<u32>,
    /// It holds for every later opening of the same archives.
    pub point: FilePoint,
    /// `None` for a binary that has nothing to show, and for a file that cannot be read.
    pub excerpt: Option<Excerpt>,
    /// The other places that have the same lines.
    pub copies: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Excerpt {
    /// In the order of a patch.
    pub lines: Vec<ExcerptLine>,
    /// The position of the place's own line.
    pub focus: usize,
    /// How many lines after that belong to the place too.
    pub reach: usize,
    pub file_type: Option<FileType>,
    pub view: Option<View>,
}

#[derive(Clone, Debug)]
pub struct ExcerptLine {
    pub kind: SlotKind,
    /// From 0.
    pub number: u32,
    /// A long one is cut, with an ellipsis. Not yet escaped.
    pub text: String,
}

/// Reads each file once.
pub struct Excerpter<'a> {
    comparison: &'a Comparison,
    files: HashMap<FileId, Option<LaidOut>>,
}

struct LaidOut {
    texts: Texts,
    slots: Vec<Slot>,
    origins: Origins,
}

impl<'a> Excerpter<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        Excerpter {
            comparison,
            files: HashMap::default(),
        }
    }

    /// The file from its first change on. A binary has no excerpt.
    pub fn file(&mut self, id: FileId) -> CodePlace {
        let first_change = |file: &LaidOut| file.slots.iter().position(|slot| slot.is_change());
        let has_lines = self.comparison[id].has_lines();
        CodePlace {
            path: self.comparison[id].path().text().into_owned(),
            line: None,
            point: FilePoint {
                place: Place {
                    file: id,
                    side: Side::New,
                    line: 0,
                },
                byte: 0,
            },
            excerpt: has_lines
                .then(|| self.excerpt(id, |file| (first_change(file).unwrap_or(0), 0)))
                .flatten(),
            copies: Vec::new(),
        }
    }

    pub fn point(&mut self, point: FilePoint) -> CodePlace {
        let place = point.place;
        let file = &self.comparison[place.file];
        let path = file.paths()[place.side].unwrap_or(file.path());
        let locate = |file: &LaidOut| {
            let shown = file.origins.in_view(point.in_file());
            let is_before = |slot: &Slot| slot.end()[place.side] <= shown.line.line;
            (file.slots.partition_point(is_before), shown.byte)
        };
        CodePlace {
            path: path.text().into_owned(),
            line: file.has_lines().then_some(place.line),
            point,
            excerpt: self.excerpt(place.file, locate),
            copies: Vec::new(),
        }
    }

    /// `locate` gives the slot, and the byte in its line.
    fn excerpt(
        &mut self,
        id: FileId,
        locate: impl FnOnce(&LaidOut) -> (usize, usize),
    ) -> Option<Excerpt> {
        let shown = self.comparison.shown(id, Presentation::Readable);
        let lay_out = || {
            // A file that cannot be read keeps its error, which makes the comparison incomplete.
            let texts = shown.texts().ok()??;
            let edits = shown.edits(Whitespace::Exact);
            Some(LaidOut {
                slots: diff::stacked_slots(edits, texts.old.line_count()),
                origins: shown.origins(),
                texts,
            })
        };
        let file = self.files.entry(id).or_insert_with(lay_out).as_ref()?;
        let (focus, byte) = locate(file);
        let focus = focus.min(file.slots.len().checked_sub(1)?);
        let first = focus.saturating_sub(CONTEXT_LINES);
        let line = |position: usize| {
            let slot = file.slots[position];
            let side = if slot.kind == SlotKind::Removed {
                Side::Old
            } else {
                Side::New
            };
            let text = file.texts[side].line(slot.at[side]);
            ExcerptLine {
                kind: slot.kind,
                number: slot.at[side],
                text: part_around(text, if position == focus { byte } else { 0 }),
            }
        };
        let end = file.slots.len().min(focus + CONTEXT_LINES + 1);
        Some(Excerpt {
            lines: (first..end).map(line).collect(),
            focus: focus - first,
            reach: 0,
            file_type: shown.types().newest().cloned(),
            view: shown.view(),
        })
    }
}

fn part_around(line: &str, byte: usize) -> String {
    let line = line.strip_suffix('\r').unwrap_or(line);
    if line.len() <= LINE_BYTES {
        return line.to_owned();
    }
    let start = line.floor_char_boundary(byte.saturating_sub(LINE_BYTES / 4));
    let end = line.floor_char_boundary(start + LINE_BYTES);
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    [cut(start > 0), &line[start..end], cut(end < line.len())].concat()
}

impl CodePlace {
    /// `path:line`
    pub fn title(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{}", self.path, line + 1),
            None => self.path.clone(),
        }
    }
}

impl Excerpt {
    /// The place's own lines, with `context` lines on each side, and the position of the first.
    pub fn around(&self, context: usize) -> (usize, &[ExcerptLine]) {
        let first = self.focus.saturating_sub(context);
        let end = self.lines.len().min(self.focus + self.reach + context + 1);
        (first, &self.lines[first..end])
    }
}
