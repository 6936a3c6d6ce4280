//! The known vulnerabilities that an upgrade fixes, brings in and leaves open.

mod database;
mod download;
mod osv;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use url::Url;

pub use osv::Rating;

use self::database::Database;
use self::osv::Record;
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::registry::Fetcher;

const PUBLIC_DATABASES: &str = "https://osv-vulnerabilities.storage.googleapis.com";
const MALICIOUS_PREFIX: &str = "MAL-";

#[derive(Clone, Debug, Default)]
pub enum AdvisorySource {
    #[default]
    Public,
    /// Laid out as the public one is.
    Mirror(Url),
    /// A zip or a folder.
    Path(PathBuf),
}

pub struct Databases {
    source: AdvisorySource,
    fetcher: Arc<Fetcher>,
    opened: HashMap<Ecosystem, OnceLock<Result<Database>>>,
}

#[derive(Clone, Debug)]
pub struct Vulnerabilities {
    /// Those that it brings in come first, then the open ones. Within each, the worst.
    pub all: Vec<Vulnerability>,
    /// The day of the database's newest advisory.
    pub date: String,
    pub caveat: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Vulnerability {
    pub id: String,
    pub aliases: Vec<String>,
    pub state: VulnerabilityState,
    #[serde(rename = "severity")]
    pub rating: Option<Rating>,
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VulnerabilityState {
    Introduced,
    Open,
    Fixed,
}

impl Databases {
    pub(super) fn new(source: AdvisorySource, fetcher: Arc<Fetcher>) -> Self {
        let opened = Ecosystem::with_registries().map(|it| (it, OnceLock::new()));
        Databases {
            source,
            fetcher,
            opened: opened.collect(),
        }
    }

    fn open(&self, ecosystem: Ecosystem) -> Result<&Database> {
        let unknown = || Error::new("no advisories are known for this kind of package");
        let open = || {
            let _activity = self
                .fetcher
                .progress
                .start(format!("Reading the advisories for {ecosystem}"));
            let base = match &self.source {
                AdvisorySource::Path(path) => {
                    return Database::open(path, ecosystem, &self.fetcher.cache);
                }
                AdvisorySource::Mirror(base) => base.clone(),
                AdvisorySource::Public => {
                    Url::parse(PUBLIC_DATABASES).map_err(|it| Error::about(PUBLIC_DATABASES, it))?
                }
            };
            download::database(&base, ecosystem, &self.fetcher)
        };
        let opened = self.opened.get(&ecosystem).ok_or_else(unknown)?;
        opened.get_or_init(open).as_ref().map_err(Error::clone)
    }

    pub(super) fn look_up(
        &self,
        ecosystem: Ecosystem,
        name: &str,
        versions: Pair<Option<&str>>,
    ) -> Result<Vulnerabilities> {
        if versions.newest().is_none() {
            return Err(Error::new("the package has no version to look up"));
        }
        let database = self.open(ecosystem)?;
        let faults = joined(database.of_package(&ecosystem.normal_name(name)));
        let judge = |records: &Vec<&Record>| {
            let affects = |version| records.iter().any(|it| it.affects(ecosystem, version));
            Vulnerability::of(records, versions.map(|it| it.is_some_and(affects)))
        };
        let mut all = Vec::from_iter(faults.iter().filter_map(judge));
        all.sort_by_key(|it| (it.state, Reverse((it.is_malicious(), it.rating))));
        Ok(Vulnerabilities {
            all,
            date: database.date.clone(),
            caveat: database.caveat.clone(),
        })
    }
}

/// The records of each fault, which share an id or an alias.
fn joined(records: &[Record]) -> Vec<Vec<&Record>> {
    let mut faults: Vec<(BTreeSet<&String>, Vec<&Record>)> = Vec::new();
    for record in records {
        let own = BTreeSet::from_iter(record.aliases.iter().chain([&record.id]));
        let mut fault = (own.clone(), vec![record]);
        for (ids, records) in faults.extract_if(.., |(ids, _)| !ids.is_disjoint(&own)) {
            fault.0.extend(ids);
            fault.1.extend(records);
        }
        faults.push(fault);
    }
    faults.into_iter().map(|(_, records)| records).collect()
}

impl Vulnerability {
    fn of(records: &[&Record], is_affected: Pair<bool>) -> Option<Self> {
        let state = match (is_affected.old, is_affected.new) {
            (false, false) => return None,
            (false, true) => VulnerabilityState::Introduced,
            (true, true) => VulnerabilityState::Open,
            (true, false) => VulnerabilityState::Fixed,
        };
        let main = records
            .iter()
            .min_by_key(|it| (!it.id.starts_with(MALICIOUS_PREFIX), &it.id))?;
        let ids = records
            .iter()
            .flat_map(|it| it.aliases.iter().chain([&it.id]));
        let aliases = BTreeSet::from_iter(ids.filter(|id| **id != main.id).cloned());
        Some(Vulnerability {
            id: main.id.clone(),
            aliases: aliases.into_iter().collect(),
            state,
            rating: records.iter().filter_map(|it| it.rating).max(),
            summary: main.summary.clone(),
        })
    }

    pub fn is_malicious(&self) -> bool {
        self.id.starts_with(MALICIOUS_PREFIX)
    }
}

impl Rating {
    pub fn label(rating: Option<Rating>) -> &'static str {
        match rating {
            None => "unrated",
            Some(Rating::Notice) => "notice",
            Some(Rating::Low) => "low",
            Some(Rating::Moderate) => "moderate",
            Some(Rating::High) => "high",
            Some(Rating::Critical) => "critical",
        }
    }
}
