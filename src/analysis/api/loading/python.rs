//! Every module of a Python package can be imported, so each that is not private is a root.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::files::{ParsedFile, SourceFiles};
use crate::analysis::api::namespaces::{ApiItem, Home, ItemId, NameRoute, Namespaces};
use crate::base::text;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Visible};
use crate::compare::Status;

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

/// Each with the path of its file.
fn modules<'a>(files: &'a SourceFiles<'_>) -> BTreeMap<Dotted, &'a str> {
    let has_layout = files
        .by_path
        .keys()
        .any(|path| path.starts_with("src/") && path.ends_with(".py"))
        && !files.has("src/__init__.py");
    let top = if has_layout { "src/" } else { "" };
    let mut modules = BTreeMap::new();
    for extension in EXTENSIONS {
        for path in files
            .by_path
            .keys()
            .filter(|path| path.rsplit('.').next() == Some(extension))
        {
            let installed = path
                .split_once(".data/purelib/")
                .or(path.split_once(".data/platlib/"))
                .map(|(_, rest)| rest);
            modules.extend(
                installed
                    .or(path.strip_prefix(top))
                    .and_then(dotted)
                    .map(|name| (name, path.as_str())),
            );
        }
    }
    modules
}

fn dotted(path: &str) -> Option<Dotted> {
    let mut words: Dotted = path.split('/').map(str::to_owned).collect();
    let file_name = words.pop()?;
    words.extend(
        file_name
            .split('.')
            .next()
            .filter(|stem| *stem != "__init__")
            .map(str::to_owned),
    );
    let is_word = |word: &String| {
        !word.starts_with(|first: char| first.is_ascii_digit())
            && word
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    (words.iter().all(is_word) && !NOT_SHIPPED.contains(&words.first()?.as_str())).then_some(words)
}

pub fn top_names(files: &SourceFiles<'_>) -> Vec<String> {
    let mut names: Vec<String> = modules(files)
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

pub fn load(files: &SourceFiles<'_>) -> Namespaces {
    let mut paths = modules(files);
    paths.retain(|name, _| !name.iter().any(|word| word == "tests"));
    let file_at = |path: &str| &files.comparison[files.by_path[path]];
    let bytes: u64 = files
        .comparison
        .all()
        .filter(|(_, file)| file.path().bytes().ends_with(b".py"))
        .map(|(_, file)| file.weight() / 2)
        .sum();
    let is_huge = bytes > MOST_SOURCE_BYTES;
    let is_wanted = |path: &str| {
        (path.ends_with(".py") || path.ends_with(".pyi"))
            && !(is_huge && file_at(path).status == Status::Unchanged)
    };

    let mut loader = PythonLoader::default();
    for name in paths.keys() {
        loader.add_module(name);
    }
    let (wanted, skipped): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|(_, path)| is_wanted(path));
    for (name, _) in skipped {
        loader.all[loader.modules[&name]].is_open = true;
    }
    for batch in wanted.chunks(256) {
        let parsed: Vec<Option<ParsedFile>> = batch
            .par_iter()
            .map(|(_, path)| files.parse(path))
            .collect();
        for ((name, path), parsed) in batch.iter().zip(parsed) {
            loader.fill_module(name, path, parsed.as_ref());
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

#[derive(Default)]
struct PythonLoader {
    all: Namespaces,
    modules: BTreeMap<Dotted, ItemId>,
}

/// The module that is being filled.
#[derive(Clone, Copy)]
struct ModuleContext<'a> {
    id: ItemId,
    /// What a relative import starts from.
    package: &'a [String],
    home: Home<'a>,
}

impl PythonLoader {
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

    fn fill_module(&mut self, name: &[String], path: &str, parsed: Option<&ParsedFile>) {
        let id = self.modules[name];
        let Some(parsed) = parsed else {
            self.all[id].is_open = true;
            self.all.unread.push(path.to_owned());
            return;
        };
        self.all[id].is_open = parsed.module.is_open;
        self.all[id].place = ApiItem::of(&parsed.module, parsed.home()).place;
        let package = if path.contains("/__init__.") {
            name
        } else {
            &name[..name.len() - 1]
        };
        self.fill(
            id,
            &parsed.module,
            ModuleContext {
                id,
                package,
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
        let absolute = module.trim_start_matches('.');
        let base = match module.len() - absolute.len() {
            0 => &[][..],
            level => &context.package[..context.package.len().saturating_sub(level - 1)],
        };
        let words = absolute
            .split('.')
            .filter(|word| !word.is_empty())
            .map(str::to_owned);
        let name: Dotted = base.iter().cloned().chain(words).collect();
        NameRoute::from(self.modules.get(&name).copied(), &target.path)
    }
}
