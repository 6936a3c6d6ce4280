//! The advisory numbers that a release's changelog, or another of its documents, newly mentions.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::side::Side;
use crate::base::text;
use crate::code::Kind;
use crate::compare::{Comparison, Place, Status};
use crate::diff::Whitespace;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"\b((CVE|RUSTSEC)-\d{4}-\d{4,9}|GHSA(-[0-9a-z]{4}){3})\b"));

pub struct Advisory {
    pub number: String,
    /// Its first mention.
    pub place: Place,
}

/// In the order of their numbers. A file that cannot be read has a finding that says so.
pub fn find(comparison: &Comparison) -> Vec<Advisory> {
    let mut found = BTreeMap::new();
    let documents = comparison.changed().filter(|(_, file)| {
        let has_new_lines =
            file.status != Status::Deleted && file.counts(Whitespace::Exact).new > 0;
        has_new_lines
            && !file.is_inner()
            && (file.kind() == Kind::Docs || file.path().file_name() == b"METADATA")
    });
    for (id, file) in documents {
        let Ok(texts) = file.read() else { continue };
        let numbers = |side: Side| NUMBER.find_iter(texts[side].as_str().as_bytes());
        let known: foldhash::HashSet<&[u8]> =
            numbers(Side::Old).map(|number| number.as_bytes()).collect();
        for number in numbers(Side::New).filter(|number| !known.contains(number.as_bytes())) {
            let place = Place {
                file: id,
                side: Side::New,
                line: texts.new.line_at(number.start()),
            };
            found
                .entry(texts.new.as_str()[number.range()].to_owned())
                .or_insert(place);
        }
    }
    found
        .into_iter()
        .map(|(number, place)| Advisory { number, place })
        .collect()
}
