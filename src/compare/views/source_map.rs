//! A source map as the sources that it embeds. All else in it is one line a key, and the mappings are a count.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::archive::{Entry, Package};
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Rendering, counted};

/// Enough that no change keeps it by chance or by design.
const DIGEST_BYTES: usize = 16;
/// More files of one size than this are not told apart.
const MOST_OF_ONE_SIZE: usize = 32;

#[derive(Default)]
struct SourceMap<'a> {
    summary: Vec<String>,
    sources: Vec<Embedded<'a>>,
}

struct Embedded<'a> {
    name: String,
    /// Where its JSON string stands in the map.
    offset: usize,
    content: Option<String>,
    /// The file of the package that holds the same.
    twin: Option<&'a Entry>,
}

/// One side's files, among which an embedded source is sought. It is made once for all maps.
pub struct FilesBySize(HashMap<u64, Vec<Arc<Entry>>>);

pub fn render(texts: Pair<&str>, files: Pair<&FilesBySize>) -> serde_json::Result<Pair<Rendering>> {
    let maps = Pair::from_fn(|side| parse(texts[side], files[side])).transpose()?;
    // A source is only left out if the other version's is too, or that one would seem to be all new or all gone.
    let spelled_out = maps.as_ref().map(|map| {
        let lone = map
            .sources
            .iter()
            .filter(|source| source.content.is_some() && source.twin.is_none());
        lone.map(|source| source.name.as_str())
            .collect::<HashSet<_>>()
    });
    Ok(Pair::from_fn(|side: Side| {
        let mut out = Rendering::default();
        for line in &maps[side].summary {
            out.add_line(0, &format!("// {line}"));
        }
        for source in &maps[side].sources {
            source.print(
                spelled_out[side.other()].contains(source.name.as_str()),
                &mut out,
            );
        }
        out
    }))
}

impl Embedded<'_> {
    fn print(&self, is_needed_whole: bool, out: &mut Rendering) {
        let Embedded { name, offset, .. } = self;
        match (&self.content, self.twin.filter(|_| !is_needed_whole)) {
            (None, _) => out.add_line(*offset, &format!("// ── {name}: not embedded")),
            (Some(_), Some(twin)) => out.add_line(
                *offset,
                &format!("// ── {name}: the same as the package's {}", twin.path),
            ),
            (Some(content), None) => {
                out.add_line(*offset, &format!("// ── {name}"));
                out.start_line(*offset, 0);
                out.push(*offset, content);
            }
        }
    }
}

fn parse<'a>(text: &str, files: &'a FilesBySize) -> serde_json::Result<SourceMap<'a>> {
    let mut map = SourceMap::default();
    if text.is_empty() {
        return Ok(map);
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let members = reader.deserialize_map(Members)?;
    reader.end()?;
    let mut names: Option<Vec<Option<String>>> = None;
    let mut contents: Option<Vec<&RawValue>> = None;
    for (key, value) in members {
        match key.as_str() {
            "sources" if names.is_none() => names = Some(serde_json::from_str(value.get())?),
            "sourcesContent" if contents.is_none() => {
                contents =
                    Some(serde_json::from_str::<Option<_>>(value.get())?.unwrap_or_default());
            }
            "mappings" | "names" => map.summary.push(count(&key, value.get())),
            _ => map.summary.push(format!("{key}: {}", value.get())),
        }
    }
    let names = names.ok_or_else(|| Error::missing_field("sources"))?;
    let contents = contents.unwrap_or_default();
    for position in 0..names.len().max(contents.len()) {
        let written = contents.get(position).map(|value| value.get());
        let content: Option<String> = serde_json::from_str(written.unwrap_or("null"))?;
        map.sources.push(Embedded {
            name: names
                .get(position)
                .cloned()
                .flatten()
                .unwrap_or_else(|| "unnamed".to_owned()),
            offset: written.map_or(0, |written| written.as_ptr().addr() - text.as_ptr().addr()),
            twin: content.as_ref().and_then(|content| files.holding(content)),
            content,
        });
    }
    Ok(map)
}

/// With a digest, so that a change shows although the count is the same.
fn count(key: &str, written: &str) -> String {
    let parts = written
        .trim_matches(['"', '[', ']'])
        .split([',', ';'])
        .filter(|part| !part.is_empty());
    let noun = if key == "names" { "name" } else { "mapping" };
    let digest = text::hex(&Sha256::digest(written)[..DIGEST_BYTES]);
    format!("{}, digest {digest}", counted(parts.count(), noun))
}

impl FilesBySize {
    pub fn of(package: &Package) -> Self {
        let mut by_size: HashMap<u64, Vec<Arc<Entry>>> = HashMap::new();
        for entry in package.entries.iter().filter(|entry| entry.size > 0) {
            by_size
                .entry(entry.size)
                .or_default()
                .push(Arc::clone(entry));
        }
        FilesBySize(by_size)
    }

    /// A file that cannot be read is no twin, and the source is then shown whole.
    fn holding(&self, content: &str) -> Option<&Entry> {
        let alike = self
            .0
            .get(&(content.len() as u64))?
            .iter()
            .take(MOST_OF_ONE_SIZE);
        alike
            .map(Arc::as_ref)
            .find(|entry| entry.read().is_ok_and(|bytes| bytes == content.as_bytes()))
    }
}

/// Reads an object with its order and its duplicates.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}
