//! One upgrade's part of the page: its title, tree, overview, list of files and hunks.

use askama::Template;

use super::addresses::{Addresses, AmongBumps, package_id};
use super::files::{FilePart, FileWriter};
use super::markup::{Marked, Markup, discreet};
use super::overview::PanelWriter;
use super::panel::Panel;
use super::thinning::{Thinned, Thinning, Thinnings};
use crate::base::text::{self, counted, grouped};
use crate::compare::FileId;
use crate::report::stop::Stop;
use crate::report::upgrade::Report;
use crate::review::{Overview, SelectedFile};
use crate::view::tree::{self, TreeEntry, TreeNode};
use crate::view::{Role, Roles, Strip, labels};

pub struct PackagePage<'a> {
    report: &'a Report<'a>,
    among: Option<AmongBumps<'a>>,
    thinned: Thinned,
    overview: Overview,
    /// In the order of reading.
    files: Vec<FileId>,
}

pub struct RenderedPackage {
    pub markup: Markup,
    pub links: PackageLinks,
}

/// What the lockfile's table needs to know of a package's part.
#[derive(Clone, Default)]
pub struct PackageLinks {
    /// How many files are listed without their hunks.
    pub cut_files: usize,
    /// The ids that its reasons for attention and its notes lead to, in their order.
    pub reasons: Vec<Option<String>>,
    pub notes: Vec<Option<String>>,
}

#[derive(Template)]
#[template(path = "package.html")]
struct PackagePart {
    id: String,
    is_in_table: bool,
    has_hunks: bool,
    title: Marked,
    sentences: Vec<Marked>,
    approval: Option<Marked>,
    /// The id of the line that it opens at.
    start: Option<String>,
    tree: Vec<TreeStep>,
    panels: Vec<Panel>,
    heading: String,
    counts: Marked,
    /// What the list of files leaves out.
    omissions: Vec<Marked>,
    /// What each thinning hides.
    savings: Vec<(Thinning, String)>,
    files: Vec<FilePart>,
}

/// The tree is written flat, since templates do not recurse.
enum TreeStep {
    Open {
        name: Marked,
        path: String,
        is_closed: bool,
    },
    File {
        id: String,
        name: Marked,
        path: String,
        counts: Marked,
        hidden_by: Thinnings,
    },
    Close,
}

impl<'a> PackagePage<'a> {
    pub fn new(report: &'a Report<'a>, among: Option<AmongBumps<'a>>) -> Self {
        let Report {
            review, selection, ..
        } = report;
        // The changelog is put in order by what the project uses.
        review.api();
        review.repository_notes();
        PackagePage {
            report,
            among,
            thinned: Thinned::new(review, &selection.choices),
            overview: Overview::new(review, selection, among.map_or(&[], |among| among.bumps)),
            files: tree::listed_files(&review.comparison, selection, false),
        }
    }

    /// With about `room` bytes of hunks.
    pub fn render(&self, room: usize) -> Result<RenderedPackage, Stop> {
        let report = self.report;
        let selected: Vec<&SelectedFile> = self
            .files
            .iter()
            .filter_map(|&file| report.selection.file(file))
            .collect();
        let mut addresses = Addresses::new(self.among, &self.files);
        let mut files = FileWriter {
            report,
            thinned: &self.thinned,
            addresses: &addresses,
        }
        .parts(&selected, room)?;
        for part in &mut files {
            if let Some(hunks) = &mut part.hunks {
                addresses.add_lines(part.file, std::mem::take(&mut hunks.lines));
            }
        }
        let panels = PanelWriter {
            report,
            overview: &self.overview,
            thinned: &self.thinned,
            addresses: &addresses,
            among: self.among,
        };
        let has_hunks = report.options.detail.has_hunks_on_page();
        let totals = report.selection.totals;
        let cut_files = files.iter().filter(|part| part.is_cut).count();
        let approval = report.selection.approval.as_ref();
        let thinnings = Thinning::ALL.into_iter().filter(|_| has_hunks);
        let savings = thinnings.map(|thinning| (thinning, self.saved_by(thinning)));
        let markup = Markup::of(&PackagePart {
            id: self
                .among
                .map_or("top".to_owned(), |among| package_id(among.position)),
            is_in_table: self.among.is_some(),
            has_hunks,
            title: discreet(&Strip::of(&report.review.title(), Role::Text)),
            sentences: self.sentences(),
            approval: approval.map(labels::approval).map(Marked),
            start: panels.start_address(),
            tree: if has_hunks {
                self.tree(&files)
            } else {
                Vec::new()
            },
            panels: panels.all(),
            heading: format!("Files changed ({})", totals.files),
            counts: Marked(labels::counts(totals.lines, '−')),
            omissions: self.omissions(cut_files),
            savings: savings.collect(),
            files,
        })?;
        let links = PackageLinks {
            cut_files,
            reasons: panels.reason_addresses(),
            notes: panels.note_addresses(),
        };
        Ok(RenderedPackage { markup, links })
    }

