//! What a file's name says that it is for. That only tells which files users import, and what to call a file that
//! nothing loads.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;

use super::files::{FileId, Index, cached};
use crate::archive::Container;
use crate::base::path::EntryPath;
use crate::base::text::pattern;
use crate::code::{Kind, Language, is_named_as_declarations};
use crate::ecosystem;
use crate::ecosystem::manifest::Section;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Users can import it, or an installer runs it.
    Public,
    Tests,
    Documentation,
    Translations,
    Declarations,
    SourceMap,
    Data,
}

const PROSE_EXTENSIONS: [&str; 8] = ["", "md", "markdown", "mdx", "rst", "adoc", "rdoc", "txt"];

impl<'a> Index<'a> {
    pub fn role(self, file: FileId) -> Role {
        let path = self.path(file);
        if self.manifest.runs(path) || ecosystem::self_starter(path, self.manifest).is_some() {
            return Role::Public;
        }
        if is_named_as_declarations(path) {
            return Role::Declarations;
        }
        // It decides how Node reads the files beside it.
        if path.file_name() == b"package.json" {
            return Role::Data;
        }
        let language = self.files.language(file);
        let extension = path.extension();
        match (self.kind(path, language.is_some()), language) {
            (Kind::Tests | Kind::Docs, Some(Language::Python))
                if self.is_importable(path) && !self.holds_tests(file) =>
            {
                Role::Public
            }
            (Kind::Tests, _) => Role::Tests,
            (Kind::Docs, Some(_)) => Role::Documentation,
            (_, Some(language)) if self.is_out_of_reach(language) => Role::Data,
            (_, Some(_)) => Role::Public,
            _ if matches!(extension.as_str(), "po" | "pot" | "mo") => Role::Translations,
            _ if extension == "map" => Role::SourceMap,
            // A framework finds these by their folder.
            _ if path.folders().any(|it| it == b"templates") => Role::Data,
            (Kind::Docs, _) if PROSE_EXTENSIONS.contains(&extension.as_str()) => {
                Role::Documentation
            }
            (Kind::Docs, _) if Kind::is_in_docs(path) && !self.is_wheel() => Role::Documentation,
            _ => Role::Data,
        }
    }

    /// The files that are only loaded if something leads to them, in order of id.
    pub fn private_files(self) -> &'a [FileId] {
        cached(&self.cache.private, || {
            let all = (0..self.files.both.count())
                .into_par_iter()
                .with_min_len(256)
                .map(FileId);
            let all = all.filter(|&file| self.files.path(file).is_some());
            all.filter(|&file| self.role(file) != Role::Public)
                .collect()
        })
        .as_slice()
    }

    pub(super) fn is_private(self, file: FileId) -> bool {
        self.private_files().binary_search(&file).is_ok()
    }

    /// The same as `Files::language`, but `None` for type declarations.
    pub fn code_language(self, file: FileId) -> Option<Language> {
        let language = self.files.language(file);
        language.filter(|_| !is_named_as_declarations(self.path(file)))
    }

    /// Users of a crate import only Rust. Code that runs at build could start or compile anything.
    fn is_out_of_reach(self, language: Language) -> bool {
        self.manifest.ecosystem.language() == Some(Language::Rust)
            && self.manifest.other_ecosystems.is_empty()
            && self.manifest.section(Section::Build).next().is_none()
            && language != Language::Rust
    }

    fn is_wheel(self) -> bool {
        self.manifest.ecosystem.language() == Some(Language::Python)
            && self.package.container == Container::Zip
            && self.package.root.is_none()
    }

    /// What a wheel installs at the top is a package or a module, whatever it is called.
    fn kind(self, path: &EntryPath, is_code: bool) -> Kind {
        let kind = Kind::of_written(path, is_code);
        if !kind.can_wait() || !self.is_wheel() {
            return kind;
        }
        match path.depth() {
            1 if is_code => Kind::Source,
            2 if is_code && Kind::is_in_tests(path) => Kind::Source,
            1 => kind,
            depth => Kind::of_written(&EntryPath::new(path.ending(depth - 1)), is_code),
        }
    }

    /// All of a wheel is installed, but of an sdist only its packages.
    fn is_importable(self, path: &EntryPath) -> bool {
        let marker = EntryPath::new(path.folder()).join(&"__init__.py".into());
        self.is_wheel() || self.package.entry(&marker).is_some()
    }

    /// As pytest and unittest find them: by the file's name, and by its folder or what it defines.
    fn holds_tests(self, file: FileId) -> bool {
        static TEST: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^(\s*(async )?def test|class Test)"));
        let defines_test = || {
            self.files
                .text(file)
                .is_ok_and(|it| TEST.is_match(it.as_str().as_bytes()))
        };
        let path = self.path(file);
        Kind::has_test_name(path) && (Kind::is_in_tests(path) || defines_test())
    }
}
