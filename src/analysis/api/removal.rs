//! A package that leaves the lockfile, and that the project may still import.

use std::collections::BTreeSet;

use super::Needed;
use super::change::{Outcome, ProjectLine, ProjectUse};
use super::uses::Importers;
use crate::code::Language;
use crate::code::syntax::Step;
use crate::index::{Project, is_standard_module};

/// The archive is not at hand, so its modules are taken to have its name. Another package may provide those too.
pub fn imports_of_removed(project: &Project, language: Language, package: &str) -> Vec<ProjectUse> {
    let name = match language {
        Language::JavaScript => package.to_owned(),
        Language::Python => package.to_lowercase().replace('-', "_"),
        // Cargo lets a project name only what it declares.
        _ => return Vec::new(),
    };
    if is_standard_module(language, &name) {
        return Vec::new();
    }
    let own = BTreeSet::from([name]);
    let importers = Importers::of(project, language, package, &own, Needed::ByProject);
    let mut lines = BTreeSet::new();
    for file in importers.direct.iter().map(|&it| project.file(it)) {
        for (_, mention) in file.references().iter().flat_map(|it| it.all()) {
            if let Step::Module { specifier, .. } = &mention.step
                && importers.own_specifier(specifier).is_some()
                && !mention.is_guarded
            {
                lines.insert(ProjectLine::at(file, mention.offset));
            }
        }
    }
    let use_at = |at| ProjectUse {
        outcome: Outcome::CannotTell,
        why: String::new(),
        is_certain: true,
        at,
    };
    lines.into_iter().map(use_at).collect()
}
