//! With several platforms, a Python release gets a row for each different wheel.

use rayon::prelude::*;

use super::discovery::LockReading;
use super::open::{Source, Wanted};
use super::vetting;
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{Bump, LockChange, Locked, Succession};
use crate::ecosystem::registry::{Fetcher, Release};

/// The rows stay as they are unless more than one platform is asked for.
pub fn for_each_platform(fetcher: &Fetcher, bumps: Vec<Bump>) -> Vec<Bump> {
    if fetcher.options.platforms().len() < 2 {
        return bumps;
    }
    let rows = |bump: Bump| match distinct_platforms(fetcher, &bump) {
        Some(platforms) if platforms.len() > 1 => platforms
            .into_iter()
            .map(|platform| Bump {
                platform: Some(platform),
                ..bump.clone()
            })
            .collect(),
        _ => vec![bump],
    };
    bumps.into_par_iter().flat_map_iter(rows).collect()
}

/// A name that is no release gives its error when its bump is opened.
fn distinct_platforms(fetcher: &Fetcher, bump: &Bump) -> Option<Vec<String>> {
    let order = vetting::order(bump.published().new?, bump).ok()?;
    Some(
        bump.ecosystem
            .registry()?
            .distinct_platforms(fetcher, &order),
    )
}

impl LockReading {
    /// One upgrade as a table, which can have a row for each platform.
    pub fn of_upgrade(fetcher: &Fetcher, wanted: &Wanted) -> Result<Self> {
        let releases = match wanted {
            Wanted::Upgrade(spec) => {
                let new = fetcher.resolve(spec)?;
                Pair::new(fetcher.before(&new)?, Some(new))
            }
            Wanted::Sides(Pair {
                old: Source::Spec(old),
                new: Source::Spec(new),
            }) => Pair::new(Some(fetcher.resolve(old)?), Some(fetcher.resolve(new)?)),
            _ => {
                return Err(Error::new("several platforms need two published versions")
                    .with_hint("Give --platform once to compare a file with a release"));
            }
        };
        let locked = |it: &Release| Locked::new(it.ecosystem, &it.name, &it.version);
        let Pair { old, new } = releases.map(|release| release.as_ref().map(locked));
        let bump = Bump::new(old.as_ref(), new.as_ref(), Succession::Replaced);
        Ok(LockReading {
            change: LockChange {
                bumps: Vec::from_iter(bump),
                others: Vec::new(),
            },
            description: format!("for {}", fetcher.options.platforms().join(" and ")),
            ..LockReading::default()
        })
    }
}
