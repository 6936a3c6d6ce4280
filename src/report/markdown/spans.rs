//! The pieces that every Markdown report is made of.

use crate::base::text;
use crate::review::{Verdict, WrittenNote};

/// So that no one name or message can fill a comment.
const SPAN_CHARACTERS: usize = 1000;

/// A code span, whose fence is longer than any run of backticks in it.
pub fn code(text: &str) -> String {
    let text = text::shortened(&text::escape(text), SPAN_CHARACTERS);
    let runs = text.split(|character| character != '`');
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub fn banner(verdict: Verdict) -> Option<String> {
    verdict.banner().map(|banner| format!("> **{banner}**"))
}

/// An item of a list. The reviewer's own words are written as they are. `lead` comes before its place.
pub fn note(lead: &str, note: &WrittenNote) -> String {
    let lines: Vec<_> = note.text.lines().map(text::escape).collect();
    let mut item = format!(
        "- {lead}{}{}: {}",
        note.side_words(),
        code(&note.place()),
        lines.join("  \n  ")
    );
    for line in note.quote.iter().filter(|line| !line.is_empty()) {
        item += &format!("\n  > {}  ", code(&line.replace('\t', "    ")));
    }
    item
}
