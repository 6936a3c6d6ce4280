//! A crate offers what can be reached from its library's root, with every feature on.

use foldhash::HashSet;

use super::parsed::ParsedFile;
use crate::analysis::api::namespaces::{ApiItem, Home, ItemId, NameRoute, Namespaces};
use crate::code::Language;
use crate::code::rust_specifier::IN_MODULE;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Visible};
use crate::ecosystem::manifest::resolved;
use crate::index::{FileId, Index};

/// The name and the root file of its library, if it has one.
pub fn library(index: Index<'_>) -> Option<(String, FileId)> {
    let text = index.files.text(index.find(&"Cargo.toml".into())?).ok()?;
    let manifest: toml::Table = text.as_str().parse().ok()?;
    let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let name = field("lib", "name")
        .or(field("package", "name"))?
        .replace('-', "_");
    let path = resolved(field("lib", "path").unwrap_or("src/lib.rs"));
    Some((name, index.find(&path)?))
}

pub fn load(index: Index<'_>) -> Namespaces {
    let mut all = Namespaces::default();
    let Some((name, file)) = library(index) else {
        return all;
    };
    let root = all.add(ApiItem::opaque());
    all.roots.insert(vec![name], root);
    all.caveat = Some(
        "Names that macros make, and the traits that a type implements, were not compared"
            .to_owned(),
    );
    let mut loader = CrateLoader {
        index,
        all,
        waiting: vec![ModuleFile {
            modules: vec![root],
            file,
            inline: String::new(),
        }],
        implementations: Vec::new(),
        generated: Vec::new(),
    };
    let mut seen = HashSet::default();
    while let Some(file) = loader.waiting.pop() {
        if seen.insert(file.file) {
            loader.fill_file(file);
        }
    }
    loader.attach_implementations();
    for module in loader.generated {
        loader.all[module].is_open = true;
    }
    loader.all
}

struct CrateLoader<'a> {
    index: Index<'a>,
    all: Namespaces,
    waiting: Vec<ModuleFile>,
    /// Each with the type that it is of.
    implementations: Vec<(NameRoute, ItemId)>,
    /// The modules that include a file which the package lacks.
    generated: Vec<ItemId>,
}

#[derive(Clone)]
struct ModuleFile {
    /// From the crate's root to the module itself.
    modules: Vec<ItemId>,
    file: FileId,
    /// The modules around this place in the file, each with a slash.
    inline: String,
}

impl ModuleFile {
    fn own(&self) -> ItemId {
        self.modules[self.modules.len() - 1]
    }

    fn route(&self, target: &Reference) -> NameRoute {
        let ups = target
            .path
            .iter()
            .take_while(|word| *word == "super")
            .count();
        match target.path.first().map(String::as_str) {
            Some("crate") => NameRoute::from(Some(self.modules[0]), &target.path[1..]),
            Some("self") => NameRoute::from(Some(self.own()), &target.path[1..]),
            Some("super") => NameRoute::from(
                self.modules.iter().rev().nth(ups).copied(),
                &target.path[ups..],
            ),
            // In the first edition, a path starts at the root.
            _ => NameRoute {
                starts: vec![self.own(), self.modules[0]],
                names: target.path.clone(),
            },
        }
    }
}

impl CrateLoader<'_> {
    fn fill_file(&mut self, file: ModuleFile) {
        let Some(parsed) = ParsedFile::of(self.index, file.file, Language::Rust) else {
            return self.all.unread.push(self.index.path(file.file).to_string());
        };
        self.all[file.own()].is_open = false;
        self.fill(file.own(), parsed.module, &file, parsed.home());
    }

    fn fill(&mut self, owner: ItemId, declared: &Declared, file: &ModuleFile, home: Home<'_>) {
        for member in &declared.members {
            match (member.kind, &member.target) {
                (DeclaredKind::Glob, Some(target)) => self.all[owner]
                    .globs
                    .push((file.route(target), member.visible)),
                (DeclaredKind::Implementation, Some(target)) => {
                    let block = self.all.add(ApiItem::of(member, home));
                    self.fill(block, member, file, home);
                    self.implementations.push((file.route(target), block));
                }
                (DeclaredKind::Inclusion, Some(target)) => self.include(target, file),
                (DeclaredKind::Module | DeclaredKind::OuterModule, _) => {
                    self.add_module(member, file, home);
                }
                _ => {
                    let is_exported_macro =
                        member.name.ends_with('!') && member.visible != Visible::Inside;
                    let id = self.all.declare(
                        if is_exported_macro {
                            file.modules[0]
                        } else {
                            owner
                        },
                        member,
                        home,
                        false,
                    );
                    if let Some(target) = member
                        .target
                        .as_ref()
                        .filter(|_| self.all[id].route.is_none())
                    {
                        self.all[id].route = Some(file.route(target));
                    }
                    self.fill(id, member, file, home);
                }
            }
        }
    }

    /// What a build script writes is not in the package, so the module may then have any name.
    fn include(&mut self, target: &Reference, outer: &ModuleFile) {
        let written = target.module.as_deref().unwrap_or_default();
        if !self.queue(written, outer, outer.modules.clone()) {
            self.generated.push(outer.own());
        }
    }

    /// False if the package lacks the file.
    fn queue(&mut self, specifier: &str, outer: &ModuleFile, modules: Vec<ItemId>) -> bool {
        let importer = self.index.path(outer.file);
        let file = self
            .index
            .resolve(importer, Language::Rust, specifier)
            .module();
        let inline = String::new();
        self.waiting.extend(file.map(|file| ModuleFile {
            modules,
            file,
            inline,
        }));
        file.is_some()
    }

    /// One that is declared again for another platform takes in both.
    fn add_module(&mut self, declared: &Declared, outer: &ModuleFile, home: Home<'_>) {
        let known = self.all[outer.own()].modules.get(&declared.name).copied();
        let id = known.unwrap_or_else(|| {
            self.all.add(ApiItem {
                kind: DeclaredKind::Module,
                ..ApiItem::of(declared, home)
            })
        });
        self.all[id].visible = self.all[id].visible.max(declared.visible);
        self.all[outer.own()]
            .modules
            .insert(declared.name.clone(), id);
        let mut inner = outer.clone();
        inner.modules.push(id);
        if declared.kind == DeclaredKind::Module {
            inner.inline.extend([&declared.name, "/"]);
            return self.fill(id, declared, &inner, home);
        }
        let stated = declared.target.as_ref().and_then(|it| it.module.as_ref());
        let name = stated.unwrap_or(&declared.name);
        self.all[id].is_open |= known.is_none();
        if !self.queue(
            &[IN_MODULE, &outer.inline, name].concat(),
            outer,
            inner.modules,
        ) {
            let importer = self.index.path(outer.file);
            self.all
                .unread
                .push(format!("the module {name} of {importer}"));
        }
    }

    fn attach_implementations(&mut self) {
        for (route, block) in std::mem::take(&mut self.implementations) {
            let Some(owner) = self.all.search().follow(&route) else {
                continue;
            };
            self.all[owner].is_open |= self.all[block].is_open;
            for (name, id) in std::mem::take(&mut self.all[block].members) {
                let known = self.all[owner].members.get(&name);
                if known.is_none_or(|&known| self.all[known].visible < self.all[id].visible) {
                    self.all[owner].members.insert(name, id);
                }
            }
        }
    }
}
