//! What the positional arguments name.

use std::ffi::OsStr;
use std::path::PathBuf;

use super::arguments::Arguments;
use super::environment;
use super::hints::{self, is_bare_name, is_lockfile, wrong_form};
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::ecosystem::registry::{FileChoice, Spec};
use crate::fetch::without_secrets;
use crate::review::{Base, LockSource, Source, Wanted};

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
        None => hints::unknown_registry(text).map_or_else(|| Ok(Source::Path(input.into())), Err),
    }
}

pub fn subject(arguments: &Arguments) -> Result<Subject> {
    if let Some(typed) = &arguments.preview {
        return preview_subject(typed, arguments);
    }
    if !arguments.lock && arguments.inputs.is_empty() && environment::is_fed_by_pipe() {
        return Err(hints::piped_diff());
    }
    if arguments.is_about_lockfiles() {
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
        [Source::Path(_), Source::Path(_)] if hints::are_no_paths(&typed[0], &typed[1]) => {
            return Err(wrong_form(&typed));
        }
        [old, new] if !(is_bare_version(new) && is_bare_name(&typed[0])) => {
            Wanted::Sides(Pair::new(old.clone(), new.clone()))
        }
        _ => return Err(wrong_form(&typed)),
    };
    Ok(Subject::Upgrade(Box::new(wanted)))
}

fn lock_subject(arguments: &Arguments) -> Result<Subject> {
    let is_gated = arguments.fail_on.is_some()
        || arguments.require_approval.is_some()
        || (arguments.exit_code && arguments.inputs.is_empty());
    let base = match &arguments.base {
        Some(revision) => Base::Named(revision.clone()),
        None if is_gated => Base::ForGate,
        None => Base::Nearest,
    };
    Ok(Subject::Lock(match &arguments.inputs[..] {
        [] => LockSource::Project { base },
        [path] => LockSource::One {
            path: path.into(),
            base,
        },
        [old, new] if arguments.base.is_none() => {
            LockSource::Two(Pair::new(old.into(), new.into()))
        }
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

pub fn python_file(arguments: &Arguments, subject: &Subject) -> Result<FileChoice> {
    let sides = match subject {
        Subject::Upgrade(wanted) => match &**wanted {
            Wanted::Sides(sides) => vec![sides.old.clone(), sides.new.clone()],
            Wanted::Upgrade(spec) => vec![Source::Spec(spec.clone())],
            Wanted::Bump(_)
            | Wanted::Sources(_)
            | Wanted::OtherDifferences(_)
            | Wanted::Strays(..)
            | Wanted::ReleaseNotes(_) => Vec::new(),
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
    match &arguments.platform[..] {
        _ if !may_be_python && (arguments.sdist || !arguments.platform.is_empty()) => {
            Err(Error::new(
                "--sdist and --platform choose among the files of a pypi: package, and none is given",
            ))
        }
        tags @ [_, ..] => Ok(FileChoice::Platforms(tags.to_vec())),
        [] => Ok(if arguments.sdist || has_local_sdist {
            FileChoice::Sdist
        } else {
            FileChoice::Best
        }),
    }
}
