//! Reviews every bump of a lockfile change, a few at a time, keeping only a summary of each.

use std::cmp::Reverse;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Identity, Opener, Review, Totals, Wanted};
use crate::error::{Error, Result};
use crate::findings::{self, Finding};
use crate::limits;
use crate::lockfile::{self, Bump};
use crate::registry::{Release, without_secrets};
use crate::side::Pair;

/// Enough to keep two cores and a network busy. Each holds one package in memory.
const AT_ONCE: usize = 4;
/// Bumps that share one npm process.
const BATCH: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BumpStatus {
    Changed,
    Added,
    Removed,
    NotReviewed,
    Failed,
}

/// What is left of a bump once its archives are closed.
#[derive(Clone, Debug)]
pub struct Summary {
    pub status: BumpStatus,
    pub identities: Pair<Option<Identity>>,
    /// Why it was not reviewed, or failed.
    pub reason: Option<String>,
    /// `None` unless it was compared.
    pub totals: Option<Totals>,
    pub excluded_files: usize,
    pub findings: Vec<Finding>,
    pub is_downgrade: bool,
    pub has_hash: bool,
    pub is_complete: bool,
}

pub struct Outcome {
    pub summary: Summary,
    pub review: Option<Review>,
}

impl Summary {
    /// What the lockfile alone tells.
    pub fn before_fetching(bump: &Bump) -> Self {
        let identify = |locked: &lockfile::Locked| {
            let version = Some(without_secrets(&locked.version)).filter(|version| !version.is_empty());
            Identity { name: without_secrets(&locked.name), version, source: None, is_yanked: false }
        };
        let reason = bump.locked.new.as_ref().and_then(|new| new.source.why_not_reviewed());
        let status = match (&bump.locked.old, &bump.locked.new) {
            (_, None) => BumpStatus::Removed,
            _ if reason.is_some() => BumpStatus::NotReviewed,
            (None, _) => BumpStatus::Added,
            _ => BumpStatus::Changed,
        };
        let versions = bump.locked.as_ref().map(|locked| Some(bump.ecosystem.version(&locked.as_ref()?.version)));
        Summary {
            status,
            identities: bump.locked.as_ref().map(|locked| locked.as_ref().map(identify)),
            reason: reason.map(str::to_owned),
            totals: None,
            excluded_files: 0,
            findings: findings::lock::of_bump(bump),
            is_downgrade: versions.both().is_some_and(|versions| versions.new < versions.old),
            has_hash: bump.locked.new.as_ref().is_some_and(|new| !new.hashes.is_empty()),
            is_complete: true,
        }
    }

    pub fn is_to_fetch(&self) -> bool {
        matches!(self.status, BumpStatus::Changed | BumpStatus::Added)
    }

    pub fn title(&self) -> String {
        super::title(self.identities.as_ref().map(Option::as_ref))
    }
}

/// Sorts by this: findings, then failures, then what is most to read.
pub fn worst_first(summary: &Summary) -> impl Ord + use<> {
    let lines = summary.totals.map(|totals| totals.lines.sum());
    let is_high = findings::worst(&summary.findings) == Some(findings::Severity::High);
    Reverse((
        is_high,
        summary.status == BumpStatus::Failed,
        findings::worst(&summary.findings),
        summary.status != BumpStatus::Removed,
        lines,
    ))
}

/// `base` is the git revision that has the old lockfile, if only the new one is given.
pub fn read_bumps(old: Option<&Path>, new: &Path, base: &str) -> Result<Vec<Bump>> {
    let parse =
        |bytes, name: String| lockfile::parse(bytes).map_err(|cause| Error::about(name, without_secrets(&cause)));
    let read = |path: &Path| {
        let mut bytes = Vec::new();
        let file =
            std::fs::File::open(path).and_then(|file| file.take(limits::LISTING_BYTES + 1).read_to_end(&mut bytes));
        if file.map_err(|error| Error::about(path.display(), error))? as u64 > limits::LISTING_BYTES {
            return Err(Error::about(path.display(), "it is too large to be a lockfile"));
        }
        parse(bytes, path.display().to_string())
    };
    let new_entries = read(new)?;
    let old_entries =
        old.map_or_else(|| parse(at_revision(new, base)?, format!("{} at {base}", new.display())), read)?;
    Ok(lockfile::bumps(Pair::new(old_entries, new_entries)))
}

