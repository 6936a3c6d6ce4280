//! A crate offers what can be reached from its library's root, with every feature on.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::ParsedFile;
use super::library::Library;
use super::reexports::Reexports;
use crate::code::Language;
use crate::code::rust_specifier::IN_MODULE;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term, Type, Visible};
use crate::index::files::{FileId, Index};
use crate::index::namespaces::graph::{
    Entry, Home, Item, ItemId, Namespaces, PackageImport, Route, Start, Target,
};

pub fn load<'a>(index: Index<'a>, reexports: &Reexports<'a>) -> Namespaces<'a> {
    let mut loader = CrateLoader {
        reexports,
        all: Namespaces::new(Language::Rust),
        crates: BTreeMap::new(),
        waiting: Vec::new(),
        implementations: Vec::new(),
        generated: Vec::new(),
        derives: Vec::new(),
        macros: HashMap::default(),
        expansions: Vec::new(),
    };
    let Some(library) = Library::of(index) else {
        return loader.all;
    };
    let root = loader.add_crate(None, index, &library);
    loader.all.features = library.features(index);
    loader
        .all
        .entries
        .insert(library.name, Entry::of(root, true));
    loader.all.caveat = Some("Names that macros make, and traits such as Send that the compiler gives a type, were not compared".to_owned());
    for (position, reexported) in reexports.opened() {
        let index = reexported.dependency.index;
        if let Some(library) = Library::of(index) {
            loader.add_crate(Some(position), index, &library);
        }
    }
    loader.link_crates();
    loader.fill_waiting();
    for module in std::mem::take(&mut loader.generated) {
        loader.all[module].is_open = true;
    }
    loader.declare_derives();
    apply_gates(&mut loader.all);
    loader.attach_implementations();
    loader.all
}

/// Gives the items in a macro's arguments the features that the macro puts them behind.
fn apply_gates(all: &mut Namespaces<'_>) {
    let mut gates: HashMap<String, Vec<Term>> = HashMap::default();
    for item in all.items_mut() {
        for term in &item.terms {
            if let Term::Gate(feature) = term {
                let name = item.name.trim_end_matches('!').to_owned();
                gates
                    .entry(name)
                    .or_default()
                    .push(Term::Feature(feature.clone()));
            }
        }
    }
    for item in all.items_mut() {
        let macros = item.terms.iter().filter_map(|it| {
            if let Term::InMacro(name) = it {
                gates.get(name)
            } else {
                None
            }
        });
        let features = Vec::from_iter(macros.flatten().cloned());
        item.terms.extend(features);
    }
}

/// A crate's position among the re-exported ones. `None` for the one under review.
type CrateId = Option<usize>;

struct Crate<'a> {
    index: Index<'a>,
    root: ItemId,
    has_only_macros: bool,
    /// Their packages' names, by the words that the code has for them.
    dependencies: BTreeMap<String, String>,
}

struct CrateLoader<'a, 'r> {
    reexports: &'r Reexports<'a>,
    all: Namespaces<'a>,
    crates: BTreeMap<CrateId, Crate<'a>>,
    waiting: Vec<ModuleFile>,
    implementations: Vec<ItemId>,
    /// The modules that include a file which the package lacks.
    generated: Vec<ItemId>,
    /// The imports from crates of procedural macros, each with its module.
    derives: Vec<(ItemId, ItemId)>,
    /// Those that make the same items wherever they stand, by their names.
    macros: HashMap<(CrateId, &'a str), (&'a Declared, FileId)>,
    expansions: Vec<Expansion<'a>>,
}

/// A call of a macro without arguments, which waits for that macro to be read.
struct Expansion<'a> {
    name: &'a str,
    owner: ItemId,
    file: ModuleFile,
}

#[derive(Clone)]
struct ModuleFile {
    owner: CrateId,
    module: ItemId,
    file: FileId,
    /// The modules around this place in the file, each with a slash.
    inline: String,
}

