//! What the positional arguments name, and the right form when they name nothing.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::destination::asks_to_print;
use super::environment;
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::ecosystem::lockfile::is_lockfile_name;
use crate::ecosystem::registry::{FileChoice, Spec};
use crate::ecosystem::{self, Ecosystem};
use crate::fetch::without_secrets;
use crate::review::{LockSource, Source, Wanted};

pub enum Subject {
    Upgrade(Box<Wanted>),
    Lock(LockSource),
    Preview {
        typed: String,
        lockfile: Option<PathBuf>,
    },
}

fn source(input: &OsStr) -> Result<Source> {
    let text = input.to_str().unwrap_or_default();
    match Spec::parse(text) {
        Some(spec) => spec.map(Source::Spec),
        None if text.starts_with("https://") || text.starts_with("http://") => {
            url::Url::parse(text)
                .map(Source::Url)
                .map_err(|error| Error::about(without_secrets(text), error))
        }
        None => Ok(Source::Path(input.into())),
    }
}

pub fn subject(arguments: &Arguments) -> Result<Subject> {
    if let Some(typed) = &arguments.preview {
        return preview_subject(typed, arguments);
    }
    if arguments.lock
        || (arguments.inputs.is_empty() && environment::can_draw() && !asks_to_print(arguments))
    {
        return lock_subject(arguments);
    }
    let typed: Vec<String> = arguments
        .inputs
        .iter()
        .map(|input| without_secrets(&input.to_string_lossy()))
        .collect();
    let sources = arguments
        .inputs
        .iter()
        .map(|input| source(input))
        .collect::<Result<Vec<_>>>()?;
    let wanted = match &sources[..] {
        [Source::Spec(spec)] => Wanted::Upgrade(spec.clone()),
        [Source::Spec(spec), Source::Path(_), Source::Path(_)] if !spec.has_version() => {
            Wanted::Sides(
                Pair::new(&typed[1], &typed[2])
                    .map(|version| spec.at(version).map(Source::Spec))
                    .transpose()?,
            )
        }
        [Source::Spec(_), second] if is_bare_version(second) => return Err(wrong_form(&typed)),
        [old, new] if !(is_bare_version(new) && is_bare_name(&typed[0])) => {
            Wanted::Sides(Pair::new(old.clone(), new.clone()))
        }
        _ => return Err(wrong_form(&typed)),
    };
    Ok(Subject::Upgrade(Box::new(wanted)))
}

fn lock_subject(arguments: &Arguments) -> Result<Subject> {
    let base = arguments.base.clone();
    Ok(Subject::Lock(match &arguments.inputs[..] {
        [] => LockSource::Project { base },
        [path] => LockSource::One {
            path: path.into(),
            base,
        },
        [old, new] if base.is_none() => LockSource::Two(Pair::new(old.into(), new.into())),
        _ => {
            return Err(Error::new(
                "--lock takes one lockfile and perhaps --base, or two lockfiles",
            )
            .with_hint("Use: bumpdiff --lock LOCKFILE [--base REV], or bumpdiff --lock OLD NEW"));
        }
    }))
}

fn preview_subject(typed: &str, arguments: &Arguments) -> Result<Subject> {
    match &arguments.inputs[..] {
        [_, _, ..] => Err(Error::new("--preview takes at most one lockfile")),
        lockfile => Ok(Subject::Preview {
            typed: typed.to_owned(),
            lockfile: lockfile.first().map(PathBuf::from),
        }),
    }
}

fn is_lockfile(input: &OsStr) -> bool {
    let path = Path::new(input);
    path.is_file()
        && path
            .file_name()
            .is_some_and(|name| is_lockfile_name(&name.to_string_lossy()))
}

/// For two lockfiles that are compared as plain files.
pub fn lock_suggestion(arguments: &Arguments) -> Option<String> {
    let [old, new] = &arguments.inputs[..] else {
        return None;
    };
    (!arguments.lock && (is_lockfile(old) || is_lockfile(new))).then(|| {
        format!("these are compared as text. For the packages that they pin, use: bumpdiff --lock {} {}", old.display(), new.display())
    })
}

