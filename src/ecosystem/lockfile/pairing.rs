//! Finds the old entries whose place each new one takes. Both files are walked in step from the project, so a pair is
//! what one dependent got before and gets now. Only what no dependent tells of is paired by its version.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::graph::LockGraph;
use super::locked::{Locked, Supplier};
use super::reading::{Dependent, Edge, SiteUser};
use super::versions::{Lineage, Nearest, Numbered, ReleaseId, take_closest};
use crate::base::limits;
use crate::base::side::{Pair, Side};

/// More edges of one name are not compared by their markers, which takes quadratic time.
const MOST_FORKS: usize = 32;

/// Positions among the entries.
pub struct Replacement<'a> {
    /// `None` for a new package.
    pub old: Option<usize>,
    pub new: usize,
    /// In the new file, if it is known who gets it.
    pub user: Option<&'a Dependent>,
}

pub struct Paired<'a> {
    /// At least one for each new entry. Most are of an entry with its own unchanged twin.
    pub replacements: Vec<Replacement<'a>>,
    /// False if the walk reached its limit.
    pub is_complete: bool,
}

struct PairWalk<'g, 'a> {
    graphs: Pair<&'g LockGraph<'a>>,
    found: Paired<'a>,
    seen: HashSet<Pair<usize>>,
    /// The pairs whose dependencies are still to be paired.
    waiting: Vec<Pair<usize>>,
    is_paired: Pair<Vec<bool>>,
    steps_left: usize,
}

pub fn pair<'a>(graphs: Pair<&LockGraph<'a>>) -> Paired<'a> {
    let size = graphs.map(|graph| graph.ids.len() + graph.file.edges.len());
    let mut walk = PairWalk {
        graphs,
        found: Paired {
            replacements: Vec::new(),
            is_complete: true,
        },
        seen: HashSet::new(),
        waiting: Vec::new(),
        is_paired: graphs.map(|graph| vec![false; graph.ids.len()]),
        steps_left: size.sum() * limits::PAIRING_STEPS,
    };
    for &user in graphs.new.edges.keys() {
        if matches!(user, Dependent::Project(_)) {
            walk.pair_dependencies(Pair::new(user, user));
        }
    }
    walk.go_on_from(Vec::new());
    walk.go_on_from(walk.at_unclaimed_sites());
    walk.go_on_from(walk.of_redirected_names());
    walk.go_on_from(walk.with_the_same_release());
    walk.go_on_from(walk.with_the_nearest_version());
    walk.go_on_from(walk.at_switched_sites());
    for new in walk.unpaired() {
        walk.found.replacements.push(Replacement {
            old: None,
            new,
            user: None,
        });
    }
    walk.found
}

