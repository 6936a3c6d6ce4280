//! A project's page in the simple repository API, as JSON or HTML.

use std::collections::BTreeMap;

use html5gum::{Token, Tokenizer};
use serde_json::Value;
use url::Url;

use crate::base::checksum::Checksum;
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::registry::{Catalogue, Offer, Published};
use crate::fetch::{Failure, WebPage, file_name};

const SDIST_ENDINGS: [&str; 6] = [".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz", ".tar"];

pub fn parse(page: &WebPage, project: &str) -> Result<Catalogue, Failure> {
    let files = if page.body.trim_start().starts_with('{') {
        from_json(page)
    } else {
        Ok(from_html(page))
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
        let published = versions.entry(PYPI.version(&version)).or_insert_with(first);
        published.is_yanked &= file.is_yanked;
        published.files.push(file);
    }
    if versions.is_empty() {
        return Err(Failure::NotFound);
    }
    Ok(Catalogue::new(PYPI, versions.into_values().collect()))
}

/// `None` for what is neither a wheel nor an sdist.
fn version_of<'a>(file_name: &'a str, project: &str) -> Option<&'a str> {
    if file_name.ends_with(".whl") {
        return file_name.split('-').nth(1);
    }
    let stem = SDIST_ENDINGS
        .iter()
        .find_map(|ending| file_name.strip_suffix(ending))?;
    let project = PYPI.normal_name(project);
    let (dash, _) = stem
        .match_indices('-')
        .find(|&(dash, _)| PYPI.normal_name(&stem[..dash]) == project)?;
    Some(&stem[dash + 1..])
}

fn file(address: Url, hashes: impl Iterator<Item = String>, is_yanked: bool) -> Offer {
    let strongest = hashes
        .chain(address.fragment().map(str::to_owned))
        .filter_map(|hash| Checksum::parse(&hash))
        .max();
    Offer {
        name: file_name(&address),
        hash: strongest.map(|hash| hash.to_string()),
        is_yanked,
        address: Some(address),
    }
}

fn from_json(page: &WebPage) -> Result<Vec<Offer>, String> {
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
        Some(Offer {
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

fn from_html(page: &WebPage) -> Vec<Offer> {
    let mut files = Vec::new();
    let mut tokens = Tokenizer::new(&page.body).flatten().peekable();
    while let Some(token) = tokens.next() {
        let Token::StartTag(tag) = token else {
            continue;
        };
        let attribute = |name: &[u8]| {
            tag.attributes
                .get(name)
                .map(|value| String::from_utf8_lossy(value))
        };
        let target = attribute(b"href").filter(|_| *tag.name == b"a");
        let Some(address) = target.and_then(|target| page.address.join(&target).ok()) else {
            continue;
        };
        let is_yanked = attribute(b"data-yanked").is_some_and(|reason| reason != "false");
        let mut file = file(address, std::iter::empty(), is_yanked);
        if let Some(Token::String(label)) = tokens.peek()
            && !label.trim_ascii().is_empty()
        {
            file.name = String::from_utf8_lossy(label.trim_ascii()).into_owned();
        }
        files.push(file);
    }
    files
}