impl<'a> CrateLoader<'a, '_> {
    /// Gives its root.
    fn add_crate(&mut self, id: CrateId, index: Index<'a>, library: &Library) -> ItemId {
        let root = self.all.add(Item::module(&library.name));
        let dependencies = library.dependencies();
        self.crates.insert(
            id,
            Crate {
                index,
                root,
                has_only_macros: library.has_only_macros(),
                dependencies,
            },
        );
        self.waiting.push(ModuleFile {
            owner: id,
            module: root,
            file: library.root,
            inline: String::new(),
        });
        root
    }

    fn link_crates(&mut self) {
        for (&importer, user) in &self.crates {
            for (word, name) in &user.dependencies {
                let import = PackageImport {
                    importer,
                    name: name.clone(),
                };
                if let Some(position) = self.reexports.position(&import)
                    && let Some(used) = self.crates.get(&Some(position))
                {
                    self.all
                        .extern_crates
                        .insert((user.root, word.clone()), used.root);
                }
            }
        }
    }

    fn index_of(&self, file: &ModuleFile) -> Index<'a> {
        self.crates[&file.owner].index
    }

    fn fill_waiting(&mut self) {
        let mut seen = HashSet::default();
        while !self.waiting.is_empty() {
            let mut files = std::mem::take(&mut self.waiting);
            // A file that several platforms share is read as this one's.
            files.sort_by_key(|it| self.all[it.module].has(&Term::OtherPlatform));
            files.retain(|it| seen.insert((it.owner, it.file)));
            let sources = Vec::from_iter(files.iter().map(|it| (self.index_of(it), it.file)));
            let parse = |(index, file)| ParsedFile::of(index, file, Language::Rust);
            let parsed = Vec::from_par_iter(sources.into_par_iter().map(parse));
            for (file, parsed) in files.iter().zip(parsed) {
                self.fill_file(file, parsed.as_ref());
            }
            self.expand();
        }
    }

    /// It is marked if it is a `pub use` of a part of another crate, which is then read too.
    fn route(&self, item: &Item<'_>, target: &Reference, file: &ModuleFile) -> Route {
        let is_part = item.kind == DeclaredKind::Glob || target.path.len() > 1;
        let is_offered = item.visible != Visible::Inside
            && item.value_types.is_empty()
            && !item.has(&Term::OtherPlatform);
        let dependencies = &self.crates[&file.owner].dependencies;
        let package = target.path.first().and_then(|it| dependencies.get(it));
        let import = package
            .filter(|_| is_part && is_offered)
            .map(|name| PackageImport {
                importer: file.owner,
                name: name.clone(),
            });
        Route {
            import,
            ..Route::new(Start::Scope(file.module), &target.path)
        }
    }

    fn fill_file(&mut self, file: &ModuleFile, parsed: Option<&ParsedFile<'a>>) {
        let Some(parsed) = parsed else {
            self.generated.push(file.module);
            let path = self.index_of(file).path(file.file);
            return self
                .all
                .unread
                .push(self.reexports.full_path(file.owner, path));
        };
        let module = &mut self.all[file.module];
        module.is_open = false;
        if module.parent.is_some() {
            module.visible = module.visible.min(parsed.module.visible);
        }
        module.terms.extend(parsed.module.terms.iter().cloned());
        self.fill(file.module, parsed.module, file, parsed.home());
    }

    fn fill(&mut self, owner: ItemId, declared: &'a Declared, file: &ModuleFile, home: Home<'_>) {
        let base = |target: &Reference| Route::new(Start::Scope(file.module), &target.path);
        self.all[owner]
            .bases
            .extend(declared.bases.iter().map(base));
        for member in &declared.members {
            let mut item = self
                .reexports
                .placed(Item::of(member, Some(owner), home), file.owner);
            if self.all[owner].has(&Term::OtherPlatform) && !item.has(&Term::OtherPlatform) {
                item.terms.push(Term::OtherPlatform);
            }
            self.all
                .macro_words
                .extend(member.bytes.is_empty().then_some(member.name.as_str()));
            match member.kind {
                DeclaredKind::Expansion => self.expansions.push(Expansion {
                    name: &member.name,
                    owner,
                    file: file.clone(),
                }),
                DeclaredKind::Function if member.name.ends_with('!') => {
                    if !member.members.is_empty() {
                        self.macros
                            .insert((file.owner, &member.name), (member, home.file));
                    }
                    // It is exported from the root, and still needs the features of its module.
                    item.terms.extend(
                        self.all
                            .ancestors(owner)
                            .flat_map(|it| &self.all[it].terms)
                            .filter(|it| matches!(it, Term::Feature(_) | Term::InMacro(_)))
                            .cloned(),
                    );
                    let id = self.all.add(item);
                    self.declare(owner, id);
                }
                DeclaredKind::Inclusion => self.include(member, file),
                DeclaredKind::Module | DeclaredKind::OuterModule => {
                    self.add_module(member, item, file, home);
                }
                kind => {
                    item.route = member.target.as_ref().map(|it| self.route(&item, it, file));
                    let id = self.all.add(item);
                    match kind {
                        DeclaredKind::Glob => self.all[owner].globs.push(id),
                        DeclaredKind::Implementation => self.implementations.push(id),
                        _ if self.is_from_macro_crate(id) => self.derives.push((owner, id)),
                        _ => self.declare(owner, id),
                    }
                    self.fill(id, member, file, home);
                }
            }
        }
    }

    /// Those that these make in turn wait for the next round, so a macro that calls itself ends.
    fn expand(&mut self) {
        for expansion in std::mem::take(&mut self.expansions) {
            let known = self
                .macros
                .get(&(expansion.file.owner, expansion.name))
                .copied();
            let index = self.index_of(&expansion.file);
            match known
                .and_then(|(body, file)| Some((body, ParsedFile::of(index, file, Language::Rust)?)))
            {
                Some((body, parsed)) => {
                    self.fill(expansion.owner, body, &expansion.file, parsed.home());
                }
                None => self.expansions.push(expansion),
            }
        }
    }

    fn is_from_macro_crate(&self, id: ItemId) -> bool {
        let import = self.all[id]
            .route
            .as_ref()
            .and_then(|it| it.import.as_ref());
        let position = import.and_then(|it| self.reexports.position(it));
        let other = position.and_then(|it| self.crates.get(&Some(it)));
        other.is_some_and(|it| it.has_only_macros)
    }

    /// A trait and its derive share a name, and the trait is what is compared.
    fn declare_derives(&mut self) {
        let mut derives = std::mem::take(&mut self.derives);
        derives.retain(|&(module, id)| self.all.find(module, &self.all[id].name).meant().is_none());
        for (module, id) in derives {
            self.declare(module, id);
        }
        self.all.forget_lookups();
    }

    /// An exported macro stands at the root, wherever it is written.
    fn declare(&mut self, owner: ItemId, id: ItemId) {
        let item = &self.all[id];
        let is_exported_macro = item.name.ends_with('!') && item.visible != Visible::Inside;
        let owner = self
            .all
            .ancestors(owner)
            .last()
            .filter(|_| is_exported_macro)
            .unwrap_or(owner);
        let name = item.name.clone();
        let Some(&known) = self.all[owner].members.get(&name) else {
            self.all[owner].members.insert(name, id);
            return;
        };
        let [winner, loser] = if self.comes_before(id, known) {
            [id, known]
        } else {
            [known, id]
        };
        // With a twin for when a feature is off, the name is there either way.
        if self.all[loser].is_declared() && self.all[loser].kind == self.all[winner].kind {
            let shared = self.all[loser].terms.clone();
            self.all[winner]
                .terms
                .retain(|it| !matches!(it, Term::Feature(_)) || shared.contains(it));
        }
        self.all[owner].members.insert(name, winner);
    }

    /// A trait comes before the derive of its name. A method that a macro may make comes before that of a trait.
    fn comes_before(&self, one: ItemId, other: ItemId) -> bool {
        let is_of_trait = |id: ItemId| {
            self.all[id].parent.is_some_and(|it| {
                self.all[it].kind == DeclaredKind::Implementation
                    && self.all[it]
                        .terms
                        .iter()
                        .any(|it| matches!(it, Term::Implements(_)))
            })
        };
        let is_own_hint = |id: ItemId| !self.all[id].is_declared() && !is_of_trait(id);
        let rank = |id: ItemId| (self.all[id].rank(), self.all[id].kind.is_type());
        match (is_of_trait(one), is_of_trait(other)) {
            (false, true) if is_own_hint(one) => true,
            (true, false) if is_own_hint(other) => false,
            _ => rank(one) > rank(other),
        }
    }

    /// What a build script writes is not in the package, so the module may then have any name.
    fn include(&mut self, inclusion: &Declared, outer: &ModuleFile) {
        let written = inclusion
            .target
            .as_ref()
            .and_then(|it| it.module.as_deref());
        if !self.queue(written.unwrap_or_default(), outer, outer.module) {
            self.generated.push(outer.module);
        }
    }

    /// False if the package lacks the file.
    fn queue(&mut self, specifier: &str, outer: &ModuleFile, module: ItemId) -> bool {
        let index = self.index_of(outer);
        let importer = index.path(outer.file);
        let file = index.resolve(importer, Language::Rust, specifier).module();
        let inline = String::new();
        self.waiting.extend(file.map(|file| ModuleFile {
            owner: outer.owner,
            module,
            file,
            inline,
        }));
        file.is_some()
    }

    fn add_module(
        &mut self,
        declared: &'a Declared,
        mut item: Item<'a>,
        outer: &ModuleFile,
        home: Home<'_>,
    ) {
        item.kind = DeclaredKind::Module;
        let known = self.all[outer.module].modules.get(&declared.name);
        let is_first = known.is_none_or(|&it| self.all[it].rank() < item.rank());
        let module = self.all.add(item);
        if is_first {
            self.all[outer.module]
                .modules
                .insert(declared.name.clone(), module);
        }
        if declared.kind == DeclaredKind::Module {
            let inline = format!("{}{}/", outer.inline, declared.name);
            return self.fill(
                module,
                declared,
                &ModuleFile {
                    module,
                    inline,
                    ..*outer
                },
                home,
            );
        }
        let stated = declared.target.as_ref().and_then(|it| it.module.as_ref());
        let name = stated.unwrap_or(&declared.name);
        self.all[module].is_open = true;
        if !self.queue(&[IN_MODULE, &outer.inline, name].concat(), outer, module) {
            let importer = self.index_of(outer).path(outer.file);
            let importer = self.reexports.full_path(outer.owner, importer);
            self.all
                .unread
                .push(format!("the module {name} of {importer}"));
        }
    }

    fn attach_implementations(&mut self) {
        let blocks = std::mem::take(&mut self.implementations).into_iter();
        let owned: Vec<(ItemId, Target)> = blocks.map(|it| (it, self.all.own_type(it))).collect();
        for (block, owner) in owned {
            if let Target::Inside(owner) = owner {
                self.attach(block, owner);
            }
        }
        self.all.forget_lookups();
    }

    fn attach(&mut self, block: ItemId, owner: ItemId) {
        let (traits, conditions): (Vec<Term>, Vec<Term>) = self.all[block]
            .terms
            .iter()
            .cloned()
            .partition(|it| matches!(it, Term::Implements(_)));
        self.all[owner].terms.extend(traits);
        self.all[owner].is_open |= self.all[block].is_open;
        // What it dereferences to.
        if let Some(Type::Named { path, .. }) = self.all[block].value_types.pop() {
            self.all[owner]
                .bases
                .push(Route::new(Start::Scope(block), path));
        }
        for id in std::mem::take(&mut self.all[block].members).into_values() {
            self.all[id].terms.extend(conditions.iter().cloned());
            self.declare(owner, id);
        }
    }
}
