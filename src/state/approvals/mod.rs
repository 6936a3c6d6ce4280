//! The team's approvals, in a TOML file that is meant to be committed.

mod record;
mod writing;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

pub use record::{Approval, ApprovalSubject, ApprovedRelease, ListedFinding, Manner};

use self::record::{FORMAT_VERSION, StoredApprovals};
use crate::base::error::{Error, Result};
use crate::base::folders::folder_of;
use crate::base::saving::{Readers, link_target, save};
use crate::base::text::{self, Text};

/// There are none where there is no file.
pub fn load(path: &Path) -> Result<Vec<Approval>> {
    parse(read(path)?, path)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        read => read.map_err(|error| Error::about(path.display(), error)),
    }
}

pub fn parse(bytes: Vec<u8>, path: &Path) -> Result<Vec<Approval>> {
    let text = Text::from(&*text::tidied(bytes));
    let at_line = |line: u32, cause: &str| {
        Error::about(format!("{}, line {}", path.display(), line + 1), cause)
    };
    let mistake = |error: toml::de::Error| {
        let line = error.span().map_or(0, |span| text.line_at(span.start));
        let is_conflict = ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|mark| text.line(line).starts_with(mark));
        let cause = if is_conflict {
            "this is a merge conflict marker; keep the approvals of both sides"
        } else {
            error.message()
        };
        at_line(line, cause)
    };
    // The version is read first, since a newer format may have any shape.
    let table: toml::Table = text.as_str().parse().map_err(mistake)?;
    match table.get("version").and_then(toml::Value::as_integer) {
        _ if table.is_empty() => Ok(Vec::new()),
        Some(version) if version > FORMAT_VERSION => Err(Error::about(
            path.display(),
            format!("a newer bumpdiff wrote these approvals (format {version})"),
        )),
        _ => {
            let stored: StoredApprovals = toml::from_str(text.as_str()).map_err(mistake)?;
            match stored.first_untied() {
                Some(start) => Err(at_line(
                    text.line_at(start),
                    "this approval has neither a new-hash nor an entry",
                )),
                None => Ok(stored.into_approvals()),
            }
        }
    }
}

/// Reads the file again under a lock, so that nobody's approvals or comments are lost. A file with a mistake stays as it is.
pub fn add(path: &Path, approvals: &[Approval]) -> Result<()> {
    let unsaved = |error: io::Error| {
        Error::about(
            path.display(),
            format!("the approvals are not saved: {error}"),
        )
    };
    let real = link_target(path).map_err(unsaved)?;
    let folder = File::open(folder_of(&real)).map_err(unsaved)?;
    folder.lock().map_err(unsaved)?;

    let bytes = read(path)?;
    let has_crlf = bytes.contains(&b'\r');
    let known = parse(bytes.clone(), path)?;
    let mut written = writing::with(&text::tidied(bytes), &known, approvals)
        .map_err(|error| Error::about(path.display(), error))?;
    if has_crlf {
        written = written.replace('\n', "\r\n");
    }
    save(&real, written.as_bytes(), Readers::Usual).map_err(unsaved)
}
