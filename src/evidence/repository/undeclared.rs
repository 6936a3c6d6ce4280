//! Packers rewrite a manifest, but add no hook, dependency or source to it. This finds those that were added.

use crate::base::side::Pair;
use crate::ecosystem::manifest::{self, Manifest, ManifestChange, Section};

/// What is new in the published manifest, and must stand in the repository's too.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub noun: &'static str,
    pub key: String,
    /// What the repository's manifest would say.
    words: String,
}

impl Declaration {
    pub fn all_new(manifests: Pair<&Manifest>) -> Vec<Self> {
        let is_own = |change: &&ManifestChange| {
            manifests.new.home_of(change.section, &change.key) == manifests.new.path.as_ref()
        };
        let changes = manifest::changes(manifests);
        changes.iter().filter(is_own).filter_map(Self::of).collect()
    }

    fn of(change: &ManifestChange) -> Option<Self> {
        let value = change.values.new.as_ref()?.to_string();
        let (noun, words) = match change.section {
            Section::Hook | Section::HookStep => ("script", value),
            // cargo writes this one out by itself.
            Section::Build if value == "build.rs" => return None,
            Section::Build if change.key == "build script" => ("setting", format!("build={value}")),
            Section::Build if change.key == "procedural macro" => ("setting", "proc-macro".into()),
            Section::EntryPoint if change.key == "lib" => ("setting", format!("path={value}")),
            Section::DevDependency => return None,
            section if !section.is_dependency() => return None,
            _ if change.values.old.is_none() => ("dependency", change.key.clone()),
            // An address or an alias, where a packer only fills in versions.
            _ if manifest::names_a_place(&value) => ("source of", value),
            _ => return None,
        };
        Some(Declaration {
            noun,
            key: change.key.clone(),
            words,
        })
    }

    pub fn stands_in(&self, manifest: &str) -> bool {
        let squeezed = |text: &str| {
            let bare = text.replace(['\\', ' ', '"', '\''], "");
            bare.replace("=./", "=").replace('_', "-")
        };
        squeezed(manifest).contains(&squeezed(&self.words))
    }
}
