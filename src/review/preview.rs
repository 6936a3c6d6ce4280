//! An upgrade that is not made yet: the version that the project has locked, against another.

use std::path::{Path, PathBuf};

use super::discovery::project_lockfiles;
use super::lock_input::on_disk;
use crate::base::error::{Error, Result};
use crate::ecosystem::Ecosystem;
use crate::ecosystem::lockfile::Supplier;
use crate::ecosystem::registry::{Release, Spec};

pub struct Preview {
    pub locked: Release,
    pub wanted: Spec,
    pub lockfile: PathBuf,
    /// The other versions that the project has locked, in order.
    pub passed_over: Vec<String>,
}

impl Preview {
    /// `typed` is `[PREFIX:]NAME[@VERSION]`. Of several locked versions it takes one that needs no downgrade,
    /// then the project's own, then the newest.
    pub fn find(typed: &str, lockfile: Option<PathBuf>) -> Result<Self> {
        let paths = lockfile.map_or_else(project_lockfiles, |path| Ok(vec![path]))?;
        let specs: Vec<Spec> = match Spec::parse(typed) {
            Some(spec) => vec![spec?],
            None => Ecosystem::with_registries()
                .filter_map(|ecosystem| Spec::parse(&format!("{ecosystem}:{typed}"))?.ok())
                .collect(),
        };
        if specs.is_empty() {
            return Err(Error::about(
                format!("--preview {typed}"),
                "give a name, or a name and one version, such as express@5.0.0",
            ));
        }
        let mut found = Vec::new();
        let mut unread = None;
        for path in &paths {
            match in_lockfile(path, &specs) {
                Ok(previews) => found.extend(previews),
                Err(error) => unread = unread.or(Some(error)),
            }
        }
        if let Some(pair) = found
            .windows(2)
            .find(|pair| pair[0].1.locked.ecosystem != pair[1].1.locked.ecosystem)
        {
            let [one, other] = [&pair[0].1, &pair[1].1].map(|preview| preview.locked.ecosystem);
            return Err(
                Error::new(format!("the project locks {typed} in two ecosystems")).with_hint(
                    format!("Use --preview {one}:{typed} or --preview {other}:{typed}"),
                ),
            );
        }
        let rank = |(is_direct, preview): &(bool, Preview)| {
            (
                !preview.is_downgrade(),
                *is_direct,
                std::cmp::Reverse(preview.lockfile.iter().count()),
                preview.locked.ecosystem.version(&preview.locked.version),
            )
        };
        found.sort_by_key(rank);
        let (_, mut best) = found
            .pop()
            .ok_or_else(|| unread.unwrap_or_else(|| not_locked(typed, &paths)))?;
        let mut others = Vec::from_iter(found.into_iter().map(|(_, it)| it.locked.version));
        others.retain(|version| *version != best.locked.version);
        others.sort_by_key(|version| best.locked.ecosystem.version(version));
        others.dedup();
        best.passed_over = others;
        Ok(best)
    }

    fn is_downgrade(&self) -> bool {
        let version = |text| self.locked.ecosystem.version(text);
        let (_, wanted) = self.wanted.name_and_version();
        wanted.is_some_and(|wanted| version(wanted) < version(&self.locked.version))
    }
}

/// Each with whether the project asks for it itself.
fn in_lockfile(path: &Path, specs: &[Spec]) -> Result<Vec<(bool, Preview)>> {
    let lockfile = on_disk(path)?;
    let standings = lockfile.needs.standings();
    let mut found = Vec::new();
    for locked in lockfile
        .entries
        .iter()
        .map(|entry| &entry.locked)
        .filter(|locked| locked.supplier == Supplier::Registry)
    {
        if let Some(spec) = specs
            .iter()
            .find(|spec| spec.names(locked.ecosystem, &locked.name))
        {
            let preview = Preview {
                locked: Release::new(locked.ecosystem, &locked.name, &locked.version)?,
                wanted: spec.clone(),
                lockfile: path.to_owned(),
                passed_over: Vec::new(),
            };
            found.push((standings.of(locked).is_direct == Some(true), preview));
        }
    }
    Ok(found)
}

fn not_locked(typed: &str, paths: &[PathBuf]) -> Error {
    let problem = match paths {
        [] => "there is no lockfile here".to_owned(),
        [only] => format!("{} has no such package from a registry", only.display()),
        _ => "no lockfile of this project has such a package from a registry".to_owned(),
    };
    Error::about(format!("--preview {typed}"), problem).with_hint(
        "For a package that you do not use yet: bumpdiff /dev/null npm:NAME, or pypi: or cargo:",
    )
}
