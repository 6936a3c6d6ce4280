//! Asks git about the project. An error is git's own first line.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::fetch;

/// git only reads here, but in a partial clone it may wait for the network or for a password.
const GIT_LIMIT: Duration = Duration::from_secs(30);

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
    // git sets these for a hook, with the top as its folder. From any other, they would make that the top.
    if env::var_os("GIT_WORK_TREE").is_none() {
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    }
    match fetch::run_to_end(&mut git, GIT_LIMIT) {
        Ok(Some(finished)) => finished.or_complaint(),
        Ok(None) => Err(format!(
            "git did not finish in {} seconds",
            GIT_LIMIT.as_secs()
        )),
        Err(error) => Err(format!("git cannot be run: {error}")),
    }
}
