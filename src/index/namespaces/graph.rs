//! The items of the graph, and how declarations become them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::code::Language;
use crate::code::syntax::{
    Declared, DeclaredKind, Generic, Loader, Signature, Term, Type, Visible,
};
use crate::index::dependencies::OpenDependency;
use crate::index::files::{FileId, FileText};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(usize);

pub struct Namespaces<'a> {
    pub language: Language,
    items: Vec<Item<'a>>,
    /// What users can import, by its specifier.
    pub entries: BTreeMap<String, Entry>,
    /// Of a crate, each with those that it turns on.
    pub features: BTreeMap<String, Vec<String>>,
    /// By the root of a crate and its word for another that was read, the root of that.
    pub(super) extern_crates: HashMap<(ItemId, String), ItemId>,
    /// The words in the arguments of a crate's macros.
    pub(super) macro_words: HashSet<&'a str>,
    /// The specifiers by which type declarations import other packages.
    pub borrowed_types: HashSet<String>,
    /// The imports that lead to declarations by their path, though the map of exports does not list them.
    pub unmapped_types: HashSet<String>,
    /// By Python module, what must be there for it to load.
    pub(super) imports: HashMap<ItemId, Vec<Imported<'a>>>,
    /// The files that could not be read or parsed.
    pub unread: Vec<String>,
    /// The other packages whose names it hands on as its own.
    pub dependencies: Vec<OpenDependency<'a>>,
    /// The names of those that could not be read, each with the cause.
    pub unopened: BTreeMap<String, String>,
    /// Any other limit on what was seen, as a sentence.
    pub caveat: Option<String>,
    pub(super) memo: Memo,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Imported<'a> {
    Module(ItemId),
    /// By the first word of its name.
    Outside(&'a str),
}

/// The modules that one specifier leads to. Only in JavaScript can they differ.
#[derive(Clone, Default)]
pub struct Entry {
    pub modules: BTreeMap<(Layer, Loader), ItemId>,
    /// False for one that can be imported, but is not meant for users.
    pub is_public: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Declarations,
    Code,
}

#[derive(Default)]
pub struct Item<'a> {
    pub name: String,
    pub kind: DeclaredKind,
    pub visible: Visible,
    pub is_deprecated: bool,
    pub is_open: bool,
    pub signatures: Vec<&'a Signature>,
    /// One for each of its declarations that has one.
    pub value_types: Vec<&'a Type>,
    /// Those of them that belong to a constant, where that shares its name with a type.
    pub(super) constant_types: Vec<&'a Type>,
    pub terms: Vec<Term>,
    pub place: Option<ItemPlace>,
    /// What it is written in, which is where the names in it are sought.
    pub parent: Option<ItemId>,
    pub members: BTreeMap<String, ItemId>,
    /// Apart from the members, since a function may have the name of the module that defines it.
    pub(super) modules: BTreeMap<String, ItemId>,
    /// The scopes that hold what a JavaScript module does not export.
    pub(super) locals: Vec<ItemId>,
    /// For an alias or a glob, what it stands for.
    pub(super) route: Option<Route>,
    pub(super) globs: Vec<ItemId>,
    pub(super) bases: Vec<Route>,
    pub(super) is_kept_from_globs: bool,
    /// Whether a TypeScript namespace is merged into it, whose names see each other.
    pub(super) has_namespace: bool,
    /// Whether it has a base that offers no members, but may take arguments.
    pub(super) has_plain_base: bool,
}

#[derive(Clone, Copy)]
pub struct ItemPlace {
    pub file: FileId,
    pub line: u32,
    pub offset: usize,
}

