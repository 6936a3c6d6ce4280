//! Gives each old variable its partner's name, unless that would make some name refer to something else.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::bindings::is_special;
use super::bundle::{BindingId, Bundle, Referent, ScopeIndex, ScopeTree};
use crate::base::side::Pair;

/// One for each binding. A pair that cannot have the new name gets one that neither version has, such as `e$1`.
pub fn names<'a>(
    bundles: Pair<&'a Bundle<'_>>,
    partners: &[Option<BindingId>],
) -> Pair<Vec<Cow<'a, str>>> {
    let scopes = bundles.map(|bundle| &bundle.scopes);
    let mut names: Pair<Vec<Cow<'a, str>>> = scopes.map(|scopes| {
        scopes
            .bindings
            .iter()
            .map(|binding| Cow::from(&*binding.name))
            .collect()
    });
    for (old, partner) in partners.iter().enumerate() {
        if let Some(wanted) = partner.map(|new| &names.new[new as usize])
            && !scopes.old.bindings[old].is_fixed
            && !is_special(wanted)
        {
            names.old[old].clone_from(wanted);
        }
    }
    let taken: HashSet<&str> = scopes.into_iter().flat_map(all_names).collect();
    let mut numbers: HashMap<Cow<'a, str>, usize> = HashMap::default();
    for old in clashing(scopes.old, &names.old, partners) {
        let number = numbers.entry(names.old[old].clone()).or_default();
        let fresh = loop {
            *number += 1;
            let candidate = format!("{}${number}", names.old[old]);
            if !taken.contains(candidate.as_str()) {
                break candidate;
            }
        };
        if let Some(new) = partners[old].filter(|&new| !scopes.new.bindings[new as usize].is_fixed)
        {
            names.new[new as usize] = fresh.clone().into();
        }
        names.old[old] = fresh.into();
    }
    names
}

fn all_names<'a>(scopes: &'a ScopeTree<'_>) -> impl Iterator<Item = &'a str> {
    let globals = scopes
        .mentions
        .iter()
        .filter_map(|mention| match &mention.target {
            Referent::Global(name) => Some(&**name),
            Referent::Bound(_) => None,
        });
    scopes
        .bindings
        .iter()
        .map(|binding| &*binding.name)
        .chain(globals)
}

/// The bindings that cannot be called by `names`, in order. One without a partner gives way first, since that leaves the
/// new version's names as they are.
fn clashing(
    scopes: &ScopeTree<'_>,
    names: &[Cow<'_, str>],
    partners: &[Option<BindingId>],
) -> Vec<usize> {
    let is_fixed = |binding: usize| scopes.bindings[binding].is_fixed;
    let is_paired = |binding: usize| partners[binding].is_some();
    let mut yields = vec![false; names.len()];
    let mut declared: HashMap<(ScopeIndex, &str), usize> = HashMap::default();
    let mut fixed_first = Vec::from_iter(0..names.len());
    fixed_first.sort_by_key(|&binding| (!is_fixed(binding), !is_paired(binding)));
    for binding in fixed_first {
        let holder = *declared
            .entry((scopes.bindings[binding].scope, &names[binding]))
            .or_insert(binding);
        yields[binding] = holder != binding && !is_fixed(binding);
    }
    for mention in &scopes.mentions {
        let (target, name) = match &mention.target {
            Referent::Bound(binding) => (Some(*binding as usize), &*names[*binding as usize]),
            Referent::Global(name) => (None, &**name),
        };
        let home = target.map(|binding| scopes.bindings[binding].scope);
        for scope in scopes
            .around(mention.scope)
            .take_while(|&scope| Some(scope) != home)
        {
            let Some(&nearer) = declared.get(&(scope, name)) else {
                continue;
            };
            if target.is_some_and(|binding| yields[binding]) {
                break;
            }
            if yields[nearer] {
                continue;
            }
            let yielding = [Some(nearer), target]
                .into_iter()
                .flatten()
                .filter(|&binding| !is_fixed(binding))
                .min_by_key(|&binding| is_paired(binding));
            if let Some(binding) = yielding {
                yields[binding] = true;
            }
        }
    }
    (0..names.len())
        .filter(|&binding| yields[binding])
        .collect()
}
