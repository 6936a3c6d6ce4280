//! What a name means as a member of an item.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::graph::{ItemId, Namespaces, Progress, Start, Target};
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Term, Type, Visible};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameLookup {
    /// The name's own item, and what that stands for. They are the same where it leads out of the package.
    Found {
        named: ItemId,
        meant: ItemId,
    },
    /// It may come from something that was not seen.
    Uncertain,
    /// It may be a member of one of the language's own types.
    Builtin,
    Missing,
}

/// In TypeScript a constant and a type can share a name, and each has its own members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NamedAs {
    Value,
    Type,
}

impl NameLookup {
    pub fn meant(self) -> Option<ItemId> {
        match self {
            NameLookup::Found { meant, .. } => Some(meant),
            _ => None,
        }
    }
}

impl Namespaces<'_> {
    /// As a user would look for it.
    pub fn find(&self, owner: ItemId, name: &str) -> NameLookup {
        self.find_among(owner, name, Visible::Unlisted)
    }

    /// Where to seek a member of the item: itself, unless it is both a constant and a type.
    pub fn holder(&self, id: ItemId, named_as: NamedAs, name: &str) -> ItemId {
        let item = &self[id];
        if item.constant_types.is_empty()
            || (named_as == NamedAs::Type && item.members.contains_key(name))
        {
            return id;
        }
        let is_meant =
            |it: &&&Type| item.constant_types.contains(it) == (named_as == NamedAs::Value);
        let mut meant = item.value_types.iter().filter(is_meant);
        let holder = meant.find_map(|it| match self.class_of(id, it) {
            Target::Inside(class) if self.find(class, name) != NameLookup::Missing => Some(class),
            _ => None,
        });
        holder.unwrap_or(id)
    }

    pub(super) fn find_among(&self, owner: ItemId, name: &str, visible: Visible) -> NameLookup {
        let owner = self.first_base(owner, |it| it.members.contains_key(name));
        let item = &self[owner];
        let own = [item.members.get(name), item.modules.get(name)]
            .into_iter()
            .flatten()
            .copied();
        let own = own
            .filter(|&it| self[it].visible >= visible)
            .min_by_key(|&it| !self[it].is_declared());
        if let Some(named) =
            own.filter(|&it| self[it].is_declared() && !self[it].has(&Term::OtherPlatform))
        {
            return self.found(named);
        }
        if let Some(import) = self.import_of_macro(owner, name, visible) {
            return self.found(import);
        }
        let inheritance = self.inheritance(owner, visible);
        let candidates = inheritance.names.get(name).copied().into_iter().chain(own);
        match candidates.max_by_key(|&it| self[it].rank()) {
            Some(named) if self[named].is_declared() => self.found(named),
            _ if let Some(named) = self.find_macro(owner, name, visible) => self.found(named),
            Some(hint) => self.hinted(hint),
            None if let Some(answer) = self.find_outside(&inheritance.outer, name) => answer,
            None if item.is_open || item.is_opaque() || inheritance.is_uncertain => {
                NameLookup::Uncertain
            }
            None if inheritance.may_have_bare(name) => NameLookup::Builtin,
            None => NameLookup::Missing,
        }
    }

    /// A Rust macro is imported without its `!`.
    fn find_macro(&self, module: ItemId, name: &str, visible: Visible) -> Option<ItemId> {
        let is_possible = self.language == Language::Rust
            && self[module].kind == DeclaredKind::Module
            && !name.ends_with('!');
        match is_possible.then(|| self.find_among(module, &format!("{name}!"), visible))? {
            NameLookup::Found { named, .. } => Some(named),
            _ => None,
        }
    }

    /// The module's import that a name with a `!` means.
    fn import_of_macro(&self, module: ItemId, name: &str, visible: Visible) -> Option<ItemId> {
        let import = *self[module].members.get(name.strip_suffix('!')?)?;
        let Target::Inside(meant) = self.follow(self[import].route.as_ref()?) else {
            return None;
        };
        (self[import].visible >= visible && self[meant].name.ends_with('!')).then_some(import)
    }

    fn find_outside(&self, modules: &[ItemId], name: &str) -> Option<NameLookup> {
        let mut answers = modules
            .iter()
            .map(|&it| self.find_among(it, name, Visible::Inside));
        answers.find(|it| *it != NameLookup::Missing)
    }

    fn found(&self, named: ItemId) -> NameLookup {
        let meant = match self[named].route.as_ref().map(|it| self.follow(it)) {
            Some(Target::Inside(meant)) => meant,
            _ if self.is_dangling(named) => return NameLookup::Missing,
            _ => named,
        };
        NameLookup::Found { named, meant }
    }

    /// Whether it re-exports a name that another module surely does not have.
    fn is_dangling(&self, id: ItemId) -> bool {
        let Some(route) = &self[id].route else {
            return false;
        };
        let (Start::Module(module), [name]) = (route.start, &route.path[..]) else {
            return false;
        };
        self.language == Language::JavaScript
            && matches!(route.progress.get(), Progress::Done(_))
            && name != "default"
            && self.whole_name(module).is_none()
            && !self[module].members.contains_key(name)
            && !self.is_uncertain(module)
            && !self
                .inheritance(module, Visible::Unlisted)
                .names
                .contains_key(name)
    }

    /// An attribute that a method sets is there. A name that a module only lists may come from one of its globs.
    fn hinted(&self, mut hint: ItemId) -> NameLookup {
        let mut seen = HashSet::default();
        while let Some(holder) = self[hint].parent.filter(|&it| seen.insert(it)) {
            let is_attribute =
                self[holder].kind == DeclaredKind::Class && self.language != Language::Rust;
            if is_attribute || self[hint].is_declared() {
                return self.found(hint);
            }
            match self
                .inheritance(holder, Visible::Unlisted)
                .names
                .get(&self[hint].name)
            {
                Some(&next) => hint = next,
                None => break,
            }
        }
        NameLookup::Uncertain
    }

    /// Those that it declares itself, or takes in by a glob.
    pub fn own_names(&self, owner: ItemId) -> BTreeSet<&str> {
        let is_glob_only = self[owner].kind == DeclaredKind::Module && self[owner].bases.is_empty();
        self.names(owner, is_glob_only)
    }

    /// With those that it inherits.
    pub fn public_names(&self, owner: ItemId) -> BTreeSet<&str> {
        self.names(owner, true)
    }

    fn names(&self, owner: ItemId, has_inherited: bool) -> BTreeSet<&str> {
        let item = &self[owner];
        let mut all = Vec::from_iter(item.members.values().chain(item.modules.values()).copied());
        if has_inherited {
            all.extend(self.inheritance(owner, Visible::Public).names.values());
        }
        all.retain(|&it| self[it].visible == Visible::Public);
        all.into_iter().map(|it| self[it].name.as_str()).collect()
    }

    /// All that a path of public names leads to from these modules.
    pub fn exported_by(&self, mut waiting: Vec<ItemId>) -> HashSet<ItemId> {
        let mut seen = HashSet::default();
        while let Some(id) = waiting.pop() {
            if seen.insert(id) && self[id].kind == DeclaredKind::Module {
                let names = self.public_names(id).into_iter();
                waiting.extend(names.filter_map(|name| self.find(id, name).meant()));
            }
        }
        seen
    }

    /// What `module.exports =` or `export =` is given.
    pub fn whole(&self, module: ItemId) -> Option<ItemId> {
        self.found(self.whole_name(module)?).meant()
    }

    fn whole_name(&self, module: ItemId) -> Option<ItemId> {
        let mut scopes = self[module].locals.iter();
        scopes.find_map(|&it| self[it].members.get(Declared::WHOLE).copied())
    }
}
