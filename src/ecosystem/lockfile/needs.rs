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
    /// The direct dependencies that lead to it, those for development last.
    pub via: Vec<String>,
    /// The packages that name it themselves.
    pub needed_by: Vec<String>,
}

impl Standing {
    /// With its place in another lockfile. It is only for development if it is so in both.
    pub(super) fn take_in(&mut self, other: Standing) {
        let either = |own, other, wanted: bool| match (own, other) {
            _ if own == Some(wanted) || other == Some(wanted) => Some(wanted),
            (Some(_), Some(_)) => Some(!wanted),
            _ => None,
        };
        self.is_direct = either(self.is_direct, other.is_direct, true);
        self.is_dev = either(self.is_dev, other.is_dev, false);
        for (own, more) in [
            (&mut self.via, other.via),
            (&mut self.needed_by, other.needed_by),
        ] {
            let unknown = Vec::from_iter(more.into_iter().filter(|name| !own.contains(name)));
            own.extend(unknown);
        }
    }

    /// Direct before transitive, then runtime before development. The greater matters more.
    pub fn importance(&self) -> (bool, bool) {
        (self.is_direct == Some(true), self.is_dev != Some(true))
    }
}

/// A package, or one of its extras.
#[derive(Clone, Copy)]
pub struct PackagePart<'a> {
    pub locked: &'a Locked,
    pub extra: Option<&'a str>,
}

impl<'a> From<&'a Locked> for PackagePart<'a> {
    fn from(locked: &'a Locked) -> Self {
        PackagePart {
            locked,
            extra: None,
        }
    }
}

#[derive(Default)]
pub struct Needs {
    positions: HashMap<NeedsKey, usize>,
    packages: Vec<NeededPackage>,
    /// Whether all that the project asks for is known, so that everything else is transitive.
    pub has_all_direct: bool,
    /// Whether the file leaves out who needs what. Then any package may be needed at runtime.
    pub lacks_edges: bool,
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
    /// Each with whether it is only for development, so that the others come first.
    via: Vec<BTreeSet<(bool, &'a str)>>,
    needed_by: Vec<BTreeSet<&'a str>>,
}

/// A bundled copy is needed by its holder alone, whoever else asks for that version.
#[derive(PartialEq, Eq, Hash)]
struct NeedsKey {
    name: String,
    version: String,
    is_bundled: bool,
    /// What an extra adds is only needed by those who ask for it.
    extra: Option<String>,
}

fn key(locked: &Locked) -> NeedsKey {
    NeedsKey {
        name: locked.ecosystem.normal_name(&locked.name),
        version: locked.version.clone(),
        is_bundled: locked.supplier == Supplier::Bundled,
        extra: None,
    }
}

impl Needs {
    fn position(&mut self, wanted: PackagePart<'_>) -> usize {
        let PackagePart { locked, extra } = wanted;
        let key = NeedsKey {
            extra: extra.map(|extra| locked.ecosystem.normal_name(extra)),
            ..key(locked)
        };
        *self.positions.entry(key).or_insert_with(|| {
            self.packages.push(NeededPackage {
                name: locked.name.clone(),
                ..NeededPackage::default()
            });
            self.packages.len() - 1
        })
    }

    /// The project's own packages ask for things, but are no dependencies.
    pub fn add_direct<'a>(&mut self, wanted: impl Into<PackagePart<'a>>, purpose: Purpose) {
        let wanted = wanted.into();
        if wanted.locked.supplier != Supplier::Workspace {
            let position = self.position(wanted);
            let direct = &mut self.packages[position].direct;
            *direct = Some(purpose).max(*direct);
        }
    }

    pub fn add<'a>(
        &mut self,
        user: impl Into<PackagePart<'a>>,
        wanted: impl Into<PackagePart<'a>>,
    ) {
        let [user, wanted] = [user.into(), wanted.into()].map(|it| self.position(it));
        self.packages[user].dependencies.push(wanted);
    }

    pub fn state(&mut self, locked: &Locked, purpose: Purpose) {
        let position = self.position(locked.into());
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
            let is_named = via.len() < MOST_VIA
                && via.insert((purpose == Purpose::Development, &packages[direct].name));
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
        let is_certain = |purpose: &Purpose| {
            *purpose == Purpose::Runtime || (self.needs.has_all_direct && !self.needs.lacks_edges)
        };
        let reached = self.purposes[position].filter(is_certain);
        let others = |names: Vec<&str>| {
            let mut seen = BTreeSet::from([package.name.as_str()]);
            let distinct = names.into_iter().filter(|name| seen.insert(name));
            distinct.map(str::to_owned).collect()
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
            via: others(self.via[position].iter().map(|(_, name)| *name).collect()),
            needed_by: others(self.needed_by[position].iter().copied().collect()),
        }
    }
}
