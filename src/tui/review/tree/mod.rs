//! The file tree. Its first row stands for the overview.

mod row;

use std::collections::HashMap;
use std::ops::Range;

use ratatui::layout::Rect;

use self::row::TreeRow;
use super::action::{Action, FileGoal};
use super::areas::Focus;
use super::known::Known;
use crate::compare::FileId;
use crate::tui::canvas::{Canvas, list_row};
use crate::tui::keys::{Command, Direction, Motion};
use crate::tui::mouse::Gesture;
use crate::tui::scroll::{Extent, Scroll};
use crate::view::tree::{self, TreeEntry, TreeNode};
use crate::view::{Role, Strip};

/// What a row needs besides its indentation and its name.
const TRIMMING_COLUMNS: usize = 16;

#[derive(Default)]
pub struct Tree {
    shows_unchanged: bool,
    files: Vec<FileId>,
    nodes: Vec<TreeNode>,
    /// The nodes that no closed folder hides.
    rows: Vec<usize>,
    /// Whether each folder is closed that the reader has opened or closed.
    closed: HashMap<Vec<u8>, bool>,
    /// The file that was shown last. A folder that starts closed is open for as long as that is in it.
    visited: Option<FileId>,
    scroll: Scroll,
    /// Set when the cursor's entry must be found again among the rows.
    wanted: Option<TreeEntry>,
    natural_width: u16,
}

impl Tree {
    pub fn rebuild(&mut self, known: &Known) {
        if self.wanted.is_none() {
            self.wanted = self.selected().map(|node| node.entry.clone());
        }
        let comparison = &known.review.comparison;
        self.files = tree::listed_files(comparison, &known.selection, self.shows_unchanged);
        self.nodes = tree::arrange(&self.files, comparison, &known.selection);
        let widths = self
            .nodes
            .iter()
            .map(|node| 2 * node.depth + node.name.len() + TRIMMING_COLUMNS);
        self.natural_width = widths.max().unwrap_or(0).try_into().unwrap_or(u16::MAX);
        self.list_rows();
    }

    pub fn toggle_unchanged(&mut self, known: &Known) {
        self.shows_unchanged = !self.shows_unchanged;
        self.rebuild(known);
    }

    /// In the order of reading.
    pub fn files(&self) -> &[FileId] {
        &self.files
    }

    /// The width at which no name is cut.
    pub fn natural_width(&self) -> u16 {
        self.natural_width
    }

    /// The positions in `files` that the cursor's row stands for. `None` on the overview.
    pub fn selected_span(&self) -> Option<Range<usize>> {
        let node = self.selected()?;
        (node.entry != TreeEntry::Overview).then(|| node.files.clone())
    }

    /// What brings the viewer in line with the cursor. A folder leaves it as it is.
    pub fn preview(&self, shown: Option<FileId>) -> Action {
        match self.selected().map(|node| &node.entry) {
            Some(TreeEntry::Overview) => Action::ShowOverview,
            Some(&TreeEntry::File(file)) if shown != Some(file) => {
                Action::Show(FileGoal::first_change(file))
            }
            _ => Action::Nothing,
        }
    }

    pub fn select_overview(&mut self) {
        self.wanted = Some(TreeEntry::Overview);
    }

    /// The folders around it open.
    pub fn select_file(&mut self, file: FileId) {
        self.wanted = Some(TreeEntry::File(file));
        self.visited = Some(file);
        if let Some(position) = self.files.iter().position(|&other| other == file) {
            for node in &self.nodes {
                if let TreeEntry::Folder(path) = &node.entry
                    && node.files.contains(&position)
                    && self.closed.get(path) == Some(&true)
                {
                    self.closed.remove(path);
                }
            }
            self.list_rows();
        }
    }

    pub fn settle(&mut self, area: Rect) {
        let row_of = |wanted| {
            self.rows
                .iter()
                .position(|&node| self.nodes[node].entry == wanted)
        };
        let row = self.wanted.take().and_then(row_of);
        self.scroll
            .select(row.unwrap_or(self.scroll.cursor.item), self.extent(area));
    }

