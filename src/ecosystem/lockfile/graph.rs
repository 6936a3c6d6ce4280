//! One lockfile, indexed for pairing.

use std::collections::{BTreeMap, HashMap};

use super::fields::Consequence;
use super::locked::Locked;
use super::reading::{Dependent, Edge, EntrySite, LockEntry, Lockfile};
use super::versions::{Numbered, ReleaseId};

/// Of more copies of one release, the rest are not tried. That can only add a row.
const MOST_COPIES_TRIED: usize = 32;

pub type EdgesByName<'a> = BTreeMap<&'a str, Vec<&'a Edge>>;

pub struct LockGraph<'a> {
    pub file: &'a Lockfile,
    /// One for each entry.
    pub ids: Vec<ReleaseId<'a>>,
    /// The entries of each release, by name and then the oldest first.
    pub releases: BTreeMap<ReleaseId<'a>, Vec<usize>>,
    pub edges: BTreeMap<&'a Dependent, EdgesByName<'a>>,
    at_site: HashMap<&'a str, usize>,
}

impl<'a> LockGraph<'a> {
    pub fn of(file: &'a Lockfile) -> Self {
        let mut graph = LockGraph {
            file,
            ids: Vec::new(),
            releases: BTreeMap::new(),
            edges: BTreeMap::new(),
            at_site: HashMap::new(),
        };
        for (position, entry) in file.entries.iter().enumerate() {
            let id = ReleaseId::of(&entry.locked);
            graph.releases.entry(id.clone()).or_default().push(position);
            graph.ids.push(id);
            let sites = entry.sites.iter().map(|site| (site.key.as_str(), position));
            graph.at_site.extend(sites);
        }
        for edge in &file.edges {
            let own = graph.edges.entry(&edge.user).or_default();
            own.entry(&edge.name).or_default().push(edge);
        }
        graph
    }

    pub fn entry(&self, position: usize) -> &'a LockEntry {
        &self.file.entries[position]
    }

    pub fn locked(&self, position: usize) -> &'a Locked {
        &self.entry(position).locked
    }

    pub fn numbered(&self, position: usize) -> Numbered<'a> {
        (position, self.locked(position))
    }

    pub fn has(&self, id: &ReleaseId<'a>) -> bool {
        self.releases.contains_key(id)
    }

    pub fn at_site(&self, key: &str) -> Option<usize> {
        self.at_site.get(key).copied()
    }

    pub fn sites(&self) -> impl Iterator<Item = (usize, &'a EntrySite)> + use<'a> {
        let entries = self.file.entries.iter().enumerate();
        entries.flat_map(|(position, entry)| entry.sites.iter().map(move |site| (position, site)))
    }

    /// Every name that leads to an entry.
    pub fn names(&self) -> impl Iterator<Item = (&'a str, usize)> + use<'a> {
        let of_edges = self
            .file
            .edges
            .iter()
            .map(|edge| (&*edge.name, edge.target));
        of_edges.chain(self.sites().map(|(position, site)| (&*site.name, position)))
    }

    /// Of these copies of a release, the one that differs least from the other side's entry.
    pub fn likest(&self, copies: &[usize], other: &LockEntry) -> Option<usize> {
        if let [only] = copies {
            return Some(*only);
        }
        let distance = |position: &usize| {
            let entry = self.entry(*position);
            let changes = other.fields.changes_since(Some(&entry.fields));
            let weighty = changes
                .iter()
                .filter(|change| change.consequence != Consequence::Harmless);
            (entry.locked != other.locked, weighty.count(), changes.len())
        };
        let tried = copies.iter().copied().take(MOST_COPIES_TRIED);
        tried.min_by_key(distance)
    }
}
