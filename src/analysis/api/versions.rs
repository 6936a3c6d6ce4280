//! The namespaces of both versions, and the questions that need both.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::base::side::{Pair, Side};
use crate::code::syntax::{DeclaredKind, Type};
use crate::compare::Place;
use crate::index::namespaces::{Item, ItemId, Namespaces, Target};

/// What C's types are on Linux on x86-64.
const C_TYPES: [(&str, &str); 13] = [
    ("c_char", "i8"),
    ("c_schar", "i8"),
    ("c_uchar", "u8"),
    ("c_short", "i16"),
    ("c_ushort", "u16"),
    ("c_int", "i32"),
    ("c_uint", "u32"),
    ("c_long", "i64"),
    ("c_ulong", "u64"),
    ("c_longlong", "i64"),
    ("c_ulonglong", "u64"),
    ("c_float", "f32"),
    ("c_double", "f64"),
];

pub struct Versions<'a> {
    sides: Pair<&'a Namespaces<'a>>,
    exported: Pair<OnceCell<HashSet<ItemId>>>,
    /// The dependencies that move to an incompatible version, as code names them.
    pub moved: HashSet<String>,
}

/// A type, with the item in whose declaration it is written.
#[derive(Clone, Copy)]
pub struct Written<'t> {
    pub scope: ItemId,
    pub of: &'t Type,
}

impl<'t> Written<'t> {
    pub fn choices(self) -> impl Iterator<Item = Written<'t>> {
        let all = self.of.choices().into_iter();
        all.map(move |of| Written { of, ..self })
    }
}

impl<'a> Versions<'a> {
    pub fn new(sides: Pair<&'a Namespaces<'a>>, moved: HashSet<String>) -> Self {
        Versions {
            sides,
            exported: Pair::default(),
            moved,
        }
    }

    pub fn side(&self, side: Side) -> &'a Namespaces<'a> {
        self.sides[side]
    }

    pub fn items(&self, ids: Pair<ItemId>) -> Pair<&'a Item<'a>> {
        Pair::from_fn(|side| &self.sides[side][ids[side]])
    }

    pub fn place(&self, side: Side, id: ItemId) -> Option<Place> {
        let place = self.sides[side][id].place?;
        Some(Place {
            file: place.file,
            side,
            line: place.line,
        })
    }

    /// Whether some public path leads to it.
    pub fn is_exported(&self, side: Side, id: ItemId) -> bool {
        self.exported[side]
            .get_or_init(|| exported(self.sides[side]))
            .contains(&id)
    }

    /// Users cannot implement a trait that needs one which they cannot name.
    pub fn is_sealed(&self, side: Side, id: ItemId) -> bool {
        let all = self.sides[side];
        let is_private = |it: ItemId| !self.is_exported(side, it);
        all[id].kind == DeclaredKind::Interface && all.all_sources(id).into_iter().any(is_private)
    }

    /// False only if they surely differ. An old name may now be an alias of the new one.
    pub fn may_be_same(&self, types: Pair<Written<'_>>) -> bool {
        self.are_alike(types, Type::MOST_LEVELS)
    }

    fn are_alike(&self, types: Pair<Written<'_>>, levels: usize) -> bool {
        let Some(levels) = levels.checked_sub(1) else {
            return true;
        };
        let alike =
            |old: Written<'_>, new: Written<'_>| self.are_alike(Pair::new(old, new), levels);
        let is_same_name =
            types.old.of.name().is_some() && types.old.of.name() == types.new.of.name();
        let plain = Pair::from_fn(|side| match types[side] {
            Written { scope, of } if is_same_name => (scope, of.clone()),
            written => self.plain(side, written),
        });
        let part = |side: Side, of| Written {
            scope: plain[side].0,
            of,
        };
        match (&plain.old.1, &plain.new.1) {
            (Type::Unknown, _)
            | (_, Type::Unknown)
            | (Type::Keys(_) | Type::Picked { .. }, Type::Keys(_) | Type::Picked { .. }) => true,
            (Type::Text(old), Type::Text(new)) => old == new,
            (Type::Several(_), _) | (_, Type::Several(_)) => {
                plain.old.1.choices().into_iter().all(|old| {
                    plain
                        .new
                        .1
                        .choices()
                        .into_iter()
                        .any(|new| alike(part(Side::Old, old), part(Side::New, new)))
                })
            }
            (Type::Template(old), Type::Template(new)) => old == new,
            (Type::Text(_), new) => new.name() == Some("string"),
            (_, Type::Text(_) | Type::Template(_)) => false,
            (
                Type::Named {
                    arguments: olds, ..
                },
                Type::Named {
                    arguments: news, ..
                },
            ) if plain.old.1.name() == plain.new.1.name() => {
                let is_tuple = plain.old.1.name() == Some("()");
                (!is_tuple || olds.len() == news.len())
                    && olds
                        .iter()
                        .zip(news)
                        .all(|(old, new)| alike(part(Side::Old, old), part(Side::New, new)))
            }
            _ => self.is_renamed(types, &plain.new.1),
        }
    }

    /// Whether the old type's name is now an alias of `new`.
    fn is_renamed(&self, types: Pair<Written<'_>>, new: &Type) -> bool {
        let old_name = Written {
            of: types.old.of,
            ..types.new
        };
        let (_, meant) = self.plain(Side::New, old_name);
        meant.name().is_some() && meant.name() == new.name()
    }

    /// The parts of a union, with those of each alias in it that only lists other types.
    pub fn all_choices<'t>(&'t self, side: Side, written: Written<'t>) -> Vec<Written<'t>> {
        let all = self.sides[side];
        let is_list = |id: ItemId| {
            let item = &all[id];
            item.is_alias_of_known_types() && item.members.is_empty() && item.signatures.is_empty()
        };
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        let mut waiting = Vec::from_iter(written.choices());
        while let Some(choice) = waiting.pop() {
            match all.class_of(choice.scope, choice.of) {
                Target::Inside(scope) if is_list(scope) => {
                    let types = all[scope]
                        .value_types
                        .iter()
                        .filter(|_| !seen.contains(&scope));
                    waiting.extend(types.flat_map(|&of| Written { scope, of }.choices()));
                    seen.insert(scope);
                }
                _ => found.push(choice),
            }
        }
        found
    }

    /// Without aliases, and with `Self` spelled out.
    pub fn plain(&self, side: Side, written: Written<'_>) -> (ItemId, Type) {
        let all = self.sides[side];
        let own_name = || {
            Some(Type::named(
                &all[all[written.scope].parent?].name,
                Vec::new(),
            ))
        };
        let own = (*written.of == Type::Receiver).then(own_name).flatten();
        let (scope, expanded) = all.expanded(written.scope, own.as_ref().unwrap_or(written.of));
        match C_TYPES
            .iter()
            .find(|(name, _)| expanded.name() == Some(name))
        {
            Some((_, primitive)) => (scope, Type::named(primitive, Vec::new())),
            None => (scope, expanded),
        }
    }
}

fn exported(all: &Namespaces<'_>) -> HashSet<ItemId> {
    let public = all.entries.values().filter(|it| it.is_public);
    all.exported_by(public.flat_map(|it| it.modules.values().copied()).collect())
}
