//! Judges each use that the project makes of the package. Every step of its code is worked out against the old
//! version and against the new one, and the two answers are compared.

mod binding;
mod calls;
mod importers;
mod judge;
mod layers;
mod meaning;
mod options;
mod recording;
mod values;
mod verdict;

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

pub use importers::Importers;

use self::judge::{Judge, is_rare};
use self::layers::Judges;
use self::meaning::{Evaluator, Site};
use self::verdict::Verdict;
use super::change::{ProjectLine, Usage};
use super::versions::Versions;
use super::walk::Listing;
use crate::base::side::Pair;
use crate::code::Language;
use crate::code::syntax::{References, Step};
use crate::index::namespaces::Layer;
use crate::index::{FileId, Index, ProjectIndex};

pub fn judge(importers: &Importers<'_>, versions: &Versions<'_>, listing: &mut Listing) {
    if !importers.has_any() {
        return;
    }
    let project = ProjectIndex::of(importers.project);
    let index = project.index();
    let connected = connected(importers, index);
    let judge = |layer| Judge {
        versions,
        listing,
        sides: Pair::from_fn(|side| Evaluator::new(importers, index, versions.side(side), layer)),
        layer,
    };
    let mut judges = Judges {
        code: judge(Layer::Code),
        declarations: (importers.language == Language::JavaScript)
            .then(|| judge(Layer::Declarations)),
    };
    let mut verdicts = Vec::new();
    let mut usage = Usage::default();
    for id in importers.project.files_in(importers.language) {
        let file = importers.project.file(id);
        let Some(references) = file.references() else {
            continue;
        };
        for (mention_id, mention) in references.all() {
            let site = Site {
                file: id,
                mention: mention_id,
            };
            let own = match &mention.step {
                Step::Call { callee, .. } => &references[*callee].step,
                step => step,
            };
            if connected.contains(&id)
                || matches!(own, Step::Member { name, .. } if is_rare(name) && listing.namesakes.contains_key(name))
            {
                let at = |it: &Verdict| ProjectLine::at(file, it.offset.unwrap_or(mention.offset));
                verdicts.extend(
                    judges
                        .verdicts(site, mention)
                        .into_iter()
                        .map(|it| (at(&it), spelling(references, site), it)),
                );
                judges.note_usage(site, mention, &mut usage);
            }
        }
    }
    drop(judges);
    listing.api.usage = usage;
    for (at, name, verdict) in verdicts {
        recording::record(versions, listing, verdict, name, at);
    }
}

/// The files that import the package, and all that import one of those.
fn connected(importers: &Importers<'_>, index: Index<'_>) -> BTreeSet<FileId> {
    let files = Vec::from_iter(importers.project.files_in(importers.language));
    // A Rust file can call the methods of a type that it never names.
    if importers.language == Language::Rust {
        return BTreeSet::from_iter(files);
    }
    let imports = |&file: &FileId| {
        let references = importers.project.file(file).references();
        let specifiers = references
            .map(|it| it.imports(importers.language))
            .unwrap_or_default();
        let resolve = move |it: String| {
            index
                .resolve(index.path(file), importers.language, &it)
                .module()
        };
        specifiers
            .into_iter()
            .filter_map(resolve)
            .map(move |imported| (imported, file))
    };
    let mut users: HashMap<FileId, Vec<FileId>> = HashMap::default();
    for (imported, user) in Vec::from_par_iter(files.par_iter().flat_map_iter(imports)) {
        users.entry(imported).or_default().push(user);
    }
    let mut connected = importers.direct.clone();
    let mut waiting = Vec::from_iter(connected.iter().copied());
    while let Some(file) = waiting.pop() {
        waiting.extend(
            users
                .get(&file)
                .into_iter()
                .flatten()
                .filter(|&&it| connected.insert(it)),
        );
    }
    connected
}

/// The specifier, if the step is an import.
fn spelling(references: &References, site: Site) -> Option<String> {
    match &references[site.mention].step {
        Step::Module { specifier, .. } => Some(specifier.clone()),
        _ => None,
    }
}
