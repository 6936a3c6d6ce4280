//! Fetches through the user's `npm`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::catalogue::{Catalogue, Published};
use super::process::Scratch;
use super::{Depth, Failure, Fetched, Fetcher, Origin, Release, at_once};
use crate::base::checksum::Checksum;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::manifest::Ecosystem;

/// npm's own retries wait more than a minute in all.
const FLAGS: [&str; 8] = [
    "--json",
    "--ignore-scripts",
    "--no-update-notifier",
    "--loglevel=error",
    "--fetch-retries=3",
    "--fetch-retry-mintimeout=250",
    "--fetch-retry-maxtimeout=1000",
    "--fetch-timeout=120000",
];
/// All that is kept of the registry's manifest.
const COMPARED_FIELDS: [&str; 3] = ["scripts", "dependencies", "optionalDependencies"];

pub fn catalogue(name: &str) -> Result<Catalogue, Failure> {
    let view = run(
        &Scratch::new()?,
        "view",
        &[name, "name", "versions", "dist-tags"],
    )?;
    let view = one_or_many(&view).last().ok_or(Failure::NotFound)?;
    let published = |version: &str| Published {
        version: version.to_owned(),
        ..Published::default()
    };
    let versions = one_or_many(&view["versions"])
        .iter()
        .filter_map(Value::as_str)
        .map(published)
        .collect();
    let mut catalogue = Catalogue::new(Ecosystem::Npm, versions);
    catalogue.tags =
        serde_json::from_value::<BTreeMap<_, _>>(view["dist-tags"].clone()).unwrap_or_default();
    Ok(catalogue)
}

pub fn fetch(
    fetcher: &Fetcher,
    releases: Pair<Option<&Release>>,
    depth: Depth,
) -> Result<Pair<Option<Fetched>>> {
    let cached = |release: &Release| {
        let is_enough = |fetched: &Fetched| {
            depth == Depth::ArchiveOnly
                || fetcher.options.offline
                || fetched.origin.registry_manifest.is_some()
        };
        fetcher
            .cache
            .get(&fetcher.cache.key(release, ""))
            .filter(is_enough)
    };
    let missing: Vec<&Release> = releases
        .into_iter()
        .flatten()
        .filter(|release| cached(release).is_none())
        .collect();
    // One process serves both sides. If it fails, each is tried alone to learn which one failed.
    if missing.len() > 1 && missing[0].name == missing[1].name {
        download(fetcher, &missing, depth).ok();
    }
    let fetch_one = |release: &Release| match cached(release) {
        Some(fetched) => Ok(fetched),
        None => download(fetcher, &[release], depth)
            .and_then(|()| cached(release).ok_or(Failure::NotFound))
            .map_err(|failure| fetcher.explain(release, failure)),
    };
    at_once(releases, |release| release.map(fetch_one).transpose()).transpose()
}

/// npm gives up on a whole batch if one package fails, so a failed batch is tried again in halves.
pub fn prefetch(fetcher: &Fetcher, releases: &[&Release]) {
    let is_missing = |release: &&Release| {
        release.ecosystem == Ecosystem::Npm
            && fetcher.cache.get(&fetcher.cache.key(release, "")).is_none()
    };
    let missing: Vec<&Release> = releases.iter().copied().filter(is_missing).collect();
    if missing.len() > 1
        && let Err(Failure::NotFound | Failure::HashMismatch | Failure::Other(_)) =
            download(fetcher, &missing, Depth::ArchiveOnly)
    {
        missing
            .chunks(missing.len().div_ceil(2))
            .for_each(|half| prefetch(fetcher, half));
    }
}

