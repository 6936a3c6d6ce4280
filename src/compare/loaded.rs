//! Reads one version of a file, as far as that is worth it.

use std::io::{self, Read};

use bytes::Bytes;

use super::budget::Meter;
use super::unread::Opacity;
use crate::archive::Entry;
use crate::base::limits;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Text};
use crate::code::{Body, GZIP_SIGNATURE, Magic, Reading};

/// Up to this size a file is read at once. Of a larger one, the start says whether the rest is needed.
const SMALL_BYTES: u64 = 256 * 1024;
const WORTH_A_THREAD_BYTES: u64 = 32 << 20;

pub struct Loaded {
    pub payload: Payload,
    pub packing: Packing,
    /// The control bytes of a script that only counts as text because it can run.
    pub odd_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Plain,
    Gunzipped,
    /// Gzipped, but damaged, too large, or followed by something else.
    Unopened,
}

pub enum Payload {
    Text(Text),
    /// All of a gunzipped member; else perhaps only the start.
    Opaque(Opacity, Bytes),
}

impl Loaded {
    /// What a gzipped member unpacks to is counted on `members`.
    pub fn read(entry: &Entry, is_entry_point: bool, members: &Meter) -> io::Result<Self> {
        let is_small = entry.size <= SMALL_BYTES;
        let start = entry.share_start(if is_small {
            entry.size
        } else {
            limits::SNIFF_BYTES as u64
        })?;
        let reading = Reading::of(&entry.path, is_entry_point, &start);
        // An interpreter gets a script as it is, and not what it would unpack to.
        if reading == Reading::Data && start.starts_with(GZIP_SIGNATURE) {
            return Ok(match gunzip(entry, members) {
                Some(bytes) => Loaded::of(bytes.into(), reading, Packing::Gunzipped),
                None => Loaded::opaque(Opacity::Binary, start, Packing::Unopened),
            });
        }
        Ok(if is_small || !reading.may_be_text(&start) {
            Loaded::of(start, reading, Packing::Plain)
        } else if entry.size > limits::TEXT_BYTES {
            Loaded::opaque(Opacity::TooLarge, start, Packing::Plain)
        } else {
            Loaded::of(entry.share_start(entry.size)?, reading, Packing::Plain)
        })
    }

    fn of(bytes: Bytes, reading: Reading, packing: Packing) -> Self {
        // A tar of long texts has few bytes that are not text.
        let is_archive = reading == Reading::Data
            && Magic::of(&bytes) == Some(Magic::Archive)
            && bytes.contains(&0);
        let looks_binary = is_archive || text::looks_binary(&bytes);
        if looks_binary && !reading.holds_script(&bytes) {
            return Loaded::opaque(Opacity::Binary, bytes, packing);
        }
        if bytes.len() > limits::TEXT_LINES
            && memchr::memchr_iter(b'\n', &bytes).count() > limits::TEXT_LINES
        {
            return Loaded::opaque(Opacity::TooLarge, bytes, packing);
        }
        Loaded {
            odd_bytes: if looks_binary {
                text::odd_controls(&bytes)
            } else {
                0
            },
            payload: Payload::Text(reading.decode(bytes)),
            packing,
        }
    }

    fn opaque(why: Opacity, bytes: Bytes, packing: Packing) -> Self {
        Loaded {
            payload: Payload::Opaque(why, bytes),
            packing,
            odd_bytes: 0,
        }
    }

    pub fn body(&self) -> Body<'_> {
        match &self.payload {
            Payload::Text(text) => Body::Text(text),
            Payload::Opaque(Opacity::Binary, start) => Body::Binary(start),
            Payload::Opaque(Opacity::TooLarge, start) => Body::TextStart(start),
        }
    }

    pub fn opacity(&self) -> Option<Opacity> {
        match self.payload {
            Payload::Text(_) => None,
            Payload::Opaque(why, _) => Some(why),
        }
    }

    pub fn into_text(self) -> Result<Text, Opacity> {
        match self.payload {
            Payload::Text(text) => Ok(text),
            Payload::Opaque(why, _) => Err(why),
        }
    }

    /// Whether both are gzipped and hold the same bytes.
    pub fn is_recompression_of(&self, other: &Loaded) -> bool {
        let holds_same = || match (&self.payload, &other.payload) {
            (Payload::Text(own), Payload::Text(other)) => {
                own.encoding == other.encoding && own.as_str() == other.as_str()
            }
            (Payload::Opaque(_, own), Payload::Opaque(_, other)) => own == other,
            _ => false,
        };
        self.packing == Packing::Gunzipped && other.packing == Packing::Gunzipped && holds_same()
    }
}

/// `None` if the member is damaged, has anything after its end, or unpacks to too much. It then counts as binary.
pub fn gunzip(entry: &Entry, members: &Meter) -> Option<Vec<u8>> {
    if members.is_exceeded() {
        return None;
    }
    let limit = entry
        .size
        .saturating_mul(limits::UNPACK_RATIO)
        .clamp(limits::MEMBER_FLOOR, limits::TEXT_BYTES);
    let mut bytes = Vec::new();
    // If the entry itself cannot be read, hashing it as a binary gives that error.
    let outcome = entry.open().and_then(|packed| {
        flate2::read::MultiGzDecoder::new(packed)
            .take(limit + 1)
            .read_to_end(&mut bytes)
    });
    members.spend(bytes.len());
    bytes.shrink_to_fit();
    (outcome.is_ok() && bytes.len() as u64 <= limit).then_some(bytes)
}

/// An error says which side it is from.
pub fn on_each_side<T: Send>(
    entries: Pair<Option<&Entry>>,
    read: impl Fn(&Entry, Side) -> io::Result<T> + Sync,
) -> Result<Pair<Option<T>>, String> {
    let read_side = |side: Side| {
        let outcome = entries[side].map(|entry| read(entry, side)).transpose();
        outcome.map_err(|error| format!("the {side} file cannot be read: {error}"))
    };
    let sides = Pair::new(Side::Old, Side::New);
    let is_large =
        |entry: Option<&Entry>| entry.is_some_and(|entry| entry.size > WORTH_A_THREAD_BYTES);
    if entries.into_iter().all(is_large) {
        sides.map_both(read_side).transpose()
    } else {
        sides.map(read_side).transpose()
    }
}
