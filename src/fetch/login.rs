//! The credentials for an address: its own, else those in `.netrc`, where pip and uv look too.

use std::path::PathBuf;
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use url::Url;
use uv_netrc::{Authenticator, Netrc};

use super::address::decoded;
use crate::base::text;

/// The value of an `Authorization` header.
pub fn authorization(address: &Url) -> Option<String> {
    let user = decoded(address.username());
    let listed =
        || from_netrc(address.host_str()?).filter(|entry| user.is_empty() || entry.login == user);
    let login = match address.password() {
        Some(password) => format!("{user}:{}", decoded(password)),
        None => match listed() {
            Some(entry) => format!("{}:{}", entry.login, entry.password),
            None if user.is_empty() => return None,
            None => format!("{user}:"),
        },
    };
    Some(format!("Basic {}", STANDARD.encode(login)))
}

/// pip too goes on without a file that it cannot parse.
fn from_netrc(host: &str) -> Option<Authenticator> {
    let chosen = env::var_os("NETRC").map(PathBuf::from);
    let path = chosen.or_else(|| Some(env::home_dir()?.join(".netrc")))?;
    let text = text::tidied(fs::read(path).ok()?);
    // The parser takes the words of a comment for settings when a blank line comes before it.
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    let mut hosts = lines.join("\n").parse::<Netrc>().ok()?.hosts;
    hosts.remove(host).or_else(|| hosts.remove("default"))
}
