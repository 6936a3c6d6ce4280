//! The pieces that every Markdown report is made of.

use crate::base::text;
use crate::review::{Verdict, WrittenNote};
use crate::view::Strip;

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

/// Lines of code inside an item of a list. Nothing, if there are none.
pub fn block(rows: &[Strip]) -> String {
    let runs = rows.iter().flat_map(|row| row.text().split(|it| it != '`'));
    let Some(longest_run) = runs.map(str::len).max() else {
        return String::new();
    };
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: String = rows
        .iter()
        .flat_map(|row| ["  ", row.text(), "\n"])
        .collect();
    format!("\n  {fence}\n{lines}  {fence}")
}

pub fn banner(verdict: Verdict) -> Option<String> {
    verdict.banner().map(|banner| format!("> **{banner}**"))
}

/// An item of a list. `lead` comes before its place.
pub fn note(lead: &str, note: &WrittenNote) -> String {
    let lines: Vec<_> = note.text.lines().map(contained).collect();
    let mut item = format!(
        "- {lead}{}{}: {}",
        note.side_words(),
        if note.path.is_some() {
            code(&note.place())
        } else {
            note.place()
        },
        lines.join("  \n  ")
    );
    for line in note.quote.iter().filter(|line| !line.is_empty()) {
        item += &format!("\n  > {}  ", code(&line.replace('\t', "    ")));
    }
    item
}

/// A reviewer's words stay Markdown, but can open neither a tag nor a fence, which would swallow what follows.
fn contained(line: &str) -> String {
    let line = text::escape(line).replace("~~~", r"\~~~");
    let has_simple_spans =
        line.matches('`').count().is_multiple_of(2) && !line.contains("``") && !line.contains('\\');
    if !has_simple_spans {
        return line.replace('`', "&#96;").replace('<', "&lt;");
    }
    let parts = line.split('`').enumerate().map(|(index, part)| {
        if index.is_multiple_of(2) {
            part.replace('<', "&lt;")
        } else {
            part.to_owned()
        }
    });
    Vec::from_iter(parts).join("`")
}
