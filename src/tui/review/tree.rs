//! The file tree. Its first row stands for the overview.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use ratatui::layout::Rect;

use super::Known;
use crate::analysis::findings::Severity;
use crate::base::side::Pair;
use crate::base::text;
use crate::compare::{Comparison, FileId, Status};
use crate::tui::canvas::{Canvas, list_row};
use crate::tui::context::Context;
use crate::tui::keys::{Direction, Motion};
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{Role, Roles, Strip, labels};

#[derive(Default)]
pub struct Tree {
    /// In order of path, which is also the order of reading.
    files: Vec<FileId>,
    nodes: Vec<Node>,
    /// The nodes that no closed folder hides.
    rows: Vec<usize>,
    closed: HashSet<Vec<u8>>,
    /// Worst finding, by position in `files`.
    findings: Vec<(usize, Severity)>,
    scroll: Scroll,
    /// Set when the selection must be found again among the rows.
    wanted: Option<Selection>,
    natural_width: usize,
}

#[derive(Clone, PartialEq, Eq)]
enum Selection {
    Overview,
    Folder(Vec<u8>),
    File(FileId),
}

struct Node {
    is: Selection,
    /// Where its own name begins in its path. A chain of lone folders is one node.
    name_start: usize,
    depth: usize,
    /// Positions in `files`.
    files: Range<usize>,
    lines: Pair<usize>,
}

impl Tree {
    pub fn rebuild(&mut self, known: &Known, shows_unchanged: bool, context: &Context) {
        let review = &known.review;
        let comparison = &known.review.comparison;
        self.wanted = self
            .wanted
            .take()
            .or_else(|| self.selected().map(|node| node.is.clone()));
        let mut worst: HashMap<FileId, Severity> = HashMap::new();
        for finding in review.ready_findings().unwrap_or_default() {
            review
                .place_of(finding)
                .into_iter()
                .for_each(|place| _ = worst.entry(place.file).or_insert(finding.severity));
        }
        let unchanged = comparison
            .all()
            .skip(comparison.changed_count())
            .take_while(|_| shows_unchanged);
        let unchanged = unchanged
            .filter(|(_, file)| context.preferences.filter.admits(file))
            .map(|(id, _)| id);
        // No filter hides a finding.
        self.files = known
            .files
            .iter()
            .copied()
            .chain(unchanged)
            .chain(worst.keys().copied())
            .collect();
        self.files
            .sort_by_key(|&file| (comparison[file].path(), file));
        self.files.dedup();
        self.findings = worst
            .into_iter()
            .map(|(file, severity)| (self.files_before(comparison, file), severity))
            .collect();
        self.nodes = vec![Node {
            is: Selection::Overview,
            name_start: 0,
            depth: 0,
            files: 0..0,
            lines: Pair::default(),
        }];
        self.natural_width = 0;
        self.add_nodes(0..self.files.len(), 0, 0, comparison, context);
        self.list_rows();
    }

    /// Returns the lines that changed in `files`, which all share their first `name_start` bytes.
    fn add_nodes(
        &mut self,
        mut files: Range<usize>,
        name_start: usize,
        depth: usize,
        comparison: &Comparison,
        context: &Context,
    ) -> Pair<usize> {
        let mut total = Pair::default();
        while !files.is_empty() {
            let first = self.files[files.start];
            let index = self.nodes.len();
            let path = comparison[first].path().bytes();
            let folder_end =
                memchr::memchr(b'/', &path[name_start..]).map(|slash| name_start + slash + 1);
            let is_inside = |file: &FileId| {
                folder_end
                    .is_some_and(|end| comparison[*file].path().bytes().starts_with(&path[..end]))
            };
            let own = files.start
                ..files.start + self.files[files.clone()].partition_point(is_inside).max(1);
            self.nodes.push(Node {
                is: Selection::File(first),
                name_start,
                depth,
                files: own.clone(),
                lines: Pair::default(),
            });
            let mut name_end = path.len();
            self.nodes[index].lines = if folder_end.is_some() {
                let last = comparison[self.files[own.end - 1]].path().bytes();
                let shared = path
                    .iter()
                    .zip(last)
                    .take_while(|(one, other)| one == other)
                    .count();
                name_end = memchr::memrchr(b'/', &path[..shared]).unwrap_or(name_start);
                self.nodes[index].is = Selection::Folder(path[..name_end].to_vec());
                self.add_nodes(own.clone(), name_end + 1, depth + 1, comparison, context)
            } else {
                comparison[first].counts(context.preferences.whitespace)
            };
            self.natural_width = self
                .natural_width
                .max((2 * depth + name_end - name_start + 16).min(100));
            total += self.nodes[index].lines;
            files.start = own.end;
        }
        total
    }

