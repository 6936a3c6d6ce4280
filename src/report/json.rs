//! JSON for programs. Keys are only ever added to this; `docs/output.md` describes them.

use std::fmt::Write as _;
use std::io::Write;

use serde_json::{Value, json};

use super::patch::sign_and_side;
use super::{Detail, Report, Stop};
use crate::analysis::findings::Finding;
use crate::base::error::Result;
use crate::base::text;
use crate::compare::{Content, FileId, Opacity};
use crate::diff::{self, GitHeadings};
use crate::review::{BumpStatus, Summary, Totals};

const SCHEMA: u32 = 1;

pub fn write_document(
    out: &mut dyn Write,
    packages: impl FnOnce(&mut dyn Write) -> Result<(), Stop>,
) -> Result<(), Stop> {
    writeln!(out, "{{\"schema\":{SCHEMA},\"packages\":[")?;
    packages(out)?;
    Ok(writeln!(out, "\n]}}")?)
}

/// `summary` is given for a package from a lockfile.
pub fn write_package(
    report: &Report<'_>,
    summary: Option<&Summary>,
    out: &mut dyn Write,
) -> Result<(), Stop> {
    let review = report.review;
    let identities = summary.map_or(&review.identities, |summary| &summary.identities);
    let status = match (&identities.old, &identities.new) {
        (None, Some(_)) => BumpStatus::Added,
        (Some(_), None) => BumpStatus::Removed,
        _ => BumpStatus::Changed,
    };
    let patterns = report.repeats.map(|repeats| report.patterns(repeats)).unwrap_or_default().into_iter().map(|pattern| {
        json!({ "old": pattern.texts.old, "new": pattern.texts.new, "occurrences": pattern.occurrences.len(), "files": pattern.files })
    });
    let about = json!({
        "status": status,
        "reason": null,
        "old": identities.old,
        "new": identities.new,
        "has_lockfile_hash": summary.map(|summary| summary.has_hash),
        "totals": totals(report.totals(), [review.comparison.unchanged_count(), report.excluded(), report.folded()]),
        "findings": findings(review.findings()),
        "patterns": patterns.collect::<Vec<_>>(),
    });
    // The files are written as they are made, so that they are never all in memory.
    write!(
        out,
        "{},\"files\":[",
        written(&about).strip_suffix('}').unwrap_or_default()
    )?;
    let mut separator = "";
    let write_files = |files: Vec<String>| {
        Ok(files.iter().try_for_each(|file| {
            write!(out, "{}\n{file}", std::mem::replace(&mut separator, ","))
        })?)
    };
    report.in_batches(|id| Ok(written(&file(report, id)?)), write_files)?;
    Ok(write!(out, "]}}")?)
}

/// A package of a lockfile that was not compared.
pub fn uncompared(summary: &Summary) -> String {
    written(&json!({
        "status": summary.status,
        "reason": summary.reason,
        "old": summary.identities.old,
        "new": summary.identities.new,
        "has_lockfile_hash": summary.has_hash,
        "totals": totals(Totals::default(), [0; 3]),
        "findings": findings(&summary.findings),
        "patterns": [],
        "files": [],
    }))
}

fn totals(shown: Totals, [unchanged, excluded, folded]: [usize; 3]) -> Value {
    json!({
        "files": shown.files, "added": shown.lines.new, "removed": shown.lines.old,
        "unchanged": unchanged, "excluded": excluded, "folded": folded,
    })
}

fn findings(findings: &[Finding]) -> Vec<Value> {
    let describe = |finding: &Finding| {
        let path = finding.path.as_ref().map(|path| path.text());
        let line = finding.line.map(|line| line + 1);
        json!({ "rule": finding.rule, "severity": finding.severity, "path": path, "line": line, "message": finding.message })
    };
    findings.iter().map(describe).collect()
}

fn file(report: &Report<'_>, id: FileId) -> Result<Value> {
    let file = report.file(id);
    let whitespace = report.options.whitespace;
    let entries = file.entries();
    let counts = file.counts(whitespace);
    let paths = entries.map(|entry| entry.map(|entry| entry.path.text()));
    let modes = entries.map(|entry| entry.map(|entry| entry.mode.to_string()));
    let sizes = entries.map(|entry| entry.map(|entry| entry.size));
    let mut described = json!({
        "status": file.status.label().to_lowercase(),
        "old_path": paths.old, "new_path": paths.new,
        "old_mode": modes.old, "new_mode": modes.new,
        "old_size": sizes.old, "new_size": sizes.new,
        "binary": matches!(file.content, Content::Opaque { why: Opacity::Binary, .. }),
        "error": file.error(),
        "added": counts.new, "removed": counts.old,
        "folded": report.folds(id).map_or(0, |folds| folds.count),
        "facts": file.facts(whitespace).iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    described["hunks"] = if report.options.detail == Detail::Hunks && counts.sum() > 0 {
        hunks(report, id)?
    } else {
        Vec::new()
    }
    .into();
    Ok(described)
}

fn hunks(report: &Report<'_>, id: FileId) -> Result<Vec<Value>> {
    let file = report.file(id);
    let Some(texts) = file.texts()? else {
        return Ok(Vec::new());
    };
    let slots = diff::stacked_slots(
        file.edits(report.options.whitespace),
        texts.old.line_count(),
    );
    let mut sections = GitHeadings::new(|line| texts.old.line(line).as_bytes());
    let describe = |hunk: diff::Hunk<'_>| {
        let mut lines = Vec::with_capacity(hunk.slots.len());
        for slot in hunk.slots {
            let (sign, side) = sign_and_side(slot.kind);
            lines.push(Value::String(format!(
                "{sign}{}",
                texts[side].line(slot.at[side])
            )));
            lines.extend(
                texts[side]
                    .lacks_newline_after(slot.at[side])
                    .then(|| "\\ No newline at end of file".into()),
            );
        }
        let starts = hunk.starts();
        let counts = hunk.lines().map(|lines| lines.len());
        let mut described = json!({
            "old_start": starts.old, "old_lines": counts.old, "new_start": starts.new, "new_lines": counts.new,
            "section": text::with_stray_bytes(sections.of(hunk)),
        });
        described["lines"] = Value::Array(lines);
        described
    };
    Ok(diff::hunks(&slots, report.options.context)
        .into_iter()
        .map(describe)
        .collect())
}

/// With every character that a terminal would act on or hide as a JSON escape, which loses nothing.
fn written(value: &Value) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    let mut safe = String::new();
    let mut copied = 0;
    for (offset, hidden) in text::hidden_characters(&json) {
        safe.push_str(&json[copied..offset]);
        copied = offset + hidden.len_utf8();
        match text::stray_byte(hidden) {
            Some(_) => safe.push_str(&text::escape(&json[offset..copied])),
            None => hidden
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(safe, "\\u{unit:04x}")),
        }
    }
    if copied == 0 {
        json
    } else {
        safe + &json[copied..]
    }
}
