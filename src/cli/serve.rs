//! Carries out a request: one upgrade or a lockfile change, printed or in the interface.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{print, tell};
use super::destination::{Destination, Interface};
use super::exit::Exit;
use super::inputs::Subject;
use super::printing::{print_lock, print_upgrade};
use super::request::Request;
use crate::base::error::{Error, Result};
use crate::base::folders::folder_of;
use crate::base::progress::Progress;
use crate::base::side::Pair;
use crate::ecosystem::registry::Fetcher;
use crate::evidence::{Checks, EvidenceOptions, EvidenceSources};
use crate::index::Project;
use crate::report;
use crate::review::{
    ChosenBump, Facades, Ledger, LockReading, LockSource, Opener, Preview, ProjectLockfile,
    ProjectSettings, Source, Supply, Wanted, for_each_platform,
};
use crate::tui::{self, Opening, Start};

const APPROVALS_FILE: &str = "bumpdiff-approvals.toml";

pub fn serve(request: &Request) -> Result<Exit> {
    let exit = match &request.subject {
        Subject::Upgrade(wanted) => {
            serve_upgrade(request, opener(request, LockSite::default())?, wanted)
        }
        Subject::Lock(source) => serve_lock(request, source),
        Subject::Preview { typed, lockfile } => {
            serve_preview(request, &Preview::find(typed, lockfile.clone())?)
        }
    };
    if let Some(suggestion) = &request.suggestion {
        tell(suggestion);
    }
    exit
}

/// What is known of the lockfile that a request is about.
#[derive(Clone, Copy, Default)]
struct LockSite<'a> {
    folder: Option<&'a Path>,
    /// The revision that has its old side.
    base: Option<&'a str>,
    /// Set if it has no new side yet.
    previewed: Option<&'a Path>,
}

fn opener(request: &Request, site: LockSite<'_>) -> Result<Opener> {
    let LockSite { folder, base, .. } = site;
    let progress = Progress::default();
    let settings = request.settings.and(ProjectSettings::read(
        folder.unwrap_or(Path::new(".")),
        base,
    )?);
    let fetcher = Arc::new(Fetcher::new(request.fetching.clone(), progress.clone()));
    let evidence = EvidenceOptions {
        checks: Checks {
            repository: settings.repository,
            advisories: settings.advisories,
        },
        repository: request.repository.clone(),
        advisories: request.advisories.clone(),
    };
    let project = request.project.as_deref().or(folder);
    let supply = Arc::new(Supply {
        fetcher: Arc::clone(&fetcher),
        limit: request.limit,
        project_lockfile: match site.previewed {
            Some(path) => Some(ProjectLockfile::At(path.to_owned())),
            None => project.map(|folder| ProjectLockfile::InFolder(folder.to_owned())),
        },
    });
    let project = project.map(|folder| Arc::new(Project::at(folder)));
    let facades = project.as_ref().map(|it| Facades::new(&supply, it));
    Ok(Opener {
        evidence: Arc::new(EvidenceSources::new(evidence, &fetcher)),
        fetcher,
        limit: request.limit,
        progress,
        facades: facades.map(Arc::new),
        project,
        supply,
        ledger: Arc::new(ledger(request, folder, base)?),
        min_age: settings.min_age,
    })
}

/// A pull request can bring its own approvals, so a gate reads only those that it is pointed to.
fn ledger(request: &Request, folder: Option<&Path>, base: Option<&str>) -> Result<Ledger> {
    let beside = folder
        .filter(|folder| *folder != Path::new("."))
        .map_or_else(
            || PathBuf::from(APPROVALS_FILE),
            |folder| folder.join(APPROVALS_FILE),
        );
    match (request.approvals.split_first(), &request.destination) {
        (Some((named, others)), _) => {
            if !named.exists() && beside.exists() {
                tell(&format!(
                    "the file that --approvals names does not exist, but there is {}",
                    beside.display()
                ));
            }
            if let Some(missing) = others.iter().find(|other| !other.exists()) {
                return Err(Error::about(missing.display(), "no such file of approvals"));
            }
            Ledger::read(named.clone(), others, base)
        }
        (None, Destination::Printer(printer)) if printer.gate.heeds_approvals() => {
            Ok(Ledger::unread(beside))
        }
        (None, _) => Ledger::read(beside, &[], base),
    }
}