fn is_bare_version(source: &Source) -> bool {
    let Source::Path(path) = source else {
        return false;
    };
    let text = path.to_string_lossy();
    let is_numbered = text
        .trim_start_matches('v')
        .starts_with(|first: char| first.is_ascii_digit());
    is_numbered && !text.contains('/') && !path.exists()
}

fn is_bare_name(input: &str) -> bool {
    let is_file_name = ecosystem::name_and_version(input).0 != input;
    let is_name = |ecosystem: Ecosystem| {
        ecosystem
            .registry()
            .is_some_and(|registry| registry.is_name(input))
    };
    !Path::new(input).exists() && !is_file_name && Ecosystem::with_registries().any(is_name)
}

fn wrong_form(typed: &[String]) -> Error {
    let forms = "Use: bumpdiff OLD NEW, bumpdiff pypi:NAME OLD_VERSION NEW_VERSION, or bumpdiff npm:NAME@VERSION";
    match typed {
[] => Error::new("there is nothing to compare").with_hint(format!("{forms}\nFor this project's lockfiles: bumpdiff --lock\nbumpdiff --help lists every flag")),
[path] if is_lockfile(path.as_ref()) => Error::new(format!("{path} is a lockfile")).with_hint(format!("Use: bumpdiff --lock {path}")),
        [first, ..] if Spec::parse(first).is_some() => {
            let name = first
                .rsplit_once('@')
                .filter(|(name, _)| !name.ends_with(':'))
                .map_or(first.as_str(), |(name, _)| name);
            Error::new("bare versions go only with a package that has none, and come as two")
                .with_hint(format!(
                    "Use: bumpdiff {name} OLD_VERSION NEW_VERSION, or bumpdiff {name}@VERSION"
                ))
        }
        // With two versions after it, a name is meant even if a folder has it too.
        [name, rest @ ..]
            if rest.len() <= 2
                && (is_bare_name(name) || (rest.len() == 2 && !Path::new(&rest[0]).exists())) =>
        {
            let rest = if let [version] = rest {
                format!("@{version}")
            } else {
                rest.iter().map(|version| format!(" {version}")).collect()
            };
            let suggestions: String = Ecosystem::with_registries()
                .map(|ecosystem| format!("\n  bumpdiff {ecosystem}:{name}{rest}"))
                .collect();
            Error::new(format!(
                "{name} needs a prefix that says which registry it is in"
            ))
            .with_hint(format!("Use one of:{suggestions}"))
        }
        _ => Error::new(format!(
            "two sides are needed, but {} given",
            if typed.len() == 1 {
                "1 was".to_owned()
            } else {
                format!("{} were", typed.len())
            }
        ))
        .with_hint(forms),
    }
}

pub fn python_file(arguments: &Arguments, subject: &Subject) -> Result<FileChoice> {
    let sides = match subject {
        Subject::Upgrade(wanted) => match &**wanted {
            Wanted::Sides(sides) => vec![sides.old.clone(), sides.new.clone()],
            Wanted::Upgrade(spec) => vec![Source::Spec(spec.clone())],
            Wanted::Bump(_) | Wanted::Sources(_) | Wanted::OtherDifferences(_) => Vec::new(),
        },
        Subject::Lock(_) | Subject::Preview { .. } => Vec::new(),
    };
    let may_be_python = sides.is_empty()
        || sides
            .iter()
            .any(|side| matches!(side, Source::Spec(spec) if spec.has_several_files()));
    let has_local_sdist = sides.iter().any(
        |side| matches!(side, Source::Path(path) if path.to_string_lossy().ends_with(".tar.gz")),
    );
    match &arguments.platform {
        _ if !may_be_python && (arguments.sdist || arguments.platform.is_some()) => {
            Err(Error::new(
                "--sdist and --platform choose among the files of a pypi: package, and none is given",
            ))
        }
        Some(tag) => Ok(FileChoice::Platform(tag.clone())),
        None => Ok(if arguments.sdist || has_local_sdist {
            FileChoice::Sdist
        } else {
            FileChoice::Best
        }),
    }
}