/// Splits `name/path`, or `name@version/path`, into the bump's position and the path inside it.
pub fn locate_bump<'a>(bumps: &[Bump], wanted: &'a str) -> Result<(usize, Option<&'a str>)> {
    let (name_end, _) =
        wanted.match_indices('/').nth(usize::from(wanted.starts_with('@'))).unwrap_or((wanted.len(), ""));
    let (name, inside) = (&wanted[..name_end], wanted.get(name_end + 1..).filter(|inside| !inside.is_empty()));
    let versioned = |bump: &Bump| format!("{}@{}", bump.name, bump.locked.new.as_ref().map_or("", |new| &new.version));
    let is_it = |bump: &Bump| {
        bump.ecosystem.normal_name(&bump.name) == bump.ecosystem.normal_name(name) || versioned(bump) == name
    };
    let reviewable = || (0..bumps.len()).filter(|&index| Summary::before_fetching(&bumps[index]).is_to_fetch());
    let found: Vec<usize> = reviewable().filter(|&index| is_it(&bumps[index])).collect();
    let (problem, candidates) = match found[..] {
        [index] => return Ok((index, inside)),
        [] => (format!("no bumped package is called {name}"), reviewable().collect()),
        _ => (format!("{} bumps are of {name}", found.len()), found),
    };
    let list: String =
        candidates.iter().map(|&index| format!("\n  {}", crate::text::escape(&versioned(&bumps[index])))).collect();
    Err(Error::new(problem).with_hint(format!("With --lock, --file begins with one of:{list}")))
}

/// Empty if the revision does not have the file.
fn at_revision(path: &Path, revision: &str) -> Result<Vec<u8>> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let git = |arguments: &[&str]| {
        let output = Command::new("git").arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).output();
        let output = output.map_err(|error| format!("git cannot be run: {error}"))?;
        let complaint =
            || String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().replace("fatal: ", "");
        if output.status.success() { Ok(output.stdout) } else { Err(complaint()) }
    };
    let read = || -> Result<Vec<u8>, String> {
        let tree = git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])?;
        let tree = String::from_utf8_lossy(&tree).trim().to_owned();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if git(&["ls-tree", &tree, "--", &name])?.is_empty() {
            return Ok(Vec::new());
        }
        git(&["cat-file", "blob", &format!("{tree}:./{name}")])
    };
    read().map_err(|cause| {
        Error::new(format!("{} cannot be read at the git revision {revision}: {cause}", path.display()))
            .with_hint("Name a revision with --base REV, or give both lockfiles: bumpdiff --lock OLD NEW")
    })
}

/// Calls `done` with each bump's position and outcome, on several threads, until it returns false.
pub fn review_all(opener: &Opener, bumps: &[Bump], done: impl Fn(usize, Outcome) -> bool + Sync) {
    let batches: Vec<OnceLock<()>> = bumps.chunks(BATCH).map(|_| OnceLock::new()).collect();
    let prefetch = |batch: usize| {
        let wanted =
            bumps.iter().skip(batch * BATCH).take(BATCH).filter(|bump| Summary::before_fetching(bump).is_to_fetch());
        let locked = wanted
            .flat_map(|bump| bump.locked.as_ref())
            .flatten()
            .filter(|locked| locked.source.why_not_reviewed().is_none());
        let releases: Vec<Release> =
            locked.filter_map(|locked| Release::new(locked.ecosystem, &locked.name, &locked.version).ok()).collect();
        opener.fetcher.prefetch(&releases.iter().collect::<Vec<_>>());
    };
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(bump) = bumps.get(index) else { return };
            batches[index / BATCH].get_or_init(|| prefetch(index / BATCH));
            if !done(index, review(opener, bump)) {
                return next.store(bumps.len(), Ordering::Relaxed);
            }
        }
    };
    std::thread::scope(|scope| (0..AT_ONCE).for_each(|_| _ = scope.spawn(work)));
}

fn review(opener: &Opener, bump: &Bump) -> Outcome {
    let summary = Summary::before_fetching(bump);
    match summary.is_to_fetch().then(|| opener.open(&Wanted::Bump(Box::new(bump.clone())))) {
        None => Outcome { summary, review: None },
        Some(Err(error)) => {
            let summary =
                Summary { status: BumpStatus::Failed, reason: Some(error.to_string()), is_complete: false, ..summary };
            Outcome { summary, review: None }
        }
        Some(Ok(review)) => {
            let files = review.admitted(&Default::default());
            let mut summary = Summary {
                totals: Some(review.totals(&files, Default::default())),
                findings: review.findings().to_vec(),
                is_complete: review.incompleteness().is_none(),
                ..summary
            };
            for side in crate::side::Side::BOTH {
                if let Some((listed, opened)) = summary.identities[side].as_mut().zip(review.identities[side].as_ref())
                {
                    (listed.source, listed.is_yanked) = (opened.source.clone(), opened.is_yanked);
                }
            }
            Outcome { summary, review: Some(review) }
        }
    }
}

/// Set if any package failed, or has a file that could not be read.
pub fn incompleteness<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Option<Error> {
    let describe = |summary: &Summary| {
        let reason = summary.reason.as_deref().unwrap_or("a file cannot be read");
        format!("\n  {}", crate::text::escape(&format!("{}: {reason}", summary.title())))
    };
    let failed: Vec<String> = summaries.filter(|summary| !summary.is_complete).map(describe).collect();
    let error = Error::new(format!("{} could not be reviewed", crate::text::counted(failed.len(), "package")));
    (!failed.is_empty()).then(|| error.with_hint(format!("The comparison is incomplete:{}", failed.concat())))
}
