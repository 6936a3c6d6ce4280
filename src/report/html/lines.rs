//! Writes the lines of one file, in unified order. The script sets them side by side.

use std::collections::{BTreeMap, HashSet};
use std::io;

use askama::Template;
use askama::filters::HtmlSafe;

use super::addresses::line_id;
use super::height::Height;
use super::markup::{Marked, Markup};
use super::thinning::{Thinning, Thinnings};
use crate::analysis::aside::AsideLines;
use crate::analysis::repeats::{Folds, Twin};
use crate::base::side::{Pair, Side, SideLine};
use crate::base::text::counted;
use crate::compare::Comparison;
use crate::diff::SlotKind;
use crate::view::{Annotation, CodeRow, Gap, NO_NEWLINE, Painter, Role, Row, Strip, labels};

#[derive(Template)]
#[template(path = "hunks.html")]
struct HunksPart {
    hunks: Vec<PageHunk>,
}

/// Each row with the thinnings that hide it.
struct SortedHunk<'a> {
    header: Strip,
    rows: Vec<(&'a CodeRow, Thinnings)>,
    /// Those that hide every row.
    hidden_by: Thinnings,
}

struct PageHunk {
    /// Those that leave not even a gap in it.
    hidden_by: Thinnings,
    header: Marked,
    header_hidden_by: Thinnings,
    items: Vec<HunkItem>,
    height: Height,
}

enum HunkItem {
    Line(PageLine),
    /// What stands between lines.
    Remark(LineRemark),
    /// Counts the lines that follow it, while they are hidden.
    Gap {
        label: Marked,
        shown_by: Thinnings,
        side: Option<Side>,
    },
}

struct PageLine {
    tag: &'static str,
    /// `None` for the later parts of a long line.
    id: Option<String>,
    /// From 1. An added line has an old number if it replaces that line.
    numbers: Pair<Option<u32>>,
    is_twin: bool,
    hidden_by: Thinnings,
    code: Marked,
}

#[derive(Template)]
#[template(path = "remark.html")]
pub struct LineRemark {
    class: &'static str,
    /// `None` unless it belongs to a changed line.
    side: Option<Side>,
    hidden_by: Thinnings,
    lines: Vec<Marked>,
}

impl HtmlSafe for LineRemark {}

/// What one thinning leaves out of the file.
pub struct Omission<'a> {
    pub folds: Option<&'a Folds>,
    pub aside: Option<&'a AsideLines>,
    /// `None` if it leaves all.
    pub kept: Option<HashSet<SideLine>>,
}

pub struct HunkWriter<'a> {
    /// The file's.
    pub id: &'a str,
    pub comparison: &'a Comparison,
    pub annotations: &'a BTreeMap<SideLine, Vec<Annotation>>,
    pub painter: Painter<'a>,
    /// In the order of `Thinning::ALL`.
    pub omissions: &'a [Omission<'a>; 3],
}

