//! Fetches through the user's `cargo`, which is given a home of its own with the user's settings in it.
//! What it then downloads is certain to come from the registry that those settings name.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::catalogue::{Catalogue, File, Published};
use super::process::Scratch;
use super::{Failure, Fetched, Fetcher, Origin, Release, settings};
use crate::base::checksum::Checksum;
use crate::base::error::Result;
use crate::ecosystem::manifest::Ecosystem;

const SETTINGS: [&str; 4] = ["config", "config.toml", "credentials", "credentials.toml"];

pub fn catalogue(name: &str) -> Result<Catalogue, Failure> {
    let cargo = Cargo::new()?;
    // No crate has this version, so cargo reads the index and downloads nothing.
    let outcome = cargo.info(&format!("{name}@0.0.0-none"));
    cargo
        .catalogue(name)
        .ok_or_else(|| outcome.err().unwrap_or(Failure::NotFound))
}

pub fn fetch(fetcher: &Fetcher, release: &Release) -> Result<Fetched> {
    match fetcher.cache.get(&fetcher.cache.key(release, "")) {
        Some(fetched) => Ok(fetched),
        None if fetcher.options.offline => Err(Failure::Offline.about(release)),
        None => download(fetcher, release).map_err(|failure| fetcher.explain(release, failure)),
    }
}

fn download(fetcher: &Fetcher, release: &Release) -> Result<Fetched, Failure> {
    let Release { name, version, .. } = release;
    let _task = fetcher
        .progress
        .start(format!("Downloading {name} {version}"));
    let cargo = Cargo::new()?;
    let mut outcome = cargo.info(&format!("{name}@{version}"));
    let Some(catalogue) = cargo.catalogue(name) else {
        return Err(outcome.err().unwrap_or(Failure::NotFound));
    };
    let published = catalogue
        .get(version)
        .ok_or_else(|| Failure::Explained(catalogue.lacks(name, version)))?;
    let file = published.files.first().ok_or(Failure::NotFound)?;
    let downloaded = || cargo.find("cache", &|found| found == file.name);
    if downloaded().is_none() && published.is_yanked {
        outcome = cargo.fetch_yanked(release);
    }
    // Once the archive is here, it does not matter if cargo went on to fail on its manifest.
    let archive = downloaded().ok_or_else(|| outcome.err().unwrap_or(Failure::NotFound))?;
    let hash = file.hash.as_deref().and_then(Checksum::parse);
    let origin = Origin {
        release: Some(release.clone()),
        is_yanked: published.is_yanked,
        registry_manifest: None,
    };
    fetcher.cache.put(
        &fetcher.cache.key(release, ""),
        fetcher.cache.copy_in(&archive)?,
        &file.name,
        hash.as_ref(),
        origin,
    )
}

struct Cargo {
    scratch: Scratch,
    home: PathBuf,
}

/// One version in a registry's index.
#[derive(Deserialize)]
struct IndexLine {
    name: String,
    vers: String,
    cksum: String,
    #[serde(default)]
    yanked: Option<bool>,
}

impl Cargo {
    fn new() -> Result<Self, Failure> {
        let scratch = Scratch::new()?;
        let home = scratch.path().join("home");
        fs::create_dir(&home)?;
        let existing = |name| {
            Some((
                settings::cargo_home()?.join(name).canonicalize().ok()?,
                home.join(name),
            ))
        };
        SETTINGS
            .into_iter()
            .filter_map(existing)
            .try_for_each(|(original, link)| share(&original, &link))?;
        Ok(Cargo { scratch, home })
    }

    fn run(&self, arguments: &[&str]) -> Result<(), Failure> {
        let output = self.scratch.run("cargo", |cargo| {
            cargo
                .args(arguments)
                .args(["--color", "never", "--config", "net.retry=2"])
                .env("CARGO_HOME", &self.home)
        })?;
        if output.succeeded {
            Ok(())
        } else {
            Err(classify(&output.stderr))
        }
    }

