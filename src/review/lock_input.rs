//! Gets the bumps from two lockfiles, or from one and its git history.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use super::file_request::FileRequest;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{self, Bump};
use crate::fetch::without_secrets;

/// `base` is the git revision that has the old lockfile, if only the new one is given.
pub fn read_bumps(old: Option<&Path>, new: &Path, base: &str) -> Result<Vec<Bump>> {
    let parse = |bytes, name: String| {
        lockfile::parse(bytes).map_err(|cause| Error::about(name, without_secrets(&cause)))
    };
    let read = |path: &Path| {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path)
            .and_then(|file| file.take(limits::LISTING_BYTES + 1).read_to_end(&mut bytes));
        if file.map_err(|error| Error::about(path.display(), error))? as u64 > limits::LISTING_BYTES
        {
            return Err(Error::about(
                path.display(),
                "it is too large to be a lockfile",
            ));
        }
        parse(bytes, path.display().to_string())
    };
    let new_entries = read(new)?;
    let old_entries = old.map_or_else(
        || {
            parse(
                at_revision(new, base)?,
                format!("{} at {base}", new.display()),
            )
        },
        read,
    )?;
    Ok(lockfile::bumps(Pair::new(old_entries, new_entries)))
}

/// Splits `name/path`, or `name@version/path`, into the bump's position and the path inside it.
fn locate_bump<'a>(bumps: &[Bump], wanted: &'a str) -> Result<(usize, Option<&'a str>)> {
    let (name_end, _) = wanted
        .match_indices('/')
        .nth(usize::from(wanted.starts_with('@')))
        .unwrap_or((wanted.len(), ""));
    let name = &wanted[..name_end];
    let inside = wanted
        .get(name_end + 1..)
        .filter(|inside| !inside.is_empty());
    let versioned = |bump: &Bump| {
        format!(
            "{}@{}",
            bump.name,
            bump.locked.new.as_ref().map_or("", |new| &new.version)
        )
    };
    let is_it = |bump: &Bump| {
        bump.ecosystem.normal_name(&bump.name) == bump.ecosystem.normal_name(name)
            || versioned(bump) == name
    };
    let reviewable = || (0..bumps.len()).filter(|&index| bumps[index].is_reviewable());
    let found: Vec<usize> = reviewable().filter(|&index| is_it(&bumps[index])).collect();
    let (problem, candidates) = match found[..] {
        [index] => return Ok((index, inside)),
        [] => (
            format!("no bumped package is called {name}"),
            reviewable().collect(),
        ),
        _ => (format!("{} bumps are of {name}", found.len()), found),
    };
    let list: String = candidates
        .iter()
        .map(|&index| {
            format!(
                "\n  {}",
                crate::base::text::escape(&versioned(&bumps[index]))
            )
        })
        .collect();
    Err(Error::new(problem).with_hint(format!("With --lock, --file begins with one of:{list}")))
}

/// Empty if the revision does not have the file.
fn at_revision(path: &Path, revision: &str) -> Result<Vec<u8>> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let git = |arguments: &[&str]| {
        let output = Command::new("git")
            .arg("-C")
            .arg(folder)
            .args(arguments)
            .stdin(Stdio::null())
            .output();
        let output = output.map_err(|error| format!("git cannot be run: {error}"))?;
        let complaint = || {
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .next()
                .unwrap_or_default()
                .replace("fatal: ", "")
        };
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(complaint())
        }
    };
    let read = || -> Result<Vec<u8>, String> {
        let tree = git(&[
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{tree}}"),
        ])?;
        let tree = String::from_utf8_lossy(&tree).trim().to_owned();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if git(&["ls-tree", &tree, "--", &name])?.is_empty() {
            return Ok(Vec::new());
        }
        git(&["cat-file", "blob", &format!("{tree}:./{name}")])
    };
    read().map_err(|cause| {
        Error::new(format!(
            "{} cannot be read at the git revision {revision}: {cause}",
            path.display()
        ))
        .with_hint(
            "Name a revision with --base REV, or give both lockfiles: bumpdiff --lock OLD NEW",
        )
    })
}

/// The package of a lockfile change that `--file` names.
pub struct ChosenBump {
    pub position: usize,
    /// The rest of the flag, if it goes on to a file.
    pub file: Option<FileRequest>,
}

impl ChosenBump {
    pub fn find(bumps: &[Bump], typed: &FileRequest) -> Result<Self> {
        let (position, inside) = locate_bump(bumps, &typed.path)?;
        let file = inside.map(|path| FileRequest {
            path: path.to_owned(),
            line: typed.line,
        });
        Ok(ChosenBump { position, file })
    }
}
