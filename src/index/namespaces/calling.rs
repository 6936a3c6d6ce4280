//! The signatures that a call of an item must fit.

use super::graph::{Item, ItemId, Namespaces};
use super::lookup::NameLookup;
use crate::code::Language;
use crate::code::syntax::{
    Checking, Declared, DeclaredKind, FieldStyle, Parameter, Passing, Shape, Signature, Term, Type,
    Visible,
};

pub enum Calling {
    Known {
        /// Where they are written.
        definition: ItemId,
        signatures: Vec<Signature>,
    },
    Unknown,
    /// It is no function and no class.
    Impossible,
}

impl Namespaces<'_> {
    /// For a class, that of its constructor.
    pub fn calling(&self, id: ItemId) -> Calling {
        let id = self.called(id);
        let item = &self[id];
        match (item.kind, self.language) {
            (DeclaredKind::Class, Language::Python) => self.python_constructor(id),
            (DeclaredKind::Class, Language::JavaScript) => self.of_member(id, "constructor"),
            (DeclaredKind::Class | DeclaredKind::Variant, _)
                if item.has(&Term::Shape(Shape::Tuple)) =>
            {
                self.of_tuple(id)
            }
            _ if !item.signatures.is_empty() => self.own(id),
            (
                DeclaredKind::Module
                | DeclaredKind::Enum
                | DeclaredKind::Variant
                | DeclaredKind::Class,
                _,
            ) if !item.is_open && item.bases.is_empty() => Calling::Impossible,
            (DeclaredKind::Function, _) | (_, Language::Rust) => Calling::Unknown,
            _ => self.calling_of_object(id),
        }
    }

    /// Of an object that has this type.
    pub fn calling_of_object(&self, id: ItemId) -> Calling {
        if self.language == Language::Python {
            return self.of_member(id, "__call__");
        }
        let mut sources = std::iter::once(id).chain(self.all_sources(id));
        match sources.find(|&it| !self[it].signatures.is_empty()) {
            Some(callable) => self.own(callable),
            None if self.is_plain_interface(id) => Calling::Impossible,
            None => self.of_member(id, "constructor"),
        }
    }

    fn is_plain_interface(&self, id: ItemId) -> bool {
        let mut all = std::iter::once(id).chain(self.all_sources(id));
        all.all(|it| self[it].kind == DeclaredKind::Interface)
            && self.find(id, "constructor") == NameLookup::Missing
    }

    /// A CommonJS module is whatever it exports as a whole.
    pub fn called(&self, id: ItemId) -> ItemId {
        let mut seen = vec![id];
        while let Some(next) = self
            .whole(seen[seen.len() - 1])
            .filter(|it| !seen.contains(it))
        {
            seen.push(next);
        }
        seen[seen.len() - 1]
    }

    fn own(&self, definition: ItemId) -> Calling {
        let signatures: Vec<Signature> = self[definition]
            .signatures
            .iter()
            .copied()
            .cloned()
            .collect();
        if signatures.is_empty() {
            return Calling::Unknown;
        }
        Calling::Known {
            definition,
            signatures,
        }
    }

    fn of_member(&self, owner: ItemId, name: &str) -> Calling {
        match self.find(owner, name) {
            NameLookup::Found { meant, .. } => self.own(meant),
            _ => Calling::Unknown,
        }
    }

    fn of_tuple(&self, definition: ItemId) -> Calling {
        let fields =
            (0..).map_while(|it: usize| self[definition].members.get(&Declared::field_name(it)));
        let parameter = |&field: &ItemId| Parameter {
            demand: self[field]
                .value_types
                .first()
                .map_or(Type::Unknown, |&it| it.clone()),
            ..Parameter::new(
                self[field].name.trim_start_matches(Declared::FIELD),
                Passing::ByPosition,
            )
        };
        let signature = Signature {
            parameters: fields.map(parameter).collect(),
            checking: Checking::Names,
            ..Signature::default()
        };
        Calling::Known {
            definition,
            signatures: vec![signature],
        }
    }

    /// The first `__init__` in the order of its bases, whether it is written or made from fields.
    fn python_constructor(&self, class: ItemId) -> Calling {
        let has_say = |it: &Item<'_>| {
            it.has_plain_base
                || !it.terms.is_empty()
                || ["__init__", "__new__"]
                    .iter()
                    .any(|&name| it.members.contains_key(name))
        };
        let class = self.first_base(class, has_say);
        let has_init = |it: ItemId| self[it].members.contains_key("__init__");
        if has_init(class) {
            return self.of_member(class, "__init__");
        }
        let inheritance = self.inheritance(class, Visible::Unlisted);
        let order =
            Vec::from_iter(std::iter::once(class).chain(inheritance.sources.iter().copied()));
        let has_style = |it: ItemId, style| self[it].has(&Term::Fields(style));
        let is_model = order.iter().any(|&it| has_style(it, FieldStyle::Model));
        for (position, &own) in order.iter().enumerate() {
            if has_init(own) {
                return self.of_member(own, "__init__");
            }
            if is_model || has_style(own, FieldStyle::Positional) {
                let mut holders = order[position..].to_vec();
                holders.retain(|&it| is_model || has_style(it, FieldStyle::Positional));
                // A base in another package may have fields too.
                return self.of_fields(own, &holders, inheritance.is_uncertain && !is_model);
            }
        }
        let is_bare = |&it: &ItemId| {
            !self[it].has_plain_base
                && !self[it].members.contains_key("__new__")
                && self[it].terms.is_empty()
        };
        if inheritance.is_uncertain
            || inheritance.may_have_bare("__init__")
            || !order.iter().all(is_bare)
        {
            return self.of_member(class, "__new__");
        }
        self.of_fields(class, &[], false)
    }

    /// A field that is declared again keeps its place.
    fn of_fields(&self, definition: ItemId, holders: &[ItemId], may_have_more: bool) -> Calling {
        let lists = holders.iter().rev().flat_map(|&it| &self[it].signatures);
        let mut parameters: Vec<Parameter> = Vec::new();
        for field in lists.flat_map(|it| &it.parameters) {
            match parameters.iter_mut().find(|it| it.name == field.name) {
                Some(known) => known.clone_from(field),
                None => parameters.push(field.clone()),
            }
        }
        parameters.sort_by_key(|it| !it.has_position());
        let written = |it: &Parameter| {
            it.default
                .as_ref()
                .map_or(it.name.clone(), |default| format!("{}={default}", it.name))
        };
        let mut parts: Vec<String> = parameters.iter().map(written).collect();
        if let Some(first) = parameters.iter().position(|it| !it.has_position()) {
            parts.insert(first, "*".to_owned());
        }
        parameters.extend(may_have_more.then(|| Parameter::new("**inherited", Passing::MoreNames)));
        let signature = Signature {
            text: format!("({})", parts.join(", ")),
            parameters,
            ..Signature::default()
        };
        Calling::Known {
            definition,
            signatures: vec![signature],
        }
    }
}
