//! A wheel whose files contradict its `RECORD`. Only what changed is hashed.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::Container;
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::compare::{Comparison, FileChange, Texts};
use crate::diff::Whitespace;
use crate::ecosystem::pypi::record::{RecordRow, is_record};

/// Paths, each with the rows that the new RECORD has for it.
type Suspects<'a> = HashMap<Cow<'a, str>, Vec<RecordRow<'a>>>;

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let is_wheel = comparison.packages.new.container == Container::Zip;
    let mut files = comparison.all().map(|(_, file)| file);
    let record = files.find(|file| file.paths().new.is_some_and(is_record));
    let Some(record) = record.filter(|_| is_wheel) else {
        return Vec::new();
    };
    let Ok(Some(texts)) = record.texts() else {
        return Vec::new();
    };
    let suspects = Vec::from_iter(suspects(comparison, record, &texts));
    let check = |(path, rows): &(Cow<'_, str>, Vec<RecordRow<'_>>)| {
        let path = EntryPath::from(&**path);
        if is_part_of_record(&path, record.path()) {
            return None;
        }
        let message = contradiction(comparison, &path, rows)?;
        Some(Finding::new(Rule::RecordMismatch, Severity::High, message).at(&path, None))
    };
    suspects.par_iter().filter_map(check).collect()
}

/// Each changed file, and the file of each changed row.
fn suspects<'a>(comparison: &'a Comparison, record: &FileChange, texts: &'a Texts) -> Suspects<'a> {
    let paths = comparison
        .changed()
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
) -> Option<&'static str> {
    let file = comparison.find(path).map(|id| &comparison[id]);
    match file.filter(|file| file.paths().new.is_some()) {
        // Folders and compiled files are listed without a hash.
        None if rows
            .iter()
            .all(|row| row.hash.is_empty() || row.path.ends_with('/')) =>
        {
            None
        }
        None => Some("RECORD lists this file, but the wheel does not have it."),
        Some(_) if rows.is_empty() => {
            Some("The wheel has this file, but its RECORD does not list it.")
        }
        Some(file) if rows.iter().all(|row| agrees(row, file)) => None,
        Some(_) => Some("This file does not match the hash and size that RECORD gives for it."),
    }
}

/// A file that cannot be read is reported as that.
fn agrees(row: &RecordRow<'_>, file: &FileChange) -> bool {
    let (Some(entry), Some(listed)) = (file.entries().new, Checksum::parse(row.hash)) else {
        return false;
    };
    let has_hash = || match listed.algorithm {
        Algorithm::Sha256 => file
            .digest(Side::New)
            .ok()
            .flatten()
            .is_none_or(|digest| digest[..] == listed.bytes),
        _ => entry
            .open()
            .and_then(|content| listed.matches(content))
            .unwrap_or(true),
    };
    row.size.is_none_or(|size| size == entry.size) && has_hash()
}
