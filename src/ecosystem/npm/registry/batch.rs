//! Fetches a lockfile's packages with one process. `npm pack` takes them in turn and unpacks each, and `npm view`
//! takes one name, so this runs a script on npm's own modules.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::download::keep;
use super::program::run_script;
use crate::base::text::counted;
use crate::ecosystem::registry::{Fetcher, Release};
use crate::fetch::{Failure, Scratch};

/// A release that fails is passed over.
pub fn download(fetcher: &Fetcher, releases: &[&Release]) -> Result<(), Failure> {
    let _activity = fetcher.progress.start(format!(
        "Downloading {}",
        counted(releases.len(), "tarball")
    ));
    let file = |position: usize| format!("{position}.tgz");
    let mut wanted: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for (position, release) in releases.iter().enumerate() {
        wanted
            .entry(&release.name)
            .or_default()
            .push(json!({ "version": release.version, "file": file(position) }));
    }
    let scratch = Scratch::new()?;
    scratch.write("wanted.json", &json!(wanted).to_string())?;
    run_script(&scratch, include_str!("batch.js"))?;

    let fetched: Value =
        serde_json::from_slice(&std::fs::read(scratch.path().join("fetched.json"))?)
            .map_err(|error| Failure::Other(error.to_string()))?;
    for (position, release) in releases.iter().enumerate() {
        if let Some(manifest) = fetched.get(file(position)) {
            keep(
                fetcher,
                &scratch,
                release,
                &json!({ "filename": file(position) }),
                manifest,
            )?;
        }
    }
    Ok(())
}
