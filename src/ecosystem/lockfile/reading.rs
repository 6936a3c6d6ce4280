//! A lockfile once it is read. Every value in the file is in exactly one passage, so no change can go unseen.

use serde_json::Value;

use super::fields::Fields;
use super::locked::{Locked, Supplier};
use super::marker::Marker;
use super::needs::{Needs, Purpose};
use super::tree::{self, nested_key};
use crate::ecosystem::Ecosystem;

#[derive(Default)]
pub struct Lockfile {
    pub entries: Vec<LockEntry>,
    /// All that belongs to no entry, and is known not to alter an install.
    pub rest: Vec<Passage>,
    pub edges: Vec<Edge>,
    pub needs: Needs,
    /// Whether the installer also takes what the packages require and the file does not pin.
    pub is_open: bool,
}

/// Who gets which entry under which name.
pub struct Edge {
    pub user: Dependent,
    /// An alias or a link makes this another than the entry's own name.
    pub name: String,
    /// Its position among the entries.
    pub target: usize,
    pub purpose: Purpose,
    pub marker: Marker,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dependent {
    /// A part of the project, such as a workspace's folder. Empty for its top.
    Project(String),
    Entry(usize),
}

pub struct LockEntry {
    pub locked: Locked,
    pub fields: Fields,
    pub sites: Vec<EntrySite>,
    /// The parts of the file that it was read from.
    pub passages: Vec<Passage>,
}

/// Where an installer finds an entry: an install path, or a range that it stands for.
pub struct EntrySite {
    pub key: String,
    /// The name that it goes by there.
    pub name: String,
    pub user: SiteUser,
}

pub enum SiteUser {
    /// The edges tell who uses it.
    Known,
    /// No edge leads there. Whoever uses it would otherwise get what is at the site `fallback`.
    Unknown { fallback: Option<String> },
}

/// A part of the file, under a key that stays the same when other parts come or go.
pub struct Passage {
    pub key: String,
    pub value: Value,
}

impl Lockfile {
    /// `rest` is what is left of the file's tree without its entries. `inert` has the keys in it that cannot alter an
    /// install, nested ones as `outer/inner`. Every other is taken for an option of the installer.
    pub fn new(ecosystem: Ecosystem, entries: Vec<LockEntry>, rest: Value, inert: &[&str]) -> Self {
        let mut read = Lockfile {
            entries,
            ..Lockfile::default()
        };
        read.add_rest(ecosystem, &[], &rest, inert);
        read
    }

    fn add_rest(&mut self, ecosystem: Ecosystem, path: &[&str], value: &Value, inert: &[&str]) {
        let known = || inert.iter().map(|key| Vec::from_iter(key.split('/')));
        let passage = || Passage {
            key: path.join(tree::KEY_SEPARATOR),
            value: value.clone(),
        };
        if known().any(|key| key == path) {
            self.rest.push(passage());
        } else if value.is_object() && known().any(|key| key.starts_with(path)) {
            for (key, value) in tree::members(value) {
                self.add_rest(ecosystem, &[path, &[key]].concat(), value, inert);
            }
        } else {
            let passage = passage();
            let option = Locked::new(ecosystem, &passage.key, "")
                .supplied_by(Supplier::Setting, &tree::written(value));
            self.entries.push(LockEntry::new(option, passage));
        }
    }

    /// `None` if it is empty.
    pub fn ecosystem(&self) -> Option<Ecosystem> {
        Some(self.entries.first()?.locked.ecosystem)
    }

    pub fn add_edge(&mut self, user: Dependent, name: &str, target: usize, purpose: Purpose) {
        self.edges.push(Edge {
            user,
            name: name.to_owned(),
            target,
            purpose,
            marker: Marker::ALWAYS,
        });
    }

    /// Works out the needs from the edges. `has_all_direct` says that all of the project's own are among them.
    pub fn with_needs_of_edges(mut self, has_all_direct: bool) -> Self {
        for edge in &self.edges {
            let wanted = &self.entries[edge.target].locked;
            match edge.user {
                Dependent::Project(_) => self.needs.add_direct(wanted, edge.purpose),
                Dependent::Entry(user) => self.needs.add(&self.entries[user].locked, wanted),
            }
        }
        self.needs.has_all_direct = has_all_direct;
        self
    }

    pub fn with_needs(mut self, find: impl FnOnce(&Self) -> Needs) -> Self {
        self.needs = find(&self);
        self
    }
}

impl LockEntry {
    pub fn new(locked: Locked, passage: Passage) -> Self {
        LockEntry {
            passages: vec![passage],
            ..LockEntry::without_passage(locked)
        }
    }

    /// For what is read from several places, which stay in other passages.
    pub fn without_passage(locked: Locked) -> Self {
        LockEntry {
            locked,
            fields: Fields::default(),
            sites: Vec::new(),
            passages: Vec::new(),
        }
    }

    /// The table that it was read from. Null if there is none.
    pub fn table(&self) -> &Value {
        self.passages
            .first()
            .map_or(&Value::Null, |passage| &passage.value)
    }

    pub fn at_site(mut self, key: &str, name: &str) -> Self {
        self.sites.push(EntrySite {
            key: key.to_owned(),
            name: name.to_owned(),
            user: SiteUser::Known,
        });
        self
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

/// Empties a list of tables that each have a name and a version, as the lockfiles in TOML have.
/// `complete` fills in the rest of an entry from its table and the file's.
pub fn take_packages(
    root: &mut Value,
    key: &str,
    ecosystem: Ecosystem,
    complete: impl Fn(Locked, &Value, &Value) -> Locked,
) -> Result<Vec<LockEntry>, String> {
    let packages = root
        .get_mut(key)
        .and_then(Value::as_array_mut)
        .map(std::mem::take)
        .unwrap_or_default();
    let read = |package: Value| {
        let name = package["name"]
            .as_str()
            .ok_or("a package in it has no name")?;
        let locked = complete(
            Locked::new(ecosystem, name, &tree::written(&package["version"])),
            &package,
            root,
        );
        let passage = Passage::new(key, &tree::joined(&package, &["name", "version"]), package);
        Ok(LockEntry::new(locked, passage))
    };
    packages.into_iter().map(read).collect()
}
