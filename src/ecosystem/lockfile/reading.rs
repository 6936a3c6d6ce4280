//! A lockfile once it is read. Every value in the file is in exactly one passage, so no change can go unseen.

use serde_json::Value;

use super::locked::Locked;
use super::needs::Needs;

#[derive(Default)]
pub struct Lockfile {
    pub entries: Vec<LockEntry>,
    /// All that belongs to no entry.
    pub rest: Vec<Passage>,
    /// Empty where a name can only mean the package of that name.
    pub bindings: Vec<NameBinding>,
    pub needs: Needs,
}

/// The package that a name leads to, which an alias or a link makes another than its namesake.
pub struct NameBinding {
    /// Where the name is asked for: an install path, a range, or the package that depends on it.
    pub site: String,
    pub name: String,
    pub locked: Locked,
}

impl NameBinding {
    pub fn new(site: &str, name: &str, locked: &Locked) -> Self {
        NameBinding {
            site: site.to_owned(),
            name: name.to_owned(),
            locked: locked.clone(),
        }
    }
}

pub struct LockEntry {
    pub locked: Locked,
    /// Where it is used: an install path, a range, or one of the project's own packages. With these, a move
    /// from one version to another is seen even while both stay in the file.
    pub uses: Vec<String>,
    /// The parts of the file that it was read from.
    pub passages: Vec<Passage>,
}

/// A part of the file, under a key that stays the same when other parts come or go.
pub struct Passage {
    pub key: String,
    pub value: Value,
}

impl Lockfile {
    /// `rest` is what is left of the file's tree without its entries.
    pub fn new(entries: Vec<LockEntry>, rest: Value) -> Self {
        let rest = match rest {
            Value::Object(members) => members
                .into_iter()
                .map(|(key, value)| Passage { key, value })
                .collect(),
            value => vec![Passage {
                key: String::new(),
                value,
            }],
        };
        Lockfile {
            entries,
            rest,
            bindings: Vec::new(),
            needs: Needs::default(),
        }
    }

    pub fn with_needs(mut self, find: impl FnOnce(&Self) -> Needs) -> Self {
        self.needs = find(&self);
        self
    }
}

impl LockEntry {
    pub fn new(locked: Locked, passage: Passage) -> Self {
        LockEntry {
            locked,
            uses: Vec::new(),
            passages: vec![passage],
        }
    }

    /// For what is read from several places, which stay in other passages.
    pub fn without_passage(locked: Locked) -> Self {
        LockEntry {
            locked,
            uses: Vec::new(),
            passages: Vec::new(),
        }
    }

    /// The table that it was read from. Null if there is none.
    pub fn table(&self) -> &Value {
        self.passages
            .first()
            .map_or(&Value::Null, |passage| &passage.value)
    }

    pub fn used_as(self, uses: Vec<String>) -> Self {
        LockEntry { uses, ..self }
    }
}

impl Passage {
    pub fn new(table: &str, key: &str, value: Value) -> Self {
        Passage {
            key: nested_key(table, key),
            value,
        }
    }
}

/// `packages › node_modules/a`
pub fn nested_key(outer: &str, inner: &str) -> String {
    format!(
        "{outer} › {}",
        if inner.is_empty() { "\"\"" } else { inner }
    )
}
