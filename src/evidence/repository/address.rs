//! The repository that a manifest names. The package chooses it, so only a plain address on a known host is contacted.

use std::fmt;

use url::Url;

use crate::ecosystem::manifest::Manifest;

/// Each with npm's shorthand for it.
const FORGES: [(&str, &str); 5] = [
    ("github.com", "github:"),
    ("gitlab.com", "gitlab:"),
    ("bitbucket.org", "bitbucket:"),
    ("codeberg.org", "codeberg:"),
    ("git.sr.ht", "sourcehut:"),
];
/// After one of these, an address names a page of the repository.
const PAGES: [&str; 7] = ["-", "tree", "blob", "src", "issues", "releases", "wiki"];
/// A forge's own pages, where an owner's name would stand.
const NO_OWNERS: [&str; 2] = ["sponsors", "orgs"];

#[derive(Clone, Debug)]
pub struct Address {
    /// With its port, if that is not the usual one.
    pub host: String,
    path: String,
}

impl Address {
    /// A home page is only taken for one where it is on a forge or on one of the `hosts`.
    pub fn of(manifest: &Manifest, hosts: &[String]) -> Option<Self> {
        let all = manifest
            .repositories
            .iter()
            .filter_map(|it| Address::parse(it));
        let mut all = all.peekable();
        let first = all.peek().cloned();
        all.find(|it| it.is_on_forge() || hosts.contains(&it.host))
            .or(first)
    }

    pub fn is_on_forge(&self) -> bool {
        FORGES.iter().any(|(host, _)| *host == self.host)
    }

    fn parse(written: &str) -> Option<Self> {
        let url = Url::parse(&as_url(written.trim())).ok()?;
        let name = url.host_str()?.to_ascii_lowercase();
        let name = name.strip_prefix("www.").unwrap_or(&name);
        let port = url.port().filter(|_| url.scheme().ends_with("https"));
        let host = port.map_or(name.to_owned(), |port| format!("{name}:{port}"));
        let parts = Vec::from_iter(url.path_segments()?.filter(|it| !it.is_empty()));
        // Only GitLab has groups within groups.
        let has_groups = host == FORGES[1].0 || FORGES.iter().all(|(it, _)| *it != host);
        let deeper = parts
            .iter()
            .skip(2)
            .take_while(|it| has_groups && !PAGES.contains(it));
        let parts = parts.get(..2 + deeper.count())?;
        let is_plain = |part: &&str| {
            part.bytes()
                .all(|it| it.is_ascii_alphanumeric() || b"-_.~".contains(&it))
        };
        let path = parts.join("/");
        (parts.iter().all(is_plain) && !NO_OWNERS.contains(&parts[0])).then(|| Address {
            host,
            path: path.trim_end_matches(".git").to_owned(),
        })
    }
}

/// Spells out `owner/name`, `github:owner/name` and `git@host:owner/name`.
fn as_url(written: &str) -> String {
    for (host, shorthand) in FORGES {
        if let Some(path) = written.strip_prefix(shorthand) {
            return format!("https://{host}/{path}");
        }
    }
    let (scheme, rest) = written.split_once("://").unwrap_or(("ssh", written));
    let (start, path) = rest.split_once('/').unwrap_or((rest, ""));
    match start.rsplit_once(':') {
        Some((host, owner)) if !owner.contains('@') && owner.parse::<u16>().is_err() => {
            format!("{scheme}://{host}/{owner}/{path}")
        }
        None if rest == written && !start.contains('.') => {
            format!("https://{}/{rest}", FORGES[0].0)
        }
        _ => format!("{scheme}://{rest}"),
    }
}

/// Forges ignore case.
impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        self.host == other.host && self.path.eq_ignore_ascii_case(&other.path)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "https://{}/{}", self.host, self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(written: &str) -> Option<String> {
        Address::parse(written).map(|it| it.to_string())
    }

    #[test]
    fn every_spelling_becomes_one_plain_address() {
        for written in [
            "a/b",
            "github:a/b#main",
            "github.com/a/b",
            "git@github.com:a/b.git",
            "git+ssh://git@github.com:a/b.git",
            "git://github.com/a/b.git",
            "git+https://ada:secret@www.github.com/a/b/tree/main/c?x#y",
        ] {
            assert_eq!(
                parsed(written).unwrap(),
                "https://github.com/a/b",
                "{written}"
            );
        }
        let nested = parsed("https://gitlab.com/a/b/c/-/tree/main");
        assert_eq!(nested.unwrap(), "https://gitlab.com/a/b/c");
    }

    #[test]
    fn nothing_else_passes_for_a_forge() {
        for written in [
            "https://github.com.example.invalid/a/b",
            "https://github.com@example.invalid/a/b",
            "https://github.com:8443/a/b",
            "https://github.com/sponsors/a",
            "https://github.com/a/%2e%2e",
            "ext::sh -c touch% x/y",
            "file:///a/b",
            "--upload-pack=x/y",
        ] {
            assert!(
                !Address::parse(written).is_some_and(|it| it.is_on_forge()),
                "{written}"
            );
        }
    }
}
