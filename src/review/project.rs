//! The files around a lockfile, on disk or at a git revision. Nothing outside the project is read.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use ignore::WalkBuilder;

use super::git::{self, git};
use crate::base::folders::folder_of;
use crate::base::limits;
use crate::ecosystem::lockfile::ProjectFiles;

const MOST_LINKS: usize = 8;
const LINK_MODE: &[u8] = b"120000";
const OUTSIDE: &str = "it is outside the project";

pub struct OnDisk {
    folder: PathBuf,
    /// The real places of the files that were asked for.
    asked: RefCell<Vec<PathBuf>>,
}

impl OnDisk {
    pub fn around(folder: &Path) -> Self {
        OnDisk {
            folder: folder.to_owned(),
            asked: RefCell::default(),
        }
    }

    /// Both a link and what it leads to.
    pub fn note(&self, path: &Path) {
        let places = [real_place(path), path.canonicalize().ok()];
        self.asked.borrow_mut().extend(places.into_iter().flatten());
    }

    pub fn into_asked(self) -> Vec<PathBuf> {
        self.asked.into_inner()
    }

    /// The git checkout; else the current folder, if the lockfile is in it; else the lockfile's own.
    fn top(&self) -> std::io::Result<PathBuf> {
        let folder = self.folder.canonicalize()?;
        if let Some(checkout) = folder.ancestors().find(|above| above.join(".git").exists()) {
            return Ok(checkout.to_owned());
        }
        let current = Path::new(".").canonicalize()?;
        Ok(if folder.starts_with(&current) {
            current
        } else {
            folder
        })
    }
}

impl ProjectFiles for OnDisk {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        self.note(&self.folder.join(path));
        let real = self
            .folder
            .join(path)
            .canonicalize()
            .map_err(|error| error.to_string())?;
        let top = self.top().map_err(|error| error.to_string())?;
        // `.git` holds credentials, and is no part of any revision.
        if !real.starts_with(&top) || real.starts_with(top.join(".git")) {
            return Err(OUTSIDE.to_owned());
        }
        if !real.is_file() {
            return Err("it is not a file".to_owned());
        }
        read_bounded(&real)
    }

    fn folders_with(&self, file_name: &str) -> Result<Vec<String>, String> {
        let mut walk = WalkBuilder::new(&self.folder);
        walk.filter_entry(|entry| entry.file_name() != "node_modules");
        let mut folders = Vec::new();
        for entry in walk.sort_by_file_name(Ord::cmp).build() {
            let entry = entry.map_err(|error| error.to_string())?;
            if entry.file_name() == file_name
                && let Ok(below) = folder_of(entry.path()).strip_prefix(&self.folder)
            {
                folders.push(below.to_string_lossy().replace('\\', "/"));
            }
        }
        Ok(folders)
    }
}

/// One spelling for all the paths to a file, which may be a link or be gone.
pub fn real_place(path: &Path) -> Option<PathBuf> {
    let (folder, below) = existing_part(folder_of(path));
    Some(
        folder
            .canonicalize()
            .ok()?
            .join(below)
            .join(path.file_name()?),
    )
}

/// The nearest folder that exists, and the rest of the path.
fn existing_part(folder: &Path) -> (&Path, &Path) {
    let above = folder.ancestors().find(|above| above.is_dir());
    let below = above.and_then(|above| folder.strip_prefix(above).ok());
    (above.unwrap_or(Path::new(".")), below.unwrap_or(folder))
}

pub fn read_bounded(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::LISTING_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > limits::LISTING_BYTES {
        return Err("it is too large to read".to_owned());
    }
    Ok(bytes)
}

pub struct AtRevision {
    /// One that still exists, for git to run in.
    folder: PathBuf,
    /// From there to the lockfile's.
    below: PathBuf,
    tree: String,
}

impl AtRevision {
    pub fn find(folder: &Path, revision: &str) -> Result<Self, String> {
        let (folder, below) = existing_part(folder);
        let tree = git(
            folder,
            &[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{revision}^{{tree}}"),
            ],
        )?;
        Ok(AtRevision {
            folder: folder.to_owned(),
            below: below.to_owned(),
            tree: String::from_utf8_lossy(&tree).trim().to_owned(),
        })
    }

    /// `None` if the revision does not have it. A link is followed within the revision.
    pub fn file(&self, path: &Path) -> Result<Option<Vec<u8>>, String> {
        let mut path = self.below.join(path);
        for _ in 0..MOST_LINKS {
            if path.is_absolute() {
                return Err(OUTSIDE.to_owned());
            }
            let relative = format!("./{}", path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
            let listed = git(&self.folder, &["ls-tree", &self.tree, "--", &relative])?;
            if listed.is_empty() {
                return Ok(None);
            }
            let content = git(
                &self.folder,
                &["cat-file", "blob", &format!("{}:{relative}", self.tree)],
            )?;
            if !listed.starts_with(LINK_MODE) {
                return Ok(Some(content));
            }
            path.set_file_name(&*String::from_utf8_lossy(&content));
        }
        Err("it is a ring of links".to_owned())
    }
}

impl ProjectFiles for AtRevision {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        self.file(path)?
            .ok_or_else(|| "that revision does not have it".to_owned())
    }

    fn folders_with(&self, file_name: &str) -> Result<Vec<String>, String> {
        let all = git::paths(&self.folder, &["ls-tree", "-rz", "--name-only", &self.tree])?;
        let folder = |path: &String| {
            let path = Path::new(path).strip_prefix(&self.below).ok()?;
            let is_wanted =
                path.ends_with(file_name) && !path.iter().any(|it| it == "node_modules");
            is_wanted.then(|| path.parent()?.to_str().map(str::to_owned))?
        };
        Ok(all.iter().filter_map(folder).collect())
    }
}
