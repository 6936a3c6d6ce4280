//! An npm package offers what its entry points export. Declarations are read where both versions have them.

use std::collections::HashMap;

use super::entry_points::{EntryPoints, script};
use super::parsed::ParsedFile;
use crate::analysis::api::namespaces::{ApiItem, Home, ItemId, NameRoute, Namespaces};
use crate::base::side::Side;
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Reference};
use crate::compare::Comparison;
use crate::index::{FileId, Index};

pub fn load(comparison: &Comparison, side: Side) -> Namespaces {
    let index = comparison.index(side);
    let own = EntryPoints::of(index);
    let others = EntryPoints::of(comparison.index(side.other())).all();
    let name = comparison
        .manifests
        .as_ref()
        .map(|manifest| manifest.name.as_deref())
        .newest()
        .unwrap_or_default();
    let mut loader = ScriptLoader {
        index,
        all: Namespaces::default(),
        modules: HashMap::new(),
        waiting: Vec::new(),
    };
    for (subpath, entry) in own.all() {
        let has_types_too = others
            .get(&subpath)
            .is_none_or(|other| other.types.is_some());
        let file = entry
            .types
            .filter(|_| has_types_too)
            .or(entry.code)
            .or(entry.types);
        if let Some(file) = file {
            let module = loader.module(file);
            loader
                .all
                .roots
                .insert(vec![format!("{name}{subpath}")], module);
        }
    }
    while let Some((id, file)) = loader.waiting.pop() {
        loader.fill_module(id, file);
    }
    let is_dark = |id: &ItemId| loader.all[*id].is_open && loader.all.public_names(*id).len() <= 1;
    loader.all.caveat = if loader.all.roots.is_empty() || loader.all.roots.values().all(is_dark) {
        Some(
            "What the package exports is only made at run time, or it has no entry point"
                .to_owned(),
        )
    } else {
        (!own.has_map()).then(|| {
            "Files that are imported by their paths, past the entry point, were not compared"
                .to_owned()
        })
    };
    loader.all
}

struct ScriptLoader<'a> {
    index: Index<'a>,
    all: Namespaces,
    modules: HashMap<FileId, ItemId>,
    waiting: Vec<(ItemId, FileId)>,
}

/// The file that is being read.
struct ScriptContext<'a> {
    home: Home<'a>,
    /// Where a name is sought, the outermost first.
    scopes: Vec<ItemId>,
}

impl ScriptLoader<'_> {
    fn module(&mut self, file: FileId) -> ItemId {
        *self.modules.entry(file).or_insert_with(|| {
            let id = self.all.add(ApiItem::opaque());
            self.waiting.push((id, file));
            id
        })
    }

    fn fill_module(&mut self, id: ItemId, file: FileId) {
        let Some(parsed) = ParsedFile::of(self.index, file, Language::JavaScript) else {
            return self.all.unread.push(self.index.path(file).to_string());
        };
        self.all[id] = ApiItem::of(parsed.module, parsed.home());
        self.fill(
            id,
            parsed.module,
            &mut ScriptContext {
                home: parsed.home(),
                scopes: Vec::new(),
            },
        );
    }

    fn fill(&mut self, owner: ItemId, declared: &Declared, context: &mut ScriptContext<'_>) {
        let bases: Vec<NameRoute> = declared
            .bases
            .iter()
            .map(|base| self.route(base, context))
            .collect();
        self.all[owner].bases.extend(bases);
        let depth = context.scopes.len();
        let (locals, members): (Vec<&Declared>, Vec<&Declared>) = declared
            .members
            .iter()
            .partition(|member| member.name == Declared::LOCALS && member.bytes.is_empty());
        for locals in locals {
            let scope = self.all.add(ApiItem::default());
            context.scopes.push(scope);
            self.fill(scope, locals, context);
        }
        for member in members {
            let route = member
                .target
                .as_ref()
                .map(|target| self.route(target, context));
            if let (DeclaredKind::Glob, Some(route)) = (member.kind, &route) {
                self.all[owner].globs.push((route.clone(), member.visible));
                continue;
            }
            let id = self.all.declare(owner, member, context.home, false);
            if self.all[id].kind == DeclaredKind::Alias && self.all[id].route.is_none() {
                self.all[id].route = route;
            }
            self.fill(id, member, context);
        }
        context.scopes.truncate(depth);
    }

    fn route(&mut self, target: &Reference, context: &ScriptContext<'_>) -> NameRoute {
        let Some(specifier) = &target.module else {
            let starts = context
                .scopes
                .iter()
                .rev()
                .copied()
                .filter(|_| !target.path.is_empty());
            return NameRoute {
                starts: starts.collect(),
                names: target.path.clone(),
            };
        };
        match script(self.index, self.index.path(context.home.file), specifier) {
            Some(file) => NameRoute::from(Some(self.module(file)), &target.path),
            // What another package offers is exported on purpose here, so it starts somewhere that nothing is known of.
            None => NameRoute {
                starts: vec![self.all.add(ApiItem::opaque())],
                names: [&target.path[..], std::slice::from_ref(specifier)].concat(),
            },
        }
    }
}