    fn sentences(&self) -> Vec<Marked> {
        let Report {
            review, selection, ..
        } = self.report;
        let mut plain = vec![review.sources()];
        plain.extend(labels::publications(&review.identities, None));
        plain.extend(review.bump.iter().map(|bump| labels::needs(&bump.standing)));
        plain.extend(review.caveats());
        let coverage = self.report.remarks().coverage(selection);
        plain.extend((coverage.reviewed > 0).then(|| labels::coverage(&coverage)));
        plain.extend(self.report.remarks_error());

        let mut lines = vec![labels::statuses(&self.overview.statuses)];
        lines.extend(plain.iter().map(|sentence| Strip::of(sentence, Role::Dim)));
        lines.extend(labels::entry_lines(&review.entry));
        let stale = review
            .stale_approval()
            .filter(|_| selection.approval.is_none());
        lines.extend(stale.map(|_| Strip::of(labels::not_approved(stale), Role::High)));
        lines.extend(
            self.report
                .nothing_to_show()
                .map(|sentence| Strip::of(&sentence, Role::Strong)),
        );
        lines
            .iter()
            .filter(|line| line.width() > 0)
            .map(discreet)
            .collect()
    }

    fn omissions(&self, cut_files: usize) -> Vec<Marked> {
        let report = self.report;

        let sentences = [
            report.left_out(),
            report.unlisted_members(),
            (cut_files > 0).then(|| cut_sentence(cut_files)),
        ];
        sentences
            .iter()
            .flatten()
            .map(|sentence| Marked::of(sentence, Role::Changed))
            .collect()
    }

    fn saved_by(&self, thinning: Thinning) -> String {
        let selection = self.thinned.by(thinning);
        let all = selection.totals.lines.sum();
        let folded = selection
            .folding()
            .map(|savings| (savings.folded, "folded"));
        let aside = selection
            .set_aside
            .as_ref()
            .map(|totals| (totals.count(), "set aside"));
        let parts: Vec<(usize, &str)> = folded.into_iter().chain(aside).collect();
        let hidden: usize = parts.iter().map(|(lines, _)| lines).sum();
        let words: Vec<String> = parts
            .iter()
            .map(|(lines, how)| format!("{} {how}", grouped(lines)))
            .collect();
        format!(
            "Of {}: {}, {} left to read",
            counted(all, "line"),
            words.join(", "),
            grouped(all.saturating_sub(hidden))
        )
    }

    fn signs(&self, node: &TreeNode, file: FileId) -> Strip {
        let remarks = self.report.remarks();
        let has_note = remarks.notes.keys().any(|site| site.file() == Some(file));
        sign(node)
            .and(if has_note { "✎ " } else { "" }, Role::Accent)
            .and(
                if remarks.reviewed.contains(&file) {
                    "✓ "
                } else {
                    ""
                },
                Role::Added,
            )
    }

    /// `parts` are those of `self.files`.
    fn tree(&self, parts: &[FilePart]) -> Vec<TreeStep> {
        let Report {
            review, selection, ..
        } = self.report;
        let mut steps = Vec::new();
        let mut open: usize = 0;
        for node in tree::arrange(&self.files, &review.comparison, selection) {
            steps.extend((node.depth..open).map(|_| TreeStep::Close));
            open = node.depth;
            match &node.entry {
                TreeEntry::Overview => {}
                TreeEntry::Folder(path) => {
                    steps.push(TreeStep::Open {
                        name: Marked(name(&node, path).then(&sign(&node))),
                        path: text::escape(&text::with_stray_bytes(path)).into_owned(),
                        is_closed: node.starts_closed,
                    });
                    open += 1;
                }
                TreeEntry::File(file) => steps.extend(parts.get(node.files.start).map(|part| {
                    TreeStep::File {
                        id: part.id.clone(),
                        path: part.title.0.text().to_owned(),
                        name: Marked(
                            part.status
                                .0
                                .clone()
                                .and(" ", Role::Text)
                                .then(&name(&node, review.comparison[*file].path().bytes())),
                        ),
                        counts: Marked(self.signs(&node, *file).then(&part.counts.0)),
                        hidden_by: part.hidden_by,
                    }
                })),
            }
        }
        steps.extend((0..open).map(|_| TreeStep::Close));
        steps
    }
}

fn name(node: &TreeNode, path: &[u8]) -> Strip {
    Strip::of(
        &text::with_stray_bytes(&path[node.name.clone()]),
        Role::Text,
    )
}

fn sign(node: &TreeNode) -> Strip {
    node.severity
        .map(|severity| Strip::of(" ! ", Roles::from(severity).with(Role::Strong)))
        .unwrap_or_default()
}

pub fn cut_sentence(files: usize) -> String {
    format!(
        "{} listed without hunks, because the page is full. --include or --file chooses what it holds.",
        counted(files, "file")
    )
}
