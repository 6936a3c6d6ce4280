//! The credentials for an address: its own, else those in `.netrc`, where pip and uv look too.

use std::path::PathBuf;
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use url::Url;
use uv_netrc::Netrc;

use super::address::decoded;
use crate::base::text;

/// The value of an `Authorization` header.
pub fn authorization(address: &Url) -> Option<String> {
    let login = match (address.username(), address.password()) {
        ("", None) => from_netrc(address.host_str()?)?,
        (user, password) => format!(
            "{}:{}",
            decoded(user),
            decoded(password.unwrap_or_default())
        ),
    };
    Some(format!("Basic {}", STANDARD.encode(login)))
}

/// pip too goes on without a file that it cannot parse.
fn from_netrc(host: &str) -> Option<String> {
    let chosen = env::var_os("NETRC").map(PathBuf::from);
    let path = chosen.or_else(|| Some(env::home_dir()?.join(".netrc")))?;
    let netrc: Netrc = text::tidied(fs::read(path).ok()?).parse().ok()?;
    let entry = netrc.hosts.get(host)?;
    Some(format!("{}:{}", entry.login, entry.password))
}
