//! Every module of a Python package can be imported, so each that is not private is a root.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::parsed::ParsedFile;
use crate::analysis::api::namespaces::{ApiItem, Home, ItemId, NameRoute, Namespaces};
use crate::base::side::Side;
use crate::base::text;
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Visible};
use crate::compare::{Comparison, Status};
use crate::index::{FileId, Index, python_module_name};

/// Of more source than this, only the files that changed are read.
const MOST_SOURCE_BYTES: u64 = 32 << 20;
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
/// They have no members that a class would override.
const EMPTY_BASES: [&str; 12] = [
    "object",
    "ABC",
    "Generic",
    "Protocol",
    "Enum",
    "IntEnum",
    "StrEnum",
    "Flag",
    "IntFlag",
    "TypedDict",
    "NamedTuple",
    "Exception",
];

type Dotted = Vec<String>;

/// Where an sdist has its packages in `src`, the rest of it is not shipped.
fn modules(index: Index<'_>) -> BTreeMap<Dotted, FileId> {
    let sources = index.inside(&"src".into());
    let has_layout = sources
        .iter()
        .any(|&file| index.path(file).extension() == "py")
        && index.find(&"src/__init__.py".into()).is_none();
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
        .filter(|name| is_public(name))
        .filter_map(|name| name.into_iter().next())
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

pub fn load(comparison: &Comparison, side: Side) -> Namespaces {
    let index = comparison.index(side);
    let mut paths = modules(index);
    paths.retain(|name, _| !name.iter().any(|word| word == "tests"));
    let bytes: u64 = comparison
        .all()
        .filter(|(_, file)| file.path().bytes().ends_with(b".py"))
        .map(|(_, file)| file.weight() / 2)
        .sum();
    let is_huge = bytes > MOST_SOURCE_BYTES;
    let is_wanted = |file: FileId| {
        matches!(index.path(file).extension().as_str(), "py" | "pyi")
            && !(is_huge && comparison[file].status == Status::Unchanged)
    };

    let mut loader = PythonLoader {
        index,
        all: Namespaces::default(),
        modules: BTreeMap::new(),
    };
    for name in paths.keys() {
        loader.add_module(name);
    }
    let (wanted, skipped): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|&(_, file)| is_wanted(file));
    for (name, _) in skipped {
        loader.all[loader.modules[&name]].is_open = true;
    }
    for batch in wanted.chunks(256) {
        let parsed: Vec<Option<ParsedFile<'_>>> = batch
            .par_iter()
            .map(|&(_, file)| ParsedFile::of(index, file, Language::Python))
            .collect();
        for ((name, file), parsed) in batch.iter().zip(parsed) {
            loader.fill_module(name, *file, parsed.as_ref());
        }
    }
    loader.all.caveat = is_huge.then(|| {
        format!(
            "The package has more than {} of source, so only the files that changed were read",
            text::size(MOST_SOURCE_BYTES)
        )
    });
    loader.all
}

struct PythonLoader<'a> {
    index: Index<'a>,
    all: Namespaces,
    modules: BTreeMap<Dotted, ItemId>,
}

/// The module that is being filled.
#[derive(Clone, Copy)]
struct ModuleContext<'a> {
    id: ItemId,
    home: Home<'a>,
}

impl PythonLoader<'_> {
    /// With the packages around it, which need no file.
    fn add_module(&mut self, name: &[String]) {
        for end in 1..=name.len() {
            if self.modules.contains_key(&name[..end]) {
                continue;
            }
            let id = self.all.add(ApiItem {
                visible: Visible::Unlisted,
                ..ApiItem::default()
            });
            self.modules.insert(name[..end].to_vec(), id);
            if let Some(&parent) = self.modules.get(&name[..end - 1]) {
                self.all[parent].modules.insert(name[end - 1].clone(), id);
            }
            if is_public(&name[..end]) {
                self.all.roots.insert(name[..end].to_vec(), id);
            }
        }
    }

    fn fill_module(&mut self, name: &[String], file: FileId, parsed: Option<&ParsedFile<'_>>) {
        let id = self.modules[name];
        let Some(parsed) = parsed else {
            self.all[id].is_open = true;
            self.all.unread.push(self.index.path(file).to_string());
            return;
        };
        self.all[id].is_open = parsed.module.is_open;
        self.all[id].place = ApiItem::of(parsed.module, parsed.home()).place;
        self.fill(
            id,
            parsed.module,
            ModuleContext {
                id,
                home: parsed.home(),
            },
        );
    }

    fn fill(&mut self, owner: ItemId, declared: &Declared, context: ModuleContext<'_>) {
        let bases = declared.bases.iter().filter(|base| {
            !base
                .path
                .last()
                .is_some_and(|last| EMPTY_BASES.contains(&last.as_str()))
        });
        self.all[owner].bases = bases
            .map(|base| self.route(base, context.id, context))
            .collect();
        for member in &declared.members {
            let route = member
                .target
                .as_ref()
                .map(|target| self.route(target, owner, context));
            if let (DeclaredKind::Glob, Some(route)) = (member.kind, &route) {
                self.all[owner].globs.push((route.clone(), member.visible));
                continue;
            }
            let id = self.all.declare(owner, member, context.home, true);
            if !member.bytes.is_empty() {
                self.all[id].route = route;
                self.fill(id, member, context);
            }
        }
    }

    fn route(&self, target: &Reference, owner: ItemId, context: ModuleContext<'_>) -> NameRoute {
        let Some(module) = &target.module else {
            let starts = if target.path.is_empty() {
                Vec::new()
            } else {
                vec![owner, context.id]
            };
            return NameRoute {
                starts,
                names: target.path.clone(),
            };
        };
        let locations = self
            .index
            .python_locations(self.index.path(context.home.file), module);
        let names = locations
            .iter()
            .filter_map(|it| python_module_name(self.index, &it.text()));
        let found = names
            .filter_map(|name| self.modules.get(&name).copied())
            .next();
        NameRoute::from(found, &target.path)
    }
}
