//! Gets hold of both sides and compares them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::assembly::{self, OpenSide};
use super::vetting;
use super::{Facades, Identity, Ledger, Review, Supply};
use crate::analysis::entry::EntryCheck;
use crate::analysis::findings::lock;
use crate::archive::{Container, Entry, Package};
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::base::progress::Progress;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::ecosystem;
use crate::ecosystem::lockfile::{Bump, Difference, Locked};
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::{
    Demands, Depth, Fetched, Fetcher, Form, Order, Origin, Publication, Release, Spec,
};
use crate::evidence::EvidenceSources;
use crate::evidence::repository::RepositoryCheck;
use crate::index::Project;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Path(PathBuf),
    Url(Url),
    Spec(Spec),
}

#[derive(Clone, Debug)]
pub enum Wanted {
    Sides(Pair<Source>),
    /// A release against the one before it.
    Upgrade(Spec),
    Bump(Box<Bump>),
    /// The source archives of two releases, whose wheels have no changelog.
    Sources(Pair<Option<Release>>),
    /// What else differs between two lockfiles.
    OtherDifferences(Arc<[Difference]>),
    /// These files of a release, against its repository's.
    Strays(Arc<RepositoryCheck>, Vec<Arc<Entry>>),
    ReleaseNotes(Arc<RepositoryCheck>),
}

pub struct Opener {
    pub fetcher: Arc<Fetcher>,
    pub evidence: Arc<EvidenceSources>,
    pub limit: UnpackLimit,
    pub progress: Progress,
    pub project: Option<Arc<Project>>,
    pub supply: Arc<Supply>,
    /// `None` without a project.
    pub facades: Option<Arc<Facades>>,
    pub ledger: Arc<Ledger>,
    /// In days.
    pub min_age: u32,
}

type Archives = Pair<Option<Fetched>>;

impl Opener {
    pub fn open(&self, wanted: &Wanted) -> Result<Review> {
        let archives = match wanted {
            Wanted::Sides(sources) => self.obtain(sources)?,
            Wanted::Upgrade(spec) => {
                let new = self.fetcher.resolve(spec)?;
                self.fetch(Pair::new(self.fetcher.before(&new)?, Some(new)), None)?
            }
            Wanted::Sources(releases) => self.fetch(releases.clone(), Some(Form::Source))?,
            Wanted::Bump(bump) => return self.open_bump(bump),
            Wanted::OtherDifferences(others) => return Ok(assembly::of_others(others)),
            Wanted::Strays(check, published) => return assembly::of_strays(check, published),
            Wanted::ReleaseNotes(check) => return assembly::of_release_notes(check),
        };
        self.compare(archives)
    }

    /// The new side is what gets installed, so it is read even if the old one cannot be.
    fn open_bump(&self, bump: &Bump) -> Result<Review> {
        let open = |sides: Pair<Option<&Locked>>| {
            let (archives, vetting) = vetting::fetch(&self.fetcher, bump, sides)?;
            let review = self.compare(archives)?;
            Ok(Review {
                entry: EntryCheck::of(bump, Some(&review.comparison)),
                bump: Some(Box::new(bump.clone())),
                vetting,
                ..review
            })
        };
        let sides = bump.published();
        open(sides).or_else(|error: Error| {
            if sides.old.is_none() {
                return Err(error);
            }
            let mut review = open(Pair::new(None, sides.new))?;
            review
                .vetting
                .findings
                .push(lock::failure(Side::Old, &error));
            review.old_failure = Some(error);
            Ok(review)
        })
    }

    fn fetch(&self, releases: Pair<Option<Release>>, form: Option<Form>) -> Result<Archives> {
        let orders = releases.map(|release| {
            release.map(|release| Order {
                demands: Demands {
                    form,
                    ..Demands::default()
                },
                ..release.into()
            })
        });
        self.fetcher.fetch(
            orders.as_ref().map(Option::as_ref),
            Depth::WithRegistryManifest,
        )
    }

