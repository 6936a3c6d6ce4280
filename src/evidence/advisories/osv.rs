//! An advisory in OSV's schema, and which versions it affects.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::text;
use crate::ecosystem::lockfile::tree::{items, written};
use crate::ecosystem::{Ecosystem, Version};

const SUMMARY_CHARACTERS: usize = 200;

/// As much of one advisory as concerns one package.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Its normal name.
    pub package: String,
    pub id: String,
    pub aliases: Vec<String>,
    pub summary: String,
    pub rating: Option<Rating>,
    versions: Vec<String>,
    ranges: Vec<Vec<Event>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    /// No fault, but a notice, such as that it is no longer maintained.
    Notice,
    Low,
    Moderate,
    High,
    Critical,
}

/// At one version, the order is that in which they take effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum EventKind {
    Fixed,
    Introduced,
    LastAffected,
}

type Event = (EventKind, String);

/// One for each of the ecosystem's packages that it names. A withdrawn advisory has none.
pub fn records(advisory: &Value, ecosystem: Ecosystem) -> Result<Vec<Record>, &'static str> {
    let id = advisory["id"].as_str().ok_or("it has no id")?;
    let is_own = |affected: &&Value| {
        let name = affected["package"]["ecosystem"].as_str();
        advisory["withdrawn"].is_null() && name.is_some_and(|it| names_ecosystem(it, ecosystem))
    };
    let words = ["summary", "details"].map(|key| advisory[key].as_str().unwrap_or_default());
    let summary = words
        .iter()
        .flat_map(|it| it.lines())
        .find(|it| !it.trim().is_empty());
    let record = |affected: &Value| Record {
        package: ecosystem.normal_name(affected["package"]["name"].as_str().unwrap_or_default()),
        id: id.to_owned(),
        aliases: strings(&advisory["aliases"]),
        summary: text::shortened(summary.unwrap_or_default().trim(), SUMMARY_CHARACTERS),
        rating: rating(affected).or_else(|| rating(advisory)),
        versions: strings(&affected["versions"]),
        ranges: items(&affected["ranges"])
            .iter()
            .filter_map(events)
            .collect(),
    };
    Ok(items(&advisory["affected"])
        .iter()
        .filter(is_own)
        .map(record)
        .collect())
}

pub fn names_ecosystem(name: &str, ecosystem: Ecosystem) -> bool {
    let first = name.split('.').next().unwrap_or(name);
    first.eq_ignore_ascii_case(ecosystem.advisory_name())
}

fn strings(list: &Value) -> Vec<String> {
    items(list).iter().map(written).collect()
}

/// `None` for a range of commits.
fn events(range: &Value) -> Option<Vec<Event>> {
    const KEYS: [(&str, EventKind); 3] = [
        ("introduced", EventKind::Introduced),
        ("fixed", EventKind::Fixed),
        ("last_affected", EventKind::LastAffected),
    ];
    let event = |event: &Value| {
        let mut keys = KEYS.iter();
        keys.find_map(|(key, kind)| Some((*kind, written(event.get(key)?))))
    };
    (range["type"] != "GIT").then(|| items(&range["events"]).iter().filter_map(event).collect())
}

/// The database's own word, else that of its CVSS vectors.
fn rating(holder: &Value) -> Option<Rating> {
    let own = &holder["database_specific"];
    if own["informational"].is_string() {
        return Some(Rating::Notice);
    }
    let named = |word: &str| match word.to_ascii_lowercase().as_str() {
        "none" | "low" => Some(Rating::Low),
        "moderate" | "medium" => Some(Rating::Moderate),
        "high" => Some(Rating::High),
        "critical" => Some(Rating::Critical),
        _ => None,
    };
    let scored = |severity: &Value| {
        let vector: cvss::Cvss = severity["score"].as_str()?.parse().ok()?;
        named(vector.severity().as_str())
    };
    let stated = own["severity"].as_str().and_then(named);
    stated.or_else(|| items(&holder["severity"]).iter().filter_map(scored).max())
}

impl Record {
    pub fn affects(&self, ecosystem: Ecosystem, version: &str) -> bool {
        let version = ecosystem.version(version);
        // Where nothing else tells, what cannot be put in order is not taken for safe.
        let holds = |range: &Vec<Event>| {
            is_within(range, ecosystem, &version).unwrap_or(self.versions.is_empty())
        };
        self.versions
            .iter()
            .any(|it| ecosystem.version(it) == version)
            || self.ranges.iter().any(holds)
    }
}

/// `None` if a version is not one of the ecosystem's.
fn is_within(range: &[Event], ecosystem: Ecosystem, version: &Version) -> Option<bool> {
    // `0` is before every version, as `None` is.
    let bound = |(kind, text): &Event| match text.as_str() {
        "0" => Some((None, *kind)),
        text => Some((Some(ecosystem.padded_version(text)?), *kind)),
    };
    let mut bounds: Vec<(Option<Version>, EventKind)> =
        range.iter().map(bound).collect::<Option<_>>()?;
    bounds.sort();
    let has_passed = |(bound, kind): &&(Option<Version>, EventKind)| match kind {
        EventKind::LastAffected => bound.as_ref() < Some(version),
        EventKind::Introduced | EventKind::Fixed => bound.as_ref() <= Some(version),
    };
    let latest = bounds.iter().rfind(has_passed);
    version
        .is_regular()
        .then(|| latest.is_some_and(|(_, kind)| *kind == EventKind::Introduced))
}
