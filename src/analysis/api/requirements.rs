//! What a manifest newly asks of the project: a runtime, a peer, or its own way to be imported.

use foldhash::HashSet;

use super::change::{Api, ApiChange, ChangeKind, Doubt, Floor, Outcome, ProjectLine, ProjectUse};
use super::uses::Importers;
use super::versions::Versions;
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::compare::{Comparison, Place};
use crate::ecosystem::lockfile::Marker;
use crate::ecosystem::lowest_version;
use crate::ecosystem::manifest::{self, Manifest, Section, Values};
use crate::index::namespaces::Namespaces;
use crate::index::{Declaration, Project};

/// pip and cargo refuse a package that needs more than they run on. npm installs it.
const UNENFORCED_RUNTIME: &str = "node";

/// Adds them to the changes, and draws the conclusion.
pub fn add(
    comparison: &Comparison,
    markers: &[&Marker],
    importers: Option<&Importers<'_>>,
    api: &mut Api,
) {
    let is_imported = importers.map(Importers::has_any);
    for change in manifest::changes(comparison.manifests.as_ref()) {
        let ranges = change
            .values
            .as_ref()
            .map(|it| it.as_ref().map(ToString::to_string));
        let Some(range) = &ranges.new else { continue };
        let demand = Demand {
            comparison,
            markers,
            key: &change.key,
            range,
            before: ranges.old.as_deref(),
        };
        match change.section {
            Section::Runtime => demand.add_floor(is_imported == Some(true), api),
            Section::PeerDependency | Section::OptionalPeerDependency => {
                api.changes.extend(demand.of_peer());
            }
            _ => {}
        }
    }
    let has_map = |side| {
        let json = comparison.index(side).package_json(&EntryPath::default());
        json.map(|it| !it["exports"].is_null())
    };
    if Pair::from_fn(has_map) == Pair::new(Some(false), Some(true)) {
        let detail = "now has an exports map, so files that it does not list cannot be imported";
        api.changes
            .push(of_manifest(comparison, "exports", detail.to_owned()));
    }
    api.doubts
        .extend(importers.into_iter().flat_map(Importers::doubts));
    api.conclude(is_imported);
}

/// A range of versions that the new manifest asks for.
struct Demand<'a> {
    comparison: &'a Comparison,
    markers: &'a [&'a Marker],
    key: &'a str,
    range: &'a str,
    before: Option<&'a str>,
}

impl Demand<'_> {
    fn change(&self) -> ApiChange {
        let before = self.before.unwrap_or("not stated");
        let detail = format!("needs {} {}, where it was {before}", self.key, self.range);
        of_manifest(self.comparison, self.key, detail)
    }

    fn add_floor(&self, is_imported: bool, api: &mut Api) {
        let floor = lowest_version(self.range);
        if floor <= lowest_version(self.before.unwrap_or_default()) {
            return;
        }
        let mut change = self.change();
        let project = self.comparison.project.as_deref();
        match project.and_then(|it| Some((it, it.manifests().runtime(self.key)?))) {
            Some((project, declared)) => change.uses.push(judged(
                project,
                declared,
                lowest_version(&declared.range) >= floor || self.is_only_installed_from(&floor),
            )),
            None if is_imported && self.key == UNENFORCED_RUNTIME => api.doubts.push(Doubt {
                message: format!(
                    "it needs {} {}, and the project does not say which it runs on",
                    self.key, self.range
                ),
                at: None,
            }),
            None => {}
        }
        change.floor = Some(Floor {
            runtime: self.key.to_owned(),
            version: floor,
        });
        api.changes.push(change);
    }

    /// A lockfile can give older Pythons another version.
    fn is_only_installed_from(&self, floor: &[u64]) -> bool {
        let number = Vec::from_iter(floor.iter().map(u64::to_string)).join(".");
        let new_enough = Marker::parse(&format!("python_full_version >= '{number}'"));
        !self.markers.is_empty() && self.markers.iter().all(|it| it.implies(&new_enough))
    }

    /// `None` if it takes all that it took.
    fn of_peer(&self) -> Option<ApiChange> {
        let parse = |range: &str| nodejs_semver::Range::parse(range).ok();
        let wanted = parse(self.range)?;
        let before = parse(self.before.unwrap_or("*"))?;
        before.difference(&wanted)?;
        let mut change = self.change();
        if let Some(project) = self.comparison.project.as_deref() {
            for own in project
                .manifests()
                .dependencies
                .iter()
                .filter(|it| it.local_name == self.key)
            {
                let fits = parse(&own.declaration.range).map(|it| it.allows_any(&wanted));
                let mut found = judged(project, &own.declaration, fits == Some(true));
                found.outcome = fits.map_or(Outcome::CannotTell, |_| found.outcome);
                change.uses.push(found);
            }
        }
        Some(change)
    }
}

