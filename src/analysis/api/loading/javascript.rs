//! An npm package offers what its entry points export. Declarations are read where both versions have them.

use std::collections::HashMap;

use super::entry_points::{EntryPoints, code_file, types_file};
use super::files::SourceFiles;
use crate::analysis::api::namespaces::{ApiItem, Home, ItemId, NameRoute, Namespaces};
use crate::code::is_named_as_declarations;
use crate::code::syntax::{Declared, DeclaredKind, Reference};

pub fn load(files: &SourceFiles<'_>) -> Namespaces {
    let comparison = files.comparison;
    let own = EntryPoints::of(comparison, files.side);
    let others = EntryPoints::of(comparison, files.side.other()).all();
    let name = comparison
        .manifests
        .as_ref()
        .map(|manifest| manifest.name.as_deref())
        .newest()
        .unwrap_or_default();
    let mut loader = ScriptLoader {
        files,
        all: Namespaces::default(),
        modules: HashMap::new(),
        waiting: Vec::new(),
    };
    for (subpath, entry) in own.all() {
        let has_types_too = others
            .get(&subpath)
            .is_none_or(|other| other.types.is_some());
        let path = entry
            .types
            .clone()
            .filter(|_| has_types_too)
            .or(entry.code)
            .or(entry.types);
        if let Some(path) = path {
            let module = loader.module(path);
            loader
                .all
                .roots
                .insert(vec![format!("{name}{subpath}")], module);
        }
    }
    while let Some((id, path)) = loader.waiting.pop() {
        loader.fill_module(id, &path);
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
    files: &'a SourceFiles<'a>,
    all: Namespaces,
    modules: HashMap<String, ItemId>,
    waiting: Vec<(ItemId, String)>,
}

/// The file that is being read.
struct ScriptContext<'a> {
    path: &'a str,
    home: Home<'a>,
    /// Where a name is sought, the outermost first.
    scopes: Vec<ItemId>,
}

impl ScriptLoader<'_> {
    fn module(&mut self, path: String) -> ItemId {
        *self.modules.entry(path).or_insert_with_key(|path| {
            let id = self.all.add(ApiItem::opaque());
            self.waiting.push((id, path.clone()));
            id
        })
    }

    fn fill_module(&mut self, id: ItemId, path: &str) {
        let Some(parsed) = self.files.parse(path) else {
            return self.all.unread.push(path.to_owned());
        };
        self.all[id] = ApiItem::of(&parsed.module, parsed.home());
        self.fill(
            id,
            &parsed.module,
            &mut ScriptContext {
                path,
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
        let folder = context
            .path
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder);
        let locate = if is_named_as_declarations(&context.path.into()) {
            types_file
        } else {
            code_file
        };
        let path = specifier
            .starts_with('.')
            .then(|| locate(self.files, &format!("{folder}/{specifier}")))
            .flatten();
        match path {
            Some(path) => NameRoute::from(Some(self.module(path)), &target.path),
            // What another package offers is exported on purpose here, so it starts somewhere that nothing is known of.
            None => NameRoute {
                starts: vec![self.all.add(ApiItem::opaque())],
                names: [&target.path[..], std::slice::from_ref(specifier)].concat(),
            },
        }
    }
}
