//! How one node of the tree looks.

use crate::base::text;
use crate::compare::FileId;
use crate::tui::review::known::Known;
use crate::view::tree::{TreeEntry, TreeNode};
use crate::view::{Role, Roles, Strip, labels};

pub struct TreeRow<'a> {
    pub known: &'a Known,
    pub node: &'a TreeNode,
    /// Those that the node stands for.
    pub files: &'a [FileId],
    pub is_closed: bool,
}

impl TreeRow<'_> {
    pub fn strip(&self, width: usize) -> Strip {
        let name = match &self.node.entry {
            TreeEntry::Overview => {
                return Strip::of("≡ ", Role::Accent).and("Overview", Role::Strong);
            }
            TreeEntry::Folder(path) => self.name(path, Role::Accent),
            TreeEntry::File(id) => self.name(self.known.file(*id).path().bytes(), Role::Text),
        };
        let indent = " ".repeat((2 * self.node.depth).min(width / 3));
        let lead = Strip::of(&indent, Role::Text).then(&self.lead());
        let signs = self.signs();
        let room = width.saturating_sub(lead.width() + signs.width());
        let counts = self.counts();
        // The name matters more than the counts.
        let mut end = Strip::default();
        if counts.width() > 0 && room > name.width().min(10) + counts.width() {
            end = Strip::of(" ", Role::Text).then(&counts);
        }
        lead.then(&cut_name(name, room - end.width()))
            .then(&signs)
            .spread(&end, width)
    }

    fn changed_files(&self) -> impl Iterator<Item = FileId> {
        self.files
            .iter()
            .copied()
            .filter(|&file| self.known.is_changed(file))
    }

    fn is_reviewed(&self) -> bool {
        self.changed_files().next().is_some()
            && self
                .changed_files()
                .all(|file| self.known.is_reviewed(file))
    }

    /// Dim if there is nothing to read.
    fn name(&self, path: &[u8], role: Role) -> Strip {
        let is_quiet = self.is_reviewed()
            || self
                .changed_files()
                .all(|file| self.known.is_folded_away(file));
        let name = text::with_stray_bytes(&path[self.node.name.clone()]);
        Strip::of(&name, if is_quiet { Role::Dim } else { role })
    }

    fn lead(&self) -> Strip {
        match self.node.entry {
            TreeEntry::File(_) if self.is_reviewed() => {
                Strip::of("✓", Role::Added).and(" ", Role::Text)
            }
            TreeEntry::File(id) => {
                labels::status_letter(self.known.file(id).status).and(" ", Role::Text)
            }
            _ if self.is_closed => Strip::of("▸ ", Role::Dim),
            _ => Strip::of("▾ ", Role::Dim),
        }
    }

    fn signs(&self) -> Strip {
        let mut signs = Strip::default();
        if let Some(severity) = self.node.severity {
            signs.push(" !", Roles::from(severity).with(Role::Strong));
        }
        if let TreeEntry::File(id) = self.node.entry {
            if self.known.file(id).is_entry_point() {
                signs.push(" ▶", Role::Accent);
            }
            if self
                .known
                .remarks
                .notes
                .keys()
                .any(|site| site.file() == Some(id))
            {
                signs.push(" *", Role::Heading);
            }
        } else if self.is_reviewed() {
            signs.push(" ✓", Role::Added);
        }
        signs
    }

    fn counts(&self) -> Strip {
        match self.node.entry {
            TreeEntry::File(id) if self.known.is_folded_away(id) => {
                let is_aside =
                    self.known.selection.file(id).is_some_and(|file| {
                        file.aside_as.is_some() || file.set_aside > file.folded
                    });
                Strip::of(if is_aside { "aside" } else { "folded" }, Role::Dim)
            }
            TreeEntry::Folder(_) if !self.is_closed => Strip::default(),
            _ if self.node.lines.sum() == 0 => Strip::default(),
            _ => labels::counts(self.node.lines, '−'),
        }
    }
}

/// A chain of folders differs from its neighbours in its first.
fn cut_name(name: Strip, width: usize) -> Strip {
    if name.width() > width && name.text().contains('/') {
        name.fitted(width)
    } else {
        name.abridged(width)
    }
}