    fn is_closed(&self, node: &Node) -> bool {
        matches!(&node.is, Selection::Folder(path) if self.closed.contains(path))
    }

    fn list_rows(&mut self) {
        let mut hidden_until = 0;
        let is_visible = |&index: &usize| {
            let node = &self.nodes[index];
            let is_visible = node.files.start >= hidden_until;
            if is_visible && self.is_closed(node) {
                hidden_until = node.files.end;
            }
            is_visible
        };
        self.rows = (0..self.nodes.len()).filter(is_visible).collect();
    }

    pub fn files(&self) -> &[FileId] {
        &self.files
    }

    pub fn files_before(&self, comparison: &Comparison, file: FileId) -> usize {
        self.files.partition_point(|&other| {
            (comparison[other].path(), other) < (comparison[file].path(), file)
        })
    }

    pub fn natural_width(&self) -> usize {
        self.natural_width
    }

    fn selected(&self) -> Option<&Node> {
        self.nodes.get(*self.rows.get(self.scroll.cursor.item)?)
    }

    pub fn is_on_overview(&self) -> bool {
        self.scroll.cursor.item == 0
    }

    pub fn selected_file(&self) -> Option<FileId> {
        if let Selection::File(file) = self.selected()?.is {
            Some(file)
        } else {
            None
        }
    }

    /// Positions in `files`.
    pub fn selected_files(&self) -> Range<usize> {
        self.selected().map_or(0..0, |node| node.files.clone())
    }

    /// `None` selects the overview. The folders around a file open.
    pub fn select(&mut self, file: Option<FileId>) {
        let wanted = file.map_or(Selection::Overview, Selection::File);
        if let Some(position) = self
            .nodes
            .iter()
            .find(|node| node.is == wanted)
            .filter(|_| !self.closed.is_empty())
            .map(|node| node.files.clone())
        {
            for node in self
                .nodes
                .iter()
                .filter(|node| !position.is_empty() && node.files.contains(&position.start))
            {
                if let Selection::Folder(path) = &node.is {
                    self.closed.remove(path);
                }
            }
            self.list_rows();
        }
        self.wanted = Some(wanted);
    }

