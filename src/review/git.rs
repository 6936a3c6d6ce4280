//! Asks git about the project. An error is git's own first line.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::fetch;

/// git only reads here, but in a partial clone it may wait for the network or for a password.
const GIT_LIMIT: Duration = Duration::from_secs(30);
const MAIN_BRANCHES: [&str; 7] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "upstream/main",
    "upstream/master",
    "main",
    "master",
];

/// Where the current branch left the main one.
pub struct BranchBase {
    pub commit: String,
    pub branch: String,
}

impl BranchBase {
    /// The nearest, if there are several main branches. `None` if the current one has nothing of its own.
    pub fn find(folder: &Path) -> Option<Self> {
        let measure = |branch: &str| {
            let commit = line(folder, &["merge-base", "HEAD", branch]).ok()?;
            let ahead: usize = line(folder, &["rev-list", "--count", &format!("{commit}..HEAD")])
                .ok()?
                .parse()
                .ok()?;
            (ahead > 0).then_some((ahead, commit))
        };
        let candidates = MAIN_BRANCHES
            .into_iter()
            .filter_map(|branch| Some((measure(branch)?, branch)));
        let ((_, commit), branch) = candidates.min_by_key(|((ahead, _), _)| *ahead)?;
        Some(BranchBase {
            commit: line(folder, &["rev-parse", "--short", &commit]).ok()?,
            branch: line(folder, &["rev-parse", "--abbrev-ref", branch]).ok()?,
        })
    }
}

pub fn line(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?)
        .trim()
        .to_owned())
}

/// Of a command that takes `-z`.
pub fn paths(folder: &Path, arguments: &[&str]) -> Result<Vec<String>, String> {
    let listed = git(folder, arguments)?;
    Ok(String::from_utf8_lossy(&listed)
        .split_terminator('\0')
        .map(str::to_owned)
        .collect())
}

pub fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut git = Command::new("git");
    git.arg("--literal-pathspecs")
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .env("GIT_TERMINAL_PROMPT", "0");
    match fetch::run_to_end(&mut git, GIT_LIMIT) {
        Ok(Some(finished)) if finished.succeeded => Ok(finished.stdout),
        Ok(Some(finished)) => Err(finished
            .stderr
            .lines()
            .next()
            .unwrap_or_default()
            .replace("fatal: ", "")),
        Ok(None) => Err(format!(
            "git did not finish in {} seconds",
            GIT_LIMIT.as_secs()
        )),
        Err(error) => Err(format!("git cannot be run: {error}")),
    }
}
