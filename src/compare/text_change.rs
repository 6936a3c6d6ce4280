//! The changed lines of a text file, with and without white space.

use std::sync::OnceLock;

use super::budget::Budget;
use super::texts::Texts;
use super::unread::Unread;
use crate::base::side::Pair;
use crate::base::text::Text;
use crate::diff::{self, Edit, LineDiff, Precision, Whitespace, line_diff};

pub struct TextChange {
    pub(super) exact: LineDiff,
    /// A side that is not shown counts as empty.
    pub(super) is_shown: Pair<bool>,
    /// Set if the new version has more than its lines tell.
    pub(super) unread: Option<Unread>,
    pub(super) kept: Option<Texts>,
    pub(super) has_one_line_side: bool,
    /// Of both texts, decoded.
    pub(super) memory_bytes: usize,
    /// `None` if the changed lines are not to be narrowed down.
    relaxed: Option<Box<Relaxations>>,
}

#[derive(Default)]
struct Relaxations {
    ignoring_cr: OnceLock<RelaxedDiff>,
    ignoring_space: OnceLock<RelaxedDiff>,
    most_edits: Option<usize>,
}

pub struct RelaxedDiff {
    pub diff: LineDiff,
    /// The lines that it calls unchanged, though their bytes differ.
    pub ignored_lines: usize,
}

impl TextChange {
    pub(super) fn diffed(texts: &Texts, is_shown: Pair<bool>) -> Self {
        TextChange::diffed_as(texts.plain().map(Text::whole_lines), texts, is_shown)
    }

    /// `lines` has, for each line of the texts, the part that counts.
    pub(super) fn diffed_as<'a>(
        lines: Pair<impl ExactSizeIterator<Item = &'a [u8]>>,
        texts: &Texts,
        is_shown: Pair<bool>,
    ) -> Self {
        let mut exact = line_diff(lines, Whitespace::Exact);
        exact.edits.shrink_to_fit();
        TextChange {
            exact,
            relaxed: Some(Box::default()),
            ..TextChange::replaced(texts, is_shown)
        }
    }

    /// Every old line gave way to every new one.
    pub(super) fn replaced(texts: &Texts, is_shown: Pair<bool>) -> Self {
        TextChange {
            exact: LineDiff {
                edits: vec![texts.plain().map(|text| 0..text.line_count())],
                precision: Precision::Exact,
            },
            is_shown,
            unread: None,
            kept: None,
            has_one_line_side: texts
                .plain()
                .into_iter()
                .any(|text| text.line_count() == 1 && text.as_str().contains(',')),
            memory_bytes: texts.plain().map(Text::memory_bytes).sum(),
            relaxed: None,
        }
    }

    /// Gives up detail that the budget, as it now stands, has no room for.
    pub(super) fn keep_within(&mut self, budget: &Budget) {
        if budget.edits.is_exceeded() && self.exact.edits.len() > budget.edit_share {
            self.exact.coarsen(budget.edit_share);
            self.relaxed = None;
        }
        if let Some(relaxed) = &mut self.relaxed
            && budget.changed_lines.is_exceeded()
        {
            relaxed.most_edits = Some(budget.edit_share);
        }
    }

    /// `None` if the exact diff is the one to show. Works it out on first use.
    pub(super) fn relaxed(
        &self,
        whitespace: Whitespace,
        read: impl FnOnce() -> Result<Texts, Unread>,
    ) -> Option<&RelaxedDiff> {
        let relaxed = self.relaxed.as_ref()?;
        let known = match whitespace {
            Whitespace::Exact => return None,
            Whitespace::IgnoreCrAtEol => &relaxed.ignoring_cr,
            Whitespace::IgnoreAll => &relaxed.ignoring_space,
        };
        Some(known.get_or_init(|| match read() {
            Ok(texts) => {
                let mut diff = line_diff(texts.plain().map(Text::whole_lines), whitespace);
                diff.coarsen(relaxed.most_edits.unwrap_or(usize::MAX));
                diff.edits.shrink_to_fit();
                RelaxedDiff {
                    ignored_lines: ignored_lines(&diff.edits, texts.plain()),
                    diff,
                }
            }
            // Nothing may be ignored in a text that is no longer there. The file now carries the reason.
            Err(_) => RelaxedDiff {
                diff: self.exact.clone(),
                ignored_lines: 0,
            },
        }))
    }
}

fn ignored_lines(edits: &[Edit], texts: Pair<&Text>) -> usize {
    diff::kept(edits, texts.old.line_count())
        .filter(|at| texts.old.whole_line(at.old) != texts.new.whole_line(at.new))
        .count()
}
