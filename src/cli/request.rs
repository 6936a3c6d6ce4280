//! Arguments, configuration and environment, resolved once into what is to be done.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::config::Config;
use super::destination::Destination;
use super::inputs::{Subject, lock_suggestion, python_file, subject};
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
    pub approvals: Vec<PathBuf>,
    /// In days.
    pub min_age: u32,
    /// What the user may have meant instead.
    pub suggestion: Option<String>,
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
            needs_current_files: arguments.require_approval.is_some()
                || arguments.approve.is_some(),
        };
        Ok(Request {
            project: project(arguments)?,
            approvals: arguments.approvals.clone(),
            min_age: arguments.min_age.unwrap_or(0),
            suggestion: lock_suggestion(arguments),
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

fn project(arguments: &Arguments) -> Result<Option<PathBuf>> {
    match &arguments.project {
        Some(folder) if !folder.is_dir() => Err(Error::about(
            format!("--project {}", folder.display()),
            "no such folder",
        )),
        None if arguments.used && !arguments.lock && arguments.preview.is_none() => {
            Err(Error::new("--used needs a project").with_hint("Add --project DIR, or use --lock"))
        }
        given => Ok(given.clone()),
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
            ("--used", arguments.used),
            ("--api", arguments.api),
            ("--project", arguments.project.is_some()),
            ("--stat", arguments.stat),
            ("--attention", arguments.attention),
            ("--ignore-all-space", arguments.ignore_all_space),
            ("--ignore-cr-at-eol", arguments.ignore_cr_at_eol),
        ];
        refuse("A patch is always exact and whole", &inexact)?;
        refuse(
            "A patch is for one package",
            &[
                ("--lock", arguments.lock && arguments.preview.is_none()),
                ("a second --platform", arguments.platform.len() > 1),
            ],
        )?;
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