impl<'a> PairWalk<'_, 'a> {
    fn add(&mut self, pair: Pair<usize>, user: Option<&'a Dependent>) {
        let locked = Pair::from_fn(|side| self.graphs[side].locked(pair[side]));
        let companions = Pair::from_fn(|side| self.graphs[side].ids[pair[side]].lineage.companion);
        let is_own = |locked: &Locked| locked.supplier == Supplier::Workspace;
        let are_strangers =
            locked.into_iter().all(is_own) && !locked.old.is_namesake_of(locked.new);
        if companions.differs() || are_strangers {
            return;
        }
        self.found.replacements.push(Replacement {
            old: Some(pair.old),
            new: pair.new,
            user,
        });
        for side in Side::BOTH {
            self.is_paired[side][pair[side]] = true;
        }
        if self.seen.insert(pair) {
            self.waiting.push(pair);
        }
    }

    fn go_on_from(&mut self, pairs: Vec<Pair<usize>>) {
        for pair in pairs {
            self.add(pair, None);
        }
        while let Some(pair) = self.waiting.pop() {
            self.pair_dependencies(pair.map(Dependent::Entry).as_ref());
        }
    }

    fn pair_dependencies(&mut self, users: Pair<&Dependent>) {
        let graphs = self.graphs;
        let edges = Pair::from_fn(|side| graphs[side].edges.get(users[side]));
        let Some(edges) = edges.both() else { return };
        for (name, news) in edges.new {
            let olds = edges.old.get(name).map_or(&[][..], Vec::as_slice);
            let Some(left) = self.steps_left.checked_sub(olds.len() + news.len()) else {
                self.found.is_complete = false;
                return;
            };
            self.steps_left = left;
            for pair in self.match_edges(Pair::new(olds, news)) {
                self.add(pair, Some(&news[0].user));
            }
        }
    }

    /// Of one user and one name. There are several where markers fork, or where a crate takes two versions.
    fn match_edges(&self, edges: Pair<&[&Edge]>) -> Vec<Pair<usize>> {
        if edges.into_iter().all(are_forks) {
            let all = edges
                .old
                .iter()
                .flat_map(|old| edges.new.iter().map(move |new| (old, new)));
            return all
                .filter(|(old, new)| old.marker.may_overlap(&new.marker))
                .map(|(old, new)| Pair::new(old.target, new.target))
                .collect();
        }
        let mut releases: BTreeMap<&ReleaseId<'_>, Pair<Vec<usize>>> = BTreeMap::new();
        for side in Side::BOTH {
            for edge in edges[side] {
                let id = &self.graphs[side].ids[edge.target];
                releases.entry(id).or_default()[side].push(edge.target);
            }
        }
        let mut pairs = Vec::new();
        let mut one_sided: Pair<Vec<Numbered<'_>>> = Pair::default();
        for copies in releases.values() {
            pairs.extend(
                copies
                    .new
                    .iter()
                    .filter_map(|&new| self.with_likest(&copies.old, new)),
            );
            for side in Side::BOTH
                .into_iter()
                .filter(|side| copies[side.other()].is_empty())
            {
                one_sided[side].push(self.graphs[side].numbered(copies[side][0]));
            }
        }
        pairs.extend(take_closest(&mut one_sided.old, &mut one_sided.new));
        pairs
    }

    fn with_likest(&self, olds: &[usize], new: usize) -> Option<Pair<usize>> {
        let old = self.graphs.old.likest(olds, self.graphs.new.entry(new))?;
        Some(Pair::new(old, new))
    }

    fn unpaired(&self) -> Vec<usize> {
        let all = 0..self.graphs.new.ids.len();
        all.filter(|&new| !self.is_paired.new[new]).collect()
    }

    /// A copy that nothing declares is still loaded in place of the one above it, when it appears and until it goes.
    fn at_unclaimed_sites(&self) -> Vec<Pair<usize>> {
        let mut pairs = Vec::new();
        for side in Side::BOTH {
            let other = self.graphs[side.other()];
            for (own, site) in self.graphs[side].sites() {
                let SiteUser::Unknown { fallback } = &site.user else {
                    continue;
                };
                let partner = other
                    .at_site(&site.key)
                    .or_else(|| other.at_site(fallback.as_deref()?))
                    .filter(|_| !self.is_paired[side][own]);
                pairs.extend(partner.map(|partner| match side {
                    Side::Old => Pair::new(own, partner),
                    Side::New => Pair::new(partner, own),
                }));
            }
        }
        pairs
    }

    /// A name that newly leads to another package, or away from the registry, is held to what it meant elsewhere.
    fn of_redirected_names(&self) -> Vec<Pair<usize>> {
        let Pair { old, new } = self.graphs;
        let meaning = |name: &'a str, locked: &'a Locked| (name, &locked.name, locked.supplier);
        let before: HashMap<&str, usize> = old.names().collect();
        let meanings: HashSet<_> = old
            .names()
            .map(|(name, entry)| meaning(name, old.locked(entry)))
            .collect();
        let mut told: HashSet<(&String, usize)> = self
            .seen
            .iter()
            .map(|pair| (&old.locked(pair.old).name, pair.new))
            .collect();
        let redirect = |(name, entry): (&'a str, usize)| {
            let pair = Pair::new(*before.get(name)?, entry);
            let locked = Pair::from_fn(|side| self.graphs[side].locked(pair[side]));
            let is_new = !meanings.contains(&meaning(name, locked.new));
            (is_new && is_redirect(name, locked) && told.insert((&locked.old.name, entry)))
                .then_some(pair)
        };
        new.names().filter_map(redirect).collect()
    }

    fn with_the_same_release(&self) -> Vec<Pair<usize>> {
        let Pair { old, new } = self.graphs;
        let twin = |entry: usize| self.with_likest(old.releases.get(&new.ids[entry])?, entry);
        self.unpaired().into_iter().filter_map(twin).collect()
    }

    /// One more copy of a release joins the first. Others take the place of a version that is gone, or else are best
    /// read against the nearest one.
    fn with_the_nearest_version(&self) -> Vec<Pair<usize>> {
        let Pair { old, new } = self.graphs;
        let mut predecessors: BTreeMap<&ReleaseId<'_>, usize> = BTreeMap::new();
        for replacement in &self.found.replacements {
            predecessors.extend(replacement.old.map(|it| (&new.ids[replacement.new], it)));
        }
        let mut lineages: BTreeMap<&Lineage, LeftOver<'_>> = BTreeMap::new();
        for (id, copies) in &old.releases {
            let left = lineages.entry(&id.lineage).or_default();
            let first = old.numbered(copies[0]);
            if new.has(id) {
                left.staying.push(first);
            } else {
                left.gone.push(first);
                let is_free = copies.iter().all(|&copy| !self.is_paired.old[copy]);
                left.free.extend(is_free.then_some(first));
            }
        }
        for (id, copies) in &new.releases {
            if let Some(left) = lineages.get_mut(&id.lineage)
                && !predecessors.contains_key(id)
            {
                left.arrived.push(new.numbered(copies[0]));
            }
        }
        for pair in lineages.into_values().flat_map(LeftOver::pairs) {
            predecessors.insert(&new.ids[pair.new], pair.old);
        }
        let pair = |entry: usize| Some(Pair::new(*predecessors.get(&new.ids[entry])?, entry));
        self.unpaired().into_iter().filter_map(pair).collect()
    }

    /// Code may load what it does not declare. So an install path counts, if it gets a release that no row shows.
    fn at_switched_sites(&self) -> Vec<Pair<usize>> {
        let Pair { old, new } = self.graphs;
        let is_move = |pair: &Pair<usize>| old.ids[pair.old] != new.ids[pair.new];
        let moves = self.seen.iter().filter(|pair| is_move(pair));
        let mut shown: BTreeSet<&ReleaseId<'_>> = moves.map(|pair| &new.ids[pair.new]).collect();
        new.sites()
            .filter_map(|(entry, site)| Some(Pair::new(old.at_site(&site.key)?, entry)))
            .filter(|pair| is_move(pair) && new.has(&old.ids[pair.old]))
            .filter(|pair| shown.insert(&new.ids[pair.new]))
            .collect()
    }
}

