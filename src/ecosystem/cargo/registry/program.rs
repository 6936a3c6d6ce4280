//! Runs the user's `cargo` in a home of its own, with the user's settings in it. What it then downloads
//! is certain to come from the registry that those settings name.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::settings;
use crate::ecosystem::cargo::CARGO;
use crate::ecosystem::registry::{Catalogue, Offer, Published, Release};
use crate::fetch::{Failure, Scratch};

const SETTINGS: [&str; 4] = ["config", "config.toml", "credentials", "credentials.toml"];

pub struct CargoHome {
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

impl CargoHome {
    pub fn new() -> Result<Self, Failure> {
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
        Ok(CargoHome { scratch, home })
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

    pub fn info(&self, spec: &str) -> Result<(), Failure> {
        match self.run(&["info", spec]) {
            // With a mirror in its place, cargo wants to be told that the default registry is meant.
            Err(Failure::Other(message)) if message.contains("is replaced with") => {
                self.run(&["info", spec, "--registry", "crates-io"])
            }
            outcome => outcome,
        }
    }

    /// `cargo info` refuses a yanked version, but a lockfile may hold one. Nothing is built.
    pub fn fetch_yanked(&self, Release { name, version, .. }: &Release) -> Result<(), Failure> {
        let range = if CARGO.version(version).is_stable() {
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
    pub fn catalogue(&self, name: &str) -> Option<Catalogue> {
        let normal = |name: &str| CARGO.normal_name(name);
        let kept = fs::read(self.find("index", &|found| normal(found) == normal(name))?).ok()?;
        let lines = kept
            .split(|&byte| byte == 0)
            .filter_map(|line| serde_json::from_slice::<IndexLine>(line).ok());
        let published = |line: IndexLine| {
            let name = format!("{}-{}.crate", line.name, line.vers);
            let hash = format!("sha256:{}", line.cksum);
            let files = vec![Offer {
                name,
                hash: Some(hash),
                ..Offer::default()
            }];
            Published {
                version: line.vers,
                is_yanked: line.yanked == Some(true),
                files,
            }
        };
        Some(Catalogue::new(CARGO, lines.map(published).collect()))
    }

    pub fn find(&self, under: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<PathBuf> {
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
    if says(&["failed to verify the checksum"]) {
        Failure::HashMismatch
    } else if says(&[
        "got 401",
        "got 403",
        "token rejected",
        "no token found",
        "credential-provider",
    ]) {
        Failure::Refused(format!("cargo: {}", lines().next().unwrap_or_default()))
    } else if says(&["got 429", "got 5"]) {
        Failure::Unavailable("cargo: HTTP 429 or 5xx".to_owned())
    } else if says(&["could not find `", "got 404", "no matching package"]) {
        Failure::NotFound
    } else if says(&["download of ", "failed to download", "network failure"]) {
        Failure::Unreachable(cause)
    } else {
        Failure::Other(format!(
            "cargo failed: {}",
            lines().take(3).collect::<Vec<_>>().join(" ")
        ))
    }
}
