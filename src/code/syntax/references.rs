//! The names of other packages that a file mentions. Scopes are not followed: a file seldom reuses a name that it imports.

use foldhash::HashMap;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct References {
    /// Each from the name of its package on, with its offset.
    pub paths: Vec<(Vec<String>, usize)>,
    /// The members that are read of anything else.
    pub members: Vec<(String, usize)>,
    /// The offsets of those that are read of an imported name, in order.
    pub imported_members: Vec<usize>,
    /// The modules whose names are all imported.
    pub opened: Vec<Vec<String>>,
    /// The names that nothing is known to bind, if any module is opened.
    pub bare: Vec<(String, usize)>,
}

impl References {
    /// Follows a module in a path, where that is loaded with `require`.
    pub const REQUIRED: &str = "(require)";
}

/// Is told of the imports first.
#[derive(Default)]
pub struct NameReader {
    imported: HashMap<String, Vec<String>>,
    references: References,
}

impl NameReader {
    /// `local` is `None` if the import binds no name.
    pub fn import(&mut self, local: Option<&str>, path: Vec<String>, offset: usize) {
        if let Some(local) = local {
            self.imported.insert(local.to_owned(), path.clone());
        }
        self.references.paths.push((path, offset));
    }

    pub fn open(&mut self, module: Vec<String>, offset: usize) {
        self.references.opened.push(module.clone());
        self.import(None, module, offset);
    }

    /// `a.b.c`. `is_rooted` says whether a name that is not imported may be a package's own.
    pub fn chain(&mut self, words: &[(&str, usize)], is_rooted: bool) {
        let Some((&(first, offset), rest)) = words.split_first() else {
            return;
        };
        let own = || (is_rooted && !rest.is_empty()).then(|| vec![first.to_owned()]);
        if let Some(mut path) = self.imported.get(first).cloned().or_else(own) {
            path.extend(rest.iter().map(|&(word, _)| word.to_owned()));
            self.references.paths.push((path, offset));
            self.references
                .imported_members
                .extend(rest.iter().map(|&(_, offset)| offset));
        } else if !self.references.opened.is_empty() {
            self.references.bare.push((first.to_owned(), offset));
        }
        self.members(rest);
    }

    /// A module that is called stands for its member of that name.
    pub fn call(&mut self, (name, offset): (&str, usize), member: &str) {
        if let Some([module]) = self.imported.get(name).map(Vec::as_slice) {
            self.references
                .paths
                .push((vec![module.clone(), member.to_owned()], offset));
        }
    }

    pub fn members(&mut self, words: &[(&str, usize)]) {
        self.references.members.extend(
            words
                .iter()
                .map(|&(word, offset)| (word.to_owned(), offset)),
        );
    }

    pub fn finish(self) -> References {
        self.references
    }
}
