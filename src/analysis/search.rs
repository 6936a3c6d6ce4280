//! Searches the whole text of changed files, on both sides.

use std::ops::Range;

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use crate::base::side::Side;
use crate::compare::{Comparison, FileId, Lens, Place, Unread};
use crate::diff;

/// More than anyone steps through. The count then says "or more".
pub const MOST_MATCHES: usize = 100_000;

/// Files that are searched at once. The count of matches is checked after each batch.
const BATCH_FILES: usize = 64;

#[derive(Clone, Debug)]
pub struct Query {
    pattern: Regex,
    pub lines: SearchedLines,
}

/// What the reader asked to find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    pub typed: String,
    pub lines: SearchedLines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchedLines {
    All,
    Changed,
    Added,
    Removed,
}

impl SearchedLines {
    /// `changed` is the side of a changed line, and `None` for an unchanged one.
    pub fn admit(self, changed: Option<Side>) -> bool {
        match self {
            SearchedLines::All => true,
            SearchedLines::Changed => changed.is_some(),
            SearchedLines::Added => changed == Some(Side::New),
            SearchedLines::Removed => changed == Some(Side::Old),
        }
    }

    pub fn next(self) -> Self {
        match self {
            SearchedLines::All => SearchedLines::Changed,
            SearchedLines::Changed => SearchedLines::Added,
            SearchedLines::Added => SearchedLines::Removed,
            SearchedLines::Removed => SearchedLines::All,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            SearchedLines::All => "all lines",
            SearchedLines::Changed => "changed lines",
            SearchedLines::Added => "added lines",
            SearchedLines::Removed => "removed lines",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub place: Place,
    /// Where it begins in its line.
    pub byte: usize,
    /// The line of the new file that it is at or before, which puts both sides in one order.
    pub position: u32,
}

impl Query {
    /// The text as it is, and also as a regular expression if it is a valid one. Case counts once a capital is typed.
    pub fn new(&Terms { ref typed, lines }: &Terms) -> Option<Self> {
        if typed.is_empty() {
            return None;
        }
        let ignores_case = !has_capital(typed);
        let build = |source: &str| {
            RegexBuilder::new(source)
                .case_insensitive(ignores_case)
                .multi_line(true)
                .crlf(true)
                .build()
                .ok()
        };
        let literal = regex::escape(typed);
        build(typed)
            .and_then(|_| build(&format!("{literal}|{typed}")))
            .or_else(|| build(&literal))
            .map(|pattern| Query { pattern, lines })
    }

    pub fn in_line<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.pattern
            .find_iter(line)
            .map(|found| found.range())
            .filter(|bytes| !bytes.is_empty())
    }

    /// In reading order. An unchanged line counts once. `None` if it was cancelled.
    pub fn run(
        &self,
        comparison: &Comparison,
        files: &[FileId],
        lens: Lens,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Option<Vec<Match>> {
        let mut matches = Vec::new();
        for batch in files.chunks(BATCH_FILES) {
            let search = |&file: &FileId| {
                if is_cancelled() {
                    Vec::new()
                } else {
                    self.in_file(comparison, file, lens)
                }
            };
            matches.par_extend(batch.par_iter().flat_map_iter(search));
            if matches.len() >= MOST_MATCHES {
                matches.truncate(MOST_MATCHES);
                break;
            }
        }
        (!is_cancelled()).then_some(matches)
    }

    fn in_file(&self, comparison: &Comparison, file: FileId, lens: Lens) -> Vec<Match> {
        let shown = comparison.shown(file, lens.presentation);
        let texts = match shown.read() {
            Ok(texts) => texts,
            Err(Unread::Opaque(_) | Unread::Embedded) => return Vec::new(),
            // It may hold a match, so the search stops at it, and the reader sees its error.
            Err(Unread::Failed(_)) => {
                let place = Place {
                    file,
                    side: Side::New,
                    line: 0,
                };
                return vec![Match {
                    place,
                    byte: 0,
                    position: 0,
                }];
            }
        };
        let has_match = |side: Side| self.pattern.is_match(texts[side].as_str());
        if !Side::BOTH.into_iter().any(has_match) {
            return Vec::new();
        }
        let slots = diff::stacked_slots(shown.edits(lens.whitespace), texts.old.line_count());
        let in_slot = |slot: diff::Slot| {
            let side = if slot.line(Side::New).is_some() {
                Side::New
            } else {
                Side::Old
            };
            let place = Place {
                file,
                side,
                line: slot.at[side],
            };
            self.in_line(texts[side].line(place.line))
                .map(move |bytes| Match {
                    place,
                    byte: bytes.start,
                    position: slot.at.new,
                })
        };
        slots
            .into_iter()
            .filter(|slot| {
                self.lines.admit(
                    Side::BOTH
                        .into_iter()
                        .find(|&side| slot.changed_line(side).is_some()),
                )
            })
            .flat_map(in_slot)
            .take(MOST_MATCHES)
            .collect()
    }
}

/// A letter after a backslash is syntax, as in `\S`, and does not count.
fn has_capital(typed: &str) -> bool {
    let mut characters = typed.chars();
    while let Some(character) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character.is_uppercase() {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(typed: &str, line: &str) -> usize {
        Query::new(&Terms {
            typed: typed.to_owned(),
            lines: SearchedLines::All,
        })
        .unwrap()
        .in_line(line)
        .count()
    }

    #[test]
    fn case_counts_only_after_a_capital() {
        assert_eq!(count("token", "Token token"), 2);
        assert_eq!(count("Token", "Token token"), 1);
        assert_eq!(count(r"t\Sken", "Token token"), 2);
    }

    #[test]
    fn a_half_typed_expression_is_plain_text() {
        assert_eq!(count("eval(", "eval(x) evaluate"), 1);
    }
}
