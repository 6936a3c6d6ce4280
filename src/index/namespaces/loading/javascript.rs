//! An npm package offers what its entry points export, in its code and in its declarations.

use foldhash::HashMap;
use rayon::prelude::*;

use super::entry_points::{EntryPoints, script};
use super::reexports::Reexports;
use super::{ParsedFile, Wanted};
use crate::base::path::EntryPath;
use crate::code::syntax::{Declared, DeclaredKind, Loader, Reference, Term};
use crate::code::{Language, is_named_as_declarations};
use crate::ecosystem::manifest::Section;
use crate::index::files::{FileId, Index};
use crate::index::namespaces::graph::{
    Entry, Home, Item, ItemId, Layer, Namespaces, PackageImport, Route, Start,
};
use crate::index::resolve::{described_package, split_package};

pub fn load<'a>(
    index: Index<'a>,
    wanted: &Wanted<'_>,
    reexports: &Reexports<'a>,
) -> Namespaces<'a> {
    let points = EntryPoints::of(index);
    let mut loader = ScriptLoader {
        index,
        points,
        name: wanted.name,
        reexports,
        all: Namespaces::new(Language::JavaScript),
        modules: HashMap::default(),
        waiting: Vec::new(),
    };
    for specifier in wanted.specifiers {
        loader.add_entry(
            specifier.strip_prefix(wanted.name).unwrap_or(specifier),
            false,
        );
    }
    for subpath in points.subpaths() {
        loader.add_entry(&subpath, true);
    }
    loader.fill_waiting();
    loader.add_module_build();
    let all = &loader.all;
    let is_dark = |&id: &ItemId| all[id].is_open && all.public_names(id).len() <= 1;
    let caveat = if all
        .entries
        .values()
        .flat_map(|it| it.modules.values())
        .all(is_dark)
    {
        Some("What the package exports is only made at run time, or it has no entry point")
    } else {
        (!points.has_map()).then_some(
            "Files that are imported by their paths were only compared if the project imports them",
        )
    };
    loader.all.caveat = caveat.map(str::to_owned);
    loader.all
}

struct ScriptLoader<'a, 'w> {
    index: Index<'a>,
    points: EntryPoints<'a>,
    name: &'w str,
    reexports: &'w Reexports<'a>,
    all: Namespaces<'a>,
    modules: HashMap<Script, ItemId>,
    waiting: Vec<Script>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Script {
    /// Its position among the re-exported ones. `None` for a file of the package itself.
    dependency: Option<usize>,
    file: FileId,
}

/// A script while it is being read.
#[derive(Clone, Copy)]
struct Source<'t> {
    script: Script,
    home: Home<'t>,
}

impl Script {
    fn own(file: FileId) -> Self {
        Script {
            dependency: None,
            file,
        }
    }
}

