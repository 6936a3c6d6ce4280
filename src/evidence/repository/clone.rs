//! A repository on disk, and what is read from it. Nothing is checked out. An error is a reason, in git's own words.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use bstr::ByteSlice;

use super::remote::{self, Trust};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::text;
use crate::fetch::{self, without_secrets};

const TIME_LIMIT: Duration = Duration::from_secs(5 * 60);
/// A release that has no tag does not cost a request in every run.
const ASKED_AGAIN_AFTER: Duration = Duration::from_secs(60 * 60);
/// Written after each fetch of the branches and tags.
const STAMP_NAME: &str = "fetched";
const REFS: [&str; 2] = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

pub struct Repository {
    folder: PathBuf,
    /// `None` for one of the user's own, which is only read.
    origin: Option<RepositoryOrigin>,
    refreshed: OnceLock<Result<(), String>>,
}

pub struct RepositoryOrigin {
    pub address: String,
    pub trust: Trust,
    pub is_offline: bool,
}

pub struct Tag {
    pub name: String,
    pub commit: String,
}

#[derive(Clone, Debug)]
pub struct TreeFile {
    pub path: EntryPath,
    pub blob: String,
    pub kind: TreeFileKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeFileKind {
    File,
    Link,
    Submodule,
}

impl Repository {
    pub fn at(folder: PathBuf, origin: Option<RepositoryOrigin>) -> Self {
        Repository {
            folder,
            origin,
            refreshed: OnceLock::new(),
        }
    }

    fn run(&self, command: &mut Command, input: &str) -> Result<Vec<u8>, String> {
        let is_small =
            || self.origin.is_none() || fetch::bytes_in(&self.folder) < limits::REPOSITORY_BYTES;
        match fetch::run_while(command, input.as_bytes(), |time| {
            time < TIME_LIMIT && is_small()
        }) {
            Ok(Some(finished)) => finished.or_complaint().map_err(|it| without_secrets(&it)),
            Ok(None) => Err(format!(
                "git took more than {} minutes or {}",
                TIME_LIMIT.as_secs() / 60,
                text::size(limits::REPOSITORY_BYTES)
            )),
            Err(error) => Err(format!("git cannot be run: {error}")),
        }
    }

    fn read(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
        self.run(remote::git(&self.folder).args(arguments), input)
    }

    fn lines(&self, arguments: &[&str]) -> Result<Vec<String>, String> {
        let output = self.read(arguments, "")?;
        Ok(output.to_str_lossy().lines().map(str::to_owned).collect())
    }

    /// Other runs may fetch into the same clone.
    fn fetch(
        &self,
        origin: &RepositoryOrigin,
        arguments: &[&str],
        input: &str,
    ) -> Result<(), String> {
        if origin.is_offline {
            return Err("it is not in the cache, and --offline is on".to_owned());
        }
        let lock = File::create(self.folder.join("lock")).and_then(|it| it.lock().map(|()| it));
        let _lock = lock.map_err(|error| format!("the cache cannot be written: {error}"))?;
        self.read(&["init", "--quiet", "--bare", "--template=", "."], "")?;
        let mut git = remote::connected(&self.folder, &origin.address, origin.trust)?;
        git.env("GIT_DIR", ".").args(arguments).args([
            "--quiet",
            "--no-tags",
            "--no-recurse-submodules",
        ]);
        git.args([
            "--filter=blob:none",
            "--no-write-fetch-head",
            "--stdin",
            "origin",
        ]);
        self.run(&mut git, input)
            .inspect_err(|_| self.discard_unfinished())
            .map(drop)
    }

    /// git was stopped, or failed, before it could.
    fn discard_unfinished(&self) {
        let packs = fs::read_dir(self.folder.join("objects/pack"))
            .into_iter()
            .flatten();
        for pack in packs
            .flatten()
            .filter(|it| it.file_name().as_encoded_bytes().starts_with(b"tmp_"))
        {
            fs::remove_file(pack.path()).ok();
        }
    }

    pub fn is_fetched(&self) -> bool {
        self.origin.is_none() || self.folder.join(STAMP_NAME).exists()
    }