    fn extent(&self, area: Rect) -> Extent<'static> {
        Extent::list(self.rows.len(), area.height)
    }

    pub fn settle(&mut self, area: Rect) {
        let found = self.wanted.take().and_then(|wanted| {
            self.rows
                .iter()
                .position(|&node| self.nodes[node].is == wanted)
        });
        self.scroll
            .select(found.unwrap_or(self.scroll.cursor.item), self.extent(area));
    }

    pub fn scroll_by(&mut self, motion: Motion, direction: Direction, area: Rect) {
        self.scroll.apply(motion, direction, self.extent(area));
    }

    /// Returns whether there is a row there.
    pub fn click(&mut self, row: usize, area: Rect) -> bool {
        self.extent(area)
            .at_row(self.scroll, row)
            .inspect(|&spot| self.scroll.cursor = spot)
            .is_some()
    }

    /// Returns whether a folder is selected.
    pub fn toggle_folder(&mut self) -> bool {
        let Some(Selection::Folder(path)) = self.selected().map(|node| node.is.clone()) else {
            return false;
        };
        if !self.closed.remove(&path) {
            self.closed.insert(path);
        }
        self.list_rows();
        true
    }

    /// Opens or closes a folder, or goes up to one. Returns false for a step to the right of a file.
    pub fn step_sideways(&mut self, direction: Direction) -> bool {
        let Some(node) = self.selected() else {
            return true;
        };
        let is_folder = matches!(node.is, Selection::Folder(_));
        let is_closed = self.is_closed(node);
        let depth = node.depth;
        match direction {
            Direction::Forward if is_closed => return self.toggle_folder(),
            Direction::Forward => return is_folder,
            Direction::Backward if is_folder && !is_closed => return self.toggle_folder(),
            Direction::Backward => {
                let parent = self.rows[..self.scroll.cursor.item]
                    .iter()
                    .rposition(|&above| self.nodes[above].depth < depth);
                self.scroll.cursor.item = parent.unwrap_or(self.scroll.cursor.item);
            }
        }
        true
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        selection: Role,
        known: &Known,
        context: &Context,
    ) {
        let width = usize::from(area.width);
        let visible = self.scroll.visible(self.extent(area));
        for (row, item) in visible.clone().enumerate() {
            let content = self.row(
                &self.nodes[self.rows[item]],
                width.saturating_sub(1),
                known,
                context,
            );
            canvas.put(
                area,
                row,
                &list_row(
                    content,
                    width,
                    (item == self.scroll.cursor.item).then_some(selection),
                ),
            );
        }
        let border = Rect {
            x: area.right(),
            width: area.width.min(1),
            ..area
        };
        (0..area.height.into())
            .for_each(|row| canvas.put(border, row, &Strip::of("│", Role::Faint)));
        canvas.put_scrollbar(border, visible, self.rows.len());
    }

    fn row(&self, node: &Node, width: usize, known: &Known, context: &Context) -> Strip {
        let comparison = &known.review.comparison;
        let changed = || {
            self.files[node.files.clone()]
                .iter()
                .filter(|file| comparison[**file].status != Status::Unchanged)
        };
        let is_reviewed = changed().next().is_some()
            && changed().all(|file| known.remarks.reviewed.contains(file));
        let is_quiet = is_reviewed || changed().all(|file| known.is_folded_away(*file, context));
        let mut signs = Strip::default();
        if let Some(severity) = self
            .findings
            .iter()
            .filter(|(file, _)| node.files.contains(file))
            .map(|(_, severity)| *severity)
            .max()
        {
            signs.push(" !", Roles::from(severity).with(Role::Strong));
        }
        let (lead, path, role) = match &node.is {
            Selection::Overview => {
                return Strip::of("≡ ", Role::Accent).and("Overview", Role::Strong);
            }
            Selection::Folder(path) => {
                signs.push(if is_reviewed { " ✓" } else { "" }, Role::Added);
                (
                    Strip::of(if self.is_closed(node) { "▸ " } else { "▾ " }, Role::Dim),
                    &path[..],
                    Role::Accent,
                )
            }
            Selection::File(id) => {
                let file = &comparison[*id];
                let is_entry = file.is_entry_point();
                signs.push(if is_entry { " ▶" } else { "" }, Role::Accent);
                signs.push(
                    if known.remarks.notes.keys().any(|place| place.file == *id) {
                        " *"
                    } else {
                        ""
                    },
                    Role::Heading,
                );
                let lead = if is_reviewed {
                    Strip::of("✓", Role::Added)
                } else {
                    labels::status_letter(file.status)
                };
                (lead.and(" ", Role::Text), file.path().bytes(), Role::Text)
            }
        };
        let name = Strip::of(
            &text::with_stray_bytes(&path[node.name_start..]),
            if is_quiet { Role::Dim } else { role },
        );
        let counts = match &node.is {
            Selection::File(id) if known.is_folded_away(*id, context) => {
                Strip::of("folded", Role::Dim)
            }
            Selection::Folder(_) if !self.is_closed(node) => Strip::default(),
            _ if node.lines.sum() == 0 => Strip::default(),
            _ => labels::counts(node.lines, '−'),
        };
        let indent =
            Strip::of(&" ".repeat((2 * node.depth).min(width / 3)), Role::Text).then(&lead);
        // The name matters more than the counts.
        let room = width.saturating_sub(indent.width() + signs.width());
        let counts = if counts.width() > 0 && room > name.width().min(10) + counts.width() {
            Strip::of(" ", Role::Text).then(&counts)
        } else {
            Strip::default()
        };
        indent
            .then(&name.abridged(room - counts.width()))
            .then(&signs)
            .spread(&counts, width)
    }
}
