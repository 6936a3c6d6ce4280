//! One package of the table.

use crate::analysis::findings;
use crate::review::Summary;
use crate::view::{Role, Strip, labels};

pub const HEADINGS: [&str; 7] = [
    "Package", "Versions", "Files", "Lines", "Findings", "Reviewed", "",
];

pub struct BumpRow {
    /// Its position among the bumps.
    pub bump: usize,
    pub summary: Summary,
    pub is_waiting: bool,
    pub reviewed_files: usize,
}

impl BumpRow {
    pub fn cells(&self) -> [Strip; HEADINGS.len()] {
        let [name, versions, mut files, lines, findings, remarks] =
            labels::bump_cells(&self.summary, '−');
        if self.is_waiting {
            files = Strip::of("…", Role::Dim);
        }
        [
            name,
            versions,
            files,
            lines,
            findings,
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

    /// Why it was not reviewed, and its findings.
    pub fn details(&self) -> Vec<Strip> {
        let mut lines = Vec::new();
        if let Some(reason) = &self.summary.reason {
            lines.push(Strip::of(reason, Role::Text));
        }
        lines.extend(findings::groups(&self.summary.findings).map(labels::finding));
        lines
    }
}
