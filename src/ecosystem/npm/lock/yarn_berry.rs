//! The `yarn.lock` of Yarn 2 and later.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::form_urlencoded;

use super::edges::{self, Dependency, Sites, UnmetRange, declared};
use super::entry::{elsewhere, is_version, name_of_range, patch, published, split_name};
use super::{fields, resolutions, yarn_edges};
use crate::ecosystem::lockfile::tree::{self, members, written};
use crate::ecosystem::lockfile::{
    Dependent, Fields, Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Purpose,
    Seal, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["yarn.lock"],
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["__metadata:", "\"__metadata\":"])),
    read,
};

const COPIED: &[&str] = &["dependencies", "peerDependencies", "bin"];
/// At a revision, each costs two runs of git.
const MOST_MANIFESTS: usize = 100;
/// Yarn adds this to the dependencies of a package that has a native build.
const BUILD_TOOL: (&str, &str) = ("node-gyp", "latest");

/// A registry's release with patches applied.
struct Patched {
    version: String,
    /// The project's own, with the hash of their content. `None` if they are all Yarn's.
    patches: Option<String>,
}

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut read = Lockfile::default();
    for document in tree::of_yaml(&lockfile.text)? {
        let cache_key = written(&document["__metadata"]["cacheKey"]);
        let by_resolution: HashMap<&str, &Value> = members(&document)
            .filter_map(|(_, table)| Some((table["resolution"].as_str()?, table)))
            .collect();
        for (ranges, table) in members(&document) {
            let own = Passage {
                key: table["resolution"].as_str().unwrap_or(ranges).to_owned(),
                value: table.clone(),
            };
            let heading = Passage::new(&own.key, "ranges", ranges.split(", ").collect());
            let Some((name, reference)) = table["resolution"].as_str().and_then(split_name) else {
                read.rest.extend([own, heading]);
                continue;
            };
            // A patched release is that release, and a patch beside it that stays the same from version to version.
            let locked = match patched(name, reference) {
                Some(Patched { version, patches }) => {
                    let beside = patches.map(|patches| patch(name, &patches));
                    read.entries.extend(beside.map(LockEntry::without_passage));
                    let plain = format!("npm:{version}");
                    let twin = by_resolution.get(format!("{name}@{plain}").as_str());
                    package(name, &plain, twin.unwrap_or(&&Value::Null), &cache_key)
                }
                None => package(name, reference, table, &cache_key),
            };
            let mut entry = LockEntry {
                fields: fields_of(table, &locked),
                passages: vec![own, heading],
                ..LockEntry::without_passage(locked)
            };
            for range in ranges.split(", ") {
                entry = entry.at_site(range, name_of_range(range));
            }
            read.entries.push(entry);
        }
    }
    Ok(link(lockfile, read))
}

/// A reference is `protocol:location::parameters`.
fn package(name: &str, reference: &str, table: &Value, cache_key: &str) -> Locked {
    let (location, parameters) = reference.split_once("::").unwrap_or((reference, ""));
    let version = written(&table["version"]);
    let locked = match location.split_once(':') {
        Some(("npm", version)) => {
            let archive = parameter(parameters, "__archiveUrl");
            published(name, version, archive.as_deref(), None)
        }
        Some(("patch", _)) => {
            Locked::new(NPM, name, &version).supplied_by(Supplier::Patch, reference)
        }
        _ => Locked {
            place: Some(reference.to_owned()),
            ..elsewhere(name, &version, location, None)
        },
    };
    Locked {
        seal: seal(&table["checksum"], cache_key),
        ..locked
    }
}

fn parameter(parameters: &str, wanted: &str) -> Option<String> {
    let all = form_urlencoded::parse(parameters.as_bytes());
    let (_, value) = all.filter(|(key, _)| key == wanted).last()?;
    Some(value.into_owned())
}

fn patched(name: &str, reference: &str) -> Option<Patched> {
    let (location, parameters) = reference.split_once("::").unwrap_or((reference, ""));
    let (source, patches) = location.strip_prefix("patch:")?.split_once('#')?;
    let source = percent_decode_str(source).decode_utf8_lossy();
    let version = source.strip_prefix(name)?.strip_prefix("@npm:")?;
    let is_built_in = |patch: &str| {
        let patch = patch
            .trim_start_matches("optional!")
            .trim_start_matches('~');
        patch.starts_with("builtin<") && patch.ends_with('>')
    };
    let hash = parameter(parameters, "hash").unwrap_or_default();
    is_version(version).then(|| Patched {
        version: version.to_owned(),
        patches: (!patches.split('&').all(is_built_in)).then(|| format!("{patches} {hash}")),
    })
}