fn serve_upgrade(request: &Request, opener: Opener, wanted: &Wanted) -> Result<Exit> {
    if opener.fetcher.options.platforms().len() > 1 {
        let mut reading = LockReading::of_upgrade(&opener.fetcher, wanted)?;
        reading.change.bumps = for_each_platform(&opener.fetcher, reading.change.bumps);
        let first = request.file.clone().map(|file| ChosenBump {
            positions: (0..reading.change.bumps.len()).collect(),
            file: Some(file),
        });
        return serve_table(request, opener, reading, first);
    }
    match &request.destination {
        Destination::Printer(printer) => {
            print_upgrade(&opener, wanted, request.file.as_ref(), printer)
        }
        Destination::Interface(interface) => show(
            opener,
            Start::Review(Opening {
                wanted: wanted.clone(),
                start: request.file.clone(),
            }),
            interface,
        ),
    }
}

fn serve_preview(request: &Request, preview: &Preview) -> Result<Exit> {
    let site = LockSite {
        folder: Some(folder_of(&preview.lockfile)),
        base: None,
        previewed: Some(&preview.lockfile),
    };
    let opener = opener(request, site)?;
    let wanted = opener.fetcher.resolve(&preview.wanted)?;
    let lockfile = preview.lockfile.display();
    let exit = if wanted.version == preview.locked.version {
        tell(&format!("{lockfile} already has {wanted}"));
        Ok(Exit::Passed)
    } else {
        let sides = Pair::new(preview.locked.clone(), wanted).map(|it| Source::Spec(it.into()));
        serve_upgrade(request, opener, &Wanted::Sides(sides))
    };
    if !preview.passed_over.is_empty() {
        tell(&format!(
            "took {} from {lockfile}; the project also locks {}",
            preview.locked,
            preview.passed_over.join(", ")
        ));
    }
    exit
}

fn serve_lock(request: &Request, source: &LockSource) -> Result<Exit> {
    let mut reading = source.read()?;
    let site = LockSite {
        folder: reading.folder.as_deref(),
        base: reading.base.as_deref(),
        previewed: None,
    };
    let opener = opener(request, site)?;
    reading.change.bumps = for_each_platform(&opener.fetcher, reading.change.bumps);
    let first = request
        .file
        .as_ref()
        .map(|file| ChosenBump::find(&reading.change.bumps, file))
        .transpose()?;
    serve_table(request, opener, reading, first)
}

fn serve_table(
    request: &Request,
    opener: Opener,
    reading: LockReading,
    first: Option<ChosenBump>,
) -> Result<Exit> {
    let remarks = [&reading.remarks[..], &reading.warnings].concat();
    let exit = match &request.destination {
        Destination::Printer(printer) => print_lock(&opener, reading, first, printer),
        Destination::Interface(_) if reading.change.is_empty() => {
            print(|out| Ok(writeln!(out, "{}", report::NO_BUMPS)?)).map(|()| Exit::Passed)
        }
        Destination::Interface(interface) => {
            show(opener, Start::Lock { reading, first }, interface)
        }
    };
    for remark in &remarks {
        tell(remark);
    }
    exit
}

fn show(opener: Opener, start: Start, interface: &Interface) -> Result<Exit> {
    let ledger = Arc::clone(&opener.ledger);
    tui::run(
        Arc::new(opener),
        start,
        interface.preferences.clone(),
        interface.look,
    )?;
    if ledger.has_new_approvals() {
        let path = ledger.path.display();
        tell(&format!(
            "commit {path}. A gate reads it when given --approvals {path}"
        ));
    }
    Ok(Exit::Passed)
}
