//! Which of a manifest's changed dependencies can be opened in turn.

use super::{Review, Source, Wanted};
use crate::ecosystem::manifest::{Ecosystem, ManifestChange};
use crate::ecosystem::registry::Release;

impl Review {
    /// The dependency's own upgrade, if both manifests pin it to one version.
    pub fn pinned_upgrade(&self, change: &ManifestChange) -> Option<Wanted> {
        let ecosystem = self
            .comparison
            .manifests
            .new
            .ecosystem
            .filter(|_| change.section.is_dependency())?;
        let pinned = |range: &Option<String>| {
            let range = range
                .as_deref()
                .filter(|range| !range.contains('|'))?
                .split(';')
                .next()?;
            let version = match ecosystem {
                Ecosystem::Npm => range.trim_start_matches('='),
                Ecosystem::Pypi => range.strip_prefix("==")?,
                Ecosystem::Cargo => range.strip_prefix('=')?,
            };
            Some(Source::Spec(
                Release::new(ecosystem, &change.key, version.trim())
                    .ok()?
                    .into(),
            ))
        };
        change
            .values
            .as_ref()
            .map(pinned)
            .both()
            .filter(crate::base::side::Pair::differs)
            .map(Wanted::Sides)
    }
}