/// One entry for each release of a package, the oldest first.
#[derive(Default)]
struct LeftOver<'a> {
    staying: Vec<Numbered<'a>>,
    gone: Vec<Numbered<'a>>,
    /// Those of `gone` that are in no pair yet.
    free: Vec<Numbered<'a>>,
    arrived: Vec<Numbered<'a>>,
}

impl LeftOver<'_> {
    fn pairs(mut self) -> Vec<Pair<usize>> {
        if self.arrived.is_empty() {
            return Vec::new();
        }
        let mut pairs = take_closest(&mut self.free, &mut self.arrived);
        let [staying, gone] = [&self.staying, &self.gone].map(|olds| Nearest::among(olds));
        for (new, locked) in self.arrived {
            let old = staying.to(locked).or_else(|| gone.to(locked));
            pairs.extend(old.map(|old| Pair::new(old, new)));
        }
        pairs
    }
}

/// Whether no environment gets two of them.
fn are_forks(edges: &[&Edge]) -> bool {
    let is_apart = |(position, edge): (usize, &&Edge)| {
        let mut earlier = edges[..position].iter();
        earlier.all(|other| !other.marker.may_overlap(&edge.marker))
    };
    edges.len() <= MOST_FORKS && edges.iter().enumerate().all(is_apart)
}

fn is_redirect(name: &str, locked: Pair<&Locked>) -> bool {
    let is_published = |locked: &Locked| locked.supplier == Supplier::Registry;
    if is_published(locked.new) {
        locked.new.ecosystem.normal_name(&locked.new.name) != name
            && !locked.old.is_namesake_of(locked.new)
    } else {
        is_published(locked.old) || !locked.old.is_namesake_of(locked.new)
    }
}