impl HunkWriter<'_> {
    pub fn write(&self, rows: &[Row]) -> io::Result<(Markup, Height)> {
        let runs = rows.chunk_by(|_, next| !matches!(next, Row::Header(_)));
        let sorted: Vec<SortedHunk<'_>> = runs.filter_map(|rows| self.sort(rows)).collect();
        let hunks: Vec<PageHunk> = (0..sorted.len())
            .map(|index| self.hunk(&sorted, index))
            .collect();
        let height = hunks.iter().map(|hunk| hunk.height).sum();
        Ok((Markup::of(&HunksPart { hunks })?, height))
    }

    /// `None` for the gap before the first header.
    fn sort<'r>(&self, rows: &'r [Row]) -> Option<SortedHunk<'r>> {
        let Some(Row::Header(header)) = rows.first() else {
            return None;
        };
        let rows: Vec<_> = rows
            .iter()
            .filter_map(Row::code)
            .map(|row| (row, self.hiding(row)))
            .collect();
        Some(SortedHunk {
            header: header.strip(),
            hidden_by: Thinnings::such_that(|thinning| {
                rows.iter().all(|(_, hidden_by)| hidden_by.has(thinning))
            }),
            rows,
        })
    }

    fn hunk(&self, all: &[SortedHunk<'_>], index: usize) -> PageHunk {
        let hunk = &all[index];
        // A gap runs on through the hunks that are hidden whole.
        let before = index
            .checked_sub(1)
            .and_then(|before| all[before].rows.last());
        let continued = Thinnings::such_that(|thinning| {
            hunk.hidden_by.has(thinning)
                && before.is_some_and(|(_, hidden_by)| hidden_by.has(thinning))
        });
        let mut previous = continued;
        let mut items = Vec::new();
        for (position, &(row, hidden_by)) in hunk.rows.iter().enumerate() {
            for thinning in Thinning::ALL {
                if hidden_by.has(thinning) && !previous.has(thinning) {
                    let later = all[index + 1..]
                        .iter()
                        .take_while(|later| later.hidden_by.has(thinning));
                    let rest = hunk.rows[position..]
                        .iter()
                        .chain(later.flat_map(|later| &later.rows));
                    let hidden =
                        rest.map_while(|(row, hidden_by)| hidden_by.has(thinning).then_some(*row));
                    self.add_gap(&Vec::from_iter(hidden), thinning, &mut items);
                }
            }
            self.add_line(row, hidden_by, &mut items);
            previous = hidden_by;
        }
        PageHunk {
            hidden_by: continued,
            header: Marked(hunk.header.clone()),
            header_hidden_by: hunk.hidden_by,
            height: items
                .iter()
                .filter_map(HunkItem::height)
                .chain([Height::of_line(0)])
                .sum(),
            items,
        }
    }

    fn hiding(&self, row: &CodeRow) -> Thinnings {
        Thinnings::such_that(|thinning| {
            let kept = self.omissions[thinning as usize].kept.as_ref();
            kept.is_some_and(|kept| !kept.contains(&main_line(row)))
        })
    }

    /// Thinnings that would say the same share one.
    fn add_gap(&self, rows: &[&CodeRow], thinning: Thinning, items: &mut Vec<HunkItem>) {
        let gap = self.omissions[thinning as usize].gap(rows);
        let words = if gap.has_changes() {
            labels::gap(self.comparison, &gap)
        } else {
            format!("⋯ {} ⋯", counted(gap.unchanged, "unchanged line"))
        };
        let label = Marked::of(&words, Role::Text);
        let side = changed_side(rows[0])
            .filter(|&side| rows.iter().all(|row| changed_side(row) == Some(side)));
        match items.last_mut() {
            Some(HunkItem::Gap {
                label: last,
                shown_by,
                side: last_side,
            }) if last.0.text() == label.0.text() && *last_side == side => shown_by.add(thinning),
            _ => items.push(HunkItem::Gap {
                label,
                shown_by: Thinnings::such_that(|one| one == thinning),
                side,
            }),
        }
    }

    /// With the twin that begins at it above, and its annotations below.
    fn add_line(&self, row: &CodeRow, hidden_by: Thinnings, items: &mut Vec<HunkItem>) {
        let at = main_line(row);
        let begins = row.starts_line(at.side);
        let remark = |remark: LineRemark| {
            HunkItem::Remark(LineRemark {
                side: changed_side(row),
                hidden_by,
                ..remark
            })
        };
        let twin = self
            .painter
            .folds
            .filter(|_| row.is_change())
            .and_then(|folds| folds.twin_at(at.side, at.line));
        if let Some(twin) = twin.filter(|twin| begins && twin.lines.start == at.line) {
            items.push(remark(self.twin(twin)));
        }
        let is_numbered = |side: Side| {
            begins && (row.shows[side] || (side == Side::Old && row.kind == SlotKind::Replaced))
        };
        items.push(HunkItem::Line(PageLine {
            tag: match changed_side(row) {
                None => "p",
                Some(Side::Old) => "del",
                Some(Side::New) => "ins",
            },
            id: begins.then(|| line_id(self.id, at)),
            numbers: Pair::from_fn(|side| is_numbered(side).then_some(row.at[side] + 1)),
            is_twin: twin.is_some(),
            hidden_by,
            code: Marked(self.painter.code(row)),
        }));
        if self.painter.lacks_newline_after(row, at.side) {
            items.push(remark(LineRemark::new(
                "detail",
                vec![Marked::of(NO_NEWLINE, Role::Text)],
            )));
        }
        let annotations = row
            .lines()
            .filter(|_| begins)
            .filter_map(|line| self.annotations.get(&line));
        items.extend(
            annotations
                .flatten()
                .map(|annotation| remark(LineRemark::of(annotation))),
        );
    }

    fn twin(&self, twin: &Twin) -> LineRemark {
        let words = format!(
            "↳ {} {}",
            counted(twin.lines.len(), "line"),
            labels::twin(self.comparison, twin)
        );
        LineRemark::new("detail", vec![Marked::of(&words, Role::Text)])
    }
}

impl HunkItem {
    /// A gap takes the place of lines, and has no height of its own.
    fn height(&self) -> Option<Height> {
        match self {
            HunkItem::Line(line) => Some(Height::of_line(line.code.0.width())),
            HunkItem::Remark(remark) => Some(
                remark
                    .lines
                    .iter()
                    .map(|it| Height::of_line(it.0.width()))
                    .sum(),
            ),
            HunkItem::Gap { .. } => None,
        }
    }
}

impl Omission<'_> {
    fn gap(&self, rows: &[&CodeRow]) -> Gap {
        let mut gap = Gap {
            lines: Pair::default(),
            unchanged: 0,
            folded: 0,
            set_aside: 0,
            twins: Vec::new(),
        };
        for row in rows.iter().filter(|row| row.starts_line(row.main_side())) {
            let SideLine { side, line } = main_line(row);
            if !row.is_change() {
                gap.unchanged += 1;
            } else if self
                .aside
                .is_some_and(|aside| aside.reason(side, line).is_some())
            {
                gap.set_aside += 1;
            } else {
                gap.folded += 1;
                let twin = self.folds.and_then(|folds| folds.twin_at(side, line));
                gap.twins
                    .extend(twin.filter(|twin| twin.lines.start == line).cloned());
            }
        }
        gap
    }
}

impl LineRemark {
    pub fn new(class: &'static str, lines: Vec<Marked>) -> Self {
        LineRemark {
            class,
            side: None,
            hidden_by: Thinnings::default(),
            lines,
        }
    }

    pub fn of(annotation: &Annotation) -> Self {
        match annotation {
            Annotation::Finding(severity, text) => {
                LineRemark::new("finding", vec![Marked::of(text, *severity)])
            }
            Annotation::Note(text) => LineRemark::new(
                "note",
                text.lines()
                    .map(|line| Marked::of(line, Role::Text))
                    .collect(),
            ),
        }
    }
}

pub fn main_line(row: &CodeRow) -> SideLine {
    SideLine::new(row.main_side(), row.at[row.main_side()])
}

fn changed_side(row: &CodeRow) -> Option<Side> {
    row.is_change().then(|| row.main_side())
}