/// The features of a crate that are gone, or that turn on less than they did.
pub fn of_features(comparison: &Comparison, versions: &Versions<'_>) -> Vec<ApiChange> {
    let [old, new] = Side::BOTH.map(|side| versions.side(side));
    let mut changes = Vec::new();
    for name in old.features.keys().filter(|it| !it.starts_with('_')) {
        let is_gone = !new.features.contains_key(name) && name != "default";
        let kept = new.enabled_features(vec![name]);
        let mut lost = old.enabled_features(vec![name]);
        lost.retain(|it| !kept.contains(it) && new.features.contains_key(*it));
        let (detail, outcome) = match &lost[..] {
            _ if is_gone => (format!("no longer has the feature {name}"), Outcome::Breaks),
            [] => continue,
            _ => (
                format!("the feature {name} no longer turns on {}", lost.join(", ")),
                Outcome::CannotTell,
            ),
        };
        let mut change = of_manifest(comparison, name, detail);
        if let Some(project) = comparison.project.as_deref() {
            let asked = project.manifests().dependencies.iter();
            for own in asked.filter(|it| it.package == change.name && it.features.contains(name)) {
                let at = line_of(project, &own.declaration);
                change.uses.push(ProjectUse {
                    outcome,
                    why: String::new(),
                    is_certain: true,
                    at,
                });
            }
        }
        changes.push(change);
    }
    changes
}

/// Those of the package, and of each dependency that both versions re-export.
pub fn moved_dependencies(comparison: &Comparison, all: Pair<&Namespaces<'_>>) -> HashSet<String> {
    let mut moved = moved_between(comparison.manifests.as_ref());
    for old in &all.old.dependencies {
        let later = all.new.dependencies.iter();
        for new in later.filter(|it| it.release.name == old.release.name) {
            moved.extend(moved_between(
                Pair::new(old, new).map(|it| it.index.manifest),
            ));
        }
    }
    moved
}

/// By Cargo's rule, the first number that is not zero.
fn moved_between(manifests: Pair<&Manifest>) -> HashSet<String> {
    let line = |range: &Values| {
        let lowest = lowest_version(&range.to_string());
        let zeros = lowest.iter().take_while(|it| **it == 0).count();
        (zeros, lowest.get(zeros).copied())
    };
    let mut changes = manifest::changes(manifests);
    changes.retain(|it| {
        it.section.is_dependency()
            && it
                .values
                .as_ref()
                .map(Option::as_ref)
                .both()
                .is_some_and(|it| it.map(line).differs())
    });
    changes
        .into_iter()
        .map(|it| it.key.replace('-', "_"))
        .collect()
}

/// It stands at the first line that has `key`.
fn of_manifest(comparison: &Comparison, key: &str, detail: String) -> ApiChange {
    let manifest = &comparison.manifests.new;
    let place = |path: &EntryPath| {
        let file = comparison.find(path)?;
        let text = comparison.index(Side::New).files.text(file).ok()?;
        let lower = text.as_str().to_ascii_lowercase();
        let spellings = [
            format!("\"{key}\":"),
            format!("requires-{key}"),
            format!("{key}-version"),
            format!("{key} ="),
        ];
        let offset = spellings.iter().find_map(|it| lower.find(it.as_str()));
        let line = offset.map_or(0, |it| text.line_at(it));
        Some(Place {
            file,
            side: Side::New,
            line,
        })
    };
    ApiChange {
        place: manifest.path.as_ref().and_then(place),
        ..ApiChange::new(
            ChangeKind::Changed,
            manifest.name.clone().unwrap_or_default(),
            detail,
        )
    }
}

fn judged(project: &Project, declared: &Declaration, fits: bool) -> ProjectUse {
    ProjectUse {
        outcome: if fits { Outcome::Fits } else { Outcome::Breaks },
        why: format!("the project says {}", declared.range),
        is_certain: true,
        at: line_of(project, declared),
    }
}

fn line_of(project: &Project, declared: &Declaration) -> ProjectLine {
    ProjectLine::at(&project.files()[declared.file], declared.offset)
}
