//! A project's page in the simple repository API, as JSON or HTML.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::base::checksum::Checksum;
use crate::ecosystem::manifest::Ecosystem;
use crate::ecosystem::registry::Failure;
use crate::ecosystem::registry::catalogue::{Catalogue, File, Published};
use crate::ecosystem::registry::http::{Page, file_name};

const SDIST_ENDINGS: [&str; 6] = [".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz", ".tar"];

pub fn parse(page: &Page, project: &str) -> Result<Catalogue, Failure> {
    let files = if page.body.trim_start().starts_with('{') {
        from_json(page)
    } else {
        from_html(page)
    };
    let files = files
        .map_err(|error| Failure::Other(format!("the index's page cannot be read: {error}")))?;
    let mut versions: BTreeMap<_, Published> = BTreeMap::new();
    for file in files {
        let Some(version) = version_of(&file.name, project).map(str::to_owned) else {
            continue;
        };
        let first = || Published {
            version: version.clone(),
            is_yanked: true,
            files: Vec::new(),
        };
        let published = versions
            .entry(Ecosystem::Pypi.version(&version))
            .or_insert_with(first);
        published.is_yanked &= file.is_yanked;
        published.files.push(file);
    }
    if versions.is_empty() {
        return Err(Failure::NotFound);
    }
    Ok(Catalogue::new(
        Ecosystem::Pypi,
        versions.into_values().collect(),
    ))
}

/// `None` for what is neither a wheel nor an sdist.
fn version_of<'a>(file_name: &'a str, project: &str) -> Option<&'a str> {
    if file_name.ends_with(".whl") {
        return file_name.split('-').nth(1);
    }
    let stem = SDIST_ENDINGS
        .iter()
        .find_map(|ending| file_name.strip_suffix(ending))?;
    let project = Ecosystem::Pypi.normal_name(project);
    let (dash, _) = stem
        .match_indices('-')
        .find(|&(dash, _)| Ecosystem::Pypi.normal_name(&stem[..dash]) == project)?;
    Some(&stem[dash + 1..])
}

fn file(address: Url, hashes: impl Iterator<Item = String>, is_yanked: bool) -> File {
    let strongest = hashes
        .chain(address.fragment().map(str::to_owned))
        .filter_map(|hash| Checksum::parse(&hash))
        .max();
    File {
        name: file_name(&address),
        hash: strongest.map(|hash| hash.to_string()),
        is_yanked,
        address: Some(address),
    }
}

fn from_json(page: &Page) -> Result<Vec<File>, String> {
    let json: Value = serde_json::from_str(&page.body).map_err(|error| error.to_string())?;
    let read = |listed: &Value| {
        let hashes = listed["hashes"].as_object().into_iter().flatten();
        let hashes =
            hashes.filter_map(|(name, digest)| Some(format!("{name}:{}", digest.as_str()?)));
        let is_yanked = !matches!(listed["yanked"], Value::Null | Value::Bool(false));
        let file = file(
            page.address.join(listed["url"].as_str()?).ok()?,
            hashes,
            is_yanked,
        );
        Some(File {
            name: listed["filename"].as_str()?.to_owned(),
            ..file
        })
    };
    Ok(json["files"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(read)
        .collect())
}

fn from_html(page: &Page) -> Result<Vec<File>, String> {
    let pattern = |pattern| Regex::new(pattern).map_err(|error| error.to_string());
    let anchor = pattern(r#"<[aA]\s((?:"[^"]*"|'[^']*'|[^>"'])*)>([^<]*)"#)?;
    let href = pattern(r#"(?i-u:href)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))"#)?;
    let read = |link: regex::Captures<'_>| {
        let (_, [attributes, label]) = link.extract();
        let (_, [target]) = href.captures(attributes)?.extract();
        let address = page.address.join(&target.replace("&amp;", "&")).ok()?;
        let is_yanked =
            attributes.contains("data-yanked") && !attributes.contains("data-yanked=\"false\"");
        let file = file(address, std::iter::empty(), is_yanked);
        Some(if label.trim().is_empty() {
            file
        } else {
            File {
                name: label.trim().to_owned(),
                ..file
            }
        })
    };
    Ok(anchor.captures_iter(&page.body).filter_map(read).collect())
}
