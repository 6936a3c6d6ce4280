//! Follows imports from file to file, on one side.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::de::IgnoredAny;

use super::programs::Programs;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::Parser;
use crate::code::program::Import;
use crate::code::{Language, Mentions};
use crate::compare::FileId;
use crate::ecosystem::manifest::{self, Section};

/// A file that runs, and how it came to.
#[derive(Clone, Copy)]
pub struct Loading {
    pub file: FileId,
    pub language: Language,
    /// Where the chain of imports began.
    pub root: FileId,
}

pub struct Imports<'a> {
    programs: &'a Programs<'a>,
    side: Side,
    by_path: OnceLock<HashMap<&'a [u8], FileId>>,
    /// Only computed paths need an order.
    sorted: OnceLock<BTreeMap<&'a [u8], FileId>>,
}

impl<'a> Imports<'a> {
    pub fn new(programs: &'a Programs<'a>, side: Side) -> Self {
        Imports {
            programs,
            side,
            by_path: OnceLock::new(),
            sorted: OnceLock::new(),
        }
    }

    fn paths<T: FromIterator<(&'a [u8], FileId)>>(&self) -> T {
        let files = self.programs.comparison.all();
        files
            .filter_map(|(id, file)| Some((file.paths()[self.side]?.bytes(), id)))
            .collect()
    }

    fn find(&self, path: &EntryPath) -> Option<FileId> {
        self.by_path
            .get_or_init(|| self.paths())
            .get(path.bytes())
            .copied()
    }

    /// All that `roots` lead to, through the files that `is_wanted`. A root is only parsed if its text `is_promising`.
    pub fn follow(
        &self,
        roots: &[Loading],
        is_promising: impl Fn(Loading, &str) -> bool + Sync,
        is_wanted: impl Fn(FileId) -> bool,
    ) -> BTreeMap<FileId, Loading> {
        let mut reached = BTreeMap::new();
        let mut found = self.of_all(roots, &is_promising);
        while !found.is_empty() {
            let mut fresh = Vec::new();
            for loading in found {
                if is_wanted(loading.file) && !reached.contains_key(&loading.file) {
                    reached.insert(loading.file, loading);
                    fresh.push(loading);
                }
            }
            found = self.of_all(&fresh, &|_, _| true);
        }
        reached
    }

    fn of_all(
        &self,
        importers: &[Loading],
        is_promising: &(impl Fn(Loading, &str) -> bool + Sync),
    ) -> Vec<Loading> {
        importers
            .par_iter()
            .filter_map(|&importer| self.of(importer, is_promising))
            .flatten_iter()
            .collect()
    }

    /// `None` if it cannot be read, for which a changed file has a finding.
    pub fn of(
        &self,
        importer: Loading,
        is_promising: impl Fn(Loading, &str) -> bool,
    ) -> Option<Vec<Loading>> {
        let file = &self.programs.comparison[importer.file];
        let path = file.paths()[self.side]?;
        let frontend = Parser::of_program(importer.language, path);
        if frontend.is_none() && importer.language != Language::HashCommented {
            return None;
        }
        let texts = file.read_side(self.side).ok()?;
        let text = Some(&texts[self.side]).filter(|text| is_promising(importer, text.as_str()))?;
        let parsed = frontend.map(|frontend| {
            self.programs
                .parse(importer.file, self.side, frontend, text.as_str())
        });
        let mentions = match parsed {
            Some(Ok(program)) => Mentions::parsed(text, program),
            // `require` gives its data, and runs none of the files that it names.
            Some(Err(_))
                if path.extension() == "json"
                    && serde_json::from_str::<IgnoredAny>(text.as_str()).is_ok() =>
            {
                return Some(Vec::new());
            }
            _ => Mentions::scanned(text),
        };

        let mut found = Vec::new();
        if let Some(frontend) = frontend {
            let imported = mentions
                .imports
                .iter()
                .flat_map(|import| self.imported(frontend, path, import, importer.language));
            found.extend(imported.map(|file| Loading { file, ..importer }));
        }
        for (file, language) in mentions
            .paths
            .iter()
            .filter_map(|named| self.script(path, named))
        {
            found.push(Loading {
                file,
                language,
                ..importer
            });
        }
        Some(found)
    }

