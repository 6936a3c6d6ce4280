//! The right command for one that was guessed wrongly.

use std::ffi::OsStr;
use std::path::Path;

use clap::ValueEnum;
use clap::error::ContextKind;

use super::values::FormatValue;
use crate::base::error::Error;
use crate::ecosystem::lockfile::is_lockfile_path;
use crate::ecosystem::registry::Spec;
use crate::ecosystem::{self, Ecosystem};

const FORMS: &str = "Use: bumpdiff OLD NEW, bumpdiff pypi:NAME OLD_VERSION NEW_VERSION, or bumpdiff npm:NAME@VERSION";
/// What people call the registries besides their prefixes.
const NICKNAMES: [(&str, &[&str]); 3] = [
    ("pypi", &["pip", "py", "python", "uv", "poetry"]),
    ("npm", &["js", "node", "yarn", "pnpm", "bun"]),
    ("cargo", &["crate", "crates", "rust"]),
];

pub fn is_lockfile(input: &OsStr) -> bool {
    let path = Path::new(input);
    path.is_file()
        && path
            .file_name()
            .is_some_and(|name| is_lockfile_path(Path::new(name)))
}

pub fn is_bare_name(input: &str) -> bool {
    let is_file_name = ecosystem::name_and_version(input).0 != input;
    !Path::new(input).exists() && !is_file_name && registries_for(input).next().is_some()
}

/// Whether two inputs that would be taken for paths were plainly meant as something else.
pub fn are_no_paths(old: &str, new: &str) -> bool {
    is_revision(old) || (is_unprefixed_spec(old) && is_unprefixed_spec(new))
}

/// Such as `HEAD~1` or `main..HEAD`.
fn is_revision(input: &str) -> bool {
    let is_name = |part: &str| part.starts_with(char::is_alphanumeric) && !part.ends_with('/');
    let is_range = range(input).is_some_and(|(old, new)| is_name(old) && is_name(new));
    (is_range || input.starts_with("HEAD")) && !input.contains(':') && !Path::new(input).exists()
}

fn range(input: &str) -> Option<(&str, &str)> {
    input.split_once("...").or_else(|| input.split_once(".."))
}

/// Such as `express@4.19.2`.
fn is_unprefixed_spec(input: &str) -> bool {
    let is_spec = input.rsplit_once('@').is_some_and(|(name, version)| {
        version.starts_with(|first: char| first.is_ascii_digit())
            && !version.contains('/')
            && registries_for(name).next().is_some()
    });
    is_spec && !Path::new(input).exists()
}

/// Those in which a package could have this name.
fn registries_for(name: &str) -> impl Iterator<Item = Ecosystem> {
    Ecosystem::with_registries().filter(move |ecosystem| {
        ecosystem
            .registry()
            .is_some_and(|registry| registry.is_name(name))
    })
}

/// For a flag that is named like a format, such as `--json`.
pub fn format_as_flag(usage: &clap::Error) -> Option<Error> {
    let flag = usage.get(ContextKind::InvalidArg)?.to_string();
    let format = flag.strip_prefix("--")?;
    FormatValue::from_str(format, false).ok()?;
    Some(Error::new(format!("{flag} is not a flag")).with_hint(format!("Use: --format {format}")))
}

pub fn piped_diff() -> Error {
    Error::new("standard input is not read: both versions are needed, not a diff of them")
        .with_hint(format!("For a git checkout: git difftool -d -x bumpdiff\nFor its lockfiles: bumpdiff --lock\n{FORMS}"))
}

/// For what looks like a spec, but has no known prefix. One letter would be a drive.
pub fn unknown_registry(input: &str) -> Option<Error> {
    let (prefix, rest) = input.split_once(':')?;
    let is_word = prefix.len() > 1 && prefix.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_word || rest.starts_with('/') || Path::new(input).exists() {
        return None;
    }
    let error = Error::new(format!(
        "{prefix}: is not a registry that bumpdiff fetches from"
    ));
    let lower = prefix.to_ascii_lowercase();
    Some(match NICKNAMES.iter().find(|(known, nicknames)| *known == lower || nicknames.contains(&&*lower)) {
        Some((known, _)) => error.with_hint(format!("Use: {known}:{rest}")),
        None => error.with_hint("It knows pypi:, npm: and cargo:. For another, download both versions with its own tool, and use: bumpdiff OLD_FILE NEW_FILE"),
    })
}

