//! Runs the user's `cargo` in a home of its own, with the user's settings in it. What it then downloads
//! is certain to come from the registry that those settings name.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::settings;
use crate::ecosystem::cargo::CARGO;
use crate::ecosystem::registry::{Catalogue, Offer, Publication, Published, Release};
use crate::fetch::{Failure, Scratch};

const CREDENTIALS: [&str; 2] = ["credentials", "credentials.toml"];

pub struct CargoHome {
    scratch: Scratch,
    home: PathBuf,
    /// `None` for the registry of a dependency that names none, whatever `registry.default` says.
    index: Option<String>,
}

/// One version in a registry's index.
#[derive(Deserialize)]
struct IndexLine {
    name: String,
    vers: String,
    cksum: String,
    #[serde(default)]
    yanked: Option<bool>,
    pubtime: Option<String>,
}

impl CargoHome {
    pub fn new(index: Option<String>) -> Result<Self, Failure> {
        let scratch = Scratch::new()?;
        let home = scratch.make_folder("home")?;
        let link = |original: &Path, name: &str| {
            share(original, &home.join(name)).map_err(Failure::of_temporary_folder)
        };
        if let Some(file) = settings::main_file() {
            match settings::read_anchored(&file).filter(|settings| settings.contains_key("include"))
            {
                Some(anchored) => {
                    scratch.write("home/config.toml", &anchored.to_string())?;
                }
                None => link(&file, "config.toml")?,
            }
        }
        for name in CREDENTIALS {
            if let Some(file) = settings::cargo_home()
                .map(|home| home.join(name))
                .filter(|file| file.exists())
            {
                link(&file, name)?;
            }
        }
        Ok(CargoHome {
            scratch,
            home,
            index,
        })
    }

    /// Cargo and rustup take settings from every folder above the current one, and anyone may write to
    /// a shared temporary folder. So cargo runs at the root, which has nothing above it.
    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
        let root = self.home.ancestors().last().unwrap_or(&self.home);
        let output = self.scratch.run("cargo", |cargo| {
            cargo
                .args(arguments)
                .args(["--color", "never", "--config", "net.retry=2"])
                .env("CARGO_HOME", &self.home)
                .current_dir(root)
        })?;
        if output.succeeded {
            Ok(output.stdout)
        } else {
            Err(classify(&output.stderr))
        }
    }

    pub fn info(&self, spec: &str) -> Result<(), Failure> {
        match &self.index {
            Some(index) => self.run(&["info", spec, "--index", index])?,
            None => self.run(&["info", spec, "--registry", "crates-io"])?,
        };
        Ok(())
    }

    /// Writes a manifest with one dependency, and returns the flag that names it.
    fn depend_on(&self, name: &str, range: &str) -> Result<String, Failure> {
        let mut manifest = format!(
            "[workspace]\n[package]\nname = \"bumpdiff-scratch\"\nedition = \"2021\"\n[lib]\npath = \"none.rs\"\n\
             [dependencies.{name}]\nversion = \"{range}\"\ndefault-features = false\n"
        );
        if let Some(index) = &self.index {
            manifest += &format!("registry-index = {}\n", toml::Value::from(index.as_str()));
        }
        let path = self.scratch.write("Cargo.toml", &manifest)?;
        Ok(format!("--manifest-path={}", path.display()))
    }

    /// `cargo info` refuses a yanked version, but a lockfile may hold one. Nothing is built.
    pub fn fetch_yanked(&self, Release { name, version, .. }: &Release) -> Result<(), Failure> {
        let range = if CARGO.version(version).is_stable() {
            "*".to_owned()
        } else {
            format!(">={version}")
        };
        let manifest = self.depend_on(name, &range)?;
        self.run(&["generate-lockfile", &manifest])?;
        self.run(&["update", name, "--precise", version, &manifest])?;
        self.run(&["fetch", &manifest])?;
        Ok(())
    }

    /// How a lockfile spells this registry. A mirror that replaces it does not change that.
    pub fn source(&self) -> Result<String, Failure> {
        let manifest = self.depend_on("any", "*")?;
        let printed = self.run(&[
            "metadata",
            "--no-deps",
            "--offline",
            "--format-version=1",
            &manifest,
        ])?;
        let metadata: serde_json::Value = serde_json::from_slice(&printed).unwrap_or_default();
        let source = metadata["packages"][0]["dependencies"][0]["source"].as_str();
        source
            .map(str::to_owned)
            .ok_or_else(|| Failure::Other("cargo does not name its registry".to_owned()))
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
                publication: Publication::at(line.pubtime.as_deref()),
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
    // Cargo quotes a line of settings that it cannot parse, and that line may hold a token.
    let lines = || {
        error
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.contains(" | "))
    };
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
    } else if says(&["expected value at line"]) {
        // The index's `config.json` is no JSON.
        Failure::LoginPage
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
