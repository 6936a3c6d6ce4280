//! Names that now lead to another package, or away from the registry. Pairing cannot see these, since it
//! goes by what is installed, and the other package may have been in the file all along.

use std::collections::{HashMap, HashSet};

use super::bump::{Bump, Succession};
use super::locked::{Locked, Supplier};
use super::reading::NameBinding;
use crate::base::side::Pair;

/// Adds a bump for each, in place of those that call its two sides removed and added.
pub fn add(bumps: &mut Vec<Bump>, bindings: Pair<&[NameBinding]>) {
    let paired: HashSet<(&str, &Locked)> = bumps
        .iter()
        .filter_map(|bump| Some((bump.published().old?.name.as_str(), bump.sides().new?)))
        .collect();
    let mut redirects = find(bindings);
    redirects.retain(|locked| !paired.contains(&(locked.old.name.as_str(), locked.new)));

    let olds: HashSet<&Locked> = redirects.iter().map(|locked| locked.old).collect();
    let news: HashSet<&Locked> = redirects.iter().map(|locked| locked.new).collect();
    bumps.retain(|bump| match (&bump.locked.old, &bump.locked.new) {
        (Some(old), None) => !olds.contains(old),
        (None, Some(new)) => !news.contains(new),
        _ => true,
    });
    bumps.extend(
        redirects.into_iter().filter_map(|locked| {
            Bump::new(Some(locked.old), Some(locked.new), Succession::Replaced)
        }),
    );
    bumps.sort_by_cached_key(|bump| bump.ecosystem.normal_name(&bump.name));
}

/// A binding is held to the old one of the same site, and at a new site to what its name meant elsewhere.
fn find(bindings: Pair<&[NameBinding]>) -> Vec<Pair<&Locked>> {
    let mut by_site = HashMap::new();
    let mut by_name = HashMap::new();
    let mut meanings = HashSet::new();
    for binding in bindings.old {
        by_site.insert((&binding.site, &binding.name), &binding.locked);
        by_name.insert(&binding.name, &binding.locked);
        meanings.insert(meaning(binding));
    }
    let mut seen = HashSet::new();
    let mut redirects = Vec::new();
    for binding in bindings.new {
        let new = &binding.locked;
        let is_namesake = new.name == binding.name
            && matches!(new.supplier, Supplier::Registry | Supplier::Patch);
        let old = match by_site.get(&(&binding.site, &binding.name)) {
            None if is_namesake || meanings.contains(&meaning(binding)) => None,
            None => by_name.get(&binding.name),
            same_site => same_site,
        };
        if let Some(&old) = old
            && is_redirect(Pair::new(old, new))
            && seen.insert((&old.name, new))
        {
            redirects.push(Pair::new(old, new));
        }
    }
    redirects
}

fn meaning(binding: &NameBinding) -> (&str, &str, Supplier) {
    (&binding.name, &binding.locked.name, binding.locked.supplier)
}

fn is_redirect(locked: Pair<&Locked>) -> bool {
    let is_dependency = locked
        .into_iter()
        .any(|locked| locked.supplier != Supplier::Workspace);
    let leaves_registry = locked.old.supplier == Supplier::Registry
        && !matches!(locked.new.supplier, Supplier::Registry | Supplier::Bundled);
    leaves_registry || (is_dependency && !locked.old.is_namesake_of(locked.new))
}
