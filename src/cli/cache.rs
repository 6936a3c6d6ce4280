//! Shows the cache, clears it, and keeps it within its limit.

use super::config::Config;
use super::console::{print, tell};
use crate::base::error::{Error, Result};
use crate::base::text::{self, counted};
use crate::fetch::{Cache, CacheItem, CacheKind};

const ROWS: [(&str, &[CacheKind]); 3] = [
    ("archive", &[CacheKind::Archive, CacheKind::Download]),
    ("clone", &[CacheKind::Repository]),
    ("advisory database", &[CacheKind::Advisories]),
];

pub fn show() -> Result<()> {
    let limit = Config::load()?.cache_size;
    let cache = Cache::of_user();
    let root = cache.root().map_err(failed)?;
    let items = cache.items().map_err(failed)?;
    print(|out| {
        writeln!(out, "{}", root.display())?;
        for (noun, kinds) in ROWS {
            let own = Vec::from_iter(items.iter().filter(|it| kinds.contains(&it.kind)));
            writeln!(out, "  {}, {}", counted(own.len(), noun), size(own))?;
        }
        Ok(writeln!(
            out,
            "{} in all. Past {}, what was used least recently is dropped, unless that was in the last hour.",
            size(&items),
            text::size(limit)
        )?)
    })
}

pub fn clear() -> Result<()> {
    let items = Cache::of_user().clear().map_err(failed)?;
    print(|out| Ok(writeln!(out, "Deleted {}", size(&items))?))
}

/// The review is done by then, so a failure does not change the exit status.
pub fn keep_within(limit: u64) {
    if let Err(error) = Cache::of_user().keep_within(limit) {
        tell(&format!("the cache could not be trimmed: {error}"));
    }
}

fn size<'a>(items: impl IntoIterator<Item = &'a CacheItem>) -> String {
    text::size(items.into_iter().map(|it| it.bytes).sum())
}

fn failed(error: std::io::Error) -> Error {
    Error::about("the cache", error)
}
