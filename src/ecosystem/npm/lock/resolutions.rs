//! The `resolutions` of `package.json`, as Yarn 2 and later apply them.

use serde_json::Value;

use super::edges::Dependency;
use super::entry::{last_name, split_name};
use crate::ecosystem::lockfile::Locked;
use crate::ecosystem::lockfile::tree::{members, written};

pub struct Resolution<'a> {
    /// A name, maybe with `@version`. `None` for any dependent.
    parent: Option<&'a str>,
    /// A name, maybe with `@range`.
    wanted: &'a str,
    pub range: String,
}

/// The first that applies counts.
pub fn of(manifest: &Value) -> Vec<Resolution<'_>> {
    let resolution = |(pattern, range)| {
        let wanted = last_name(pattern);
        let parent = pattern[..pattern.len() - wanted.len()].strip_suffix('/');
        Resolution {
            parent: parent.filter(|it| *it != "**"),
            wanted,
            range: written(range),
        }
    };
    members(&manifest["resolutions"]).map(resolution).collect()
}

impl Resolution<'_> {
    pub fn applies(&self, user: &Locked, dependency: &Dependency<'_>) -> bool {
        let is_parent = |parent| matches(parent, &user.name, &user.version);
        matches(self.wanted, dependency.name, &dependency.range)
            && self.parent.is_none_or(is_parent)
    }
}

fn matches(pattern: &str, name: &str, detail: &str) -> bool {
    match split_name(pattern) {
        Some((own, wanted)) => {
            own == name && wanted.trim_start_matches("npm:") == detail.trim_start_matches("npm:")
        }
        None => pattern == name,
    }
}