    fn obtain(&self, sources: &Pair<Source>) -> Result<Archives> {
        if let (Source::Path(old), Source::Path(new)) = (&sources.old, &sources.new) {
            return Ok(Pair::new(old, new).map(|path| Some(at_hand(path))));
        }
        let resolve = |source: &Source| {
            if let Source::Spec(spec) = source {
                self.fetcher.resolve(spec).map(Some)
            } else {
                Ok(None)
            }
        };
        let direct = |source: &Source| match source {
            Source::Path(path) => Ok(Some(at_hand(path))),
            Source::Url(address) => self.fetcher.download(address).map(Some),
            Source::Spec(_) => Ok(None),
        };
        let releases = sources.as_ref().map(resolve).transpose()?;
        let (direct, published) = std::thread::scope(|scope| {
            let direct = scope.spawn(|| sources.as_ref().map_on_threads(direct).transpose());
            let published = self.fetch(releases, None);
            (
                direct
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                published,
            )
        });
        let direct = direct?;
        let published = published?;
        Ok(Pair::new(
            direct.old.or(published.old),
            direct.new.or(published.new),
        ))
    }

    fn compare(&self, archives: Archives) -> Result<Review> {
        // Not on the workers: a pipe may be slow, and both must be read at once even on one core.
        let sides = archives
            .as_ref()
            .map_on_threads(|archive| self.read(archive.as_ref()))
            .transpose()?;
        let _activity = self.progress.start("Comparing files".to_owned());
        let checked_hashes: Pair<Option<Checksum>> = archives
            .as_ref()
            .map(|archive| archive.as_ref()?.hash.clone());
        let origins =
            archives.map(|archive| archive.map(|archive| archive.origin).unwrap_or_default());
        let mut review = assembly::review(sides, origins);
        review.comparison.project.clone_from(&self.project);
        Ok(Review {
            ledger: Arc::clone(&self.ledger),
            min_age: self.min_age,
            outside: Some((Arc::clone(&self.evidence), self.evidence.checks())),
            supply: Some(Arc::clone(&self.supply)),
            facades: self.facades.clone(),
            checked_hashes,
            ..review
        })
    }

    fn read(&self, archive: Option<&Fetched>) -> Result<OpenSide> {
        let Some(Fetched { path, origin, .. }) = archive else {
            return Ok(OpenSide {
                package: Package::nothing(),
                manifest: Manifest::default(),
                identity: None,
                archive: None,
            });
        };
        let file_name = path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy();
        let _activity = self.progress.start(format!("Reading {file_name}"));
        let (package, manifest) = ecosystem::open(path, self.limit)?;
        let archive = path
            .is_file()
            .then(|| File::open(path))
            .transpose()
            .map_err(|error| Error::about(path.display(), error))?;
        let identity = (package.container != Container::Nothing)
            .then(|| identify(&package, &manifest, origin, &file_name));
        Ok(OpenSide {
            package,
            manifest,
            identity,
            archive,
        })
    }
}

fn at_hand(path: &Path) -> Fetched {
    Fetched {
        path: path.to_owned(),
        hash: None,
        origin: Origin::default(),
    }
}

fn identify(package: &Package, manifest: &Manifest, origin: &Origin, file_name: &str) -> Identity {
    let (name, version) = match &origin.release {
        Some(release) => (release.name.as_str(), Some(release.version.as_str())),
        None if package.container == Container::File => (file_name, None),
        None => ecosystem::name_and_version(file_name),
    };
    // `v6.10.0` is 6.10.0, except in Go, which has no manifest and always writes the letter.
    let declared = manifest
        .version
        .as_deref()
        .map(|version| match version.strip_prefix('v') {
            Some(number)
                if manifest.path.is_some()
                    && number.starts_with(|first: char| first.is_ascii_digit()) =>
            {
                number
            }
            _ => version,
        });
    let name = manifest
        .ecosystem
        .usual_name(manifest.name.as_deref().unwrap_or(name));
    let short = |written: &str| text::shortened(written, 220);
    Identity {
        name: short(&name),
        version: declared.or(version).map(short),
        source: Some(file_name.to_owned()),
        is_yanked: origin.is_yanked,
        publication: origin
            .publication
            .clone()
            .filter(|known| *known != Publication::default()),
    }
}