    fn imported(
        &self,
        frontend: Parser,
        importer: &EntryPath,
        import: &Import,
        language: Language,
    ) -> Vec<FileId> {
        let places = match self.by_own_name(import) {
            Some(from_top) => {
                crate::code::locate(frontend, &EntryPath::new(importer.file_name()), &from_top)
            }
            None => crate::code::locate(frontend, importer, import),
        };
        let mut files = self.through_manifest(import, &places);
        for place in places {
            match import {
                Import::Module(_) => files.extend(self.find(&place)),
                Import::Starting(_) => files.extend(self.starting_with(&place, language)),
            }
        }
        files
    }

    /// The package's top folder and its own name lead to `main` or `exports`, and `#name` to `imports`.
    fn through_manifest(&self, import: &Import, places: &[EntryPath]) -> Vec<FileId> {
        let manifest = &self.programs.comparison.manifests[self.side];
        let Import::Module(specifier) = import else {
            return Vec::new();
        };
        let is_top = places.iter().any(|place| place.bytes().is_empty());
        let own = manifest
            .name
            .as_deref()
            .and_then(|name| specifier.strip_prefix(name));
        let keys = match own {
            _ if is_top => vec!["main".to_owned()],
            _ if specifier.starts_with('#') => vec![format!("imports {specifier}")],
            Some("") => [
                "main",
                "exports .",
                "exports require",
                "exports import",
                "exports default",
            ]
            .map(str::to_owned)
            .into(),
            Some(rest) => vec![format!("exports .{rest}")],
            None => return Vec::new(),
        };
        // Conditions follow a key, after a space.
        let is_asked = |key: &str| {
            keys.iter().any(|asked| {
                key.strip_prefix(asked)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            }) || (key == "exports" && own == Some(""))
        };
        let fields = manifest
            .section(Section::EntryPoint)
            .filter(|(key, _)| is_asked(key));
        let targets = fields.flat_map(|(_, targets)| targets.iter());
        let spelled = |target: &str| {
            ["", ".js", "/index.js"]
                .into_iter()
                .find_map(|ending| self.find(&manifest::resolved(&format!("{target}{ending}"))))
        };
        targets.filter_map(spelled).collect()
    }

    /// `package/lib/a` as `./lib/a`.
    fn by_own_name(&self, import: &Import) -> Option<Import> {
        let Import::Module(specifier) = import else {
            return None;
        };
        let name = self.programs.comparison.manifests[self.side]
            .name
            .as_deref()?;
        let rest = specifier.strip_prefix(name)?.strip_prefix('/')?;
        Some(Import::Module(format!("./{rest}")))
    }

    /// The script that a command names, from the folder of its file or from the top.
    fn script(&self, runner: &EntryPath, named: &str) -> Option<(FileId, Language)> {
        let beside = format!("{}/{named}", String::from_utf8_lossy(runner.folder()));
        [manifest::resolved(&beside), manifest::resolved(named)]
            .into_iter()
            .find_map(|path| {
                let language = Language::of_extension(&path.extension())?;
                let is_script = matches!(
                    language,
                    Language::JavaScript | Language::Python | Language::HashCommented
                );
                Some((self.find(&path).filter(|_| is_script)?, language))
            })
    }

    /// A computed path is taken to end in the name of a file of the same language.
    fn starting_with(&self, start: &EntryPath, language: Language) -> Vec<FileId> {
        let start = start.bytes();
        let completions = self
            .sorted
            .get_or_init(|| self.paths())
            .range(start..)
            .map_while(|(path, &id)| Some((path.strip_prefix(start)?, id)));
        let is_name = |rest: &[u8]| !rest.iter().skip(1).any(|&byte| byte == b'/');
        let language_of =
            |id| Language::of_extension(&self.programs.comparison[id].path().extension());
        completions
            .filter(|&(rest, id)| is_name(rest) && language_of(id) == Some(language))
            .map(|(_, id)| id)
            .collect()
    }
}
