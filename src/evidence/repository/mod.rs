//! Compares a release with the commit that it was made from.

mod address;
mod clone;
mod commit;
mod matching;
mod notes;
mod remote;
mod strays;
mod undeclared;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use address::Address;
pub use commit::{Commit, CommitSource};
pub use notes::{COMMITS_FILE, Documents};
pub use strays::{Stray, StrayKind};
pub use undeclared::Declaration;

use self::clone::{Repository, RepositoryOrigin, TreeFile};
use self::commit::Clues;
use self::matching::{Likeness, Matching};
use self::remote::Trust;
use crate::archive::Container;
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text::Text;
use crate::compare::Comparison;
use crate::diff;
use crate::ecosystem::registry::{Fetcher, Origin};
use crate::fetch::{CacheKey, without_secrets};

#[derive(Clone, Debug, Default)]
pub struct RepositorySettings {
    /// An address or a path of the user's, in place of the one that the manifest names.
    pub named: Option<String>,
    /// These are contacted besides the public forges, and only these get the user's credentials.
    pub hosts: Vec<String>,
}

pub struct Repositories {
    settings: RepositorySettings,
    fetcher: Arc<Fetcher>,
    /// By address, so that the packages of a monorepo share one fetch.
    opened: Mutex<HashMap<String, Arc<Repository>>>,
}

#[derive(Debug)]
pub struct RepositoryCheck {
    pub url: Option<String>,
    pub outcome: RepositoryOutcome,
}

#[derive(Debug)]
pub enum RepositoryOutcome {
    /// It names none that may be contacted.
    NotAsked(String),
    Failed(String),
    NoCommit {
        old_has_one: bool,
    },
    Compared(Box<Compared>),
}

pub struct Compared {
    pub commit: Commit,
    /// Code that nothing explains comes first.
    pub strays: Vec<Stray>,
    /// What the published manifest has, and the commit's does not.
    pub undeclared: Vec<Declaration>,
    repository: Arc<Repository>,
    old_commit: Option<Commit>,
    folder: EntryPath,
}

impl Repositories {
    pub(super) fn new(settings: RepositorySettings, fetcher: Arc<Fetcher>) -> Self {
        Repositories {
            settings,
            fetcher,
            opened: Mutex::default(),
        }
    }

    pub(super) fn check(
        &self,
        comparison: &Comparison,
        origins: Pair<&Origin>,
        name: &str,
        versions: Pair<Option<&str>>,
    ) -> RepositoryCheck {
        let (url, trust) = match self.locate(comparison) {
            Ok(found) => found,
            Err(unasked) => return unasked,
        };
        let shown = without_secrets(&url);
        let _activity = self
            .fetcher
            .progress
            .start(format!("Comparing with {shown}"));
        let clues = Pair::from_fn(|side| {
            let clues = Clues::new(comparison.manifests.new.ecosystem, name, versions[side]);
            clues.with_claims(&comparison.packages[side], origins[side], &self.fetcher)
        });
        let age = origins
            .new
            .published()
            .map(|it| jiff::Timestamp::now().duration_since(it));
        let age = age.and_then(|it| it.try_into().ok());
        let outcome = self
            .open(&url, trust)
            .and_then(|it| compare(it, comparison, &clues, age));
        RepositoryCheck {
            url: Some(shown),
            outcome: outcome.unwrap_or_else(RepositoryOutcome::Failed),
        }
    }

    /// A release that drops the address is held to the old one's.
    fn locate(&self, comparison: &Comparison) -> Result<(String, Trust), RepositoryCheck> {
        let RepositorySettings { named, hosts } = &self.settings;
        if let Some(named) = named {
            return Ok((named.clone(), Trust::Listed));
        }
        let address = comparison
            .manifests
            .as_ref()
            .map(|it| Address::of(it, hosts))
            .newest();
        let why = match &address {
            Some(it) if hosts.contains(&it.host) => return Ok((it.to_string(), Trust::Listed)),
            Some(it) if it.is_on_forge() => return Ok((it.to_string(), Trust::Public)),
            Some(it) => format!(
                "{} is not among the repository-hosts of your configuration",
                it.host
            ),
            None => "its manifest names no repository".to_owned(),
        };
        Err(RepositoryCheck {
            url: address.map(|it| it.to_string()),
            outcome: RepositoryOutcome::NotAsked(why),
        })
    }

    fn open(&self, url: &str, trust: Trust) -> Result<Arc<Repository>, String> {
        if self.settings.named.is_some() && Path::new(url).is_dir() {
            return Ok(Arc::new(Repository::at(url.into(), None)));
        }
        let key = without_secrets(url).to_lowercase();
        let folder = self.fetcher.cache.folder(&CacheKey::of_repository(&key));
        let folder = folder.map_err(|error| format!("the cache cannot be written: {error}"))?;
        let origin = RepositoryOrigin {
            address: url.to_owned(),
            trust,
            is_offline: self.fetcher.options.offline,
        };
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let repository = opened
            .entry(key)
            .or_insert_with(|| Arc::new(Repository::at(folder, Some(origin))));
        Ok(Arc::clone(repository))
    }
}

