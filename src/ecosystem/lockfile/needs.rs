//! Who asks for each package of a lockfile, as far as it or the manifest beside it tells. No rule depends on this.

use std::collections::{BTreeSet, HashMap};

use super::locked::{Locked, Supplier};

/// Of a package that more direct dependencies lead to, the rest go unnamed. This keeps the work linear.
const MOST_VIA: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Development,
    Unknown,
    Runtime,
}

/// A package's place in the project. `None` is what the files do not tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub is_direct: Option<bool>,
    /// Whether only development needs it.
    pub is_dev: Option<bool>,
    /// The direct dependencies that lead to it.
    pub via: Vec<String>,
    /// The packages that name it themselves.
    pub needed_by: Vec<String>,
}

impl Standing {
    /// Direct before transitive, then runtime before development. The greater matters more.
    pub fn importance(&self) -> (bool, bool) {
        (self.is_direct == Some(true), self.is_dev != Some(true))
    }
}

#[derive(Default)]
pub struct Needs {
    positions: HashMap<NeedsKey, usize>,
    packages: Vec<NeededPackage>,
    /// Whether all that the project asks for is known, so that everything else is transitive.
    pub has_all_direct: bool,
}

#[derive(Default)]
struct NeededPackage {
    name: String,
    dependencies: Vec<usize>,
    /// Set if the project asks for it.
    direct: Option<Purpose>,
    /// What the lockfile itself says.
    stated: Option<Purpose>,
}

pub struct Standings<'a> {
    needs: &'a Needs,
    purposes: Vec<Option<Purpose>>,
    via: Vec<BTreeSet<&'a str>>,
    needed_by: Vec<BTreeSet<&'a str>>,
}

/// A bundled copy is needed by its holder alone, whoever else asks for that version.
#[derive(PartialEq, Eq, Hash)]
struct NeedsKey {
    name: String,
    version: String,
    is_bundled: bool,
}

fn key(locked: &Locked) -> NeedsKey {
    NeedsKey {
        name: locked.ecosystem.normal_name(&locked.name),
        version: locked.version.clone(),
        is_bundled: locked.supplier == Supplier::Bundled,
    }
}

impl Needs {
    fn position(&mut self, locked: &Locked) -> usize {
        *self.positions.entry(key(locked)).or_insert_with(|| {
            self.packages.push(NeededPackage {
                name: locked.name.clone(),
                ..NeededPackage::default()
            });
            self.packages.len() - 1
        })
    }

    /// The project's own packages ask for things, but are no dependencies.
    pub fn add_direct(&mut self, wanted: &Locked, purpose: Purpose) {
        if wanted.supplier != Supplier::Workspace {
            let position = self.position(wanted);
            let direct = &mut self.packages[position].direct;
            *direct = Some(purpose).max(*direct);
        }
    }

    pub fn add(&mut self, user: &Locked, wanted: &Locked) {
        let [user, wanted] = [user, wanted].map(|locked| self.position(locked));
        self.packages[user].dependencies.push(wanted);
    }

    pub fn state(&mut self, locked: &Locked, purpose: Purpose) {
        let position = self.position(locked);
        let stated = &mut self.packages[position].stated;
        *stated = Some(purpose).max(*stated);
    }

    pub fn standings(&self) -> Standings<'_> {
        let count = self.packages.len();
        let mut standings = Standings {
            needs: self,
            purposes: vec![None; count],
            via: vec![BTreeSet::new(); count],
            needed_by: vec![BTreeSet::new(); count],
        };
        for (position, package) in self.packages.iter().enumerate() {
            for &wanted in &package.dependencies {
                standings.needed_by[wanted].insert(&package.name);
            }
            if let Some(purpose) = package.direct {
                standings.spread(position, purpose);
            }
        }
        standings
    }
}

impl Standings<'_> {
    /// From a direct dependency to all that it leads to.
    fn spread(&mut self, direct: usize, purpose: Purpose) {
        let packages = &self.needs.packages;
        let mut waiting = vec![direct];
        while let Some(position) = waiting.pop() {
            let is_raised = self.purposes[position] < Some(purpose);
            self.purposes[position] = self.purposes[position].max(Some(purpose));
            let via = &mut self.via[position];
            let is_named = via.len() < MOST_VIA && via.insert(&packages[direct].name);
            if is_raised || is_named {
                waiting.extend(&packages[position].dependencies);
            }
        }
    }

    pub fn of(&self, locked: &Locked) -> Standing {
        let Some(&position) = self.needs.positions.get(&key(locked)) else {
            return Standing::default();
        };
        let package = &self.needs.packages[position];
        let is_certain =
            |purpose: &Purpose| *purpose == Purpose::Runtime || self.needs.has_all_direct;
        let reached = self.purposes[position].filter(is_certain);
        let others = |names: &BTreeSet<&str>| {
            names
                .iter()
                .filter(|name| **name != package.name)
                .map(|&name| name.to_owned())
                .collect()
        };
        Standing {
            is_direct: package
                .direct
                .map(|_| true)
                .or(self.needs.has_all_direct.then_some(false)),
            is_dev: match package.stated.or(reached) {
                Some(Purpose::Development) => Some(true),
                Some(Purpose::Runtime) => Some(false),
                Some(Purpose::Unknown) | None => None,
            },
            via: others(&self.via[position]),
            needed_by: others(&self.needed_by[position]),
        }
    }
}