/// With `Depth::WithRegistryManifest`, all `releases` are of one package.
fn download(fetcher: &Fetcher, releases: &[&Release], depth: Depth) -> Result<(), Failure> {
    if fetcher.options.offline {
        return Err(Failure::Offline);
    }
    let specs: Vec<String> = releases
        .iter()
        .map(|release| format!("{}@{}", release.name, release.version))
        .collect();
    let _task = fetcher.progress.start(format!(
        "Downloading {}",
        crate::base::text::shortened(&specs.join(", "), 100)
    ));
    let scratch = Scratch::new()?;
    let versions: Vec<&str> = releases
        .iter()
        .map(|release| release.version.as_str())
        .collect();
    let view = releases
        .first()
        .map(|release| format!("{}@{}", release.name, versions.join(" || ")));
    let commands = Pair::new(
        Some(("pack", specs.iter().map(String::as_str).collect::<Vec<_>>())),
        view.as_deref()
            .filter(|_| depth == Depth::WithRegistryManifest)
            .map(|spec| ("view", vec![spec])),
    );
    let outputs = at_once(commands, |command| {
        command.map_or(Ok(Value::Null), |(verb, specs)| run(&scratch, verb, &specs))
    });
    let Pair {
        old: packed,
        new: viewed,
    } = outputs.transpose()?;

    let tarballs: Vec<&Value> = packed.as_object().map_or_else(
        || one_or_many(&packed).iter().collect(),
        |by_name| by_name.values().collect(),
    );
    for release in releases {
        let is_it = |about: &&Value| {
            about["version"]
                .as_str()
                .map(|version| Ecosystem::Npm.version(version))
                == Some(Ecosystem::Npm.version(&release.version))
        };
        let file_name = format!(
            "{}-{}.tgz",
            release.name.trim_start_matches('@').replace('/', "-"),
            release.version
        );
        let named = tarballs
            .iter()
            .copied()
            .filter(is_it)
            .find(|tarball| tarball["name"] == *release.name);
        // A registry may answer with another name than was asked for. That becomes a finding.
        let tarball = named
            .or(tarballs.first().copied().filter(|_| releases.len() == 1))
            .ok_or(Failure::NotFound)?;
        let written = tarball["filename"]
            .as_str()
            .unwrap_or(&file_name)
            .trim_start_matches('@')
            .replace(['/', '\\'], "-");
        let manifest = one_or_many(&viewed)
            .iter()
            .find(is_it)
            .unwrap_or(&Value::Null);
        let hash = [
            manifest.pointer("/dist/integrity"),
            tarball.get("integrity"),
        ]
        .into_iter()
        .flatten();
        let hash = hash
            .filter_map(Value::as_str)
            .flat_map(str::split_whitespace)
            .find_map(Checksum::parse);
        let fields = COMPARED_FIELDS
            .into_iter()
            .filter_map(|field| Some((field, manifest.get(field)?.clone())));
        let registry_manifest = (depth == Depth::WithRegistryManifest).then(|| fields.collect());
        let origin = Origin {
            release: Some((*release).clone()),
            is_yanked: false,
            registry_manifest,
        };
        let file = fetcher.cache.copy_in(&scratch.path().join(written))?;
        fetcher.cache.put(
            &fetcher.cache.key(release, ""),
            file,
            &file_name,
            hash.as_ref(),
            origin,
        )?;
    }
    Ok(())
}

/// npm writes a list of one as its only item.
fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        item => std::slice::from_ref(item),
    }
}

fn run(scratch: &Scratch, verb: &str, arguments: &[&str]) -> Result<Value, Failure> {
    // Without this, npm would take a project in a folder above for its own, and read its settings.
    let prefix = scratch.path().join("node_modules");
    std::fs::create_dir_all(prefix)?;
    let output = scratch.run("npm", |npm| {
        npm.arg(verb).args(FLAGS).arg("--").args(arguments)
    })?;
    let json: Value = serde_json::from_str(&output.stdout).unwrap_or_default();
    if output.succeeded {
        return Ok(json);
    }
    let code = json["error"]["code"].as_str().unwrap_or_default();
    let summary = json["error"]["summary"]
        .as_str()
        .unwrap_or(&output.stderr)
        .lines()
        .next()
        .unwrap_or_default();
    Err(match code {
        "E404" | "ETARGET" | "ENOVERSIONS" => Failure::NotFound,
        "E401" | "E403" | "E407" | "ENEEDAUTH" | "EOTP" => Failure::Refused(format!("npm: {code}")),
        "EINTEGRITY" => Failure::HashMismatch,
        _ if code == "E429" || code.starts_with("E5") => {
            Failure::Unavailable(format!("npm: {code}"))
        }
        _ if [
            "ECONN",
            "ENOTFOUND",
            "EAI_",
            "TIMEOUT",
            "TIMEDOUT",
            "UNREACH",
            "FETCH_ERROR",
            "CERT",
        ]
        .iter()
        .any(|part| code.contains(part)) =>
        {
            Failure::Unreachable(format!("npm: {summary}"))
        }
        _ => Failure::Other(format!("npm {verb} failed: {summary}")),
    })
}
