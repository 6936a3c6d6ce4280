//! What an upgrade's repository and the advisories say of it.

use std::sync::Arc;

use super::{Review, Wanted, assembly};
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::evidence::repository::{Address, Stray, StrayKind};
use crate::evidence::{Checks, Gathered, Releases};

impl Review {
    pub fn checks(&self) -> Checks {
        self.outside
            .as_ref()
            .map(|(_, checks)| *checks)
            .unwrap_or_default()
    }

    /// Fetches it on first use.
    pub fn gathered(&self) -> &Gathered {
        let gather = || {
            let (sources, checks) = self.outside.as_ref()?;
            let own = self.identities.as_ref().map(Option::as_ref);
            let asked = self.origins.as_ref().map(|it| it.release.as_ref());
            // What was asked of a registry comes before what the package says of itself.
            let version = |side| {
                asked[side]
                    .map(|it| it.version.as_str())
                    .or_else(|| own[side]?.version.as_deref())
            };
            let releases = Releases {
                ecosystem: asked
                    .new
                    .map_or(self.comparison.manifests.new.ecosystem, |it| it.ecosystem),
                name: asked
                    .new
                    .map(|it| &it.name)
                    .or(own.newest().map(|it| &it.name))?,
                versions: Pair::from_fn(version),
            };
            Some(sources.gather(
                *checks,
                &releases,
                Some((&self.comparison, self.origins.as_ref())),
            ))
        };
        self.gathered.get_or_init(|| gather().unwrap_or_default())
    }

    pub fn ready_gathered(&self) -> Option<&Gathered> {
        self.gathered.get()
    }

    /// As its manifest names it.
    pub fn repository_address(&self) -> Option<String> {
        Address::of(&self.comparison.manifests.new, &[]).map(|it| it.to_string())
    }

    /// What to open for the `wanted` ones among the files that its commit does not have. `None` if there is none.
    pub fn strays_wanted(&self, wanted: impl Fn(&Stray) -> bool) -> Option<Wanted> {
        let check = self.ready_gathered()?.repository.as_ref()?;
        let strays = check.compared()?.strays.iter().filter(|it| wanted(it));
        let package = &self.comparison.packages.new;
        let entries = Vec::from_iter(strays.filter_map(|it| package.entry(&it.path).cloned()));
        (!entries.is_empty()).then(|| Wanted::Strays(Arc::clone(check), entries))
    }

    /// The diff from its repository's files to the published ones, for the code that has no reason to differ.
    pub fn edited_code(&self) -> Option<Result<Review>> {
        match self.strays_wanted(|it| it.kind == StrayKind::Code && it.original.is_some())? {
            Wanted::Strays(check, published) => Some(assembly::of_strays(&check, &published)),
            _ => None,
        }
    }
}
