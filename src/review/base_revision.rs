//! The commit that a checkout's change is measured from.

use std::path::Path;

use super::git::line;
use crate::base::error::Error;

/// Of each, the first that exists counts.
const REMOTE_BRANCHES: [&[&str]; 2] = [
    &["origin/HEAD", "origin/main", "origin/master"],
    &["upstream/HEAD", "upstream/main", "upstream/master"],
];
/// These may be stale, or hold what was never pushed, so they count only where no remote's does.
const LOCAL_BRANCHES: [&[&str]; 2] = [&["main"], &["master"]];
const HOW_TO_FETCH: &str = "Fetch the target branch with its history (on GitHub, fetch-depth: 0), or name the base with --base REV";

/// Where the current branch left the main one.
pub struct BranchBase {
    pub commit: String,
    pub branch: String,
    /// How many commits the current branch has of its own.
    pub ahead: usize,
}

impl BranchBase {
    /// The nearest, if there are several main branches. `None` if none shares any history with this one.
    pub fn find(folder: &Path) -> Option<Self> {
        let nearest = |groups: &[&[&str]]| {
            let first = |group: &&[&str]| group.iter().find_map(|it| Self::of(folder, it));
            let found = groups.iter().filter_map(first);
            found.min_by_key(|base| (base.ahead == 0, base.ahead))
        };
        nearest(&REMOTE_BRANCHES).or_else(|| nearest(&LOCAL_BRANCHES))
    }

    fn of(folder: &Path, branch: &str) -> Option<Self> {
        if branch.ends_with("/HEAD") && is_copied_checkout(folder, branch) {
            return None;
        }
        let commit = line(folder, &["merge-base", "HEAD", branch]).ok()?;
        let ahead = line(folder, &["rev-list", "--count", &format!("{commit}..HEAD")]).ok()?;
        Some(BranchBase {
            ahead: ahead.parse().ok()?,
            commit: line(folder, &["rev-parse", "--short", &commit]).ok()?,
            branch: line(folder, &["rev-parse", "--abbrev-ref", branch]).ok()?,
        })
    }
}

/// In a clone of a working folder, the remote's HEAD is whatever was checked out there: often the branch under review.
fn is_copied_checkout(folder: &Path, remote_head: &str) -> bool {
    let remote = remote_head.trim_end_matches("/HEAD");
    let address = line(folder, &["remote", "get-url", remote]).unwrap_or_default();
    let own = line(folder, &["branch", "--show-current"]).unwrap_or_default();
    folder.join(address.trim_start_matches("file://")).exists()
        && line(folder, &["rev-parse", "--abbrev-ref", remote_head])
            == Ok(format!("{remote}/{own}"))
}

/// Why a gate cannot take HEAD for the base, in a checkout that has no commits of its own beyond `base`.
pub fn objection_to_head(
    folder: &Path,
    base: Option<&BranchBase>,
    has_uncommitted_change: bool,
) -> Option<Error> {
    let is_shallow = line(folder, &["rev-parse", "--is-shallow-repository"]) == Ok("true".into());
    let is_on_branch = line(folder, &["symbolic-ref", "--quiet", "HEAD"]).is_ok();
    let cause = match base {
        Some(_) if has_uncommitted_change || !is_shallow => return None,
        None if has_uncommitted_change && is_on_branch && !is_shallow => return None,
        Some(base) => format!("this shallow checkout is {} itself", base.branch),
        None if is_shallow => {
            "this checkout is shallow, and has no merge base with origin/main".into()
        }
        None => "this checkout has no merge base with origin/HEAD, main or master".into(),
    };
    let fetch = if is_shallow {
        "git fetch --unshallow"
    } else {
        "git fetch"
    };
    let error = Error::new(format!(
        "a gate must know what the change is measured from, and {cause}"
    ));
    Some(error.with_hint(format!(
        "{HOW_TO_FETCH}: {fetch} origin main:refs/remotes/origin/main. For the uncommitted change alone, add --base HEAD"
    )))
}

pub fn unknown(revision: &str, cause: &str) -> Error {
    Error::about(format!("the git revision \"{revision}\""), cause).with_hint(HOW_TO_FETCH)
}