    /// Fetches the branches and tags, once in a run. `published` is the time since the release that is looked for.
    pub fn refresh(&self, published: Option<Duration>) -> Result<(), String> {
        let Some(origin) = &self.origin else {
            return Ok(());
        };
        let stamp = self.folder.join(STAMP_NAME);
        let age = stamp
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|it| it.elapsed().ok());
        let is_after_release = |age| published.is_some_and(|it| age + ASKED_AGAIN_AFTER < it);
        if age.is_some_and(|age| {
            is_after_release(age) && (age < ASKED_AGAIN_AFTER || origin.is_offline)
        }) {
            return Ok(());
        }
        let fetch = || {
            self.fetch(origin, &["fetch", "--prune"], &REFS.join("\n"))?;
            fs::write(&stamp, "").map_err(|error| format!("the cache cannot be written: {error}"))
        };
        self.refreshed.get_or_init(fetch).clone()
    }

    pub fn tags(&self) -> Result<Vec<Tag>, String> {
        let format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
        let tag = |line: &String| {
            let mut words = line.split_whitespace();
            Some(Tag {
                name: words.next()?.to_owned(),
                commit: words.next_back()?.to_owned(),
            })
        };
        let lines = self.lines(&["for-each-ref", format, "refs/tags"])?;
        Ok(lines.iter().filter_map(tag).collect())
    }

    /// A forge serves a fork's commits under the parent's address, so only those count that a branch or tag holds.
    pub fn holds(&self, commit: &str) -> bool {
        let arguments = [
            "rev-list",
            "-1",
            "--missing=allow-any",
            commit,
            "--not",
            "--branches",
            "--tags",
            "--remotes",
            "--",
        ];
        // It fails for a commit that is not there at all.
        self.lines(&arguments).is_ok_and(|unheld| unheld.is_empty())
    }

    pub fn tree(&self, commit: &str) -> Result<Vec<TreeFile>, String> {
        let file = |line: &[u8]| {
            let (about, path) = line.split_once_str("\t")?;
            let kind = match about.get(..2)? {
                b"12" => TreeFileKind::Link,
                b"16" => TreeFileKind::Submodule,
                _ => TreeFileKind::File,
            };
            let blob = about.rsplit_once_str(" ")?.1.to_str_lossy().into_owned();
            Some(TreeFile {
                path: EntryPath::new(path),
                blob,
                kind,
            })
        };
        let listing = self.read(&["ls-tree", "-rz", "--full-tree", commit], "")?;
        Ok(listing.split_str("\0").filter_map(file).collect())
    }

    /// The contents of some files of a commit, in their order. Those that the clone lacks are fetched in one request.
    pub fn contents(&self, commit: &str, files: &[&TreeFile]) -> Result<Vec<Vec<u8>>, String> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let blobs = Vec::from_iter(files.iter().map(|it| it.blob.as_str()));
        if let Some(origin) = &self.origin {
            let objects = self.lines(&[
                "rev-list",
                "--objects",
                "--no-walk",
                "--missing=print",
                commit,
                "--",
            ])?;
            let absent =
                HashSet::<&str>::from_iter(objects.iter().filter_map(|it| it.strip_prefix('?')));
            let wanted = Vec::from_iter(blobs.iter().copied().filter(|it| absent.contains(it)));
            if !wanted.is_empty() {
                let arguments = ["-c", "fetch.negotiationAlgorithm=noop", "fetch"];
                self.fetch(origin, &arguments, &wanted.join("\n"))?;
            }
        }
        let output = self.read(
            &["cat-file", "--batch=%(objectsize)"],
            &(blobs.join("\n") + "\n"),
        )?;
        split_batch(&output).ok_or_else(|| "git lacks a file of that commit".to_owned())
    }

    /// Newest first, without merges. With a folder, only those that touch it.
    pub fn subjects(&self, commits: [&str; 2], folder: &EntryPath) -> Result<Vec<String>, String> {
        let range = commits.join("..");
        let folder = folder.text();
        let mut arguments = vec![
            "rev-list",
            "--no-merges",
            "--no-commit-header",
            "--format=%h %s",
            &range,
            "--",
        ];
        arguments.extend(Some(&*folder).filter(|it| !it.is_empty()));
        self.lines(&arguments)
    }
}

/// Each is its size on a line, its bytes, and a newline.
fn split_batch(mut output: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut contents = Vec::new();
    while let Some((size, rest)) = output.split_once_str("\n") {
        let (content, rest) = rest.split_at_checked(size.to_str().ok()?.parse().ok()?)?;
        contents.push(content.to_vec());
        output = rest.get(1..)?;
    }
    Some(contents)
}
