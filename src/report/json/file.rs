//! The keys of a file and of its hunks, in the order in which they are written.

use std::borrow::Cow;

use serde::Serialize;

use crate::base::error::Result;
use crate::base::text;
use crate::compare::{Content, FileChange, Opacity, Texts, View};
use crate::diff::{self, GitHeadings, Hunk};
use crate::report::options::{Detail, PrintOptions};
use crate::report::patch::{NO_NEWLINE, sign_and_side};
use crate::report::upgrade::Report;
use crate::review::SelectedFile;

#[derive(Serialize)]
pub struct FileJson<'a> {
    status: String,
    old_path: Option<Cow<'a, str>>,
    new_path: Option<Cow<'a, str>>,
    old_mode: Option<String>,
    new_mode: Option<String>,
    old_size: Option<u64>,
    new_size: Option<u64>,
    binary: bool,
    error: Option<&'a str>,
    added: usize,
    removed: usize,
    folded: usize,
    set_aside: usize,
    kind: &'static str,
    view: &'static str,
    reviewed: bool,
    facts: Vec<String>,
    hunks: Vec<HunkJson>,
}

#[derive(Serialize)]
struct HunkJson {
    old_start: u32,
    old_lines: usize,
    new_start: u32,
    new_lines: usize,
    section: String,
    lines: Vec<String>,
}

impl<'a> FileJson<'a> {
    pub fn of(report: &Report<'a>, file: &SelectedFile) -> Result<Self> {
        let change = report.change(file);
        let entries = change.entries();
        let has_hunks = report.options.detail == Detail::Hunks && file.lines.sum() > 0;
        Ok(FileJson {
            status: change.status.label().to_lowercase(),
            old_path: entries.old.map(|entry| entry.path.text()),
            new_path: entries.new.map(|entry| entry.path.text()),
            old_mode: entries.old.map(|entry| entry.mode.to_string()),
            new_mode: entries.new.map(|entry| entry.mode.to_string()),
            old_size: entries.old.map(|entry| entry.size),
            new_size: entries.new.map(|entry| entry.size),
            binary: matches!(
                change.content,
                Content::Opaque {
                    why: Opacity::Binary,
                    ..
                }
            ),
            error: change.error(),
            added: file.lines.new,
            removed: file.lines.old,
            folded: file.folded,
            set_aside: file.set_aside,
            kind: file.kind.name(),
            view: file.view.map_or("raw", View::name),
            reviewed: report.remarks().reviewed.contains(&file.id),
            facts: file.facts.iter().map(ToString::to_string).collect(),
            hunks: if has_hunks {
                hunks(report.shown(file), report.options)?
            } else {
                Vec::new()
            },
        })
    }
}

fn hunks(change: &FileChange, options: &PrintOptions) -> Result<Vec<HunkJson>> {
    let Some(texts) = change.texts()? else {
        return Ok(Vec::new());
    };
    let edits = change.edits(options.choices.lens.whitespace);
    let slots = diff::stacked_slots(edits, texts.old.line_count());
    let mut sections = GitHeadings::new(|line| texts.old.line(line).as_bytes());
    let mut hunks = Vec::new();
    for hunk in diff::hunks(&slots, options.context) {
        let starts = hunk.starts();
        let counts = hunk.lines().map(|lines| lines.len());
        hunks.push(HunkJson {
            old_start: starts.old,
            old_lines: counts.old,
            new_start: starts.new,
            new_lines: counts.new,
            section: text::with_stray_bytes(sections.of(hunk)).into_owned(),
            lines: signed_lines(hunk, &texts),
        });
    }
    Ok(hunks)
}

fn signed_lines(hunk: Hunk<'_>, texts: &Texts) -> Vec<String> {
    let mut lines = Vec::with_capacity(hunk.slots.len());
    for slot in hunk.slots {
        let (sign, side) = sign_and_side(slot.kind);
        lines.push(format!("{sign}{}", texts[side].line(slot.at[side])));
        if texts[side].lacks_newline_after(slot.at[side]) {
            lines.push(NO_NEWLINE.to_owned());
        }
    }
    lines
}
