//! The files of both packages that have no counterpart yet.

use std::sync::Arc;

use foldhash::HashMap;

use crate::archive::Entry;
use crate::base::side::Pair;

pub type Unpaired = Pair<Vec<Arc<Entry>>>;

/// Both sides are in order of path.
pub fn take_same_paths(rest: &mut Unpaired) -> Vec<Pair<Arc<Entry>>> {
    let mut pairs = Vec::new();
    let mut olds = std::mem::take(&mut rest.old).into_iter().peekable();
    for new in std::mem::take(&mut rest.new) {
        while let Some(old) = olds.next_if(|old| old.path < new.path) {
            rest.old.push(old);
        }
        match olds.next_if(|old| old.path == new.path) {
            Some(old) => pairs.push(Pair::new(old, new)),
            None => rest.new.push(new),
        }
    }
    rest.old.extend(olds);
    pairs
}

/// Takes out the entries that have equal keys, first with first.
pub fn take_matching<K: std::hash::Hash + Eq>(
    rest: &mut Unpaired,
    key: impl Fn(&Entry) -> Option<K>,
) -> Vec<Pair<Arc<Entry>>> {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::default();
    for (index, old) in rest.old.iter().enumerate().rev() {
        if let Some(key) = key(old) {
            waiting.entry(key).or_default().push(index);
        }
    }
    let mut chosen = Vec::new();
    for (new, entry) in rest.new.iter().enumerate() {
        if let Some(old) = key(entry).and_then(|key| waiting.get_mut(&key)?.pop()) {
            chosen.push(Pair::new(old, new));
        }
    }
    take(rest, &chosen)
}

/// Each position may be chosen once.
pub fn take(rest: &mut Unpaired, chosen: &[Pair<usize>]) -> Vec<Pair<Arc<Entry>>> {
    let mut slots =
        std::mem::take(rest).map(|entries| entries.into_iter().map(Some).collect::<Vec<_>>());
    let pairs = chosen
        .iter()
        .filter_map(|at| Pair::from_fn(|side| slots[side][at[side]].take()).both())
        .collect();
    *rest = slots.map(|entries| entries.into_iter().flatten().collect());
    pairs
}
