//! Which indexes the user's pip or uv would ask, and in what order.

mod default_index;
mod installer;
mod pip;
mod uv;

use std::sync::LazyLock;

pub use self::installer::{Index, Strategy};

use self::installer::Installer;
use crate::base::error::Result;
use crate::ecosystem::registry::Form;
use crate::fetch::Failure;

static PIP: LazyLock<Installer> = LazyLock::new(pip::settings);
static UV: LazyLock<Installer> = LazyLock::new(uv::settings);
static DEFAULT_INDEX: LazyLock<Result<Index>> = LazyLock::new(default_index::find);

/// The indexes to ask for a package.
pub struct Route {
    /// `None` for pip's default, which takes a process to learn.
    main: Option<Index>,
    extra: Vec<Index>,
    pub strategy: Strategy,
    /// Other places that the user's settings name.
    pub unasked: Vec<Index>,
}

impl Route {
    /// `flag` stands for pip's own `--index-url`. `only` is what `configured` gave.
    pub fn new(flag: Option<&str>, only: Option<&str>) -> Self {
        let installer = installer(flag);
        let mut route = Route {
            main: only.map(Index::at),
            extra: Vec::new(),
            strategy: installer.strategy,
            unasked: Vec::new(),
        };
        if only.is_some() {
            return route;
        }
        let given = flag.map(|address| Index {
            may_refuse: true,
            ..Index::at(address)
        });
        route.main = given
            .or_else(|| installer.main.clone())
            .or_else(|| PIP.main.clone())
            .or_else(|| UV.main.clone());
        route.extra = installer
            .extra
            .iter()
            .filter(|index| index.web_address().is_some())
            .cloned()
            .collect();

        let mut named: Vec<&Index> = Vec::new();
        for installer in [&*PIP, &*UV] {
            // The flag is meant to replace the main index.
            named.extend(installer.main.iter().filter(|_| flag.is_none()));
            named.extend(installer.extra.iter().chain(&installer.find_links));
        }
        for place in named {
            let mut known = route.main.iter().chain(&route.extra).chain(&route.unasked);
            if !known.any(|index| index.is(&place.address)) {
                route.unasked.push(place.clone());
            }
        }
        route
    }

    /// pip asks its main index first, and uv last.
    pub fn indexes(&self) -> Vec<Option<&Index>> {
        let mut indexes: Vec<Option<&Index>> = self.extra.iter().map(Some).collect();
        let position = if self.strategy == Strategy::Merge {
            0
        } else {
            indexes.len()
        };
        indexes.insert(position, self.main.as_ref());
        indexes
    }

    /// Differs whenever the answer may.
    pub fn identity(&self) -> Vec<String> {
        let address = |index: Option<&Index>| {
            index
                .map_or("", |index| index.address.trim_end_matches('/'))
                .to_owned()
        };
        let mut identity: Vec<String> = self.indexes().into_iter().map(address).collect();
        if !self.extra.is_empty() {
            identity.push(format!("{:?}", self.strategy));
        }
        identity
    }
}

pub fn or_default(index: Option<&Index>) -> Result<&Index, Failure> {
    match index {
        Some(index) => Ok(index),
        None => DEFAULT_INDEX
            .as_ref()
            .map_err(|error| Failure::Explained(error.clone())),
    }
}

/// The one whose indexes were set more deliberately. pip wins a tie.
fn installer(flag: Option<&str>) -> &'static Installer {
    if flag.is_none() && UV.set_by > PIP.set_by {
        &UV
    } else {
        &PIP
    }
}

/// The installer that is told to ask no index, if one is.
pub fn indexless_installer() -> Option<&'static str> {
    [("pip", &*PIP), ("uv", &*UV)]
        .into_iter()
        .find_map(|(name, installer)| installer.no_index.then_some(name))
}

/// Every index that either installer knows, but for the default one.
pub fn all_indexes(flag: Option<&str>) -> Vec<Index> {
    let set = PIP.indexes().chain(UV.indexes()).cloned();
    flag.map(Index::at).into_iter().chain(set).collect()
}

/// The user's index that a lockfile names. `None` for pip's main one too, since pip never asks that alone.
pub fn configured(flag: Option<&str>, named: &str) -> Option<String> {
    let usual = Route::new(flag, None);
    let is_as_usual = usual.strategy == Strategy::Merge || usual.extra.is_empty();
    if is_as_usual && usual.main.is_some_and(|main| main.is(named)) {
        return None;
    }
    let index = all_indexes(flag)
        .into_iter()
        .find(|index| index.is(named) && index.web_address().is_some())?;
    Some(index.address)
}

/// The form in which the installer is told to take this package.
pub fn form_of(flag: Option<&str>, name: &str) -> Option<Form> {
    let in_turn = [installer(flag), &PIP, &UV];
    let told = in_turn
        .into_iter()
        .find(|installer| !installer.forms.is_empty())?;
    told.forms.form_of(name)
}
