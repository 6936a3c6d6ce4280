//! The other files that one file leads to.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde_json::Value;

use super::files::{FileId, Index, NoText};
use super::mentions::Wording;
use super::resolve::Resolution;
use super::roles::Role;
use crate::base::path::EntryPath;
use crate::base::text::pattern;
use crate::code::program::{Program, Unparsed};
use crate::code::rust_specifier::{IN_MODULE, MANIFEST_FOLDER};
use crate::code::{Kind, Language, SourceText};

/// The keys of a `package.json` whose paths are for npm, or for the package's own developers.
const PUBLISHING_KEYS: [&str; 11] = [
    "files",
    "types",
    "typings",
    "typesVersions",
    "exports",
    "scripts",
    "directories",
    "man",
    "keywords",
    "dependencies",
    "devDependencies",
];

#[derive(Clone, Copy)]
pub struct Link {
    pub file: FileId,
    pub kind: LinkKind,
    /// What it runs as.
    pub language: Language,
    /// Of the import or the command.
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Written,
    Computed,
}

impl Index<'_> {
    /// The files that it imports, or starts as scripts.
    pub fn links(self, file: FileId, language: Language) -> Vec<Link> {
        let program = self.program(file, language);
        if let Some(Ok(program)) = program {
            let mut links = self.imported(file, language, program);
            if !program.scripts.is_empty()
                && let Ok(text) = self.files.text(file)
            {
                let paths = program
                    .scripts
                    .iter()
                    .flat_map(|it| paths_in(&text, it.clone()));
                links.extend(paths.filter_map(|(offset, path)| self.script(file, path, offset)));
            }
            return links;
        }
        let is_script = program.is_some() || language == Language::HashCommented;
        match self.files.text(file) {
            Ok(text) if is_script && !self.is_json(file) => self.scanned(file, language, &text),
            _ => Vec::new(),
        }
    }

    /// The private files that it may read or load by a path. `language` is `None` for data.
    pub fn mentions(self, file: FileId, language: Option<Language>) -> Vec<FileId> {
        let language = language.filter(|_| !self.is_json(file));
        match language.and_then(|language| self.program(file, language)) {
            Some(Ok(program)) => return self.mentioned_by(file, program),
            Some(Err(Unparsed::Invalid)) | None => {}
            // What could not be read may lead anywhere.
            Some(Err(_)) => return self.private_files().to_vec(),
        }
        match (self.files.text(file), language) {
            (Ok(text), Some(_)) => self.mentioned_in(&without_comments(&text), Wording::Commands),
            (Ok(text), None) => self.mentioned_by_data(file, text.as_str()),
            (Err(NoText::Unreadable), Some(_)) => self.private_files().to_vec(),
            (Err(_), _) => Vec::new(),
        }
    }

    fn imported(self, file: FileId, language: Language, program: &Program) -> Vec<Link> {
        let mut links = Vec::new();
        for same in program
            .imports
            .chunk_by(|one, other| one.specifier == other.specifier)
        {
            let (files, kind) = match self.resolve(self.path(file), language, &same[0].specifier) {
                Resolution::Modules(files) => (files, LinkKind::Written),
                Resolution::Unknown(files) => (files, LinkKind::Computed),
                Resolution::Outside => continue,
            };
            // A computed one may lead to every file, and is listed once.
            let count = if kind == LinkKind::Written {
                same.len()
            } else {
                1
            };
            for offset in same.iter().take(count).map(|import| import.offset) {
                links.extend(files.iter().map(|&file| Link {
                    file,
                    kind,
                    language,
                    offset,
                }));
            }
        }
        links
    }

    /// Without a parser, any path outside the comments may be run, and any relative one imported.
    fn scanned(self, file: FileId, language: Language, text: &SourceText) -> Vec<Link> {
        let mut links = Vec::new();
        let paths = paths_in(text, 0..text.as_str().len());
        for (offset, path) in paths.filter(|&(offset, _)| !text.regions().is_comment(offset)) {
            links.extend(self.script(file, path, offset));
            if (path.starts_with("./") || path.starts_with("../"))
                && let Resolution::Modules(files) = self.resolve(self.path(file), language, path)
            {
                let kind = LinkKind::Written;
                links.extend(files.into_iter().map(|file| Link {
                    file,
                    kind,
                    language,
                    offset,
                }));
            }
        }
        links
    }

    /// The script that a command names, from the folder of its file or from the top.
    fn script(self, runner: FileId, named: &str, offset: usize) -> Option<Link> {
        let folders = [
            EntryPath::new(self.path(runner).folder()),
            EntryPath::default(),
        ];
        let file = folders
            .iter()
            .find_map(|it| self.find(&it.followed(named)?))?;
        let language = self.files.language(file).filter(|it| {
            matches!(
                it,
                Language::JavaScript | Language::Python | Language::HashCommented
            )
        })?;
        let kind = LinkKind::Written;
        Some(Link {
            file,
            kind,
            language,
            offset,
        })
    }

    fn mentioned_by(self, file: FileId, program: &Program) -> Vec<FileId> {
        let (modules, strings): (Vec<&str>, Vec<&str>) = program
            .strings
            .lines()
            .partition(|it| it.starts_with(IN_MODULE));
        let mut found = self.mentioned_in(&strings.join("\n"), Wording::Strings);
        for module in BTreeSet::from_iter(modules) {
            if let Resolution::Modules(files) =
                self.resolve(self.path(file), Language::Rust, module)
            {
                found.extend(files);
            }
        }
        for path in &program.own_paths {
            // In a command, the path ends where the next word starts.
            let path = path.split([' ', '"', '\'']).next().unwrap_or_default();
            found.extend(match path.split_once(MANIFEST_FOLDER) {
                Some((_, from_top)) => self.at_path(b"", from_top),
                None => self.at_path(self.path(file).folder(), path),
            });
        }
        found
    }

    fn mentioned_by_data(self, file: FileId, text: &str) -> Vec<FileId> {
        match self.role(file) {
            Role::Documentation => self.mentioned_in(text, Wording::Prose),
            // Their paths say where they were made from.
            Role::SourceMap | Role::Translations | Role::Declarations => Vec::new(),
            _ if self.path(file).file_name() == b"package.json"
                && let Some(Value::Object(json)) = self.json(file) =>
            {
                let own = json
                    .iter()
                    .filter(|(key, _)| !PUBLISHING_KEYS.contains(&key.as_str()));
                own.flat_map(|(_, it)| self.mentioned_in(&it.to_string(), Wording::Prose))
                    .collect()
            }
            // A wheel's `RECORD` and the like list every file.
            _ if Kind::of_written(self.path(file), false) == Kind::Metadata => Vec::new(),
            _ => self.mentioned_in(text, Wording::Strings),
        }
    }

    /// `require` gives its data, and runs nothing.
    pub fn is_json(self, file: FileId) -> bool {
        let is_valid = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        matches!(self.path(file).extension().as_str(), "json" | "map")
            && self.files.text(file).is_ok_and(|it| is_valid(it.as_str()))
    }
}

/// Each with its offset.
fn paths_in(text: &SourceText, within: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w@-]*[./][\w@./-]+"));
    let part = text.as_str().get(within.clone()).unwrap_or_default();
    PATH.find_iter(part.as_bytes())
        .map(move |found| (within.start + found.start(), &part[found.range()]))
}

fn without_comments(text: &SourceText) -> String {
    let letters = text.as_str().char_indices();
    let kept = |(offset, letter)| {
        if text.regions().is_comment(offset) {
            ' '
        } else {
            letter
        }
    };
    letters.map(kept).collect()
}
