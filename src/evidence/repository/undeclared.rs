//! Packers rewrite a manifest, but add no hook, dependency or source to it. This finds those that were added.

use super::clone::{Repository, TreeFile};
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::base::text::Text;
use crate::compare::Comparison;
use crate::ecosystem::manifest::{self, Manifest, ManifestChange, ManifestSource, Section};

/// What is new in the published manifest, and missing from the repository's.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub noun: &'static str,
    pub key: String,
}

/// The package's files lie in `folder` of the commit. Its project may be any folder around that, as in a `src` layout.
pub fn find(
    comparison: &Comparison,
    repository: &Repository,
    commit: &str,
    tree: &[TreeFile],
    folder: &EntryPath,
) -> Result<Vec<Declaration>, String> {
    let mut gained = gained(comparison.manifests.as_ref());
    let ecosystem = comparison.manifests.new.ecosystem;
    let sources_in = |project: EntryPath| {
        let inside = tree
            .iter()
            .filter_map(|file| Some((relative(&file.path, &project)?, file)));
        let sources = Vec::from_iter(inside.filter(|(path, _)| ecosystem.is_manifest_source(path)));
        sources
            .iter()
            .any(|(path, _)| path.depth() == 1)
            .then_some(sources)
    };
    let mut projects = folder.ancestors().filter(|_| !gained.is_empty());
    let Some(sources) = projects.find_map(sources_in) else {
        return Ok(Vec::new());
    };
    let (paths, files): (Vec<EntryPath>, Vec<&TreeFile>) = sources.into_iter().unzip();
    for (path, content) in paths.into_iter().zip(repository.contents(commit, &files)?) {
        let text = Text::decode(content).as_str().to_owned();
        let source = ManifestSource { path, text };
        gained.retain(|(_, change)| !ecosystem.declares(&source, change, &comparison.packages.new));
    }
    let declaration = |(noun, change): (_, ManifestChange)| Declaration {
        noun,
        key: change.key,
    };
    Ok(gained.into_iter().map(declaration).collect())
}

fn relative(path: &EntryPath, folder: &EntryPath) -> Option<EntryPath> {
    let is_inside = folder.bytes().is_empty() || path.is_inside(folder);
    let start = folder.bytes().len() + usize::from(!folder.bytes().is_empty());
    is_inside.then(|| EntryPath::new(&path.bytes()[start..]))
}

/// What decides which code runs or is installed, each with what to call it.
fn gained(manifests: Pair<&Manifest>) -> Vec<(&'static str, ManifestChange)> {
    let named = |change: ManifestChange| {
        let value = change.values.new.as_ref()?.to_string();
        let noun = match change.section {
            _ if manifests.new.home_of(change.section, &change.key)
                != manifests.new.path.as_ref() =>
            {
                return None;
            }
            Section::Hook | Section::HookStep => "script",
            Section::Build => "setting",
            // npm's packers do move entry points, to what they have built.
            Section::EntryPoint if change.key == "lib" => "setting",
            Section::DevDependency => return None,
            section if !section.is_dependency() => return None,
            _ if change.values.old.is_none() => "dependency",
            _ if manifest::names_a_place(&value) => "source of",
            _ => return None,
        };
        Some((noun, change))
    };
    manifest::changes(manifests)
        .into_iter()
        .filter_map(named)
        .collect()
}
