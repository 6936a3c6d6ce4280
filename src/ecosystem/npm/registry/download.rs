//! Has npm download tarballs, and moves them into the cache.

use serde_json::Value;
use url::Url;

use super::program::{one_or_many, run};
use crate::archive::Expectation;
use crate::base::checksum::Checksum;
use crate::base::side::Pair;
use crate::base::text;
use crate::ecosystem::Version;
use crate::ecosystem::registry::{CommitClaims, Fetcher, Lookup, Origin, Publication, Release};
use crate::fetch::{CacheKey, Download, Failure, Scratch, without_secrets};

/// All that is kept of the registry's manifest.
const COMPARED_FIELDS: [&str; 3] = ["scripts", "dependencies", "optionalDependencies"];

/// `npm view` leaves this out unless it is asked for.
const TRUSTED_PUBLISHER: &str = "_npmUser.trustedPublisher";

pub fn key(fetcher: &Fetcher, release: &Release) -> CacheKey {
    fetcher
        .package_key(&Lookup::usual(release.ecosystem, &release.name))
        .archive(&release.version)
}

/// All `releases` are of one package.
pub fn download(fetcher: &Fetcher, releases: &[&Release]) -> Result<(), Failure> {
    if fetcher.options.offline {
        return Err(Failure::Offline);
    }
    let specs: Vec<String> = releases
        .iter()
        .map(|release| format!("{}@{}", release.name, release.version))
        .collect();
    let _activity = fetcher.progress.start(format!(
        "Downloading {}",
        text::shortened(&specs.join(", "), 100)
    ));
    let scratch = Scratch::new()?;
    let pack = || {
        run(
            &scratch,
            "pack",
            &specs.iter().map(String::as_str).collect::<Vec<_>>(),
        )
    };
    let view = || view_all(&scratch, releases);
    let commands: Pair<&(dyn Fn() -> Result<Value, Failure> + Sync)> = Pair::new(&pack, &view);
    let Pair {
        old: packed,
        new: viewed,
    } = commands.map_on_threads(|command| command()).transpose()?;

    let tarballs = tarballs(&packed);
    for release in releases {
        let tarball = match tarballs[..] {
            // A registry may answer with another name than was asked for. That becomes a finding.
            [only] if releases.len() == 1 => Some(only),
            _ => tarballs
                .iter()
                .copied()
                .find(|about| about["name"] == *release.name && has_version(about, release)),
        };
        let manifest = one_or_many(&viewed)
            .iter()
            .find(|about| has_version(about, release))
            .unwrap_or(&Value::Null);
        keep(
            fetcher,
            &scratch,
            release,
            tarball.ok_or(Failure::NotFound)?,
            manifest,
        )?;
    }
    Ok(())
}

fn view_all(scratch: &Scratch, releases: &[&Release]) -> Result<Value, Failure> {
    let name = &releases.first().ok_or(Failure::NotFound)?.name;
    let versions: Vec<&str> = releases
        .iter()
        .map(|release| release.version.as_str())
        .collect();
    let spec = format!("{name}@{}", versions.join(" || "));
    let about = [
        "name",
        "version",
        "dist",
        "time",
        "gitHead",
        "_npmUser",
        TRUSTED_PUBLISHER,
    ];
    run(
        scratch,
        "view",
        &[&[spec.as_str()][..], &about, &COMPARED_FIELDS].concat(),
    )
}

fn has_version(about: &Value, release: &Release) -> bool {
    about["version"].as_str().map(Version::semantic) == Some(Version::semantic(&release.version))
}

/// `tarball` is what `npm pack` said of it, and `manifest` what `npm view` did.
pub fn keep(
    fetcher: &Fetcher,
    scratch: &Scratch,
    release: &Release,
    tarball: &Value,
    manifest: &Value,
) -> Result<(), Failure> {
    let flat = |name: &str| name.trim_start_matches('@').replace(['/', '\\'], "-");
    let name = format!("{}-{}.tgz", flat(&release.name), release.version);
    let written = flat(tarball["filename"].as_str().unwrap_or(&name));
    let published = manifest.pointer("/dist/integrity");
    let integrities = [published, tarball.get("integrity")]
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let download = Download {
        file: fetcher.cache.copy_in(&scratch.path().join(written))?,
        name: &name,
        hash: integrities
            .flat_map(str::split_whitespace)
            .find_map(Checksum::parse),
        expectation: Expectation::Archive,
    };
    let origin = Origin {
        registry_manifest: Some(compared_fields(manifest)),
        publication: Some(publication(manifest)),
        commit: commit_claims(manifest),
        ..Origin::of(release)
    };
    fetcher
        .cache
        .put(&key(fetcher, release), download, origin)?;
    Ok(())
}

/// `npm view` writes an account as `name <address>`, and the registry as a table.
fn publication(manifest: &Value) -> Publication {
    let user = &manifest["_npmUser"];
    let name = user
        .as_str()
        .or(user["name"].as_str())
        .and_then(|name| name.split(" <").next());
    Publication {
        publisher: name.map(|name| text::shortened(name, 80)),
        has_provenance: manifest["dist"]["attestations"].get("provenance").is_some(),
        is_trusted: user
            .get("trustedPublisher")
            .or(manifest.get(TRUSTED_PUBLISHER))
            .is_some(),
        ..Publication::at(
            manifest["time"][manifest["version"].as_str().unwrap_or_default()].as_str(),
        )
    }
}

/// A mirror may name the attestations of another host than the user's registry, which is not contacted.
fn commit_claims(manifest: &Value) -> CommitClaims {
    let address = |value: &Value| Url::parse(value.as_str()?).ok();
    let dist = &manifest["dist"];
    let registry = address(&dist["tarball"]).map(|it| it.origin());
    let attestations =
        address(&dist["attestations"]["url"]).filter(|it| Some(it.origin()) == registry);
    CommitClaims {
        attested: None,
        attestations: attestations.map(|it| without_secrets(it.as_str())),
        stated: manifest["gitHead"].as_str().map(str::to_owned),
    }
}

fn compared_fields(manifest: &Value) -> Value {
    COMPARED_FIELDS
        .into_iter()
        .filter_map(|field| Some((field, manifest.get(field)?.clone())))
        .collect()
}

/// What `npm pack` says of each.
pub fn tarballs(packed: &Value) -> Vec<&Value> {
    match packed.as_object() {
        Some(by_name) => by_name.values().collect(),
        None => one_or_many(packed).iter().collect(),
    }
}
