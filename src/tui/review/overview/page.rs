//! What the overview says: what is risky, what was declared, what repeats, and where the changes are.

use std::collections::BTreeMap;

use super::{INDENT, Line};
use crate::analysis::findings::{self, Severity};
use crate::base::side::Side;
use crate::base::text::{counted, grouped};
use crate::code::Kind;
use crate::compare::{FileId, Place, Status};
use crate::ecosystem::manifest::{self, ManifestChange, Section};
use crate::review::Wanted;
use crate::tui::context::Context;
use crate::tui::review::Known;
use crate::tui::review::navigate::Target;
use crate::view::{Role, Strip, labels};

const FEW_MANIFEST_CHANGES: usize = 6;
const MOST_MANIFEST_CHANGES: usize = 40;
const MOST_PATTERNS: usize = 6;
const MOST_FOLDERS: usize = 10;
const MOST_CHANGELOG_LINES: usize = 15;
const BAR_COLUMNS: usize = 20;

pub fn write(known: &Known, context: &Context) -> Vec<Line> {
    let mut page = Page {
        lines: Vec::new(),
        known,
        context,
    };
    page.summary();
    page.findings();
    page.manifest();
    page.repeats();
    page.kinds();
    page.folders();
    page.progress();
    page.changelog();
    page.lines
}

/// The overview while it is written.
struct Page<'a> {
    lines: Vec<Line>,
    known: &'a Known,
    context: &'a Context,
}

