//! The modules that users import, from which the walk starts.

use super::{DETOUR_COST, Extent, NAME_COST, Visit, Walk};
use crate::analysis::api::change::{ApiChange, ChangeKind};
use crate::analysis::api::differences::{self, Named};
use crate::analysis::api::versions::Versions;
use crate::base::side::{Pair, Side};
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Loader, Term};
use crate::index::namespaces::{Calling, Entry, ItemId, Layer, NameLookup};
use std::cmp::Reverse;

impl Walk<'_> {
    pub(super) fn compare_entries(&mut self, side: Side) {
        let [own, other] = [side, side.other()].map(|it| self.versions.side(it));
        for (specifier, entry) in own.entries.iter().filter(|(_, it)| it.is_public) {
            let cost = NAME_COST * specifier.split(['/', '.']).count();
            if let Some(partner) = other.entries.get(specifier) {
                if side == Side::Old {
                    self.compare_entry(specifier, Pair::new(entry, partner), cost);
                }
                continue;
            }
            // The modules in a package that is gone need no rows, and neither does one that is now an attribute.
            let (above, last) = specifier
                .rsplit_once('.')
                .filter(|_| own.language == Language::Python)
                .unwrap_or_default();
            let parents = other
                .entries
                .get(above)
                .into_iter()
                .flat_map(|it| it.modules.values());
            let is_attribute = parents
                .copied()
                .any(|it| matches!(other.find(it, last), NameLookup::Found { .. }));
            let is_told = own.entries.contains_key(above) && !other.entries.contains_key(above);
            for &module in entry.modules.values().filter(|_| !is_told && !is_attribute) {
                let change = differences::one_sided(self.versions, side, module);
                self.sight(cost, module, specifier.clone(), change);
            }
        }
    }

    fn compare_entry(&mut self, specifier: &str, entries: Pair<&Entry>, cost: usize) {
        let both = |key: &(Layer, Loader)| entries.map(|it| it.modules.get(key).copied()).both();
        let declared = [Loader::Import, Loader::Require]
            .iter()
            .find_map(|&it| both(&(Layer::Declarations, it)));
        for (position, key) in entries.old.modules.keys().enumerate() {
            let Some(owners) = both(key) else { continue };
            let extent = declared
                .filter(|_| key.0 == Layer::Code)
                .map_or(Extent::All, |it| Extent::LostFrom(it.old));
            let cost = cost + position * DETOUR_COST;
            if extent == Extent::All {
                self.compare_wholes(specifier, owners, cost);
            }
            let path = specifier.to_owned();
            self.waiting.push(Reverse(Visit {
                cost,
                path,
                owners,
                sources: owners,
                extent,
            }));
        }
        let required = entries.map(|it| it.modules.get(&(Layer::Code, Loader::Require)).copied());
        // It is said for the package as a whole, and for another path only if the project requires that.
        let is_main = self
            .versions
            .side(Side::Old)
            .entries
            .keys()
            .next()
            .is_some_and(|it| it == specifier);
        if let Some(old) = required.old.filter(|_| is_main)
            && let Some(change) = of_require(self.versions, old, required.new)
        {
            self.sight(cost, old, specifier.to_owned(), change);
        }
    }

    /// CommonJS may export one function or class, for which a default export can stand in.
    fn compare_wholes(&mut self, specifier: &str, modules: Pair<ItemId>, cost: usize) {
        let [old, new] = Side::BOTH.map(|side| self.versions.side(side));
        let before = old.called(modules.old);
        if old[before].kind == DeclaredKind::Module {
            return;
        }
        let whole =
            Some(new.called(modules.new)).filter(|&it| new[it].kind != DeclaredKind::Module);
        match whole.or(new.find(modules.new, "default").meant()) {
            Some(after) => self.compare_kept(
                Pair::new(before, after).map(Named::plainly),
                specifier.to_owned(),
                cost + DETOUR_COST,
            ),
            None if matches!(new.calling(modules.new), Calling::Impossible)
                && !old[before].signatures.is_empty() =>
            {
                let change = differences::one_sided(self.versions, Side::Old, before);
                self.sight(cost, before, format!("{specifier}.default"), change);
            }
            None => {}
        }
    }
}

/// Still without a name. `new` is what `require` now leads to.
pub fn of_require(versions: &Versions<'_>, old: ItemId, new: Option<ItemId>) -> Option<ApiChange> {
    let is_module = |side: Side, id: ItemId| versions.side(side)[id].has(&Term::EsModule);
    let detail = match new {
        None => "can no longer be loaded with require",
        Some(new) if is_module(Side::New, new) && !is_module(Side::Old, old) => {
            "now only an ES module, which older versions of Node cannot require"
        }
        Some(_) => return None,
    };
    Some(ApiChange {
        place: new.and_then(|it| versions.place(Side::New, it)),
        ..ApiChange::new(ChangeKind::Changed, String::new(), detail)
    })
}
