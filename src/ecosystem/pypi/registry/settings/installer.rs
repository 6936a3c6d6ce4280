//! What pip's and uv's settings have in common.

use url::Url;

use crate::ecosystem::pypi::forms::FormRules;
use crate::ecosystem::registry::settings::is_same_address;

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// As the user wrote it. It may hold a login, or be a folder.
    pub address: String,
    /// Whether the installer goes on to the other indexes when this one refuses to answer.
    pub may_refuse: bool,
}

impl Index {
    pub fn at(address: &str) -> Self {
        Index {
            address: address.to_owned(),
            may_refuse: false,
        }
    }

    pub fn is(&self, address: &str) -> bool {
        is_same_address(&self.address, address)
    }

    pub fn web_address(&self) -> Option<Url> {
        Url::parse(&self.address)
            .ok()
            .filter(|address| matches!(address.scheme(), "http" | "https"))
    }

    /// For messages. A login, a path and a query can each hold a token, so an address keeps only its host.
    pub fn label(&self) -> &str {
        let after_login = self.address.rsplit('@').next().unwrap_or_default();
        if self.address.starts_with("file:")
            || (!self.address.contains("://") && after_login == self.address)
        {
            return after_login;
        }
        let after_scheme = after_login
            .split_once("://")
            .map_or(after_login, |(_, rest)| rest);
        after_scheme
            .split(['/', '?', '#'])
            .next()
            .unwrap_or_default()
    }
}

/// What an installer does when several indexes have a package.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// pip chooses among the files of all.
    #[default]
    Merge,
    FirstWithPackage,
    FirstWithVersion,
}

/// From the least deliberate to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetBy {
    #[default]
    Nothing,
    File,
    Variable,
}

#[derive(Debug, Default)]
pub struct Installer {
    /// What names its indexes.
    pub set_by: SetBy,
    /// `None` leaves the default index.
    pub main: Option<Index>,
    pub extra: Vec<Index>,
    /// Asked only for a package that is tied to one of them.
    pub explicit: Vec<Index>,
    /// Folders and pages of files.
    pub find_links: Vec<Index>,
    pub strategy: Strategy,
    /// Whether it is told to ask no index at all.
    pub no_index: bool,
    pub forms: FormRules,
}

impl Installer {
    pub fn indexes(&self) -> impl Iterator<Item = &Index> {
        self.main.iter().chain(&self.extra).chain(&self.explicit)
    }
}