/// Names to look up in turn.
pub(super) struct Route {
    pub start: Start,
    pub path: Vec<String>,
    pub progress: Cell<Progress>,
    /// Set if it leads into another package. A script's is only set while that package is not opened.
    pub import: Option<PackageImport>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackageImport {
    /// Its position among the dependencies. `None` for the package itself.
    pub importer: Option<usize>,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// The first name is sought there, and in what lies around it.
    Scope(ItemId),
    Module(ItemId),
    Outside,
}

#[derive(Clone, Copy)]
pub(super) enum Progress {
    Waiting,
    Following,
    Done(Target),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Inside(ItemId),
    /// In another package, or nowhere that was seen.
    Outside,
    /// Nothing declares or imports it, so it is the language's own.
    Builtin,
}

/// What an item has through its globs, bases and types.
#[derive(Default)]
pub(super) struct Inheritance {
    /// Each before those that it inherits from.
    pub sources: Vec<ItemId>,
    pub names: HashMap<String, ItemId>,
    /// The modules around a Rust module that it imports all of. They are asked in turn, and not copied into each.
    pub outer: Vec<ItemId>,
    pub is_uncertain: bool,
    pub has_builtin: bool,
    /// The members of which only the names are known. `None` if it has no source of that kind.
    pub bare_names: Option<HashSet<String>>,
}

#[derive(Default)]
pub(super) struct Memo {
    pub inheritances: RefCell<HashMap<(ItemId, Visible), Arc<Inheritance>>>,
    /// The items whose types are being resolved.
    pub typed: RefCell<HashSet<ItemId>>,
    /// How many routes and types are being followed.
    pub depth: Cell<usize>,
    /// How often a lookup has met a ring or its bound. What it found then is not kept.
    pub cuts: Cell<usize>,
}

/// The file that declarations come from.
#[derive(Clone, Copy)]
pub(super) struct Home<'t> {
    pub file: FileId,
    pub text: &'t FileText,
}

impl<'a> Namespaces<'a> {
    pub(super) fn new(language: Language) -> Self {
        Namespaces {
            language,
            items: Vec::new(),
            entries: BTreeMap::new(),
            features: BTreeMap::new(),
            extern_crates: HashMap::default(),
            macro_words: HashSet::default(),
            borrowed_types: HashSet::default(),
            unmapped_types: HashSet::default(),
            imports: HashMap::default(),
            unread: Vec::new(),
            dependencies: Vec::new(),
            unopened: BTreeMap::new(),
            caveat: None,
            memo: Memo::default(),
        }
    }

    pub(super) fn add(&mut self, item: Item<'a>) -> ItemId {
        self.items.push(item);
        ItemId(self.items.len() - 1)
    }

    /// For when names have been added since they were looked up.
    pub(super) fn forget_lookups(&mut self) {
        self.memo.inheritances.take();
        for item in &self.items {
            for route in item.route.iter().chain(&item.bases) {
                route.progress.set(Progress::Waiting);
            }
        }
    }

    pub(super) fn count(&self) -> usize {
        self.items.len()
    }

    pub(super) fn items(&self) -> impl Iterator<Item = (ItemId, &Item<'a>)> {
        (0..).map(ItemId).zip(&self.items)
    }

    pub(super) fn items_mut(&mut self) -> &mut [Item<'a>] {
        &mut self.items
    }

    /// With those of what lies around it.
    pub fn full_name(&self, id: ItemId) -> String {
        // Users do not know a JavaScript module's objects by the names that they have inside it.
        let is_local = |it: ItemId| {
            self[it]
                .parent
                .is_some_and(|it| self[it].name == Declared::LOCALS)
                && !self[it].kind.is_type()
        };
        let known = self
            .ancestors(id)
            .filter(|&it| self[it].name != Declared::LOCALS && (it == id || !is_local(it)));
        let names = known
            .map(|it| self[it].name.trim_start_matches(Declared::FIELD))
            .filter(|it| *it != Declared::WHOLE);
        let mut names = Vec::from_iter(names);
        names.reverse();
        names.join(self.separator())
    }

    pub fn joined(&self, path: &str, member: &str) -> String {
        [path, member.trim_start_matches(Declared::FIELD)].join(self.separator())
    }

    pub fn separator(&self) -> &'static str {
        if self.language == Language::Rust {
            "::"
        } else {
            "."
        }
    }

    /// The item first.
    pub fn ancestors(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(id), |&it| self[it].parent)
    }

    /// Whether it is only an import from another package.
    pub fn is_borrowed(&self, id: ItemId) -> bool {
        self[id]
            .route
            .as_ref()
            .is_some_and(|it| it.start == Start::Outside)
    }

    /// The other packages that loading a Python module imports without a condition, through any of the package's own.
    pub fn packages_loaded_by(&self, module: ItemId) -> BTreeSet<&'a str> {
        let mut packages = BTreeSet::new();
        let mut seen = HashSet::default();
        let mut waiting = vec![Imported::Module(module)];
        while let Some(next) = waiting.pop() {
            match next {
                Imported::Outside(name) => packages.extend([name]),
                Imported::Module(id) if seen.insert(id) => {
                    waiting.extend(self.imports.get(&id).into_iter().flatten());
                }
                Imported::Module(_) => {}
            }
        }
        packages
    }
}