/// `age` is the new release's.
fn compare(
    repository: Arc<Repository>,
    comparison: &Comparison,
    clues: &Pair<Clues<'_>>,
    age: Option<Duration>,
) -> Result<RepositoryOutcome, String> {
    let known = repository.is_fetched().then(|| clues.new.find(&repository));
    let mut commit = known.transpose()?.flatten();
    if !commit
        .as_ref()
        .is_some_and(|it| clues.new.is_settled_by(it))
    {
        repository.refresh(age)?;
        commit = clues.new.find(&repository)?;
    }
    let has_old = comparison.packages.old.container != Container::Nothing;
    let old_commit = has_old
        .then(|| clues.old.find(&repository))
        .transpose()?
        .flatten();
    let Some(commit) = commit else {
        return Ok(RepositoryOutcome::NoCommit {
            old_has_one: old_commit.is_some(),
        });
    };
    let matching = |side: Side, tree: &[TreeFile]| {
        let matching = matching::match_files(comparison, side, tree);
        matching.map_err(|error| format!("the {side} release cannot be read: {error}"))
    };
    let tree = repository.tree(&commit.id)?;
    let new = matching(Side::New, &tree)?;
    let is_same = new
        .files
        .iter()
        .all(|it| matches!(it.likeness, Likeness::Same));
    let old = old_commit.as_ref().filter(|_| !is_same);
    let old = old
        .map(|it| matching(Side::Old, &repository.tree(&it.id)?))
        .transpose()?;
    let mut compared = Compared {
        strays: strays::find(old.as_ref(), &new),
        undeclared: Vec::new(),
        folder: new.folder.clone(),
        commit,
        old_commit,
        repository,
    };
    compared.find_lines(comparison)?;
    compared.check_manifest(comparison, &new, &tree)?;
    Ok(RepositoryOutcome::Compared(Box::new(compared)))
}

impl Compared {
    /// A file that differs only in its line ends is no stray after all.
    fn find_lines(&mut self, comparison: &Comparison) -> Result<(), String> {
        let is_edited = |it: &Stray| it.kind == StrayKind::Code && it.original.is_some();
        let originals = self.originals(self.strays.iter().filter(|it| is_edited(it)))?;
        let mut same = Vec::new();
        for (stray, (_, original)) in self
            .strays
            .iter_mut()
            .filter(|it| is_edited(it))
            .zip(originals)
        {
            // What is no text differs as a whole.
            let Ok(texts) = comparison[stray.id].read_side(Side::New) else {
                continue;
            };
            let original = Text::decode(original);
            let lines = |text: &Text| Vec::from_iter(text.as_str().lines().map(str::to_owned));
            let sides = Pair::new(&original, &texts.new).map(|it| lines(it).into_iter());
            stray.lines = diff::sequence_diff(sides)
                .edits
                .into_iter()
                .map(|it| it.new)
                .collect();
            same.extend(stray.lines.is_empty().then_some(stray.id));
        }
        self.strays.retain(|stray| !same.contains(&stray.id));
        Ok(())
    }

    /// A manifest that declares more than the commit's is stray code, whatever else the packer did to it.
    fn check_manifest(
        &mut self,
        comparison: &Comparison,
        new: &Matching,
        tree: &[TreeFile],
    ) -> Result<(), String> {
        let Some(path) = &comparison.manifests.new.path else {
            return Ok(());
        };
        let is_same = new
            .files
            .iter()
            .any(|it| it.path == *path && matches!(it.likeness, Likeness::Same));
        if is_same {
            return Ok(());
        }
        let commit = &self.commit.id;
        self.undeclared =
            undeclared::find(comparison, &self.repository, commit, tree, &self.folder)?;
        if let Some(id) = comparison
            .find(path)
            .filter(|_| !self.undeclared.is_empty())
        {
            let wanted = self.folder.join(path);
            self.strays.retain(|it| it.id != id);
            let stray = Stray {
                id,
                path: path.clone(),
                kind: StrayKind::Code,
                original: tree.iter().find(|it| it.path == wanted).cloned(),
                lines: Vec::new(),
            };
            self.strays.insert(0, stray);
        }
        Ok(())
    }

    /// The commit's versions of those that have one, under the archive's paths.
    pub fn originals<'a>(
        &self,
        strays: impl Iterator<Item = &'a Stray>,
    ) -> Result<Documents, String> {
        let (paths, files): (Vec<EntryPath>, Vec<&TreeFile>) = strays
            .filter_map(|it| Some((it.path.clone(), it.original.as_ref()?)))
            .unzip();
        let contents = self.repository.contents(&self.commit.id, &files)?;
        Ok(paths.into_iter().zip(contents).collect())
    }

    pub fn release_notes(&self) -> Result<Pair<Documents>, String> {
        let commits = Pair::new(self.old_commit.as_ref(), Some(&self.commit));
        notes::between(
            &self.repository,
            commits.map(|it| it.map(|it| it.id.as_str())),
            &self.folder,
        )
    }

    pub fn count(&self, kind: StrayKind) -> usize {
        self.strays.iter().filter(|it| it.kind == kind).count()
    }
}

impl RepositoryCheck {
    pub fn why_not_checked(&self) -> Option<&str> {
        match &self.outcome {
            RepositoryOutcome::NotAsked(why) | RepositoryOutcome::Failed(why) => Some(why),
            RepositoryOutcome::NoCommit { .. } => {
                Some("no branch or tag there is known to have this release")
            }
            RepositoryOutcome::Compared(_) => None,
        }
    }

    pub fn compared(&self) -> Option<&Compared> {
        match &self.outcome {
            RepositoryOutcome::Compared(compared) => Some(compared),
            _ => None,
        }
    }
}

impl fmt::Debug for Compared {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} {:?}", self.commit, self.strays)
    }
}