pub fn wrong_form(typed: &[String]) -> Error {
    match typed {
        [path] if is_lockfile(path.as_ref()) => Error::new(format!("{path} is a lockfile"))
            .with_hint(format!("Use: bumpdiff --lock {path}")),
        [word] if word == "help" => Error::new("help is a flag").with_hint("Use: bumpdiff --help"),
        [path] if path == "-" => piped_diff(),
        [path] if path.ends_with(".patch") || path.ends_with(".diff") => Error::new(format!(
            "{path} is not read: both versions are needed, not a diff of them"
        ))
        .with_hint(FORMS),
        [first, ..] if is_revision(first) => revisions(typed),
        [old, new] if is_unprefixed_spec(old) && is_unprefixed_spec(new) => {
            missing_prefixes(old, new)
        }
        [first, versions @ ..] if let Some(Ok(spec)) = Spec::parse(first) => {
            misplaced_versions(first, &spec, versions)
        }
        // With two versions after it, a name is meant even if a folder has it too.
        [name, rest @ ..]
            if rest.len() <= 2
                && (is_bare_name(name) || (rest.len() == 2 && !Path::new(&rest[0]).exists())) =>
        {
            missing_prefix(name, rest)
        }
        [_] => Error::new("two sides are needed, but 1 was given").with_hint(FORMS),
        _ => Error::new(format!(
            "two sides are needed, but {} were given",
            typed.len()
        ))
        .with_hint(FORMS),
    }
}

fn misplaced_versions(typed: &str, spec: &Spec, versions: &[String]) -> Error {
    let (name, own) = spec.name_and_version();
    match (own, versions) {
        (None, [versions]) if let Some((old, new)) = range(versions) => Error::new("two versions are two arguments").with_hint(format!("Use: bumpdiff {name} {old} {new}")),
        (None, [version]) => Error::new(format!("{version} could be the old version or the new one")).with_hint(format!(
            "Against the release before it: bumpdiff {name}@{version}\nAgainst the latest: bumpdiff {name}@{version} {name}\nAgainst another: bumpdiff {name} {version} NEW_VERSION"
        )),
        (Some(old), [new]) => Error::new(format!("a bare version cannot follow {typed}")).with_hint(format!("Use: bumpdiff {name} {old} {new}")),
        _ => Error::new("bare versions go only with a package that has none, and come as two").with_hint(format!("Use: bumpdiff {name} OLD_VERSION NEW_VERSION, or bumpdiff {name}@VERSION")),
    }
}

fn missing_prefix(name: &str, versions: &[String]) -> Error {
    let rest = match versions {
        [version] => format!("@{version}"),
        _ => versions
            .iter()
            .map(|version| format!(" {version}"))
            .collect(),
    };
    needs_prefix(name, |ecosystem| format!("{ecosystem}:{name}{rest}"))
}

fn missing_prefixes(old: &str, new: &str) -> Error {
    let name = old.rsplit_once('@').map_or(old, |(name, _)| name);
    needs_prefix(name, |ecosystem| {
        format!("{ecosystem}:{old} {ecosystem}:{new}")
    })
}

fn needs_prefix(name: &str, inputs: impl Fn(Ecosystem) -> String) -> Error {
    let mut registries: Vec<Ecosystem> = registries_for(name).collect();
    if registries.is_empty() {
        registries.extend(Ecosystem::with_registries());
    }
    let suggestions: String = registries
        .into_iter()
        .map(|ecosystem| format!("\n  bumpdiff {}", inputs(ecosystem)))
        .collect();
    Error::new(format!(
        "{name} needs a prefix that says which registry it is in"
    ))
    .with_hint(format!("Use one of:{suggestions}"))
}

fn revisions(typed: &[String]) -> Error {
    let all = typed.join(" ");
    Error::new(format!("{all} is not a file, and git revisions are not inputs")).with_hint(format!(
        "For the files: git difftool -d -x bumpdiff {all}\nFor the lockfiles since a revision: bumpdiff --base REV"
    ))
}
