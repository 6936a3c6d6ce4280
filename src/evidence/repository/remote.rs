//! How git may reach a repository: with the user's settings only where the user named the host.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use url::Url;

use crate::fetch;

const SETTINGS_LIMIT: Duration = Duration::from_secs(30);
/// They say how to reach a server, and hold no login for it.
const ROUTE_SETTINGS: [&str; 5] = [
    "http.proxy",
    "http.sslcainfo",
    "http.sslcapath",
    "http.sslbackend",
    "http.sslverify",
];
const FOR_EVERY_FETCH: [(&str, &str); 7] = [
    ("remote.origin.promisor", "true"),
    ("remote.origin.partialclonefilter", "blob:none"),
    ("http.lowSpeedLimit", "1000"),
    ("http.lowSpeedTime", "30"),
    ("credential.interactive", "false"),
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The user named it or its host.
    Listed,
    /// Only a package named it, so it gets no credentials.
    Public,
}

/// git without anything that a hook of the user's may have set, or that could run or ask something.
pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    for name in [
        "DIR",
        "WORK_TREE",
        "INDEX_FILE",
        "OBJECT_DIRECTORY",
        "COMMON_DIR",
        "NAMESPACE",
    ] {
        git.env_remove(format!("GIT_{name}"));
    }
    git.current_dir(folder)
        .args(["--literal-pathspecs", "--no-replace-objects"])
        .args([
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "core.fsmonitor=false",
        ])
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GCM_INTERACTIVE", "never")
        .env("GIT_ASKPASS", "")
        .env("SSH_ASKPASS_REQUIRE", "never")
        .env("GIT_NO_LAZY_FETCH", "1");
    git
}

/// git in `clone`, with `address` as its `origin`. Settings go by the environment, which other users cannot read.
pub fn connected(clone: &Path, address: &str, trust: Trust) -> Result<Command, String> {
    let mut command = git(clone);
    let mut settings =
        Vec::from_iter(FOR_EVERY_FETCH.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let mut first = 0;
    if trust == Trust::Listed {
        first = env::var("GIT_CONFIG_COUNT")
            .ok()
            .and_then(|it| it.parse().ok())
            .unwrap_or(0);
        settings.push(("remote.origin.url".to_owned(), address.to_owned()));
    } else {
        let route = ask(clone, &["config", "--get-urlmatch", "http", address]).unwrap_or_default();
        let route = route.lines().filter_map(|line| line.split_once(' '));
        let route = route.filter(|(key, _)| ROUTE_SETTINGS.contains(key));
        settings.extend(route.map(|(key, value)| (key.to_owned(), value.to_owned())));
        settings.push((
            "remote.origin.url".to_owned(),
            without_credentials(clone, address)?,
        ));
        // curl reads a `.netrc` in the home folder, whatever git is told.
        for name in ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"] {
            command.env(name, clone);
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        for name in ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_PARAMETERS", "NETRC"] {
            command.env_remove(name);
        }
    }
    command.env("GIT_CONFIG_COUNT", (first + settings.len()).to_string());
    for (number, (key, value)) in (first..).zip(settings) {
        command.env(format!("GIT_CONFIG_KEY_{number}"), key);
        command.env(format!("GIT_CONFIG_VALUE_{number}"), OsString::from(value));
    }
    Ok(command)
}

/// The user's `insteadOf` applies, except where it adds a login or leads to ssh, which would offer a key.
fn without_credentials(clone: &Path, address: &str) -> Result<String, String> {
    let rewritten = ask(clone, &["ls-remote", "--get-url", "--", address])?;
    Ok(match Url::parse(&rewritten) {
        _ if Path::new(&rewritten).is_absolute() => rewritten,
        Ok(url) if ["https", "http", "file", "git"].contains(&url.scheme()) => {
            fetch::without_login(&url).into()
        }
        _ => address.to_owned(),
    })
}

fn ask(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = match fetch::run_to_end(git(folder).args(arguments), SETTINGS_LIMIT) {
        Ok(Some(finished)) => finished.or_complaint()?,
        Ok(None) => return Err("git did not finish".to_owned()),
        Err(error) => return Err(format!("git cannot be run: {error}")),
    };
    Ok(String::from_utf8_lossy(&output).trim().to_owned())
}
