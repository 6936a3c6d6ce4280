//! A project's page in the simple repository API, as JSON or HTML.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use serde_json::Value;
use url::Url;

use crate::base::checksum::Checksum;
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::registry::{Offer, Publication};
use crate::fetch::{Failure, WebPage, file_name};

const SDIST_ENDINGS: [&str; 6] = [".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz", ".tar"];
/// The longest that a file system allows, so nothing longer can be installed.
const NAME_BYTES: usize = 255;
/// A page that opens one of these and never closes it has lost its end.
const CLOSED_ELEMENTS: [&[u8]; 3] = [b"html", b"body", b"a"];

pub fn files(page: &WebPage) -> Result<Vec<Offer>, Failure> {
    if page.body.trim_start().starts_with('{') {
        from_json(page)
    } else {
        from_html(page)
    }
}

/// `None` for what is neither a wheel nor an sdist of this project.
pub fn version_of<'a>(file_name: &'a str, project: &str) -> Option<&'a str> {
    let is_project = |name: &str| PYPI.normal_name(name) == PYPI.normal_name(project);
    if file_name.len() > NAME_BYTES {
        return None;
    }
    if let Some(stem) = file_name.strip_suffix(".whl") {
        let is_build = |part: &str| part.starts_with(|first: char| first.is_ascii_digit());
        return match stem.split('-').collect::<Vec<_>>()[..] {
            [name, version, _, _, _] if is_project(name) => Some(version),
            [name, version, build, _, _, _] if is_project(name) && is_build(build) => Some(version),
            _ => None,
        };
    }
    let stem = SDIST_ENDINGS
        .iter()
        .find_map(|ending| file_name.strip_suffix(ending))?;
    let (dash, _) = stem
        .match_indices('-')
        .find(|&(dash, _)| is_project(&stem[..dash]))?;
    Some(&stem[dash + 1..])
}

/// Installers name a file by its address, whatever the link's text says.
fn file_at(address: Url, hashes: impl Iterator<Item = String>) -> Offer {
    let strongest = hashes
        .chain(address.fragment().map(str::to_owned))
        .filter_map(|hash| Checksum::parse(&hash))
        .max();
    Offer {
        name: file_name(&address),
        hash: strongest.map(|hash| hash.to_string()),
        address: Some(address),
        ..Offer::default()
    }
}

fn publication(time: Option<&str>, provenance: Option<&str>) -> Publication {
    Publication {
        has_provenance: provenance.is_some(),
        ..Publication::at(time)
    }
}

/// Who a file's provenance says built it, such as `GitHub owner/repository`.
pub fn publisher(provenance: &WebPage) -> Option<String> {
    let json: Value = serde_json::from_str(&provenance.body).ok()?;
    let publisher = &json["attestation_bundles"][0]["publisher"];
    let account = publisher["repository"]
        .as_str()
        .or(publisher["email"].as_str())?;
    Some(format!("{} {account}", publisher["kind"].as_str()?))
}

fn cut_short() -> Failure {
    Failure::CutShort("the index's page has no end".to_owned())
}

