//! Gets hold of both sides and compares them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::vetting::{self, Vetting};
use super::{Identity, Ledger, Review};
use crate::analysis::entry::EntryCheck;
use crate::analysis::findings::lock;
use crate::archive::{Container, Entry, Mode, Package};
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::base::progress::Progress;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::compare::Comparison;
use crate::ecosystem;
use crate::ecosystem::lockfile::{Bump, Difference, Locked};
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::{
    Demands, Depth, Fetched, Fetcher, Form, Order, Origin, Publication, Release, Spec,
};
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
}

pub struct Opener {
    pub fetcher: Fetcher,
    pub limit: UnpackLimit,
    pub progress: Progress,
    pub project: Option<Arc<Project>>,
    pub ledger: Arc<Ledger>,
    /// In days.
    pub min_age: u32,
}

/// The one file in the review of `Wanted::OtherDifferences`.
pub const OTHERS_FILE: &str = "other differences";

type Archives = Pair<Option<Fetched>>;

struct OpenSide {
    package: Package,
    manifest: Manifest,
    identity: Option<Identity>,
    /// Unless it is a folder or a pipe.
    archive: Option<File>,
}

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
            Wanted::OtherDifferences(others) => return Ok(review_of_others(others)),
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
                release,
                pinned: Vec::new(),
                index: None,
                demands: Demands {
                    form,
                    ..Demands::default()
                },
                platform: None,
                may_build: false,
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
        let mut review = review(sides, origins);
        review.comparison.project.clone_from(&self.project);
        Ok(Review {
            ledger: Arc::clone(&self.ledger),
            min_age: self.min_age,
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

fn review(sides: Pair<OpenSide>, origins: Pair<Origin>) -> Review {
    let Pair { old, new } = sides;
    Review {
        comparison: Comparison::new(
            Pair::new(old.package, new.package),
            Pair::new(old.manifest, new.manifest),
        ),
        identities: Pair::new(old.identity, new.identity),
        origins,
        vetting: Vetting::default(),
        entry: EntryCheck::default(),
        old_failure: None,
        min_age: 0,
        inspection: Default::default(),
        attention: Default::default(),
        repeats: Default::default(),
        set_aside: Default::default(),
        api: Default::default(),
        demands: Default::default(),
        used: Default::default(),
        bump: None,
        is_package: true,
        ledger: Arc::default(),
        archives: Pair::new(old.archive, new.archive),
        checked_hashes: Pair::default(),
        hashes: Default::default(),
    }
}

/// As one file on each side, with a line for each difference.
fn review_of_others(others: &[Difference]) -> Review {
    let open = |side: Side| {
        let line = |other: &Difference| {
            Some(format!(
                "{}: {}\n",
                text::escape(&other.key),
                other.values[side].as_ref()?
            ))
        };
        let lines: String = others.iter().filter_map(line).collect();
        let entry = Entry::inline(OTHERS_FILE.into(), Mode::File, lines.as_bytes());
        let name = format!("{side} lockfile");
        OpenSide {
            package: Package {
                container: Container::File,
                entries: vec![Arc::new(entry)],
                ..Package::nothing()
            },
            manifest: Manifest::default(),
            identity: Some(Identity {
                source: Some(name.clone()),
                name,
                version: None,
                is_yanked: false,
                publication: None,
            }),
            archive: None,
        }
    };
    Review {
        is_package: false,
        ..review(Pair::from_fn(open), Pair::default())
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
