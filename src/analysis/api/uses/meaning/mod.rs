//! What each step in the project's code stands for, against one version of the package.

mod members;
mod own;
mod results;

use foldhash::HashMap;

use super::importers::Importers;
use crate::analysis::api::differences::Named;
use crate::code::Language;
use crate::code::syntax::{Literal, Loader, Mention, MentionId, References, Step, Term, Type};
use crate::index::namespaces::{ItemId, Layer, Namespaces};
use crate::index::{FileId, Index};

/// Of values that each come from the next. Past it a value counts as not known.
const MOST_DEPTH: usize = 100;
/// The language's own objects whose names are in lower case.
const GLOBALS: [&str; 7] = ["console", "process", "object", "dict", "list", "str", "int"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: FileId,
    pub mention: MentionId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning<'a> {
    Unknown,
    /// It is the language's, or another package's.
    Foreign,
    Literal(&'a Literal),
    /// It came from the package, which does not say what it is.
    Opaque,
    Item(Reached),
    /// The package has no such name, or module. `owner` is where it was sought.
    Absent {
        owner: Option<ItemId>,
        is_certain: bool,
    },
    Instance(ItemId),
    /// Such as a promise or a `Result`, which may hold something of the package.
    Wrapper {
        scope: ItemId,
        of: &'a Type,
        receiver: Option<ItemId>,
    },
    OwnModule(FileId),
    /// A class, an object or a function of the project.
    Own(Site),
    OwnInstance(Site),
    /// The same, with only what it inherits.
    OwnSuper(Site),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Reached {
    pub named: Named,
    /// What it is a member of.
    pub owner: Option<ItemId>,
    /// Whether a call gives it its object as the first argument.
    pub is_unbound: bool,
    /// Set for CommonJS that `import` loads, whose default is then the module as a whole.
    pub is_own_default: bool,
}

pub struct Evaluator<'a> {
    pub importers: &'a Importers<'a>,
    pub index: Index<'a>,
    pub all: &'a Namespaces<'a>,
    layer: Layer,
    known: HashMap<Site, Meaning<'a>>,
    /// The members of the project's modules and classes.
    own_members: HashMap<(Owner, String), Meaning<'a>>,
    /// By file, the Rust traits whose methods it can call.
    traits: HashMap<FileId, Vec<ItemId>>,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Module(FileId),
    /// With whether it is asked of an object.
    BasesOf(Site, bool),
}

impl Site {
    pub fn beside(self, mention: MentionId) -> Site {
        Site { mention, ..self }
    }
}

impl Meaning<'_> {
    /// Nothing of the package is known to be there.
    pub fn is_unknown(self) -> bool {
        self.weight() < 3
    }

    /// Of several values of one variable, the greatest counts.
    fn weight(self) -> u8 {
        match self {
            Meaning::Foreign | Meaning::Literal(_) => 0,
            Meaning::Unknown => 1,
            Meaning::Opaque => 2,
            _ => 3,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(
        importers: &'a Importers<'a>,
        index: Index<'a>,
        all: &'a Namespaces<'a>,
        layer: Layer,
    ) -> Self {
        Evaluator {
            importers,
            index,
            all,
            layer,
            known: HashMap::default(),
            own_members: HashMap::default(),
            traits: HashMap::default(),
            depth: 0,
        }
    }

    pub fn references(&self, file: FileId) -> Option<&'a References> {
        self.importers.project.file(file).references()
    }

    pub fn mention(&self, site: Site) -> Option<&'a Mention> {
        Some(&self.references(site.file)?[site.mention])
    }

    pub fn meaning(&mut self, site: Site) -> Meaning<'a> {
        if let Some(&known) = self.known.get(&site) {
            return known;
        }
        // One that is being worked out reads as unknown, which ends a ring.
        self.known.insert(site, Meaning::Unknown);
        let meaning = self.deeper(|it| it.work_out(site));
        self.known.insert(site, meaning);
        meaning
    }

    /// What is too deep to follow may be the package's.
    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Meaning<'a>) -> Meaning<'a> {
        if self.depth == MOST_DEPTH {
            return Meaning::Opaque;
        }
        self.depth += 1;
        let meaning = work(self);
        self.depth -= 1;
        meaning
    }

    fn work_out(&mut self, site: Site) -> Meaning<'a> {
        let Some(mention) = self.mention(site) else {
            return Meaning::Unknown;
        };
        let mut of = |id: &MentionId| self.meaning(site.beside(*id));
        match &mention.step {
            Step::Unknown
            | Step::ComputedModule
            | Step::ComputedMember(_)
            | Step::TypeArguments { .. }
            | Step::Element { .. }
            | Step::Match(_) => Meaning::Unknown,
            Step::Literal(literal) => Meaning::Literal(literal),
            Step::Module { specifier, loader } => self.module(site.file, specifier, *loader),
            Step::WithDefault(module) => match of(module) {
                Meaning::Item(it) => Meaning::Item(Reached {
                    is_own_default: true,
                    ..it
                }),
                other => other,
            },
            Step::Name(name) => self.free_name(site.file, name),
            Step::Member { object, name } => {
                let object = of(object);
                self.member_in(site.file, object, name)
            }
            Step::Call { callee, .. } => {
                let callee = of(callee);
                self.result(callee)
            }
            Step::Awaited(value) => {
                let value = of(value);
                self.held(value, &["Promise", "PromiseLike", "Awaitable"])
                    .unwrap_or(value)
            }
            Step::Unwrapped(value) => {
                let value = of(value);
                let fallback = if value.weight() > 1 {
                    Meaning::Opaque
                } else {
                    Meaning::Unknown
                };
                self.held(value, &["Result", "Option"]).unwrap_or(fallback)
            }
            Step::Instance(class) | Step::Fields { of: class, .. } => {
                let class = of(class);
                self.instance(class)
            }
            Step::Super(class) => Meaning::OwnSuper(site.beside(*class)),
            Step::Variable(values) => {
                let given = values.iter().rev().filter(|it| **it != MentionId::UNKNOWN);
                given
                    .map(of)
                    .max_by_key(|it| it.weight())
                    .unwrap_or(Meaning::Unknown)
            }
            Step::Function { .. } | Step::Object(_) | Step::Class { .. } => Meaning::Own(site),
        }
    }

    fn module(&mut self, file: FileId, specifier: &str, loader: Loader) -> Meaning<'a> {
        let language = self.importers.language;
        let Some(own) = self.importers.own_specifier(specifier) else {
            let found = self
                .index
                .resolve(self.index.path(file), language, specifier)
                .module();
            // A path through an alias of a bundler leads somewhere in the project.
            let is_local = specifier.starts_with(['.', '~', '#', '$'])
                || specifier.starts_with("@/")
                || language == Language::Rust;
            return found.map_or(
                if is_local {
                    Meaning::Unknown
                } else {
                    Meaning::Foreign
                },
                Meaning::OwnModule,
            );
        };
        let entry = self.all.entries.get(&own);
        if let Some(&module) = entry.and_then(|it| it.modules.get(&(self.layer, loader))) {
            return Meaning::Item(Reached {
                named: Named::plainly(module),
                owner: None,
                is_unbound: false,
                is_own_default: language == Language::JavaScript
                    && loader == Loader::Import
                    && !self.all[module].has(&Term::EsModule),
            });
        }
        // A package may have only code, or only declarations.
        let mut keys = self.all.entries.values().flat_map(|it| it.modules.keys());
        let has_code = keys.any(|(layer, _)| *layer == Layer::Code) || self.all.entries.is_empty();
        if has_code != (self.layer == Layer::Code) {
            return Meaning::Foreign;
        }
        // Several Python packages may share a folder at the top.
        let mut outer = own
            .rmatch_indices('.')
            .filter_map(|(end, _)| self.all.entries.get(&own[..end]));
        let owner = outer
            .next()
            .filter(|_| language == Language::Python)
            .and_then(|it| it.modules.values().next().copied());
        match owner {
            Some(owner) if self.all[owner].place.is_none() && !self.all[owner].is_open => {
                Meaning::Absent {
                    owner: None,
                    is_certain: true,
                }
            }
            _ => Meaning::Absent {
                owner,
                is_certain: true,
            },
        }
    }

    fn free_name(&mut self, file: FileId, name: &str) -> Meaning<'a> {
        if self.all.language == Language::Rust {
            if self.importers.own_specifier(name).is_some() {
                return self.module(file, name, Loader::Import);
            }
            // `#[macro_use]` on the crate brings its macros to every file.
            let root = self
                .all
                .entries
                .values()
                .flat_map(|it| it.modules.values())
                .next();
            if let Some(&root) = root.filter(|_| name.ends_with('!')) {
                return self.member_of_item(root, name, false);
            }
        }
        // Another script, or a framework, may have set it.
        let is_variable = self.all.language != Language::Rust
            && name.starts_with(char::is_lowercase)
            && !GLOBALS.contains(&name);
        // JavaScript's `export *` brings no name into its own file.
        let opened =
            (self.all.language != Language::JavaScript).then(|| self.opened_name(file, name));
        opened.flatten().unwrap_or(if is_variable {
            Meaning::Unknown
        } else {
            Meaning::Foreign
        })
    }

    fn opened_name(&mut self, file: FileId, name: &str) -> Option<Meaning<'a>> {
        let mut absent = None;
        for &mention in self.references(file)?.opened.iter().rev() {
            let module = self.meaning(Site { file, mention });
            match self.deeper(|it| it.member(module, name)) {
                missing @ Meaning::Absent { .. } => absent = Some(missing),
                Meaning::Foreign | Meaning::Unknown | Meaning::Opaque => {}
                found => return Some(found),
            }
        }
        absent
    }
}