fn from_json(page: &WebPage) -> Result<Vec<Offer>, Failure> {
    let json: Value = serde_json::from_str(&page.body).map_err(|error| {
        if error.is_eof() {
            cut_short()
        } else {
            Failure::Other(format!("the index's page cannot be read: {error}"))
        }
    })?;
    let read = |listed: &Value| {
        let hashes = listed["hashes"].as_object().into_iter().flatten();
        let hashes =
            hashes.filter_map(|(name, digest)| Some(format!("{name}:{}", digest.as_str()?)));
        Some(Offer {
            name: listed["filename"].as_str()?.to_owned(),
            is_yanked: !matches!(listed["yanked"], Value::Null | Value::Bool(false)),
            requires_python: listed["requires-python"].as_str().map(str::to_owned),
            publication: publication(
                listed["upload-time"].as_str(),
                listed["provenance"].as_str(),
            ),
            provenance: listed["provenance"]
                .as_str()
                .and_then(|address| page.address.join(address).ok()),
            ..file_at(page.address.join(listed["url"].as_str()?).ok()?, hashes)
        })
    };
    Ok(json["files"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(read)
        .collect())
}

fn from_html(page: &WebPage) -> Result<Vec<Offer>, Failure> {
    let tokens: Vec<Token> = Tokenizer::new(&page.body).flatten().collect();
    if is_cut_short(page, &tokens) {
        return Err(cut_short());
    }
    if repeats_link_attribute(&tokens) {
        return Err(ambiguous("a link has the same attribute twice"));
    }
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let outside_raw_text: Vec<Token> = Tokenizer::new_with_emitter(&page.body, emitter)
        .flatten()
        .collect();
    let files = links(page, &tokens);
    if !archive_addresses(&files).eq(archive_addresses(&links(page, &outside_raw_text))) {
        return Err(ambiguous(
            "a link stands inside an element such as <script>",
        ));
    }
    if archive_addresses(&files).next().is_none() && tokens.iter().any(is_interactive) {
        return Err(Failure::LoginPage);
    }
    Ok(files)
}

/// An index that has nothing of a package may send an empty list, but not a form, a script or a redirection.
fn is_interactive(token: &Token) -> bool {
    let Token::StartTag(tag) = token else {
        return false;
    };
    let is_refresh =
        attribute(tag, "http-equiv").is_some_and(|it| it.eq_ignore_ascii_case("refresh"));
    is_refresh
        || matches!(
            tag.name.as_slice(),
            b"form" | b"input" | b"button" | b"script"
        )
}

fn ambiguous(reason: &str) -> Failure {
    Failure::Other(format!(
        "installers read the index's page differently, because {reason}"
    ))
}

/// pip takes the last of them, and HTML the first.
fn repeats_link_attribute(tokens: &[Token]) -> bool {
    let mut has_repeat = false;
    for token in tokens {
        match token {
            Token::Error(error) => has_repeat |= error.value == html5gum::Error::DuplicateAttribute,
            Token::StartTag(tag) if has_repeat && matches!(tag.name.as_slice(), b"a" | b"base") => {
                return true;
            }
            Token::StartTag(_) => has_repeat = false,
            _ => {}
        }
    }
    false
}

fn archive_addresses(files: &[Offer]) -> impl Iterator<Item = &Url> {
    let is_archive = |file: &&Offer| {
        file.name.ends_with(".whl")
            || SDIST_ENDINGS
                .iter()
                .any(|ending| file.name.ends_with(ending))
    };
    files
        .iter()
        .filter(is_archive)
        .filter_map(|file| file.address.as_ref())
}

fn links(page: &WebPage, tokens: &[Token]) -> Vec<Offer> {
    let elements = |name: &'static [u8]| {
        tokens.iter().filter_map(move |token| match token {
            Token::StartTag(tag) if *tag.name == name => Some(tag),
            _ => None,
        })
    };
    let base = elements(b"base").find_map(|tag| page.address.join(&attribute(tag, "href")?).ok());
    let base = base.as_ref().unwrap_or(&page.address);
    let read = |link: &StartTag<()>| {
        let provenance = attribute(link, "data-provenance");
        Some(Offer {
            is_yanked: attribute(link, "data-yanked").is_some(),
            requires_python: attribute(link, "data-requires-python"),
            publication: publication(
                attribute(link, "data-upload-time").as_deref(),
                provenance.as_deref(),
            ),
            provenance: provenance.and_then(|address| base.join(&address).ok()),
            ..file_at(
                base.join(&attribute(link, "href")?).ok()?,
                std::iter::empty(),
            )
        })
    };
    elements(b"a").filter_map(read).collect()
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    let value = tag.attributes.get(name.as_bytes())?;
    Some(String::from_utf8_lossy(value).into_owned())
}

/// HTML may leave its elements open, so that counts only where the server did not mark the page's end.
fn is_cut_short(page: &WebPage, tokens: &[Token]) -> bool {
    let ends_in_tag = page.body.rfind('<') > page.body.rfind('>');
    let mut is_open = BTreeMap::new();
    for token in tokens {
        match token {
            Token::StartTag(tag) => is_open.insert(tag.name.as_slice(), true),
            Token::EndTag(tag) => is_open.insert(tag.name.as_slice(), false),
            _ => None,
        };
    }
    let is_unfinished = is_open.is_empty()
        || CLOSED_ELEMENTS
            .iter()
            .any(|name| is_open.get(name) == Some(&true));
    ends_in_tag || (is_unfinished && !page.has_marked_end)
}
