//! Runs the user's `npm`.

use serde_json::Value;

use crate::fetch::{Failure, Finished, Scratch};

const PROGRAM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
/// npm's own retries wait more than a minute in all.
const FLAGS: [&str; 8] = [
    "--json",
    "--ignore-scripts",
    "--no-update-notifier",
    "--loglevel=error",
    "--fetch-retries=3",
    "--fetch-retry-mintimeout=250",
    "--fetch-retry-maxtimeout=1000",
    "--fetch-timeout=120000",
];

/// Settings that are meant for installing or publishing, and would hide a version or its tarball.
const OVERRIDES: [&str; 4] = [
    "--before=null",
    "--tag=latest",
    "--dry-run=false",
    "--pack-destination=.",
];

/// npm writes a list of one as its only item.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        item => std::slice::from_ref(item),
    }
}

fn start(scratch: &Scratch, arguments: &[&str]) -> Result<Finished, Failure> {
    // Without this, npm would take a project in a folder above for its own, and read its settings.
    scratch.make_folder("node_modules")?;
    scratch.run(PROGRAM, |npm| npm.args(arguments))
}

/// Every setting, as text: the JSON form leaves out the defaults that were overridden, and addresses with a login.
pub fn all_settings() -> Result<String, Failure> {
    let output = start(
        &Scratch::new()?,
        &[
            "config",
            "list",
            "--long",
            "--json=false",
            "--no-update-notifier",
        ],
    )?;
    if output.succeeded {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(Failure::Other("npm cannot list its settings".to_owned()))
    }
}

/// npm tells the script where it is installed, and the script reads the same flags.
pub fn run_script(scratch: &Scratch, script: &str) -> Result<(), Failure> {
    // Without this, a project in a folder above could claim this one as its workspace, and lend it its settings.
    const ALONE: [&str; 1] = ["--workspaces=false"];
    scratch.write("script.js", script)?;
    scratch.write(
        "package.json",
        r#"{"scripts": {"script": "node script.js"}}"#,
    )?;
    let output = start(
        scratch,
        &[
            &["run", "script"][..],
            &ALONE,
            &FLAGS,
            &["--"],
            &ALONE,
            &FLAGS,
            &OVERRIDES,
        ]
        .concat(),
    )?;
    if output.succeeded {
        Ok(())
    } else {
        Err(Failure::Other(output.stderr))
    }
}

pub fn run(scratch: &Scratch, verb: &str, arguments: &[&str]) -> Result<Value, Failure> {
    let output = start(
        scratch,
        &[&[verb][..], &FLAGS, &OVERRIDES, &["--"], arguments].concat(),
    )?;
    let json: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    if output.succeeded {
        return Ok(json);
    }
    let code = json["error"]["code"].as_str().unwrap_or_default();
    let summary = json["error"]["summary"]
        .as_str()
        .unwrap_or(&output.stderr)
        .lines()
        .next()
        .unwrap_or_default();
    Err(match code {
        "E404" | "ETARGET" | "ENOVERSIONS" => Failure::NotFound,
        "E401" | "E403" | "E407" | "ENEEDAUTH" | "EOTP" => Failure::Refused(format!("npm: {code}")),
        "FETCH_ERROR" if summary.contains("Unexpected token") && summary.contains('<') => {
            Failure::LoginPage
        }
        "EINTEGRITY" => Failure::HashMismatch,
        "Z_BUF_ERROR" | "TAR_BAD_ARCHIVE" => Failure::CutShort(format!("npm: {code}")),
        _ if code == "E429" || code.starts_with("E5") => {
            Failure::Unavailable(format!("npm: {code}"))
        }
        _ if [
            "ECONN",
            "ENOTFOUND",
            "EAI_",
            "TIMEOUT",
            "TIMEDOUT",
            "UNREACH",
            "FETCH_ERROR",
            "CERT",
        ]
        .iter()
        .any(|part| code.contains(part)) =>
        {
            Failure::Unreachable(format!("npm: {summary}"))
        }
        _ => Failure::Other(format!("npm {verb} failed: {summary}")),
    })
}