    fn info(&self, spec: &str) -> Result<(), Failure> {
        match self.run(&["info", spec]) {
            // With a mirror in its place, cargo wants to be told that the default registry is meant.
            Err(Failure::Other(message)) if message.contains("is replaced with") => {
                self.run(&["info", spec, "--registry", "crates-io"])
            }
            outcome => outcome,
        }
    }

    /// `cargo info` refuses a yanked version, but a lockfile may hold one. Nothing is built.
    fn fetch_yanked(&self, Release { name, version, .. }: &Release) -> Result<(), Failure> {
        let range = if Ecosystem::Cargo.version(version).is_stable() {
            "*".to_owned()
        } else {
            format!(">={version}")
        };
        let manifest = format!(
            "[workspace]\n[package]\nname = \"bumpdiff-scratch\"\nedition = \"2021\"\n[lib]\npath = \"none.rs\"\n\
             [dependencies]\n{name} = {{ version = \"{range}\", default-features = false }}\n"
        );
        fs::write(self.scratch.path().join("Cargo.toml"), manifest)?;
        self.run(&["generate-lockfile"])?;
        self.run(&["update", name, "--precise", version])?;
        self.run(&["fetch"])
    }

    /// Cargo has no command that lists versions, but it keeps the index lines that it read, NUL-separated.
    fn catalogue(&self, name: &str) -> Option<Catalogue> {
        let normal = |name: &str| Ecosystem::Cargo.normal_name(name);
        let kept = fs::read(self.find("index", &|found| normal(found) == normal(name))?).ok()?;
        let lines = kept
            .split(|&byte| byte == 0)
            .filter_map(|line| serde_json::from_slice::<IndexLine>(line).ok());
        let published = |line: IndexLine| {
            let name = format!("{}-{}.crate", line.name, line.vers);
            let hash = format!("sha256:{}", line.cksum);
            let files = vec![File {
                name,
                hash: Some(hash),
                ..File::default()
            }];
            Published {
                version: line.vers,
                is_yanked: line.yanked == Some(true),
                files,
            }
        };
        Some(Catalogue::new(
            Ecosystem::Cargo,
            lines.map(published).collect(),
        ))
    }

    fn find(&self, under: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<PathBuf> {
        let mut pending = vec![self.home.join("registry").join(under)];
        while let Some(folder) = pending.pop() {
            for child in fs::read_dir(folder)
                .ok()?
                .flatten()
                .filter(|child| child.file_name() != ".git")
            {
                if child.file_type().ok()?.is_dir() {
                    pending.push(child.path());
                } else if child.file_name().to_str().is_some_and(is_wanted) {
                    return Some(child.path());
                }
            }
        }
        None
    }
}

#[cfg(unix)]
fn share(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(not(unix))]
fn share(original: &Path, link: &Path) -> io::Result<()> {
    fs::copy(original, link).map(drop)
}

fn classify(stderr: &str) -> Failure {
    let error = stderr
        .split_once("error: ")
        .map_or(stderr, |(_, error)| error);
    let error = error
        .rsplit_once("\nerror: ")
        .map_or(error, |(_, last)| last);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| error.contains(phrase));
    let lines = || error.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause = format!("cargo: {}", lines().next_back().unwrap_or_default());
    match () {
        () if says(&["failed to verify the checksum"]) => Failure::HashMismatch,
        () if says(&[
            "got 401",
            "got 403",
            "token rejected",
            "no token found",
            "credential-provider",
        ]) =>
        {
            Failure::Refused(format!("cargo: {}", lines().next().unwrap_or_default()))
        }
        () if says(&["got 429", "got 5"]) => {
            Failure::Unavailable("cargo: HTTP 429 or 5xx".to_owned())
        }
        () if says(&["could not find `", "got 404", "no matching package"]) => Failure::NotFound,
        () if says(&["download of ", "failed to download", "network failure"]) => {
            Failure::Unreachable(cause)
        }
        () => Failure::Other(format!(
            "cargo failed: {}",
            lines().take(3).collect::<Vec<_>>().join(" ")
        )),
    }
}
