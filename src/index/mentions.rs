//! The files that a text names. A word is matched to the ends of paths, since the folder that it starts in is not known.

use bstr::ByteSlice;

use super::files::{FileId, Index, NameTable, cached};
use crate::code::Language;
use crate::code::program::HOLE;

/// How much a word must say to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// Only the name of a file, with its extension.
    Prose,
    /// Also a path to a folder or a module. A word without a slash only if it is a whole string.
    Strings,
    /// Any word.
    Commands,
}

impl<'a> Index<'a> {
    /// Of the private files.
    pub(super) fn mentioned_in(self, text: &str, wording: Wording) -> Vec<FileId> {
        let is_in_path = |it: char| it.is_alphanumeric() || "_-./\\@+*:\0".contains(it);
        let mut seen = foldhash::HashSet::default();
        let mut found = Vec::new();
        for string in text.split(['\n', '"', '\'', '`']) {
            for word in string.split(|it| !is_in_path(it)) {
                let may_be_folder = match wording {
                    Wording::Prose => false,
                    Wording::Strings => word.len() == string.len() || word.contains('/'),
                    Wording::Commands => true,
                };
                let is_telling = (may_be_folder || word.contains('.')) && !word.contains("://");
                if is_telling && seen.insert((word, may_be_folder)) {
                    self.add_mentioned(word, may_be_folder, &mut found);
                }
            }
        }
        found
    }

    fn add_mentioned(self, word: &str, may_be_folder: bool, found: &mut Vec<FileId>) {
        // Rust's own specifiers start so, and an entry point is `module:function`.
        let is_module = word.contains("::");
        let word = word.rsplit("::").next().unwrap_or(word);
        for part in word.split(':') {
            let path = part.replace('\\', "/").replace('*', "\0");
            self.add_at_path(&path, may_be_folder, is_module || path.contains('/'), found);
            if may_be_folder
                && part.contains('.')
                && self.manifest.ecosystem.language() != Some(Language::JavaScript)
            {
                // A dotted name may go on past its module.
                let dotted = part.replace('.', "/");
                let ends = dotted.match_indices('/').skip(1).map(|(end, _)| end);
                for end in ends.chain([dotted.len()]).take(MOST_STEPS) {
                    self.add_at_path(&dotted[..end], true, true, found);
                }
            }
        }
    }

    fn add_at_path(
        self,
        path: &str,
        may_be_folder: bool,
        may_lack_ending: bool,
        found: &mut Vec<FileId>,
    ) {
        let (known, rest) = path.split_once(HOLE).unwrap_or((path, ""));
        let is_cut = known.len() < path.len() && !known.ends_with('/');
        if known.is_empty()
            && let Some((_, inner)) = rest.split_once('/')
        {
            return self.add_at_path(inner, may_be_folder, true, found);
        }
        let steps = known
            .split('/')
            .filter(|step| !matches!(*step, "" | "." | ".."));
        let steps: Vec<&str> = steps.collect();
        let Some(last) = steps.last().map(|last| last.as_bytes()) else {
            return;
        };
        // `prefix_*` says little unless it is in a folder, or has an extension.
        if is_cut && steps.len() == 1 && !rest.contains('.') {
            return;
        }
        let folders = steps[..steps.len() - 1].join("/");
        let names = self
            .names()
            .range::<[u8], _>((std::ops::Bound::Included(last), std::ops::Bound::Unbounded));
        for (name, places) in names.take_while(|(name, _)| name.starts_with(last)) {
            let ending = &name[last.len()..];
            let is_stem = may_lack_ending && ending.rfind_byte(b'.') == Some(0);
            if !(is_cut || ending.is_empty() || is_stem) {
                continue;
            }
            for &(file, end) in places {
                let whole = self.path(file).bytes();
                let fits = match (end == whole.len(), is_stem && !is_cut) {
                    (true, true) => self.code_language(file).is_some() || ending == b".json",
                    (true, false) => true,
                    (false, true) => false,
                    (false, false) => may_be_folder,
                };
                if fits && ends_alike(&whole[..end - name.len()], folders.as_bytes()) {
                    found.push(file);
                }
            }
        }
    }

    fn names(self) -> &'a NameTable {
        cached(&self.cache.names, || {
            let mut names = NameTable::new();
            for &file in self.private_files() {
                let mut end = 0;
                for name in self.path(file).components() {
                    end += name.len();
                    names.entry(name.into()).or_default().push((file, end));
                    end += 1;
                }
            }
            names
        })
    }
}

/// No real module lies deeper.
const MOST_STEPS: usize = 16;

/// Whether the shorter list of folders is the end of the longer. A word may start inside the package or above it.
fn ends_alike(one: &[u8], other: &[u8]) -> bool {
    let [one, other] = [one, other].map(|path| path.rsplit_str("/").filter(|it| !it.is_empty()));
    one.zip(other).all(|(one, other)| one == other)
}
