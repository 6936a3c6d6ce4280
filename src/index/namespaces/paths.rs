//! Where a path or a type leads, from the scope that it is written in.

use super::graph::{ItemId, Namespaces, Progress, Route, Start, Target};
use super::lookup::NameLookup;
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Key, Term, Type, Visible};
use foldhash::HashSet;

/// Of aliases that each lead through the next. Past it a name counts as not seen.
const MOST_DEPTH: usize = 200;

/// A value of one of these has the members of what it holds.
const POINTERS: [&str; 5] = ["&", "&mut", "Box", "Rc", "Arc"];

impl Namespaces<'_> {
    /// What a value of this type has the members of. `scope` is the item in whose declaration it is written.
    pub fn class_of(&self, scope: ItemId, written: &Type) -> Target {
        match written {
            Type::Partial(whole) => self.class_of(scope, whole),
            Type::Named { arguments, .. }
                if self.language == Language::Rust
                    && written.name().is_some_and(|it| POINTERS.contains(&it)) =>
            {
                arguments
                    .first()
                    .map_or(Target::Outside, |it| self.class_of(scope, it))
            }
            Type::Named { path, .. } => match self.resolve_type(scope, path) {
                Target::Inside(it)
                    if self[it].kind == DeclaredKind::Function
                        && self.language == Language::Python =>
                {
                    Target::Outside
                }
                Target::Outside if self.language == Language::Rust => Target::Builtin,
                target => target,
            },
            Type::Receiver => self[scope]
                .parent
                .map_or(Target::Outside, |it| self.own_type(it)),
            Type::Text(_) | Type::Template(_) | Type::Callback(_) => Target::Builtin,
            Type::Unknown | Type::Several(_) | Type::Keys(_) | Type::Picked { .. } => {
                Target::Outside
            }
        }
    }

    /// With the functions and the objects in it, which an item keeps as its own signatures and members.
    pub fn whole_type(&self, id: ItemId) -> Type {
        let item = &self[id];
        let key = |(name, member): (&String, &ItemId)| Key {
            name: name.clone(),
            is_required: self[*member].has(&Term::Required) && !item.has(&Term::Union),
            demand: self.whole_type(*member),
        };
        let named = item.value_types.iter().flat_map(|it| it.choices());
        let mut choices = Vec::from_iter(named.cloned());
        choices.extend(item.signatures.first().map(|it| it.as_callback()));
        if !item.members.is_empty() {
            choices.push(Type::Keys(item.members.iter().map(key).collect()));
        }
        if item.is_open || !item.bases.is_empty() || choices.is_empty() {
            choices.push(Type::Unknown);
        }
        Type::any_of(choices)
    }

    /// The search for a name may lead through the very type that has it.
    fn resolve_type(&self, scope: ItemId, path: &[String]) -> Target {
        let depth = self.memo.depth.get();
        if depth >= MOST_DEPTH || !self.memo.typed.borrow_mut().insert(scope) {
            self.memo.cuts.set(self.memo.cuts.get() + 1);
            return Target::Builtin;
        }
        self.memo.depth.set(depth + 1);
        let target = self.resolve(Start::Scope(self[scope].parent.unwrap_or(scope)), path);
        self.memo.depth.set(depth);
        self.memo.typed.borrow_mut().remove(&scope);
        target
    }

    /// The type that an `impl` is of, or else the item itself.
    pub(super) fn own_type(&self, holder: ItemId) -> Target {
        self[holder]
            .route
            .as_ref()
            .map_or(Target::Inside(holder), |it| self.follow(it))
    }

    pub(super) fn follow(&self, route: &Route) -> Target {
        let depth = self.memo.depth.get();
        let cuts = self.memo.cuts.get();
        match route.progress.get() {
            Progress::Done(target) => return target,
            Progress::Waiting if depth < MOST_DEPTH => {}
            Progress::Waiting | Progress::Following => {
                self.memo.cuts.set(cuts + 1);
                return Target::Outside;
            }
        }
        route.progress.set(Progress::Following);
        self.memo.depth.set(depth + 1);
        let target = self.resolve(route.start, &route.path);
        self.memo.depth.set(depth);
        route.progress.set(Progress::Done(target));
        target
    }

    fn resolve(&self, start: Start, path: &[String]) -> Target {
        let named = match self.locate(start, path) {
            Target::Inside(named) => named,
            elsewhere => return elsewhere,
        };
        match &self[named].route {
            Some(route) => self.follow(route),
            None if self[named].is_declared() && self[named].kind != DeclaredKind::Alias => {
                Target::Inside(named)
            }
            None => Target::Outside,
        }
    }

    /// The item that the last name is, which may be an alias.
    fn locate(&self, start: Start, path: &[String]) -> Target {
        let (mut at, rest) = match (start, path) {
            (Start::Module(module), _) => (Target::Inside(module), path),
            (Start::Scope(scope), [first, rest @ ..]) => {
                (self.first_step(scope, first, !rest.is_empty()), rest)
            }
            (Start::Scope(_) | Start::Outside, _) => return Target::Outside,
        };
        for (position, name) in rest.iter().enumerate() {
            let Target::Inside(named) = at else { break };
            let Target::Inside(owner) = self.own_type(named) else {
                return Target::Outside;
            };
            at = self
                .step(owner, name, position + 1 < rest.len())
                .unwrap_or(Target::Outside);
        }
        at
    }

    fn first_step(&self, scope: ItemId, name: &str, is_prefix: bool) -> Target {
        let mut scopes: Vec<ItemId> = Vec::new();
        for outer in self.ancestors(scope) {
            scopes.extend(&self[outer].locals);
            let is_class_body = outer == scope && self.language == Language::Python;
            // The members of the class that a namespace is merged with are not in scope.
            let is_type =
                |it: &ItemId| self[*it].kind.is_type() || self[*it].kind == DeclaredKind::Module;
            let is_in_namespace =
                self[outer].has_namespace && self[outer].members.get(name).is_some_and(is_type);
            if self[outer].kind == DeclaredKind::Module || is_class_body || is_in_namespace {
                scopes.push(outer);
            }
        }
        if self.language == Language::Rust {
            // A module does not see the names around it. In the first edition, a path starts at the root.
            scopes = scopes
                .first()
                .into_iter()
                .chain(scopes.last())
                .copied()
                .collect();
            if let [own, root] = scopes[..]
                && !self[own].modules.contains_key(name)
                && let Some(&other) = self.extern_crates.get(&(root, name.to_owned()))
            {
                return Target::Inside(other);
            }
        }
        let is_in_scope =
            |it: &Target| !matches!(it, Target::Inside(id) if self[*id].has(&Term::ExportOnly));
        let mut answers = scopes
            .into_iter()
            .filter_map(|it| self.step(it, name, is_prefix))
            .filter(is_in_scope);
        let mut fallback = Target::Builtin;
        let inside = answers.find(|&it| {
            fallback = it;
            it != Target::Outside
        });
        inside.unwrap_or(fallback)
    }

    /// `None` if it surely has no such name.
    fn step(&self, owner: ItemId, name: &str, is_prefix: bool) -> Option<Target> {
        let item = &self[owner];
        let module = item.modules.get(name).copied();
        let special = match name {
            _ if self.language != Language::Rust => None,
            "self" => Some(owner),
            "super" => item.parent,
            "crate" => self.ancestors(owner).last(),
            _ => None,
        };
        // In `from . import a` and `use a::a`, the name is not the alias that is being followed.
        let is_followed = |it: &ItemId| {
            self[*it]
                .route
                .as_ref()
                .is_some_and(|it| matches!(it.progress.get(), Progress::Following))
        };
        let is_ring = item.members.get(name).is_some_and(is_followed);
        if let Some(found) = special.or(module.filter(|_| is_prefix || is_ring)) {
            return Some(Target::Inside(found));
        }
        match self.find_among(owner, name, Visible::Inside) {
            NameLookup::Found { named, .. } if !is_ring => Some(Target::Inside(named)),
            // The default import of CommonJS is the module as a whole.
            _ if name == "default" && !is_ring && self.whole(owner).is_some() => {
                Some(Target::Inside(owner))
            }
            // A global stays one in a module that may export more than was seen.
            NameLookup::Uncertain if self.language == Language::JavaScript => None,
            NameLookup::Found { .. } | NameLookup::Uncertain => Some(Target::Outside),
            NameLookup::Builtin | NameLookup::Missing => None,
        }
    }

    /// A type as the one that its aliases lead to, with the item in whose declaration that is written.
    pub fn expanded(&self, mut scope: ItemId, written: &Type) -> (ItemId, Type) {
        let mut written = written.clone();
        for _ in 0..MOST_DEPTH {
            let Type::Named { path, arguments } = &written else {
                break;
            };
            let mut at = self.locate(Start::Scope(self[scope].parent.unwrap_or(scope)), path);
            let mut name = path.last();
            let mut tried = HashSet::default();
            // An import may give it another name.
            while let Target::Inside(id) = at
                && self[id].value_types.is_empty()
                && tried.insert(id)
            {
                let Some(route) = &self[id].route else { break };
                name = route.path.last().or(name);
                at = self.locate(route.start, &route.path);
            }
            match at {
                Target::Inside(id)
                    if let [meant] = self[id].value_types[..]
                        && self[id].members.is_empty()
                        && (id != scope) =>
                {
                    scope = id;
                    written = meant.clone();
                }
                _ => {
                    return (
                        scope,
                        Type::named(name.map_or("", String::as_str), arguments.clone()),
                    );
                }
            }
        }
        (scope, written)
    }
}
