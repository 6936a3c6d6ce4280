//! Arguments, configuration and environment, resolved once into what is to be done.

use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::config::Config;
use super::destination::Destination;
use super::inputs::{Subject, python_file, subject};
use super::values::{FormatValue, name_of};
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::ecosystem::registry::FetchOptions;
use crate::review::FileRequest;

pub struct Request {
    pub subject: Subject,
    pub file: Option<FileRequest>,
    pub fetching: FetchOptions,
    pub limit: UnpackLimit,
    pub project: Option<PathBuf>,
    pub destination: Destination,
}

impl Request {
    pub fn resolve(arguments: &Arguments) -> Result<Self> {
        refuse_conflicts(arguments)?;
        let subject = subject(arguments)?;
        let fetching = FetchOptions {
            offline: arguments.offline,
            index_url: arguments.index_url.clone(),
            file: python_file(arguments, &subject)?,
        };
        Ok(Request {
            project: project(arguments, &subject)?,
            subject,
            file: arguments.file.clone(),
            fetching,
            limit: UnpackLimit {
                chosen: arguments.max_unpacked,
            },
            destination: Destination::resolve(arguments, &Config::load()?)?,
        })
    }
}

fn project(arguments: &Arguments, subject: &Subject) -> Result<Option<PathBuf>> {
    match (&arguments.project, subject) {
        (Some(folder), _) if !folder.is_dir() => Err(Error::about(
            format!("--project {}", folder.display()),
            "no such folder",
        )),
        (Some(folder), _) => Ok(Some(folder.clone())),
        // A pipe lies in no project.
        (None, Subject::Lock { new, .. }) if new.is_file() => {
            Ok(new.parent().map(|folder| Path::new(".").join(folder)))
        }
        (None, _) => Ok(None),
    }
}

/// Those that depend on the value of `--format`, which clap cannot express.
fn refuse_conflicts(arguments: &Arguments) -> Result<()> {
    let Some(format) = arguments.format else {
        return Ok(());
    };
    let refuse = |why: &str, flags: &[(&str, bool)]| {
        let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) else {
            return Ok(());
        };
        let message = format!("{flag} cannot be used with --format {}", name_of(&format));
        Err(Error::new(message).with_hint(why))
    };
    if format == FormatValue::Patch {
        let inexact = [
            ("--fold", arguments.fold),
            ("--readable", arguments.readable),
            ("--code-only", arguments.code_only),
            ("--api", arguments.api),
            ("--project", arguments.project.is_some()),
            ("--stat", arguments.stat),
            ("--ignore-all-space", arguments.ignore_all_space),
            ("--ignore-cr-at-eol", arguments.ignore_cr_at_eol),
        ];
        refuse("A patch is always exact and whole", &inexact)?;
        refuse("A patch is for one package", &[("--lock", arguments.lock)])?;
    }
    if format != FormatValue::Plain {
        let layout = [
            ("--name-only", arguments.name_only),
            ("--side-by-side", arguments.side_by_side),
            ("--line-numbers", arguments.line_numbers),
            ("--width", arguments.width.is_some()),
        ];
        refuse("It is for plain output", &layout)?;
    }
    Ok(())
}
