//! One package of the table.

use crate::analysis::findings;
use crate::review::Summary;
use crate::view::{Role, Strip, labels};

pub const HEADINGS: [&str; 8] = [
    "Package",
    "Versions",
    "Files",
    "Lines",
    "Findings",
    "Your code",
    "Reviewed",
    "",
];

/// The columns that give way on a narrow screen, in turn, and down to which width. No number is ever cut.
pub const YIELDING: [(usize, usize); 9] = [
    (REMARKS, 24),
    (NAME, 28),
    (VERSIONS, 24),
    (REVIEWED, 0),
    (REMARKS, 12),
    (NAME, 18),
    (FILES, 0),
    (VERSIONS, 15),
    (LINES, 0),
];
const NAME: usize = 0;
const VERSIONS: usize = 1;
const FILES: usize = 2;
const LINES: usize = 3;
const REVIEWED: usize = 6;
const REMARKS: usize = 7;

pub struct BumpRow {
    /// Its position among the bumps.
    pub bump: usize,
    pub summary: Summary,
    pub is_waiting: bool,
    pub reviewed_files: usize,
}

impl BumpRow {
    pub fn cells(&self) -> [Strip; HEADINGS.len()] {
        let [
            name,
            versions,
            mut files,
            lines,
            findings,
            touching,
            remarks,
        ] = labels::bump_cells(&self.summary, '−');
        if self.is_waiting {
            files = Strip::of("…", Role::Dim);
        }
        [
            name,
            versions,
            files,
            lines,
            findings,
            touching,
            self.progress(),
            remarks,
        ]
    }

    fn progress(&self) -> Strip {
        let reviewed = self.reviewed_files;
        match self.summary.totals.map(|totals| totals.files) {
            Some(files) if files > 0 && reviewed >= files => Strip::of("✓", Role::Added),
            Some(files) => Strip::of(&format!("{reviewed}/{files}"), Role::Dim),
            None => Strip::default(),
        }
    }

    /// What its row may have had no room for, and its findings.
    pub fn details(&self) -> Vec<Strip> {
        let [name, versions, .., remarks] = labels::bump_cells(&self.summary, '−');
        let mut lines = vec![
            name.and("  ", Role::Text)
                .then(&versions)
                .and("  ", Role::Text)
                .then(&remarks),
        ];
        lines.extend(findings::groups(&self.summary.findings).map(labels::finding));
        lines
    }
}
