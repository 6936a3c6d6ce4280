//! A wheel whose files contradict its `RECORD`. Only what changed is hashed.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Evidence, Finding, Rule, Severity};
use crate::archive::Container;
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::compare::FileChange;
use crate::diff::Whitespace;
use crate::ecosystem::manifest::{RecordRow, is_record};

pub fn find(evidence: Evidence<'_>) -> Vec<Finding> {
    let comparison = evidence.comparison;
    let is_wheel = comparison.packages.new.container == Container::Zip;
    let mut records = comparison
        .all()
        .map(|(_, file)| file)
        .filter(|file| file.paths().new.is_some_and(is_record));
    let Some(record) = records.next().filter(|_| is_wheel) else {
        return Vec::new();
    };
    let Ok(Some(texts)) = record.texts() else {
        return Vec::new();
    };

    // Each changed file and each changed row, with the rows that the new RECORD has for it.
    let mut suspects: HashMap<Cow<'_, str>, Vec<RecordRow<'_>>> = HashMap::default();
    let paths = comparison
        .changed()
        .flat_map(|(_, file)| file.paths())
        .flatten();
    suspects.extend(paths.map(|path| (path.text(), Vec::new())));
    for side in Side::BOTH {
        let changed_lines = record
            .edits(Whitespace::Exact)
            .iter()
            .flat_map(|edit| edit[side].clone());
        suspects.extend(
            changed_lines
                .filter_map(|line| RecordRow::parse(texts[side].line(line)))
                .map(|row| (row.path, Vec::new())),
        );
    }
    for row in texts.new.as_str().lines().filter_map(RecordRow::parse) {
        if let Some(rows) = suspects.get_mut(&row.path) {
            rows.push(row);
        }
    }

    let check = |(path, rows): (&Cow<'_, str>, &Vec<RecordRow<'_>>)| {
        let path = EntryPath::from(&**path);
        let file = comparison
            .find(&path)
            .map(|id| &comparison[id])
            .filter(|file| file.paths().new.is_some());
        let is_own = path
            .bytes()
            .strip_prefix(record.path().bytes())
            .is_some_and(|rest| matches!(rest, b"" | b".jws" | b".p7s"));
        let message = match file {
            _ if is_own => return None,
            // Folders and compiled files are listed without a hash.
            None if rows
                .iter()
                .all(|row| row.hash.is_empty() || row.path.ends_with('/')) =>
            {
                return None;
            }
            None => "RECORD lists this file, but the wheel does not have it.",
            Some(_) if rows.is_empty() => {
                "The wheel has this file, but its RECORD does not list it."
            }
            Some(file) if rows.iter().all(|row| agrees(row, file)) => return None,
            Some(_) => "This file does not match the hash and size that RECORD gives for it.",
        };
        Some(Finding::new(Rule::RecordMismatch, Severity::High, message).at(&path, None))
    };
    suspects
        .iter()
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter_map(check)
        .collect()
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
