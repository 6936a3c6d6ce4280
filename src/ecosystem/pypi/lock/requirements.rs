//! pip's `requirements.txt`.

use crate::ecosystem::lockfile::{Fit, LockFormat, Locked, Supplier};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::requirement::Requirement;

pub const FORMAT: LockFormat = LockFormat {
    fit: |lockfile| {
        if lockfile.looks_like_toml() {
            Fit::No
        } else {
            Fit::Possible
        }
    },
    read: |lockfile| parse(&lockfile.text),
};

fn parse(text: &str) -> Result<Vec<Locked>, String> {
    let mut locked = Vec::new();
    let mut indexes = Vec::new();
    let mut lines = text.lines().enumerate();
    while let Some((index, first)) = lines.next() {
        let mut line = without_comment(first).to_owned();
        while line.ends_with('\\') {
            line.pop();
            line.extend(lines.next().map(|(_, next)| without_comment(next)));
        }
        let line = line.trim();
        let (option, value) = line
            .split_once([' ', '=', '\t'])
            .map_or((line, ""), |(option, value)| (option, value.trim()));
        match option {
            "-r" | "--requirement" | "-c" | "--constraint" => {
                locked.push(elsewhere(value, Supplier::Include));
            }
            "-e" | "--editable" => locked.push(elsewhere(value, Supplier::of_location(value))),
            "-i" | "--index-url" | "--extra-index-url" | "-f" | "--find-links" => {
                indexes.push(value.to_owned());
            }
            _ if line.is_empty() || line.starts_with('-') => {}
            _ => locked.push(requirement(line).ok_or_else(|| {
                format!(
                    "this is no lockfile of a known kind: line {} is not a requirement",
                    index + 1
                )
            })?),
        }
    }
    for locked in locked
        .iter_mut()
        .filter(|locked| locked.source == Supplier::Registry && !indexes.is_empty())
    {
        locked.addresses.clone_from(&indexes);
    }
    Ok(locked)
}

fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t']);
    line.match_indices('#')
        .find(starts_comment)
        .map_or(line, |(at, _)| &line[..at])
        .trim_end()
}

fn elsewhere(location: &str, source: Supplier) -> Locked {
    let name = location
        .split_once("#egg=")
        .and_then(|(_, name)| name.split(['&', '[']).next());
    Locked::new(PYPI, name.unwrap_or(location), "").located(source, Some(location))
}

fn requirement(line: &str) -> Option<Locked> {
    let options_start = line
        .match_indices("--")
        .find(|&(at, _)| line[..at].ends_with([' ', '\t']));
    let (wanted, options) = line.split_at(options_start.map_or(line.len(), |(at, _)| at));
    let Requirement {
        name, constraint, ..
    } = Requirement::parse(wanted);
    let is_file = [".whl", ".tar.gz", ".zip"]
        .iter()
        .any(|ending| name.ends_with(ending));
    let locked = |version: &str| Locked::new(PYPI, name, version);
    let pinned = constraint
        .strip_prefix("==")
        .map(|version| version.trim_start_matches('='))
        .filter(|version| !version.contains(['*', ',']));
    Some(match (pinned, constraint.strip_prefix('@')) {
        _ if is_file
            || name.starts_with('.')
            || constraint.starts_with(['/', '\\', '+'])
            || constraint.starts_with("://") =>
        {
            elsewhere(wanted.trim(), Supplier::of_location(wanted))
        }
        _ if name.is_empty() => return None,
        (Some(version), _) => locked(version).hashed(
            options
                .split("--hash")
                .map(|hash| hash.trim_start_matches('=')),
        ),
        (_, Some(address)) => locked("").located(Supplier::of_location(address), Some(address)),
        _ if constraint.is_empty() && !wanted.split([';', '[']).next()?.trim().contains(' ') => {
            locked("").located(Supplier::Unpinned, None)
        }
        _ if constraint.starts_with(['<', '>', '=', '!', '~']) => {
            locked(&constraint).located(Supplier::Unpinned, None)
        }
        _ => return None,
    })
}
