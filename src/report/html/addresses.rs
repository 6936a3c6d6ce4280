//! The ids of a page: `f3` for a file, `f3n12` and `f3o12` for its new and old lines, after `p5` for a package of a lockfile.

use std::collections::{BTreeSet, HashMap};

use crate::base::side::{Side, SideLine};
use crate::compare::{FileId, Place};
use crate::ecosystem::lockfile::Bump;

/// A package's place in a lockfile change.
#[derive(Clone, Copy)]
pub struct AmongBumps<'a> {
    pub bumps: &'a [Bump],
    pub position: usize,
}

/// Gives only addresses that the page has.
pub struct Addresses {
    files: HashMap<FileId, String>,
    lines: HashMap<FileId, BTreeSet<SideLine>>,
}

pub fn package_id(position: usize) -> String {
    format!("p{}", position + 1)
}

pub fn line_id(file: &str, at: SideLine) -> String {
    let side = match at.side {
        Side::Old => 'o',
        Side::New => 'n',
    };
    format!("{file}{side}{}", at.line + 1)
}

impl Addresses {
    pub fn new(among: Option<AmongBumps<'_>>, files: &[FileId]) -> Self {
        let package = among
            .map(|among| package_id(among.position))
            .unwrap_or_default();
        let numbered = files
            .iter()
            .zip(1..)
            .map(|(&file, number)| (file, format!("{package}f{number}")));
        Addresses {
            files: numbered.collect(),
            lines: HashMap::new(),
        }
    }

    pub fn add_lines(&mut self, file: FileId, lines: BTreeSet<SideLine>) {
        self.lines.insert(file, lines);
    }

    pub fn of_file(&self, file: FileId) -> Option<String> {
        self.files.get(&file).cloned()
    }

    /// Of that line as it is shown, else of the next that is, else of its file.
    pub fn of_place(&self, Place { file, side, line }: Place) -> Option<String> {
        let id = self.of_file(file)?;
        let lines = self.lines.get(&file);
        let next = lines.and_then(|lines| lines.range(SideLine::new(side, line)..).next());
        Some(match next.filter(|next| next.side == side) {
            Some(&next) => line_id(&id, next),
            None => id,
        })
    }
}