    pub fn run(&mut self, command: Command, area: Rect) -> Action {
        let Some(node) = self.selected() else {
            return Action::Nothing;
        };
        let is_folder = matches!(node.entry, TreeEntry::Folder(_));
        let is_closed = self.is_closed(node);
        match command {
            Command::Move(motion, direction) => {
                self.scroll.apply(motion, direction, self.extent(area));
            }
            Command::Open | Command::Sideways(Direction::Forward) if !is_folder => {
                return Action::FollowTree(Focus::Viewer);
            }
            Command::Open => self.toggle_folder(),
            Command::Sideways(Direction::Forward) if is_closed => self.toggle_folder(),
            Command::Sideways(Direction::Backward) if is_folder && !is_closed => {
                self.toggle_folder();
            }
            Command::Sideways(Direction::Backward) => self.select_parent(node.depth),
            _ => {}
        }
        Action::FollowTree(Focus::Tree)
    }

    /// The wheel leaves the viewer as it is.
    pub fn point(&mut self, gesture: Gesture, area: Rect) -> Action {
        let extent = self.extent(area);
        match gesture {
            Gesture::Wheel(direction) => {
                self.scroll.apply(Motion::Wheel, direction, extent);
                Action::Nothing
            }
            Gesture::Click(click) => match extent.at_row(self.scroll, click.row) {
                Some(spot) if !click.is_drag => {
                    self.scroll.cursor = spot;
                    self.toggle_folder();
                    Action::FollowTree(Focus::Tree)
                }
                _ => Action::Nothing,
            },
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, selection: Role, known: &Known) {
        let width = usize::from(area.width);
        let visible = self.scroll.visible(self.extent(area));
        for (row, item) in visible.clone().enumerate() {
            let node = &self.nodes[self.rows[item]];
            let content = TreeRow {
                known,
                node,
                files: &self.files[node.files.clone()],
                is_closed: self.is_closed(node),
            };
            let content = content.strip(width.saturating_sub(1));
            let selection = (item == self.scroll.cursor.item).then_some(selection);
            canvas.put(area, row, &list_row(content, width, selection));
        }
        let border = Rect {
            x: area.right(),
            width: area.width.min(1),
            ..area
        };
        for row in 0..area.height.into() {
            canvas.put(border, row, &Strip::of("│", Role::Faint));
        }
        canvas.put_scrollbar(border, visible, self.rows.len());
    }

    fn selected(&self) -> Option<&TreeNode> {
        self.nodes.get(*self.rows.get(self.scroll.cursor.item)?)
    }

    fn extent(&self, area: Rect) -> Extent<'static> {
        Extent::list(self.rows.len(), area.height)
    }

    fn is_closed(&self, node: &TreeNode) -> bool {
        let TreeEntry::Folder(path) = &node.entry else {
            return false;
        };
        let is_visited = || {
            self.visited
                .is_some_and(|file| self.files[node.files.clone()].contains(&file))
        };
        self.closed
            .get(path)
            .copied()
            .unwrap_or_else(|| node.starts_closed && !is_visited())
    }

    fn list_rows(&mut self) {
        self.rows.clear();
        let mut hidden_until = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            if node.files.start >= hidden_until {
                self.rows.push(index);
                if self.is_closed(node) {
                    hidden_until = node.files.end;
                }
            }
        }
    }

    /// Does nothing unless the cursor is on one.
    fn toggle_folder(&mut self) {
        if let Some(node) = self.selected()
            && let TreeEntry::Folder(path) = &node.entry
        {
            self.closed.insert(path.clone(), !self.is_closed(node));
            self.list_rows();
        }
    }

    fn select_parent(&mut self, depth: usize) {
        let above = &self.rows[..self.scroll.cursor.item];
        if let Some(parent) = above
            .iter()
            .rposition(|&node| self.nodes[node].depth < depth)
        {
            self.scroll.cursor.item = parent;
        }
    }
}