impl Inheritance {
    pub fn add_bare(&mut self, names: impl IntoIterator<Item = String>) {
        self.bare_names.get_or_insert_default().extend(names);
    }

    /// Private names are never listed.
    pub fn may_have_bare(&self, name: &str) -> bool {
        let names = self.bare_names.as_ref();
        self.has_builtin || names.is_some_and(|it| it.contains(name) || name.starts_with('_'))
    }
}

impl Entry {
    pub(super) fn of(module: ItemId, is_public: bool) -> Self {
        let modules = BTreeMap::from([((Layer::Code, Loader::Import), module)]);
        Entry { modules, is_public }
    }
}

impl<'a> Item<'a> {
    /// Without its members and routes.
    pub(super) fn of(declared: &'a Declared, parent: Option<ItemId>, home: Home<'_>) -> Self {
        let offset = declared.bytes.start;
        Item {
            name: declared.name.clone(),
            kind: declared.kind,
            visible: declared.visible,
            is_deprecated: declared.is_deprecated,
            is_open: declared.is_open,
            is_kept_from_globs: declared.is_kept_from_globs,
            signatures: declared.signatures.iter().collect(),
            value_types: Vec::from_iter(
                Some(&declared.value_type).filter(|it| **it != Type::Unknown),
            ),
            terms: declared.terms.clone(),
            place: (!declared.bytes.is_empty()).then(|| ItemPlace {
                file: home.file,
                line: home.text.line_at(offset),
                offset,
            }),
            parent,
            ..Item::default()
        }
    }

    /// Of which nothing is known yet.
    pub(super) fn module(name: &str) -> Self {
        Item {
            name: name.to_owned(),
            is_open: true,
            ..Item::default()
        }
    }

    /// False for a word that only may be the name of something.
    pub fn is_declared(&self) -> bool {
        self.place.is_some() || self.kind == DeclaredKind::Module
    }

    /// Nothing is known of what lies in another package, or of a value without a type.
    pub fn is_opaque(&self) -> bool {
        let is_value = matches!(self.kind, DeclaredKind::Value | DeclaredKind::Property);
        let is_bare =
            self.bases.is_empty() && self.value_types.is_empty() && self.members.is_empty();
        self.kind == DeclaredKind::Alias || (is_value && is_bare && self.signatures.is_empty())
    }

    /// A value that may be anything.
    pub fn is_untyped(&self) -> bool {
        let is_value = matches!(self.kind, DeclaredKind::Value | DeclaredKind::Property);
        is_value && (self.is_opaque() || (self.is_open && self.members.is_empty()))
    }

    /// Whether it is a type that is made of its `value_types`, its own members and its signatures alone.
    pub fn is_alias_of_known_types(&self) -> bool {
        self.kind == DeclaredKind::Interface
            && !self.value_types.is_empty()
            && self.bases.is_empty()
            && !self.is_open
    }

    pub fn has(&self, term: &Term) -> bool {
        self.terms.contains(term)
    }

    pub fn generics(&self) -> Option<&[Generic]> {
        self.terms.iter().find_map(|term| match term {
            Term::Generics(all) => Some(&all[..]),
            _ => None,
        })
    }

    pub fn has_receiver(&self) -> bool {
        self.terms.iter().any(|it| matches!(it, Term::Receiver(_)))
    }

    /// Of several declarations of one name, the greatest counts.
    pub(super) fn rank(&self) -> (bool, Visible, bool) {
        (
            self.is_declared(),
            self.visible,
            !self.has(&Term::OtherPlatform),
        )
    }
}

impl Route {
    pub fn new(start: Start, path: &[String]) -> Self {
        Route {
            start,
            path: path.to_vec(),
            progress: Cell::new(Progress::Waiting),
            import: None,
        }
    }
}

impl<'a> std::ops::Index<ItemId> for Namespaces<'a> {
    type Output = Item<'a>;

    fn index(&self, id: ItemId) -> &Item<'a> {
        &self.items[id.0]
    }
}

impl std::ops::IndexMut<ItemId> for Namespaces<'_> {
    fn index_mut(&mut self, id: ItemId) -> &mut Self::Output {
        &mut self.items[id.0]
    }
}
