//! Every module of a Python package can be imported, so each that is not private is a root.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{ParsedFile, Wanted};
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term, Visible};
use crate::index::files::{FileId, Index};
use crate::index::namespaces::graph::{
    Entry, Home, Imported, Item, ItemId, Namespaces, Route, Start,
};
use crate::index::resolve::{python_module_name, python_source_folder};

/// The later one of a module's files counts. A compiled one offers names that cannot be seen.
const EXTENSIONS: [&str; 5] = ["so", "pyd", "pyx", "pyi", "py"];
const NOT_SHIPPED: [&str; 10] = [
    "setup",
    "conftest",
    "noxfile",
    "test",
    "docs",
    "doc",
    "examples",
    "scripts",
    "tools",
    "benchmarks",
];
/// They give a class no members and no constructor.
const EMPTY_BASES: [&str; 5] = ["object", "ABC", "Generic", "Protocol", "NamedTuple"];
/// They have no members that a class would override.
const PLAIN_BASES: [&str; 8] = [
    "Enum",
    "IntEnum",
    "StrEnum",
    "Flag",
    "IntFlag",
    "TypedDict",
    "Exception",
    "BaseException",
];

type Dotted = Vec<String>;

/// Where an sdist has its packages in a folder, the rest of it is not shipped.
fn modules(index: Index<'_>) -> BTreeMap<Dotted, FileId> {
    let sources = python_source_folder(index).map_or(&[][..], |it| index.inside(&it));
    let has_layout = sources
        .iter()
        .any(|&file| index.path(file).extension() == "py");
    let files = if has_layout { sources } else { index.all() };
    let mut modules = BTreeMap::new();
    for extension in EXTENSIONS {
        for &file in files {
            let path = index.path(file).text();
            if path.rsplit('.').next() == Some(extension)
                && let Some(name) = python_module_name(index, &path)
                && !NOT_SHIPPED.contains(&name[0].as_str())
            {
                modules.insert(name, file);
            }
        }
    }
    modules
}

pub fn top_names(index: Index<'_>) -> Vec<String> {
    let mut names: Vec<String> = modules(index)
        .into_keys()
        .filter_map(|name| name.into_iter().next())
        .filter(|name| name != "tests")
        .collect();
    names.dedup();
    names
}

fn is_public(module: &[String]) -> bool {
    !module.iter().any(|word| {
        word.starts_with('_')
            || word.starts_with("test_")
            || ["tests", "conftest"].contains(&word.as_str())
    })
}

pub fn load<'a>(index: Index<'a>, wanted: &Wanted<'_>) -> Namespaces<'a> {
    let mut loader = PythonLoader {
        index,
        all: Namespaces::new(Language::Python),
        modules: BTreeMap::new(),
    };
    let mut files = Vec::new();
    for (name, file) in modules(index) {
        let id = loader.add_module(&name);
        let is_imported = wanted.specifiers.contains(&name.join("."));
        let is_wanted =
            wanted.only.is_none_or(|only| only(file)) && !name.iter().any(|it| it == "tests");
        if matches!(index.path(file).extension().as_str(), "py" | "pyi")
            && (is_imported || is_wanted)
        {
            files.push((id, file));
        } else {
            loader.all[id].is_open = true;
        }
    }
    for batch in files.chunks(256) {
        let parse = |&(_, file): &(ItemId, FileId)| ParsedFile::of(index, file, Language::Python);
        let parsed: Vec<Option<ParsedFile<'_>>> = batch.par_iter().map(parse).collect();
        for (&(id, file), parsed) in batch.iter().zip(parsed) {
            loader.fill_module(id, file, parsed.as_ref());
        }
    }
    loader.all
}

struct PythonLoader<'a> {
    index: Index<'a>,
    all: Namespaces<'a>,
    modules: BTreeMap<Dotted, ItemId>,
}

