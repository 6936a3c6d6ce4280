//! Whether a Python module that the project imports can still be loaded.

use super::Judge;
use crate::analysis::api::uses::meaning::{Meaning, Site};
use crate::analysis::api::uses::verdict::Verdict;
use crate::base::side::Pair;
use crate::code::Language;
use crate::code::syntax::DeclaredKind;
use crate::ecosystem::loose_name;
use crate::index::is_standard_module;

impl Judge<'_> {
    /// A module may come to import what only an extra brings. The project is only known to have what it imports itself.
    pub(super) fn of_loading(&mut self, site: Site) -> Option<Verdict> {
        let Pair {
            old: Meaning::Item(old),
            new: Meaning::Item(new),
        } = self.meanings(site)
        else {
            return None;
        };
        let all = self.sides.new.all;
        if all.language != Language::Python || all[new.named.item].kind != DeclaredKind::Module {
            return None;
        }
        let before = self.sides.old.all.packages_loaded_by(old.named.item);
        let now = all.packages_loaded_by(new.named.item);
        let lacking = now
            .difference(&before)
            .find(|name| !self.is_provided(name))?;
        Some(Verdict::unseen(format!(
            "{} now imports {lacking}, which it does not require itself",
            all[new.named.item].name
        )))
    }

    /// A distribution's name most often holds the name by which it is imported, as PyYAML and python-dateutil do.
    fn is_provided(&self, module: &str) -> bool {
        let importers = self.sides.new.importers;
        let is_required = |name: &String| loose_name(name).contains(&loose_name(module));
        let own_imports = || {
            importers
                .project
                .specifiers(Language::Python, &[module.to_owned()])
        };
        module.starts_with('_')
            || is_standard_module(Language::Python, module)
            || importers.own_specifier(module).is_some()
            || importers.required.iter().any(is_required)
            || own_imports()
                .iter()
                .any(|it| it.split('.').next() == Some(module))
    }
}
