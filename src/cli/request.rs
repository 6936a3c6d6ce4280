//! Arguments, configuration and environment, resolved once into what is to be done.

use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::config::Config;
use super::destination::Destination;
use super::inputs::{Subject, lock_suggestion, python_file, subject};
use super::values::{FormatValue, name_of};
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::ecosystem::registry::FetchOptions;
use crate::evidence::advisories::AdvisorySource;
use crate::evidence::repository::RepositorySettings;
use crate::fetch::without_secrets;
use crate::review::{FileRequest, ProjectSettings};

pub struct Request {
    pub subject: Subject,
    pub file: Option<FileRequest>,
    pub fetching: FetchOptions,
    pub limit: UnpackLimit,
    pub cache_size: u64,
    pub project: Option<PathBuf>,
    pub approvals: Vec<PathBuf>,
    /// As the flags and the user's configuration ask. A project can ask for more.
    pub settings: ProjectSettings,
    pub repository: RepositorySettings,
    pub advisories: AdvisorySource,
    /// What the user may have meant instead.
    pub suggestion: Option<String>,
    pub destination: Destination,
}

impl Request {
    pub fn resolve(arguments: &Arguments) -> Result<Self> {
        refuse_conflicts(arguments)?;
        refuse_loose_value(arguments)?;
        let subject = subject(arguments)?;
        let config = Config::load()?;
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
            settings: ProjectSettings {
                min_age: arguments.min_age.unwrap_or(config.min_age),
                repository: arguments.repository.is_some() || config.repository,
                advisories: arguments.advisories.is_some() || config.advisories,
            },
            repository: RepositorySettings {
                named: named_repository(arguments, &subject)?,
                hosts: config
                    .repository_hosts
                    .iter()
                    .map(|it| it.to_lowercase())
                    .collect(),
            },
            advisories: advisory_source(arguments, &config)?,
            suggestion: lock_suggestion(arguments),
            subject,
            file: arguments.file.clone(),
            fetching,
            cache_size: config.cache_size,
            limit: UnpackLimit {
                chosen: arguments.max_unpacked,
            },
            destination: Destination::resolve(arguments, &config)?,
        })
    }
}

/// An optional value needs its equals sign, or it would swallow an input.
fn refuse_loose_value(arguments: &Arguments) -> Result<()> {
    if arguments.require_approval.is_some() && arguments.inputs.iter().any(|it| it == "attention") {
        return Err(Error::new("attention is taken for an input")
            .with_hint("Write --require-approval=attention"));
    }
    Ok(())
}

fn named_repository(arguments: &Arguments, subject: &Subject) -> Result<Option<String>> {
    let Some(Some(named)) = &arguments.repository else {
        return Ok(None);
    };
    let flag = format!("--repository={}", without_secrets(named));
    if matches!(subject, Subject::Lock(_)) && arguments.file.is_none() {
        return Err(Error::about(flag, "it is for one package")
            .with_hint("Leave the value out, or add --file NAME"));
    }
    if !named.contains(':') && !Path::new(named).is_dir() {
        return Err(Error::about(flag, "no such folder"));
    }
    Ok(Some(named.clone()))
}

fn advisory_source(arguments: &Arguments, config: &Config) -> Result<AdvisorySource> {
    let named = arguments.advisories.clone().flatten();
    let is_typed = named.is_some();
    match named.or(config.advisories_source.clone()) {
        None => Ok(AdvisorySource::Public),
        Some(named) if named.contains("://") => {
            let address = named
                .parse()
                .map_err(|it| Error::about(without_secrets(&named), it));
            address.map(AdvisorySource::Mirror)
        }
        Some(named) if is_typed && !Path::new(&named).exists() => Err(Error::about(
            format!("--advisories={named}"),
            "no such file or folder",
        )),
        Some(named) => Ok(AdvisorySource::Path(named.into())),
    }
}

fn project(arguments: &Arguments) -> Result<Option<PathBuf>> {
    match &arguments.project {
        Some(folder) if !folder.is_dir() => Err(Error::about(
            format!("--project {}", folder.display()),
            "no such folder",
        )),
        None if arguments.used
            && !arguments.is_about_lockfiles()
            && arguments.preview.is_none() =>
        {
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
                ("--lock", arguments.is_about_lockfiles()),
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