impl<'a> PythonLoader<'a> {
    /// With the packages around it, which need no file.
    fn add_module(&mut self, name: &[String]) -> ItemId {
        for end in 1..=name.len() {
            if self.modules.contains_key(&name[..end]) {
                continue;
            }
            let dotted = name[..end].join(".");
            let id = self.all.add(Item {
                visible: Visible::Unlisted,
                is_open: false,
                ..Item::module(&dotted)
            });
            self.modules.insert(name[..end].to_vec(), id);
            if let Some(&parent) = self.modules.get(&name[..end - 1]) {
                self.all[parent].modules.insert(name[end - 1].clone(), id);
                self.all.imports.insert(id, vec![Imported::Module(parent)]);
            }
            self.all
                .entries
                .insert(dotted, Entry::of(id, is_public(&name[..end])));
        }
        self.modules[name]
    }

    fn fill_module(&mut self, id: ItemId, file: FileId, parsed: Option<&ParsedFile<'a>>) {
        let Some(parsed) = parsed else {
            self.all[id].is_open = true;
            return self.all.unread.push(self.index.path(file).to_string());
        };
        // The stub of a module that makes its names on demand says what they are.
        let stub = || {
            let path = format!("{}i", self.index.path(file).text());
            ParsedFile::of(
                self.index,
                self.index.find(&path.as_str().into())?,
                Language::Python,
            )
        };
        if let Some(stub) = parsed.module.is_open.then(stub).flatten() {
            self.fill(id, stub.module, stub.home());
        }
        self.all[id].is_open = parsed.module.is_open;
        self.all[id].place = Item::of(parsed.module, None, parsed.home()).place;
        self.fill(id, parsed.module, parsed.home());
        let terms = parsed.module.terms.iter();
        let imports = Vec::from_iter(terms.filter_map(|it| self.imported(it, file)));
        self.all.imports.entry(id).or_default().extend(imports);
    }

    fn imported(&self, term: &'a Term, importer: FileId) -> Option<Imported<'a>> {
        let Term::Imports(specifier, name) = term else {
            return None;
        };
        let Some(module) = self.module(importer, specifier) else {
            let first_word = specifier.split('.').next().filter(|it| !it.is_empty());
            return first_word.map(Imported::Outside);
        };
        let inner = name
            .as_ref()
            .and_then(|it| self.all[module].modules.get(it));
        Some(Imported::Module(inner.copied().unwrap_or(module)))
    }

    fn fill(&mut self, owner: ItemId, declared: &'a Declared, home: Home<'_>) {
        for base in &declared.bases {
            let name = base.path.last().map_or("", String::as_str);
            self.all[owner].has_plain_base |= PLAIN_BASES.contains(&name);
            if !EMPTY_BASES.contains(&name) && !PLAIN_BASES.contains(&name) {
                let route = self.route(base, self.all[owner].parent.unwrap_or(owner), home);
                self.all[owner].bases.push(route);
            }
        }
        for member in &declared.members {
            let mut item = Item::of(member, Some(owner), home);
            item.route = member.target.as_ref().map(|it| self.route(it, owner, home));
            let id = self.all.add(item);
            if member.kind == DeclaredKind::Glob {
                self.all[owner].globs.push(id);
            } else {
                self.declare(owner, id);
                self.fill(id, member, home);
            }
        }
    }

    /// The last of a name counts, unless it is only a hint, or only there for type checkers.
    fn declare(&mut self, owner: ItemId, id: ItemId) {
        let name = self.all[id].name.clone();
        let is_real =
            |it: ItemId| self.all[it].is_declared() && self.all[it].visible != Visible::Inside;
        if self.all[owner]
            .members
            .get(&name)
            .is_none_or(|&known| is_real(id) || !self.all[known].is_declared())
        {
            self.all[owner].members.insert(name, id);
        }
    }

    fn route(&self, target: &Reference, scope: ItemId, home: Home<'_>) -> Route {
        let Some(module) = &target.module else {
            return Route::new(Start::Scope(scope), &target.path);
        };
        let found = self.module(home.file, module);
        Route::new(found.map_or(Start::Outside, Start::Module), &target.path)
    }

    fn module(&self, importer: FileId, specifier: &str) -> Option<ItemId> {
        let locations = self
            .index
            .python_locations(self.index.path(importer), specifier);
        let mut names = locations
            .iter()
            .filter_map(|it| python_module_name(self.index, &it.text()));
        names.find_map(|name| self.modules.get(&name).copied())
    }
}
