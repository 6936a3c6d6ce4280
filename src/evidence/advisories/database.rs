//! One ecosystem's advisories, read from a zip or a folder.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::osv::{self, Record};
use crate::archive::{Contents, Entry, Expectation};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, UnpackLimit};
use crate::base::saving::write_atomically;
use crate::base::text;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::lockfile::tree;
use crate::fetch::{Cache, CacheKey};

const DIGEST_NAME: &str = "digest";

#[derive(Serialize, Deserialize)]
pub struct Database {
    /// The day on which its newest advisory was changed.
    pub date: String,
    /// Set if it is out of date.
    pub caveat: Option<String>,
    /// In order of package.
    records: Vec<Record>,
}

impl Database {
    /// A large zip takes many seconds to read, so what was found in it is kept until it changes.
    pub fn open(path: &Path, ecosystem: Ecosystem, cache: &Cache) -> Result<Self> {
        let about = |error| Error::about(path.display(), error);
        let metadata = path.metadata().map_err(about)?;
        if !metadata.is_file() {
            return Database::read(path, ecosystem);
        }
        let source = format!(
            "{ecosystem} {}",
            path.canonicalize().map_err(about)?.display()
        );
        let version = env!("CARGO_PKG_VERSION");
        let stamp = format!(
            "{version} {} {:?}\n",
            metadata.len(),
            metadata.modified().map_err(about)?
        );
        let digest = cache
            .folder(&CacheKey::of_advisories(&source))
            .map(|it| it.join(DIGEST_NAME));
        let kept = digest.as_ref().ok().and_then(|it| fs::read(it).ok());
        if let Some(database) = kept.and_then(|it| Database::from_digest(&it, &stamp)) {
            return Ok(database);
        }
        let database = Database::read(path, ecosystem)?;
        if let Some((digest, bytes)) = digest.ok().zip(database.to_digest(&stamp)) {
            // A failure only costs time in the next run.
            write_atomically(&digest, &bytes).ok();
        }
        Ok(database)
    }

    fn to_digest(&self, stamp: &str) -> Option<Vec<u8>> {
        let body = postcard::to_stdvec(self).ok()?;
        Some(
            [
                stamp.as_bytes(),
                &crc32fast::hash(&body).to_le_bytes(),
                &body,
            ]
            .concat(),
        )
    }

    /// `None` if it is of another file, or damaged.
    fn from_digest(bytes: &[u8], stamp: &str) -> Option<Self> {
        let (crc, body) = bytes.strip_prefix(stamp.as_bytes())?.split_first_chunk()?;
        (crc32fast::hash(body).to_le_bytes() == *crc).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn read(path: &Path, ecosystem: Ecosystem) -> Result<Self> {
        let contents = Contents::open(path, Expectation::Archive, UnpackLimit::default());
        let package = contents
            .map_err(|fault| fault.about(path.display()))?
            .into_package(None);
        let read = |entry: &Entry| {
            let about = |cause| Error::about(format!("{}: {}", path.display(), entry.path), cause);
            let advisory = parse(entry).map_err(about)?;
            let records = osv::records(&advisory, ecosystem).map_err(|it| about(it.to_owned()))?;
            let day = advisory["modified"].as_str().and_then(|it| it.get(..10));
            Ok((day.unwrap_or_default().to_owned(), records))
        };
        let advisories = package
            .entries
            .par_iter()
            .filter(|entry| is_advisory(entry));
        let all: Vec<(String, Vec<Record>)> =
            advisories.map(|it| read(it)).collect::<Result<_>>()?;
        let date = all
            .iter()
            .map(|(day, _)| day.clone())
            .max()
            .unwrap_or_default();
        let mut records = Vec::from_iter(all.into_iter().flat_map(|(_, records)| records));
        if records.is_empty() {
            return Err(Error::about(
                path.display(),
                format!("it has no advisory for {ecosystem}"),
            ));
        }
        records.par_sort_by(|one, other| (&one.package, &one.id).cmp(&(&other.package, &other.id)));
        Ok(Database {
            date,
            caveat: None,
            records,
        })
    }

    pub fn of_package(&self, name: &str) -> &[Record] {
        let start = self
            .records
            .partition_point(|it| it.package.as_str() < name);
        let count = self.records[start..].partition_point(|it| it.package == name);
        &self.records[start..start + count]
    }
}

/// Each is named after its id, such as `PYSEC-2024-1`. A checkout of a database has other files too.
fn is_advisory(entry: &Entry) -> bool {
    let name = entry.path.file_name();
    ["json", "yaml", "yml"].contains(&entry.path.extension().as_str())
        && name.first().is_some_and(u8::is_ascii_uppercase)
        && !entry.path.folders().any(|it| it.starts_with(b"."))
}

fn parse(entry: &Entry) -> Result<Value, String> {
    if entry.size > limits::MANIFEST_BYTES {
        return Err(format!(
            "it is larger than {}",
            text::size(limits::MANIFEST_BYTES)
        ));
    }
    let text = text::tidied(entry.read().map_err(|error| error.to_string())?);
    match entry.path.extension().as_str() {
        "json" => serde_json::from_str(&text).map_err(|error| error.to_string()),
        _ => Ok(tree::of_yaml(&text)?.pop().unwrap_or_default()),
    }
}