impl<'a> ScriptLoader<'a, '_> {
    fn index_of(&self, script: Script) -> Index<'a> {
        let dependency = script.dependency.map(|it| self.reexports.at(it).dependency);
        dependency.map_or(self.index, |it| it.index)
    }

    fn item(&self, declared: &'a Declared, parent: Option<ItemId>, source: Source<'_>) -> Item<'a> {
        let item = Item::of(declared, parent, source.home);
        self.reexports.placed(item, source.script.dependency)
    }

    fn fill_waiting(&mut self) {
        while !self.waiting.is_empty() {
            let scripts = std::mem::take(&mut self.waiting).into_iter();
            let parsed: Vec<_> = Vec::from_iter(scripts.map(|it| (it, self.index_of(it))))
                .into_par_iter()
                .map(|(it, index)| (it, ParsedFile::of(index, it.file, Language::JavaScript)))
                .collect();
            for (script, parsed) in parsed {
                self.fill_module(script, parsed.as_ref());
            }
        }
    }

    /// If nothing is seen of the main file, the build for bundlers has the same names.
    fn add_module_build(&mut self) {
        let main = self
            .points
            .file("", Layer::Code, Loader::Require)
            .map(|it| self.module(Script::own(it)));
        let is_dark =
            |&it: &ItemId| self.all.public_names(it).is_empty() && self.all.is_uncertain(it);
        let Some((main, build)) = main.filter(is_dark).zip(self.points.module_build()) else {
            return;
        };
        let route = Route::new(Start::Module(self.module(Script::own(build))), &[]);
        self.fill_waiting();
        self.all[main].bases.push(route);
        self.all.forget_lookups();
    }

    fn add_entry(&mut self, subpath: &str, is_public: bool) {
        let mut entry = Entry {
            is_public,
            ..Entry::default()
        };
        for layer in [Layer::Declarations, Layer::Code] {
            for loader in [Loader::Import, Loader::Require] {
                let module = self
                    .points
                    .file(subpath, layer, loader)
                    .map(|it| self.module(Script::own(it)));
                entry.modules.extend(module.map(|it| ((layer, loader), it)));
            }
        }
        let specifier = format!("{}{subpath}", self.name);
        if !entry.modules.is_empty() {
            self.all.entries.insert(specifier, entry);
        } else if self.points.has_declarations_at(subpath) {
            self.all.unmapped_types.insert(specifier);
        }
    }

    /// A style sheet or data stays a module of which nothing is known.
    fn module(&mut self, script: Script) -> ItemId {
        let index = self.index_of(script);
        *self.modules.entry(script).or_insert_with(|| {
            let mut item = Item::module(self.name);
            let is_es_module = EntryPoints::of(index).is_es_module(script.file);
            item.terms.extend(is_es_module.then_some(Term::EsModule));
            if index.files.language(script.file) == Some(Language::JavaScript) {
                item.is_open = false;
                self.waiting.push(script);
            }
            self.all.add(item)
        })
    }

    fn fill_module(&mut self, script: Script, parsed: Option<&ParsedFile<'a>>) {
        let id = self.modules[&script];
        let Some(parsed) = parsed else {
            self.all[id].is_open = true;
            let path = self.index_of(script).path(script.file);
            let path = self.reexports.full_path(script.dependency, path);
            return self.all.unread.push(path);
        };
        let source = Source {
            script,
            home: parsed.home(),
        };
        self.all[id].is_open |= parsed.module.is_open;
        self.all[id].place = self.item(parsed.module, None, source).place;
        self.fill(id, parsed.module, source);
    }

    fn fill(&mut self, owner: ItemId, declared: &'a Declared, source: Source<'_>) {
        for base in &declared.bases {
            let route = self.route(base, self.all[owner].parent.unwrap_or(owner), source);
            self.all[owner].bases.push(route);
        }
        let is_locals = |it: &&Declared| {
            it.name == Declared::LOCALS && it.kind == DeclaredKind::Module && it.bytes.is_empty()
        };
        let (locals, members): (Vec<&Declared>, Vec<&Declared>) =
            declared.members.iter().partition(is_locals);
        let mut scopes = Vec::new();
        for locals in locals {
            let scope = self.all.add(self.item(locals, Some(owner), source));
            self.all[owner].locals.push(scope);
            scopes.push((scope, locals));
        }
        for member in members {
            self.add_member(owner, member, source);
        }
        for (scope, locals) in scopes {
            let (additions, own): (Vec<&Declared>, Vec<&Declared>) = locals
                .members
                .iter()
                .partition(|it| it.kind == DeclaredKind::Implementation);
            for local in own {
                self.add_member(scope, local, source);
            }
            for addition in additions {
                self.extend([scope, owner], addition, source);
            }
        }
    }

    fn add_member(&mut self, owner: ItemId, member: &'a Declared, source: Source<'_>) {
        let mut item = self.item(member, Some(owner), source);
        item.route = member
            .target
            .as_ref()
            .map(|it| self.route(it, owner, source));
        match member.kind {
            // Its route has queued the file, whose `declare module` blocks find their own places.
            DeclaredKind::Inclusion => {}
            DeclaredKind::Augmentation => {
                self.augment(owner, member, item.route.map(|it| it.start), source);
            }
            DeclaredKind::Glob => {
                let glob = self.all.add(item);
                self.all[owner].globs.push(glob);
            }
            _ => {
                let id = self.declare(owner, item);
                self.fill(id, member, source);
            }
        }
    }

    /// TypeScript merges the declarations of one name. An assignment takes the place of one that says nothing.
    fn declare(&mut self, owner: ItemId, item: Item<'a>) -> ItemId {
        let known = self.all[owner].members.get(&item.name).copied();
        let is_replaced =
            |it: &Item<'_>| !it.is_declared() || (it.is_opaque() && it.route.is_none());
        let Some(known) = known.filter(|&it| !is_replaced(&self.all[it]) || !item.is_declared())
        else {
            let name = item.name.clone();
            let id = self.all.add(item);
            self.all[owner].members.insert(name, id);
            return id;
        };
        let own = &mut self.all[known];
        if !item.is_declared() || own.route.is_some() {
            return self.all.add(item);
        }
        own.constant_types = match (own.kind, item.kind) {
            (DeclaredKind::Interface, DeclaredKind::Value) => item.value_types.clone(),
            (DeclaredKind::Value, DeclaredKind::Interface) if own.constant_types.is_empty() => {
                own.value_types.clone()
            }
            _ => std::mem::take(&mut own.constant_types),
        };
        // One of two values, as a condition chooses, or a type beside a value that is imported.
        own.bases.extend(item.route);
        own.has_namespace |= [own.kind, item.kind].contains(&DeclaredKind::Module);
        own.is_open |= item.is_open;
        own.is_deprecated &= item.is_deprecated;
        own.visible = own.visible.max(item.visible);
        own.signatures.extend(item.signatures);
        own.value_types.extend(item.value_types);
        let order = [
            DeclaredKind::Class,
            DeclaredKind::Enum,
            DeclaredKind::Function,
            DeclaredKind::Value,
            DeclaredKind::Interface,
        ];
        own.kind = order
            .into_iter()
            .find(|it| [own.kind, item.kind].contains(it))
            .unwrap_or(own.kind);
        known
    }

    /// `a.b = c` gives a member to whatever `a` is.
    fn extend(&mut self, scopes: [ItemId; 2], addition: &'a Declared, source: Source<'_>) {
        let Some(&id) = scopes
            .iter()
            .find_map(|&it| self.all[it].members.get(&addition.name))
        else {
            return;
        };
        let item = &mut self.all[id];
        item.is_open |= addition.is_open || (item.is_opaque() && item.route.is_none());
        if !addition.members.is_empty()
            && let Some(route) = item.route.take()
        {
            item.kind = DeclaredKind::Value;
            item.bases.push(route);
        }
        self.fill(id, addition, source);
    }

    /// A block for a path of this package that has no file is an entry of its own.
    fn augment(
        &mut self,
        file: ItemId,
        block: &'a Declared,
        start: Option<Start>,
        source: Source<'_>,
    ) {
        let module = match start {
            Some(Start::Module(module)) => module,
            _ if block
                .name
                .strip_prefix(self.name)
                .is_some_and(|it| it.starts_with('/')) =>
            {
                let fresh = self.all.add(Item {
                    is_open: false,
                    ..Item::module(&block.name)
                });
                let entry = self.all.entries.entry(block.name.clone()).or_default();
                entry.is_public = true;
                entry
                    .modules
                    .entry((Layer::Declarations, Loader::Require))
                    .or_insert(fresh);
                *entry
                    .modules
                    .entry((Layer::Declarations, Loader::Import))
                    .or_insert(fresh)
            }
            _ => return,
        };
        self.all[module].is_open |= block.is_open;
        if module != file {
            let imports = self.all[file].locals.clone();
            self.all[module].locals.extend(imports);
        }
        self.fill(module, block, source);
    }

    fn route(&mut self, target: &Reference, scope: ItemId, source: Source<'_>) -> Route {
        if let (None, [first, rest @ ..]) = (&target.module, &target.path[..])
            && first == "exports"
            && !rest.is_empty()
        {
            return Route::new(Start::Module(self.modules[&source.script]), rest);
        }
        let Some(specifier) = &target.module else {
            return Route::new(Start::Scope(scope), &target.path);
        };
        let index = self.index_of(source.script);
        let importer = index.path(source.script.file);
        let (name, subpath) = split_package(specifier);
        let import = PackageImport {
            importer: source.script.dependency,
            name: supplier(index, importer, name).to_owned(),
        };
        let imported = script(index, importer, specifier)
            .map(|file| Script {
                file,
                ..source.script
            })
            .or_else(|| self.in_dependency(source.script, &import, subpath));
        if let Some(imported) = imported {
            return Route::new(Start::Module(self.module(imported)), &target.path);
        }
        if is_named_as_declarations(importer) {
            let borrowed = specifier.trim_start_matches("node:").to_owned();
            self.all.borrowed_types.insert(borrowed);
        }
        Route {
            import: Some(import),
            ..Route::new(Start::Outside, &target.path)
        }
    }

    fn in_dependency(
        &self,
        importer: Script,
        import: &PackageImport,
        subpath: &str,
    ) -> Option<Script> {
        let position = self.reexports.position(import)?;
        let index = self.index_of(importer);
        let layer = if is_named_as_declarations(index.path(importer.file)) {
            Layer::Declarations
        } else {
            Layer::Code
        };
        let loaders = if EntryPoints::of(index).is_es_module(importer.file) {
            [Loader::Import, Loader::Require]
        } else {
            [Loader::Require, Loader::Import]
        };
        let points = EntryPoints::of(self.reexports.at(position).dependency.index);
        let file = loaders
            .into_iter()
            .find_map(|it| points.file(subpath, layer, it))?;
        Some(Script {
            dependency: Some(position),
            file,
        })
    }
}

/// The package that an import of `name` leads to. From declarations, that is its `@types` package if one is required.
fn supplier<'n>(index: Index<'n>, importer: &EntryPath, name: &'n str) -> &'n str {
    if !is_named_as_declarations(importer) {
        return name;
    }
    let sections = [Section::Dependency, Section::PeerDependency];
    let required = sections
        .into_iter()
        .flat_map(|it| index.manifest.section(it));
    let mut names = required.map(|(name, _)| name);
    let types = names.find(|it| described_package(it).as_deref() == Some(name));
    types.unwrap_or(name)
}
