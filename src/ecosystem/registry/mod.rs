//! A spec → a verified local archive and its origin. No registry's address is known here: the user's
//! own settings say where to go.

mod catalogue;
mod fetcher;
mod order;
pub mod provenance;
mod publication;
pub mod settings;
mod spec;

pub use catalogue::{Catalogue, Offer, Published};
pub use fetcher::Fetcher;
pub use order::{
    CommitClaims, Demands, Depth, FetchOptions, Fetched, FileChoice, Form, Lookup, Order, Origin,
};
pub use publication::Publication;
pub use spec::{Release, Spec, is_made_of, starts_plainly};

use super::manifest::Manifest;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::fetch::Failure;

/// How one ecosystem's packages are found and fetched.
pub trait Registry: Sync {
    /// What passes must be unable to act as a flag, a path or an address.
    fn is_name(&self, name: &str) -> bool;

    /// The version as the registry spells it. `None` for a tag or a range.
    fn exact_version<'a>(&self, text: &'a str) -> Option<&'a str>;

    /// What may stand between name and version in a spec, besides `@`.
    fn version_separator(&self) -> Option<&'static str> {
        None
    }

    /// Whether there is a choice of archives for one release.
    fn has_several_files(&self) -> bool {
        false
    }

    /// Whether every installer takes the first of two files of a release.
    fn always_prefers(&self, _file_name: &str, _other: &str) -> bool {
        false
    }

    /// Of the platforms that are asked for, one for each different file of the release.
    fn distinct_platforms(&self, _fetcher: &Fetcher, _order: &Order) -> Vec<String> {
        Vec::new()
    }

    /// All the user's settings that say which registry is meant. Each set of them has its own cache.
    fn settings(&self, options: &FetchOptions) -> Vec<String>;

    /// The user's own spelling of the registry that a lockfile names, if it is to be asked in place of
    /// the usual ones. `None` for any that the user has not set up.
    fn configured(&self, _options: &FetchOptions, _named: &str) -> Option<String> {
        None
    }

    /// The registries that the user's installer would ask for this package, as lockfiles spell them.
    /// They hold no login, and may end in a slash. It starts at most one process in a run.
    fn own_addresses(&self, fetcher: &Fetcher, name: &str) -> Result<Vec<String>, Failure>;

    fn catalogue(&self, fetcher: &Fetcher, lookup: &Lookup) -> Result<Catalogue, Failure>;

    /// False too if its ranges are not read.
    fn is_in_range(&self, _version: &str, _range: &str) -> bool {
        false
    }

    /// The version that a fresh install takes for a range.
    fn pick(&self, _fetcher: &Fetcher, _name: &str, _range: &str) -> Result<String, Failure> {
        Err(Failure::Other("its ranges are not read".to_owned()))
    }

    /// Both sides at once, so that they can share a process or be chosen to match.
    fn fetch(
        &self,
        fetcher: &Fetcher,
        orders: Pair<Option<&Order>>,
        depth: Depth,
    ) -> Result<Pair<Option<Fetched>>>;

    /// Fills the cache, where many at once are cheaper than one at a time.
    fn prefetch(&self, _fetcher: &Fetcher, _releases: &[&Release]) {}

    /// One sentence for each thing that the registry says of a release and its own manifest denies.
    fn contradictions(&self, _origin: &Origin, _packed: &Manifest) -> Vec<String> {
        Vec::new()
    }
}
