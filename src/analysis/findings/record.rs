//! A wheel whose files contradict its `RECORD`. Only what changed is hashed.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::archive::leaves_tree;
use super::{Evidence, Finding, Rule, Severity};
use crate::archive::Container;
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::error::{Error, Result};
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::base::text::Encoding;
use crate::compare::{Comparison, FileChange, Texts};
use crate::diff::Whitespace;
use crate::ecosystem::pypi::record::{RecordRow, is_record};

/// Paths, each with the rows that the new RECORD has for it.
type Suspects<'a> = HashMap<Cow<'a, str>, Vec<RecordRow<'a>>>;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let is_wheel = comparison.packages.new.container == Container::Zip;
    let mut files = comparison.all().map(|(_, file)| file);
    let record = files.find(|file| !file.is_inner() && file.paths().new.is_some_and(is_record));
    let Some(record) = record.filter(|_| is_wheel && comparison.changed_count() > 0) else {
        return Vec::new();
    };
    let texts = match record.read() {
        Ok(texts)
            if record.unread().is_none()
                && !record.is_gzipped().new
                && !matches!(texts.new.encoding, Encoding::Utf16 { .. }) =>
        {
            texts
        }
        Ok(_) | Err(_) => {
            let message = "RECORD cannot be read as a list of files, so it vouches for none.";
            return vec![mismatch(Severity::High, message).at(record.path(), None)];
        }
    };
    let suspects = Vec::from_iter(suspects(comparison, record, &texts));
    let check = |(path, rows): &(Cow<'_, str>, Vec<RecordRow<'_>>)| {
        let path = EntryPath::from(&**path);
        if is_part_of_record(&path, record.path()) {
            return None;
        }
        Some(contradiction(comparison, &path, rows)?.at(&path, None))
    };
    let mut findings: Vec<Finding> = suspects.par_iter().filter_map(check).collect();
    findings.extend(stray_line(record, &texts));
    findings
}

fn mismatch(severity: Severity, message: &str) -> Finding {
    Finding::new(Rule::RecordMismatch, severity, message)
}

/// The first added line that is no row.
fn stray_line(record: &FileChange, texts: &Texts) -> Option<Finding> {
    let is_stray = |line: &str| !line.trim().is_empty() && RecordRow::parse(line).is_none();
    let mut added = record
        .edits(Whitespace::Exact)
        .iter()
        .flat_map(|edit| edit.new.clone());
    let line = added.find(|&line| is_stray(texts.new.line(line)))?;
    Some(
        mismatch(
            Severity::High,
            "This line of RECORD is not a path, a hash and a size.",
        )
        .at(record.path(), Some(line)),
    )
}

/// Each changed file, and the file of each changed row.
fn suspects<'a>(comparison: &'a Comparison, record: &FileChange, texts: &'a Texts) -> Suspects<'a> {
    let paths = comparison
        .changed()
        .filter(|(_, file)| !file.is_inner())
        .flat_map(|(_, file)| file.paths())
        .flatten();
    let mut suspects: Suspects<'a> = paths.map(|path| (path.text(), Vec::new())).collect();
    for side in Side::BOTH {
        let changed_lines = record
            .edits(Whitespace::Exact)
            .iter()
            .flat_map(|edit| edit[side].clone());
        for row in changed_lines.filter_map(|line| RecordRow::parse(texts[side].line(line))) {
            suspects.insert(row.path, Vec::new());
        }
    }
    for row in texts.new.as_str().lines().filter_map(RecordRow::parse) {
        if let Some(rows) = suspects.get_mut(&row.path) {
            rows.push(row);
        }
    }
    suspects
}

/// RECORD cannot hold the hash of itself, or of its signatures.
fn is_part_of_record(path: &EntryPath, record: &EntryPath) -> bool {
    matches!(
        path.bytes().strip_prefix(record.bytes()),
        Some(b"" | b".jws" | b".p7s")
    )
}

fn contradiction(
    comparison: &Comparison,
    path: &EntryPath,
    rows: &[RecordRow<'_>],
) -> Option<Finding> {
    let file = comparison.find(path).map(|id| &comparison[id]);
    let Some(file) = file.filter(|file| file.paths().new.is_some()) else {
        return absent(comparison, path, rows);
    };
    if rows.is_empty() {
        return Some(mismatch(
            Severity::High,
            "The wheel has this file, but its RECORD does not list it.",
        ));
    }
    match rows
        .iter()
        .map(|row| agrees(row, file))
        .find(|agrees| *agrees != Ok(true))?
    {
        Ok(_) => Some(mismatch(
            Severity::High,
            "This file does not match the hash and size that RECORD gives for it.",
        )),

        Err(error) => Some(Finding::new(
            Rule::NotInspected,
            Severity::Medium,
            format!("It could not be held to RECORD: {error}."),
        )),
    }
}

/// An uninstaller deletes what RECORD lists, whoever put it there.
fn absent(comparison: &Comparison, path: &EntryPath, rows: &[RecordRow<'_>]) -> Option<Finding> {
    let is_folder =
        |row: &RecordRow<'_>| row.path.ends_with('/') || comparison.packages.new.has_folder(path);
    let is_compiled = |row: &RecordRow<'_>| row.hash.is_empty() && path.extension() == "pyc";
    let leaves = leaves_tree(path.bytes());
    let row = rows
        .iter()
        .find(|row| leaves || !(is_folder(row) || is_compiled(row)))?;
    let severity = if leaves || !row.hash.is_empty() {
        Severity::High
    } else {
        Severity::Medium
    };
    Some(mismatch(
        severity,
        "RECORD lists this file, but the wheel does not have it.",
    ))
}

fn agrees(row: &RecordRow<'_>, file: &FileChange) -> Result<bool> {
    let (Some(entry), Some(listed)) = (file.entries().new, Checksum::parse(row.hash)) else {
        return Ok(false);
    };
    if row.size.is_some_and(|size| size != entry.size) {
        return Ok(false);
    }
    match listed.algorithm {
        Algorithm::Sha256 => Ok(file
            .digest(Side::New)?
            .is_some_and(|digest| digest[..] == listed.bytes)),
        _ => entry
            .open()
            .and_then(|content| listed.matches(content))
            .map_err(|error| Error::about(file.path(), error)),
    }
}
