//! What an entry says besides which archive it stands for. A field counts unless its format knows that it cannot
//! alter an install.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::marker::Marker;
use super::tree::{members, nested_key, written};
use crate::base::side::Pair;

/// The environments in which a default install takes the package. Those of a group stand below this key.
const INSTALLED: &str = "installed";
const EXTRA: &str = "extra";
/// The kind of all that is copied from the manifests of bundled packages.
pub const BUNDLED: &str = "bundles";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fields {
    values: BTreeMap<String, Field>,
    /// The keys that the format copies from the package's manifest.
    pub copied: &'static [&'static str],
    /// Dependencies whose own entries say where they are installed. They are only checked against the manifest.
    pub named: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field {
    pub text: String,
    pub effect: FieldEffect,
    /// The key at its top, such as `bin`.
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FieldEffect {
    /// Any change may alter what is installed or run.
    Unknown,
    /// A range that the locked version meets. Any other such range would do as well.
    MetRange,
    /// It keeps the package off some systems, as `os` does.
    Limit,
    /// It keeps the package out of some installs, as `dev` does.
    Flag,
    /// It installs more, and nothing is lost when it goes.
    Grant,
    /// It makes code run at install.
    Hook,
    /// The package is installed where this holds.
    Scope(Marker),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldChange {
    pub key: String,
    pub values: Pair<Option<String>>,
    pub consequence: Consequence,
    /// Whether the format copies it from the package's manifest.
    pub is_copied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Consequence {
    /// Nothing more is installed. It needs no approval, but one that is given covers it.
    Harmless,
    /// The same, if the archive's manifest says so too.
    HarmlessIfTrue,
    /// The package is installed in more cases than before.
    Widens,
    Unknown,
    RunsCode,
}

impl Fields {
    /// All the members of a table but those in `known`.
    pub fn of_unknown(table: &Value, known: &[&str]) -> Self {
        let mut fields = Fields::default();
        for (key, value) in members(table).filter(|(key, _)| !known.contains(key)) {
            fields.add_value(key, value);
        }
        fields
    }

    /// A table becomes one field for each member.
    pub fn add_value(&mut self, kind: &str, value: &Value) {
        match value {
            Value::Object(table) => {
                for (name, value) in table {
                    self.add_member(kind, name, written(value), FieldEffect::Unknown);
                }
            }
            value => self.add(kind, written(value), FieldEffect::Unknown),
        }
    }

    pub fn add(&mut self, kind: &str, text: String, effect: FieldEffect) {
        self.insert(kind.to_owned(), kind, text, effect);
    }

    pub fn add_member(&mut self, kind: &str, name: &str, text: String, effect: FieldEffect) {
        self.insert(nested_key(kind, name), kind, text, effect);
    }

    /// A file can spell two fields so that they get one key. Neither may then hide the other.
    fn insert(&mut self, key: String, kind: &str, text: String, effect: FieldEffect) {
        let field = Field {
            text,
            effect,
            kind: kind.to_owned(),
        };
        match self.values.get_mut(&key) {
            None => drop(self.values.insert(key, field)),
            Some(known) if *known == field => {}
            Some(known) => {
                known.text = format!("{} | {}", known.text, field.text);
                known.effect = FieldEffect::Unknown;
            }
        }
    }

    /// No `group` is the default install, which every group comes on top of.
    pub fn add_scope(&mut self, group: Option<&str>, marker: Marker) {
        let text = marker.to_string();
        match group {
            None => self.add(INSTALLED, text, FieldEffect::Scope(marker)),
            Some(_) if self.installs_by_default(&marker) => {}
            Some(group) => self.add_member(INSTALLED, group, text, FieldEffect::Scope(marker)),
        }
    }

    /// It is installed where any of them holds.
    pub fn markers(&self) -> impl Iterator<Item = &Marker> {
        self.values
            .values()
            .filter_map(|field| match &field.effect {
                FieldEffect::Scope(marker) => Some(marker),
                _ => None,
            })
    }

    pub fn add_extra(&mut self, normal_name: &str) {
        self.add_member(
            EXTRA,
            normal_name,
            normal_name.to_owned(),
            FieldEffect::Grant,
        );
    }

    pub fn extras(&self) -> impl Iterator<Item = &str> {
        let extras = self.values.values().filter(|field| field.kind == EXTRA);
        extras.map(|field| field.text.as_str())
    }

    /// For a path at which the package is installed, though nothing asks for it there.
    pub fn add_unneeded_copy(&mut self, path: &str) {
        let text = "though nothing needs it".to_owned();
        self.add_member(
            "installed at",
            path,
            text,
            FieldEffect::Scope(Marker::ALWAYS),
        );
    }

    /// Takes in those of a package that lies in `folder` of this one, and is installed wherever this is.
    pub fn add_bundled(&mut self, folder: &str, version: &str, inner: Fields) {
        let key = nested_key(BUNDLED, folder);
        self.insert(key.clone(), BUNDLED, version.to_owned(), FieldEffect::Grant);
        for (name, field) in inner
            .iter()
            .filter(|(_, field)| field.effect != FieldEffect::Flag)
        {
            let kind = if inner.copies(field) {
                BUNDLED
            } else {
                &field.kind
            };
            let Field { text, effect, .. } = field.clone();
            self.insert(nested_key(&key, name), kind, text, effect);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Field> {
        self.values.get(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.values.iter().map(|(key, field)| (key.as_str(), field))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn copies(&self, field: &Field) -> bool {
        self.copied.contains(&field.kind.as_str())
    }

    fn installs_by_default(&self, marker: &Marker) -> bool {
        self.installs(INSTALLED, marker)
    }

    fn installs(&self, key: &str, marker: &Marker) -> bool {
        matches!(self.get(key), Some(Field { effect: FieldEffect::Scope(own), .. }) if marker.implies(own))
    }

    /// What differs from `old`, which is `None` for a new package.
    pub fn changes_since(&self, old: Option<&Fields>) -> Vec<FieldChange> {
        let mut of_new_package = Fields::default();
        if self.installs_by_default(&Marker::ALWAYS) {
            of_new_package.add_scope(None, Marker::ALWAYS);
        }
        let sides = Pair::new(old.unwrap_or(&of_new_package), self);
        let keys: BTreeSet<&String> = sides.old.values.keys().chain(self.values.keys()).collect();
        let change = |key: &String| {
            Some(FieldChange {
                consequence: consequence(sides, key)?,
                is_copied: self.copies(sides.map(|side| side.get(key)).newest()?),
                key: key.clone(),
                values: sides.map(|side| Some(side.get(key)?.text.clone())),
            })
        };
        keys.into_iter().filter_map(change).collect()
    }
}

/// `None` if the field means the same on both sides.
fn consequence(sides: Pair<&Fields>, key: &str) -> Option<Consequence> {
    let Pair { old, new } = sides.map(|side| side.get(key));
    let Some(new) = new else {
        let old = old?;
        return match old.effect {
            _ if sides.old.copies(old) && !sides.new.copies(old) => None,
            FieldEffect::Scope(_) | FieldEffect::Grant | FieldEffect::Hook => {
                Some(Consequence::Harmless)
            }
            FieldEffect::Flag => Some(Consequence::Widens),
            FieldEffect::Unknown | FieldEffect::MetRange | FieldEffect::Limit => {
                Some(Consequence::Unknown)
            }
        };
    };
    Some(match (old, &new.effect) {
        (Some(old), _) if old.text == new.text => return None,
        (Some(_), FieldEffect::MetRange) => return None,
        (_, FieldEffect::Scope(marker))
            if sides.old.installs(key, marker) || sides.old.installs_by_default(marker) =>
        {
            Consequence::Harmless
        }
        (_, FieldEffect::Scope(_)) => Consequence::Widens,
        (None, FieldEffect::Flag) => Consequence::Harmless,
        (None, FieldEffect::Limit) => Consequence::HarmlessIfTrue,
        // The old format left it to the manifest.
        (None, _) if sides.new.copies(new) && !sides.old.copies(new) => Consequence::HarmlessIfTrue,
        (_, FieldEffect::Hook) => Consequence::RunsCode,
        _ => Consequence::Unknown,
    })
}

impl FieldChange {
    pub fn adds_extra(&self, name: &str) -> bool {
        self.values.old.is_none() && self.key == nested_key(EXTRA, name)
    }

    /// For what the lockfile decides without a field of its own, such as who gets a version.
    pub fn stating(key: String, text: String, consequence: Consequence) -> Self {
        FieldChange {
            key,
            values: Pair::new(None, Some(text)),
            consequence,
            is_copied: false,
        }
    }
}
