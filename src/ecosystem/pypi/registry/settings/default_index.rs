//! The index that an installer asks when none is set. Each names it in its help.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::installer::Index;
use crate::base::error::{Error, Result};
use crate::fetch::{Scratch, run_to_end};

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn find() -> Result<Index> {
    let scratch = Scratch::new().map_err(|failure| failure.about("pip"))?;
    let as_module = &["-m", "pip"][..];
    let on_path = [
        ("pip", &[][..]),
        ("pip3", &[]),
        ("python3", as_module),
        ("uv", &["pip"]),
    ];
    // pipx gives the environment that it puts bumpdiff in a pip, also where the system has none.
    let beside = env::current_exe()
        .ok()
        .map(|it| (it.with_file_name("python"), as_module));
    let mut installers = on_path
        .map(|(name, first)| (PathBuf::from(name), first))
        .into_iter()
        .chain(beside);
    let address = installers.find_map(|(program, first)| {
        let mut installer = Command::new(program);
        installer
            .args(first)
            .args(["install", "--help"])
            .env("COLUMNS", "500")
            .current_dir(scratch.path());
        let help = run_to_end(&mut installer, TIME_LIMIT).ok()??;
        named_in(&String::from_utf8_lossy(&help.stdout))
    });
    address.as_deref().map(Index::at).ok_or_else(|| {
        Error::new(
            "no Python package index is set, and neither pip nor uv is there to name its default",
        )
        .with_hint("Pass --index-url URL, or set PIP_INDEX_URL")
    })
}

/// The first address in the description of the flag. It may be wrapped over lines.
fn named_in(help: &str) -> Option<String> {
    let described: String = help
        .split_once("--index-url")?
        .1
        .split_whitespace()
        .collect();
    let address = &described[described.find("http")?..];
    Some(address[..address.find([')', '>'])?].to_owned())
}

#[cfg(test)]
mod tests {
    use super::named_in;

    #[test]
    fn it_is_read_from_the_help_of_pip_and_of_uv() {
        for help in [
            "-i, --index-url <url>  Where to look (default\n  https://example.invalid/sim\n  ple). More.",
            "--index-url <URL>\n (Use `--default-index`) Where to look (by\n default: <https://example.invalid/simple>) [env]",
        ] {
            assert_eq!(
                named_in(help).as_deref(),
                Some("https://example.invalid/simple")
            );
        }
    }
}