/// Yarn 2 and 3 leave out the prefix when it is the file's cache key.
fn seal(checksum: &Value, cache_key: &str) -> Option<Seal> {
    let checksum = Some(written(checksum)).filter(|checksum| !checksum.is_empty())?;
    let (scheme, digest) = checksum.split_once('/').unwrap_or((cache_key, &checksum));
    Some(Seal {
        scheme: scheme.to_owned(),
        digest: digest.to_owned(),
        is_current: scheme == cache_key,
    })
}

/// Yarn reads the project's own packages from their manifests.
fn fields_of(table: &Value, locked: &Locked) -> Fields {
    if locked.supplier == Supplier::Workspace {
        return Fields::default();
    }
    let is_only_optional =
        |(_, options): (&str, &Value)| members(options).all(|it| it.0 == "optional");
    let mut own_keys = vec!["resolution", "checksum", "conditions"];
    for (key, is_usual) in [
        ("languageName", table["languageName"] == "node"),
        ("linkType", table["linkType"] == "hard"),
        (
            "dependenciesMeta",
            members(&table["dependenciesMeta"]).all(is_only_optional),
        ),
    ] {
        own_keys.extend(is_usual.then_some(key));
    }
    let mut fields = fields::of_entry(table, &locked.name, &own_keys, COPIED);
    fields::add_limit(&mut fields, table, "conditions");
    fields
}

/// The file lists what the project's own packages ask for, and their manifests say why.
fn link(lockfile: &LockText<'_>, mut read: Lockfile) -> Lockfile {
    let sites = Sites::of(&read);
    let top = lockfile.manifest("package.json").unwrap_or_default();
    let resolutions = resolutions::of(&top);
    let mut own_count = 0;
    for position in 0..read.entries.len() {
        let table = read.entries[position].table().clone();
        let user = read.entries[position].locked.clone();
        let find = |dependency: &Dependency<'_>| {
            let resolution = resolutions.iter().find(|it| it.applies(&user, dependency));
            let resolved = resolution.and_then(|it| sites.in_range(dependency.name, &it.range));
            resolved.or_else(|| sites.in_range(dependency.name, &dependency.range))
        };
        let mut dependencies = declared(&table);
        let place = read.entries[position]
            .locked
            .place
            .clone()
            .unwrap_or_default();
        let Some(folder) = place.strip_prefix("workspace:") else {
            let is_implied = |dependency: &mut Dependency<'_>| {
                (dependency.name, dependency.range.trim_start_matches("npm:")) == BUILD_TOOL
            };
            for target in dependencies
                .extract_if(.., is_implied)
                .filter_map(|it| find(&it))
            {
                read.add_edge(
                    Dependent::Entry(position),
                    BUILD_TOOL.0,
                    target,
                    Purpose::Runtime,
                );
            }
            edges::link_entry(
                &mut read,
                position,
                &dependencies,
                UnmetRange::TakesTheLocked,
                find,
            );
            continue;
        };
        own_count += 1;
        let manifest = (own_count <= MOST_MANIFESTS)
            .then(|| lockfile.manifest(&format!("{folder}/package.json")))
            .flatten();
        let user = Dependent::Project(if folder == "." { "" } else { folder }.to_owned());
        for (dependency, target) in dependencies
            .iter()
            .filter_map(|dependency| Some((dependency, find(dependency)?)))
        {
            let purpose = purpose(manifest.as_ref(), dependency.name);
            read.add_edge(user.clone(), dependency.name, target, purpose);
        }
    }
    yarn_edges::finish(read, own_count > 0)
}

fn purpose(manifest: Option<&Value>, name: &str) -> Purpose {
    let dependencies = manifest.map(declared).unwrap_or_default();
    let purposes = dependencies
        .iter()
        .filter(|it| it.name == name)
        .map(Dependency::purpose);
    purposes.max().unwrap_or(Purpose::Unknown)
}
