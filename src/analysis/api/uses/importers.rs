//! The files of the project that import a package, directly or through each other.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::analysis::api::Needed;
use crate::analysis::api::change::{Doubt, ProjectLine};
use crate::base::side::Side;
use crate::code::Language;
use crate::code::syntax::{References, Step};
use crate::compare::Comparison;
use crate::ecosystem::loose_name;
use crate::ecosystem::manifest::Section;
use crate::index::namespaces::Dialect;
use crate::index::{Dependency, FileId, Project, described_package};

pub struct Importers<'a> {
    pub project: &'a Project,
    pub language: Language,
    /// Each word by which the project imports it, with the package's own word for that.
    names: Vec<(String, String)>,
    /// What the project's manifests say of it.
    pub declared: Vec<&'a Dependency>,
    /// The packages that its new version always brings.
    pub required: Vec<String>,
    pub direct: BTreeSet<FileId>,
}

impl<'a> Importers<'a> {
    /// `None` without a project.
    pub fn find(comparison: &'a Comparison, dialect: Dialect, needed: Needed) -> Option<Self> {
        let project = comparison.project.as_deref()?;
        let package = comparison
            .manifests
            .as_ref()
            .map(|it| it.name.as_deref())
            .newest()
            .unwrap_or_default();
        let own = BTreeSet::from_iter(
            Side::BOTH
                .into_iter()
                .flat_map(|side| dialect.import_names(comparison.index(side))),
        );
        let required = comparison.manifests.new.section(Section::Dependency);
        Some(Importers {
            required: required.map(|(name, _)| name.to_owned()).collect(),
            ..Importers::of(project, dialect.language(), package, &own, needed)
        })
    }

    /// `own` are the words by which code imports the package, unless a manifest renames it.
    pub fn of(
        project: &'a Project,
        language: Language,
        package: &str,
        own: &BTreeSet<String>,
        needed: Needed,
    ) -> Self {
        let mut declared = Vec::from_iter(&project.manifests().dependencies);
        declared
            .retain(|it| it.language == language && loose_name(&it.package) == loose_name(package));
        let mut names = Vec::from_iter(own.iter().map(|it| (it.clone(), it.clone())));
        names.extend(
            declared
                .iter()
                .filter_map(|it| Some((it.local_name.clone(), own.first()?.clone()))),
        );
        names.extend(
            own.iter()
                .filter_map(|it| Some((described_package(it)?, it.clone()))),
        );
        // The project then gets another copy. Cargo lets it name only what it declares.
        if needed == Needed::Indirectly && (language == Language::Rust || !declared.is_empty()) {
            names.clear();
            declared.clear();
        }
        let mut importers = Importers {
            required: Vec::new(),
            project,
            language,
            names,
            declared,
            direct: BTreeSet::new(),
        };
        let imports = |&id: &FileId| {
            project
                .file(id)
                .references()
                .is_some_and(|it| importers.is_imported_by(it))
        };
        importers.direct = importers.naming().into_par_iter().filter(imports).collect();
        importers
    }

    fn words(&self) -> Vec<String> {
        self.names.iter().map(|(local, _)| local.clone()).collect()
    }

    fn naming(&self) -> Vec<FileId> {
        self.project.files_naming(self.language, &self.words())
    }

    fn is_imported_by(&self, references: &References) -> bool {
        references.all().any(|(_, it)| match &it.step {
            Step::Module { specifier, .. } => self.own_specifier(specifier).is_some(),
            Step::Name(name) => {
                self.language == Language::Rust && self.own_specifier(name).is_some()
            }
            _ => false,
        })
    }

    /// As the package itself spells it. `None` if it is another's.
    pub fn own_specifier(&self, specifier: &str) -> Option<String> {
        let separator = if self.language == Language::Python {
            '.'
        } else {
            '/'
        };
        self.names.iter().find_map(|(local, own)| {
            let rest = specifier.strip_prefix(local.as_str())?;
            (rest.is_empty() || rest.starts_with(separator)).then(|| format!("{own}{rest}"))
        })
    }

    pub fn has_any(&self) -> bool {
        !self.direct.is_empty()
    }

    pub fn asks_for_features(&self) -> bool {
        self.declared
            .iter()
            .flat_map(|it| &it.features)
            .any(|it| it != "default")
    }

    pub fn specifiers(&self) -> BTreeSet<String> {
        let all = self.project.specifiers(self.language, &self.words());
        all.iter().filter_map(|it| self.own_specifier(it)).collect()
    }

    /// What may import it, and could not be searched.
    pub fn doubts(&self) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        for file in self.naming().into_iter().map(|it| self.project.file(it)) {
            let Some(references) = file.references().filter(|it| !it.is_partial) else {
                let is_telling = self.names.iter().any(|(local, _)| file.may_import(local));
                let message = format!("{} names the package, and could not be searched", file.path);
                doubts.extend(is_telling.then_some(Doubt { message, at: None }));
                continue;
            };
            let is_quoted = || self.names.iter().any(|(local, _)| file.has_quoted(local));
            let computed = references
                .all()
                .find(|(_, it)| matches!(it.step, Step::ComputedModule));
            doubts.extend(
                computed
                    .filter(|_| is_quoted() && !self.is_imported_by(references))
                    .map(|(_, it)| Doubt {
                        message: "the name of a module is made at run time".to_owned(),
                        at: Some(ProjectLine::at(file, it.offset)),
                    }),
            );
        }
        let malformed = self.project.malformed_manifests();
        let naming = malformed.filter(|file| {
            self.names
                .iter()
                .any(|(local, _)| file.has_word(local) || file.has_word(&local.replace('_', "-")))
        });
        doubts.extend(naming.map(|file| Doubt {
            message: format!("{} names the package, and does not parse", file.path),
            at: None,
        }));
        doubts.extend(self.project.unread().iter().map(|path| Doubt {
            message: format!("{path} could not be read"),
            at: None,
        }));
        doubts
    }
}
