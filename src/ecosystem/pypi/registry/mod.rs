//! Fetches from a Python package index. pip is never asked to download: it would run an sdist's build code.

mod choice;
mod download;
mod indexes;
mod interpreter;
mod listing;
mod settings;
mod shortlist;

use self::settings::Route;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::registry::{
    Catalogue, Depth, FetchOptions, Fetched, Fetcher, Lookup, Order, Registry, is_made_of,
    starts_plainly,
};
use crate::fetch::{Failure, without_secrets};

pub struct PythonIndex;

impl Registry for PythonIndex {
    fn is_name(&self, name: &str) -> bool {
        is_made_of(name, "-_.") && starts_plainly(name)
    }

    /// Old releases have versions that follow no rule.
    fn exact_version<'a>(&self, text: &'a str) -> Option<&'a str> {
        (text != "latest").then_some(text)
    }

    fn version_separator(&self) -> Option<&'static str> {
        Some("==")
    }

    fn has_several_files(&self) -> bool {
        true
    }

    fn always_prefers(&self, file_name: &str, other: &str) -> bool {
        let is_universal = ["-py3-none-any.whl", ".py3-none-any.whl"];
        is_universal.iter().any(|it| file_name.ends_with(it)) && !other.ends_with(".whl")
    }

    fn distinct_platforms(&self, fetcher: &Fetcher, order: &Order) -> Vec<String> {
        download::distinct_platforms(fetcher, order)
    }

    fn settings(&self, options: &FetchOptions) -> Vec<String> {
        Route::new(options.index_url.as_deref(), None).identity()
    }

    fn configured(&self, options: &FetchOptions, named: &str) -> Option<String> {
        settings::configured(options.index_url.as_deref(), named)
    }

    fn own_addresses(&self, fetcher: &Fetcher, _: &str) -> Result<Vec<String>, Failure> {
        let flag = fetcher.options.index_url.as_deref();
        let mut indexes = settings::all_indexes(flag);
        if Route::new(flag, None).indexes().iter().any(Option::is_none) {
            indexes.push(settings::or_default(None)?.clone());
        }
        Ok(indexes
            .iter()
            .map(|index| without_secrets(&index.address))
            .collect())
    }

    fn catalogue(&self, fetcher: &Fetcher, lookup: &Lookup) -> Result<Catalogue, Failure> {
        indexes::catalogue(fetcher, lookup)
    }

    fn fetch(
        &self,
        fetcher: &Fetcher,
        orders: Pair<Option<&Order>>,
        _: Depth,
    ) -> Result<Pair<Option<Fetched>>> {
        download::fetch(fetcher, orders)
    }
}
