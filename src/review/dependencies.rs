//! Which of a manifest's changed dependencies can be opened in turn.

use super::Review;
use super::open::{Source, Wanted};
use crate::base::side::Pair;
use crate::ecosystem::manifest::{ManifestChange, Values};
use crate::ecosystem::registry::Release;

impl Review {
    /// The dependency's own upgrade, if both manifests pin it to one version.
    pub fn pinned_upgrade(&self, change: &ManifestChange) -> Option<Wanted> {
        if !change.section.is_dependency() {
            return None;
        }
        let ecosystem = self.comparison.manifests.new.ecosystem;
        let pinned = |values: &Option<Values>| {
            let version = ecosystem.pinned_version(values.as_ref()?.only()?)?;
            let release = Release::new(ecosystem, &change.key, version.trim()).ok()?;
            Some(Source::Spec(release.into()))
        };
        change
            .values
            .as_ref()
            .map(pinned)
            .both()
            .filter(Pair::differs)
            .map(Wanted::Sides)
    }
}
