//! The Python definitions whose docstrings another file of the package reads.

use std::sync::LazyLock;

use foldhash::HashSet;
use rayon::prelude::*;
use regex::bytes::Regex;

use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text::{Text, pattern};
use crate::code::syntax::Docstrings;
use crate::compare::{Comparison, FileId};

/// The last names in `a.b.__doc__` and in `getdoc(a.b)`.
pub struct DocstringReaders(HashSet<Vec<u8>>);

impl DocstringReaders {
    pub fn of(comparison: &Comparison) -> Self {
        static READ: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(\w+)\s*\.\s*__doc__|getdoc\(\s*(?:\w+\.)*(\w+)"));
        let is_python = |file: FileId| comparison[file].path().extension() == "py";
        if !comparison.changed().any(|(id, _)| is_python(id)) {
            return DocstringReaders(HashSet::default());
        }
        let index = comparison.index(Side::New);
        let names_in = |&file: &FileId| -> Option<Vec<Vec<u8>>> {
            let text = is_python(file).then(|| index.files.text(file).ok())??;
            let text =
                Some(text.as_str()).filter(|it| it.contains("__doc__") || it.contains("getdoc"))?;
            let found = READ.captures_iter(text.as_bytes());
            Some(
                found
                    .filter_map(|it| Some(it.get(1).or(it.get(2))?.as_bytes().to_vec()))
                    .collect(),
            )
        };
        let all: Vec<Vec<u8>> = index
            .all()
            .par_iter()
            .filter_map(names_in)
            .flatten_iter()
            .collect();
        DocstringReaders(all.into_iter().collect())
    }

    /// They count as read if the module, or anything that it defines, has one of the names.
    pub fn of_file(&self, path: &EntryPath, texts: Pair<&Text>) -> Docstrings {
        static DEFINED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:def|class)\s+(\w+)"));
        let module = path
            .bytes()
            .strip_suffix(b"/__init__.py")
            .or(path.bytes().strip_suffix(b".py"));
        let Some(module) = module.map(EntryPath::new).filter(|_| !self.0.is_empty()) else {
            return Docstrings::Unread;
        };
        let mut defined = texts
            .into_iter()
            .flat_map(|text| DEFINED.captures_iter(text.as_str().as_bytes()));
        if self.0.contains(module.file_name()) || defined.any(|it| self.0.contains(&it[1])) {
            Docstrings::Read
        } else {
            Docstrings::Unread
        }
    }
}