impl Page<'_> {
    fn text(&mut self, text: Strip) {
        self.lines.push(Line {
            text,
            target: None,
            wraps: true,
        });
    }

    fn heading(&mut self, heading: &str) {
        self.text(Strip::default());
        self.text(Strip::of(heading, Role::Heading));
    }

    fn remark(&mut self, remark: &str) {
        self.text(Strip::of(&format!("{INDENT}{remark}"), Role::Dim));
    }

    fn row(&mut self, text: &Strip, target: Option<Target>) {
        self.lines.push(Line {
            text: Strip::of(INDENT, Role::Text).then(text),
            target,
            wraps: false,
        });
    }

    fn wrapping_row(&mut self, text: &Strip, target: Option<Target>) {
        self.row(text, target);
        self.lines
            .last_mut()
            .into_iter()
            .for_each(|line| line.wraps = true);
    }

    fn table<const COLUMNS: usize>(
        &mut self,
        rows: impl Iterator<Item = ([Strip; COLUMNS], Option<Target>)>,
    ) {
        let (cells, targets): (Vec<_>, Vec<_>) = rows.unzip();
        labels::aligned(cells)
            .iter()
            .zip(targets)
            .for_each(|(row, target)| self.row(row, target));
    }

    fn more(&mut self, total: usize, shown: usize, noun: &str, target: Option<Target>) {
        if total > shown {
            self.row(
                &Strip::of(
                    &format!("⋯ {} ⋯", counted(total - shown, &format!("more {noun}"))),
                    Role::Dim,
                ),
                target,
            );
        }
    }

    fn counts(&self, files: &[FileId]) -> Strip {
        labels::counts(
            self.known
                .review
                .totals(files, self.context.preferences.whitespace)
                .lines,
            '−',
        )
    }

    fn summary(&mut self) {
        let review = &self.known.review;
        self.text(Strip::of(&review.sources(), Role::Dim));
        if review.comparison.changed_count() == 0 {
            return self.text(Strip::of(
                &labels::identical(&review.comparison),
                Role::Strong,
            ));
        }
        let mut statuses: BTreeMap<Status, usize> = BTreeMap::new();
        self.known
            .files
            .iter()
            .for_each(|&file| *statuses.entry(review.comparison[file].status).or_default() += 1);
        statuses.insert(Status::Unchanged, review.comparison.unchanged_count());
        let mut line = Strip::default();
        for (status, count) in statuses.into_iter().filter(|(_, count)| *count > 0) {
            line.push(if line.width() > 0 { " · " } else { "" }, Role::Dim);
            line.push(
                &format!("{} {}", grouped(count), status.label().to_lowercase()),
                status,
            );
        }
        let excluded = review.comparison.changed_count() - self.known.files.len();
        if excluded > 0 {
            line.push(
                &format!(
                    " · {} left out by --include or --exclude",
                    grouped(excluded)
                ),
                Role::Medium,
            );
        }
        self.text(line);
    }

    fn findings(&mut self) {
        let found = self.known.review.ready_findings();
        if found.and_then(findings::worst) == Some(Severity::High) {
            self.text(Strip::default());
            self.text(Strip::of(&format!(" {} ", findings::BANNER), Role::Banner));
        } else {
            self.heading("Findings");
        }
        match found {
            None => self.remark("Looking…"),
            Some([]) => self.remark("No rule matched."),
            Some(found) => {
                for group in findings::groups(found) {
                    self.wrapping_row(
                        &labels::finding(group),
                        Some(Target::Findings(group.to_vec())),
                    );
                }
            }
        }
    }

    fn manifest(&mut self) {
        let review = &self.known.review;
        let mut changes = manifest::changes(review.comparison.manifests.as_ref());
        if changes.is_empty() {
            return;
        }
        self.heading("Manifest");
        let path = review
            .comparison
            .manifests
            .as_ref()
            .map(|manifest| manifest.path.as_ref())
            .newest();
        let file = path
            .and_then(|path| review.comparison.find(path))
            .map(Target::File);
        // What only the package's own developers use would crowd out the rest.
        let total = changes.len();
        changes.retain(|change| {
            total <= FEW_MANIFEST_CHANGES || change.section != Section::DevDependency
        });
        changes.truncate(MOST_MANIFEST_CHANGES);
        let row = |change: &ManifestChange| {
            let upgrade = self.upgrade_of(change);
            let is_reviewable = change.section.is_dependency() && change.values.new.is_some();
            let remark = match upgrade {
                Some(_) => Strip::of("  ⏎ opens its diff", Role::Accent),
                None => Strip::of(
                    if is_reviewable {
                        "  not reviewed here"
                    } else {
                        ""
                    },
                    Role::Dim,
                ),
            };
            let role = [('+', Role::Added), ('-', Role::Removed)]
                .into_iter()
                .find(|(sign, _)| *sign == change.sign())
                .map_or(Role::Changed, |(_, role)| role);
            let what = Strip::of(&format!("{} ", change.sign()), role)
                .and(&change.to_string(), Role::Text)
                .then(&remark);
            (
                [Strip::of(change.section.label(), Role::Dim), what],
                upgrade
                    .map(|wanted| Target::Dependency(Box::new(wanted)))
                    .or(file.clone()),
            )
        };
        let rows: Vec<_> = changes.iter().map(row).collect();
        self.table(rows.into_iter());
        self.more(
            total,
            changes.len(),
            if changes.len() < MOST_MANIFEST_CHANGES {
                "dev dependency"
            } else {
                "change"
            },
            file,
        );
    }

    /// The lockfile knows which versions are really installed; failing that, the manifests may pin them.
    fn upgrade_of(&self, change: &ManifestChange) -> Option<Wanted> {
        let is_it = |bump: &&crate::ecosystem::lockfile::Bump| {
            bump.ecosystem.normal_name(&bump.name) == bump.ecosystem.normal_name(&change.key)
                && bump.is_reviewable()
        };
        let locked: Vec<_> = self
            .known
            .bumps
            .iter()
            .filter(|_| change.section.is_dependency())
            .filter(is_it)
            .collect();
        self.known.review.pinned_upgrade(change).or_else(|| {
            if let [bump] = locked[..] {
                Some(Wanted::Bump(Box::new(bump.clone())))
            } else {
                None
            }
        })
    }

    fn repeats(&mut self) {
        let review = &self.known.review;
        let preferences = &self.context.preferences;
        let all = review
            .totals(&self.known.files, preferences.whitespace)
            .lines
            .sum();
        let Some(repeats) = review.ready_repeats(preferences.whitespace) else {
            self.heading("Repeated edits");
            return self.remark("Looking…");
        };
        let folded: usize = self
            .known
            .files
            .iter()
            .map(|&file| repeats.folded_in(file))
            .sum();
        if folded == 0 {
            return;
        }
        self.heading("Repeated edits");
        let verb = if preferences.is_folding {
            "has folded"
        } else {
            "would fold"
        };
        let left = grouped(all.saturating_sub(folded));
        let savings = format!(
            " {verb} {} of {} ({}%), leaving {left} to read",
            grouped(folded),
            counted(all, "line"),
            folded * 100 / all.max(1)
        );
        self.row(
            &Strip::of("z", Role::Heading).and(&savings, Role::Text),
            Some(Target::Folding),
        );
        self.table(repeats.patterns.iter().take(MOST_PATTERNS).enumerate().map(
            |(index, pattern)| {
                let edit = labels::pattern(pattern, 40);
                let cells = [
                    edit.clone().fitted(edit.width().min(52)),
                    Strip::of(&labels::pattern_counts(pattern), Role::Dim),
                ];
                (cells, Some(Target::Pattern(index)))
            },
        ));
        self.more(
            repeats.patterns.len(),
            MOST_PATTERNS,
            "pattern",
            Some(Target::AllPatterns),
        );
    }

    fn kinds(&mut self) {
        let review = &self.known.review;
        let whitespace = self.context.preferences.whitespace;
        let mut kinds: BTreeMap<Kind, Vec<FileId>> = BTreeMap::new();
        self.known.files.iter().for_each(|&file| {
            kinds
                .entry(review.comparison[file].kind())
                .or_default()
                .push(file)
        });
        let Some(most) = kinds
            .values()
            .map(|files| review.totals(files, whitespace).lines.sum().max(1))
            .max()
        else {
            return;
        };
        self.heading("Changes by kind");
        let row = |(kind, files): (Kind, Vec<FileId>)| {
            let columns = review
                .totals(&files, whitespace)
                .lines
                .map(|lines| (lines * BAR_COLUMNS).div_ceil(most));
            let bar = Strip::of(&"■".repeat(columns.new), Role::Added)
                .and(&"■".repeat(columns.old), Role::Removed);
            let cells = [
                Strip::of(kind.label(), Role::Text),
                Strip::of(&counted(files.len(), "file"), Role::Dim),
                self.counts(&files),
                bar,
            ];
            (
                cells,
                Some(Target::Files(format!("Changes: {}", kind.label()), files)),
            )
        };
        let rows: Vec<_> = kinds.into_iter().map(row).collect();
        self.table(rows.into_iter());
    }

    fn folders(&mut self) {
        let folders = self.known.review.whole_folders(&self.known.files);
        if folders.is_empty() {
            return;
        }
        self.heading("Folders added or removed");
        let row = |folder: &crate::review::WholeFolder| {
            let name =
                labels::status_letter(folder.status).and(&format!(" {}/", folder.path), Role::Text);
            let cells = [
                name.abridged(64),
                Strip::of(&counted(folder.files.len(), "file"), Role::Dim),
                self.counts(&folder.files),
            ];
            (
                cells,
                Some(Target::Files(
                    format!("{}/", folder.path),
                    folder.files.clone(),
                )),
            )
        };
        let rows: Vec<_> = folders.iter().take(MOST_FOLDERS).map(row).collect();
        self.table(rows.into_iter());
        let rest = folders
            .iter()
            .skip(MOST_FOLDERS)
            .flat_map(|folder| folder.files.iter().copied())
            .collect();
        self.more(
            folders.len(),
            MOST_FOLDERS,
            "folder",
            Some(Target::Files("Files in the other folders".to_owned(), rest)),
        );
    }

    fn changelog(&mut self) {
        let Some(changelog) = &self.known.changelog else {
            return;
        };
        self.heading(&format!(
            "Changelog: new in {}",
            self.known.review.comparison[changelog.file].path()
        ));
        let target = |line: u32| {
            Some(Target::Line(
                Place {
                    file: changelog.file,
                    side: Side::New,
                    line,
                },
                0,
            ))
        };
        for (line, text) in changelog.lines.iter().take(MOST_CHANGELOG_LINES) {
            self.wrapping_row(
                &Strip::of(&text.replace('\t', "  "), Role::Text),
                target(*line),
            );
        }
        let next = changelog
            .lines
            .get(MOST_CHANGELOG_LINES)
            .and_then(|(line, _)| target(*line));
        self.more(changelog.lines.len(), MOST_CHANGELOG_LINES, "line", next);
    }

    fn progress(&mut self) {
        let known = self.known;
        let reviewed = known.reviewed_files();
        let total = known.files.len();
        let Some(done) = (reviewed * BAR_COLUMNS).checked_div(total) else {
            return;
        };
        self.heading("Review");
        let bar = Strip::of(&"█".repeat(done), Role::Added)
            .and(&"░".repeat(BAR_COLUMNS - done), Role::Faint);
        self.row(
            &bar.and(
                &format!(
                    "  {} of {} reviewed",
                    grouped(reviewed),
                    counted(total, "file")
                ),
                Role::Text,
            ),
            Some(Target::NextUnreviewed),
        );
        for (place, note) in &known.remarks.notes {
            let row = Strip::of(
                &labels::place(&known.review.comparison, *place),
                Role::Accent,
            )
            .and(&format!("  {note}"), Role::Text);
            self.wrapping_row(&row, Some(Target::Line(*place, 0)));
        }
    }
}
