//! Reads one version of a file, as far as that is worth it.

use std::io::{self, Read};

use crate::archive::Entry;
use crate::base::limits;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Text};
use crate::code::Body;

/// Up to this size a file is read at once. Of a larger one, the start says whether the rest is needed.
const SMALL_BYTES: u64 = 256 * 1024;
const WORTH_A_THREAD_BYTES: u64 = 32 << 20;
const GZIP_SIGNATURE: [u8; 3] = [0x1f, 0x8b, 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    Binary,
    TooLarge,
}

pub struct Loaded {
    pub payload: Payload,
    pub is_gunzipped: bool,
}

pub enum Payload {
    Text(Text),
    /// All of a gunzipped member; else perhaps only the start.
    Opaque(Opacity, Vec<u8>),
}

impl Loaded {
    pub fn read(entry: &Entry) -> io::Result<Self> {
        let is_small = entry.size <= SMALL_BYTES;
        let start = entry.read_start(if is_small {
            entry.size
        } else {
            limits::SNIFF_BYTES as u64
        })?;
        if start.starts_with(&GZIP_SIGNATURE)
            && let Some(bytes) = gunzip(entry)
        {
            return Ok(Loaded {
                payload: Payload::of(bytes),
                is_gunzipped: true,
            });
        }
        let payload = if is_small || text::looks_binary(&start) {
            Payload::of(start)
        } else if entry.size > limits::TEXT_BYTES {
            Payload::Opaque(Opacity::TooLarge, start)
        } else {
            Payload::of(entry.read()?)
        };
        Ok(Loaded {
            payload,
            is_gunzipped: false,
        })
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

    pub fn into_text(self) -> Option<Text> {
        match self.payload {
            Payload::Text(text) => Some(text),
            Payload::Opaque(..) => None,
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
        self.is_gunzipped && other.is_gunzipped && holds_same()
    }
}

impl Payload {
    fn of(bytes: Vec<u8>) -> Self {
        let has_too_many_lines = || {
            bytes.len() > limits::TEXT_LINES
                && memchr::memchr_iter(b'\n', &bytes).count() > limits::TEXT_LINES
        };
        if text::looks_binary(&bytes) {
            Payload::Opaque(Opacity::Binary, bytes)
        } else if has_too_many_lines() {
            Payload::Opaque(Opacity::TooLarge, bytes)
        } else {
            Payload::Text(Text::decode(bytes))
        }
    }
}

/// `None` if the member is damaged, has anything after its end, or unpacks to too much. It then counts as binary.
fn gunzip(entry: &Entry) -> Option<Vec<u8>> {
    let limit = entry
        .size
        .saturating_mul(limits::UNPACK_RATIO)
        .clamp(limits::MEMBER_FLOOR, limits::TEXT_BYTES);
    let mut bytes = Vec::new();
    flate2::read::MultiGzDecoder::new(entry.open().ok()?)
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .ok()?;
    (bytes.len() as u64 <= limit).then_some(bytes)
}

/// An error says which side it is from.
pub fn on_each_side<T: Send>(
    entries: Pair<Option<&Entry>>,
    read: impl Fn(&Entry) -> io::Result<T> + Sync,
) -> Result<Pair<Option<T>>, String> {
    let read_side = |side: Side| {
        let outcome = entries[side].map(&read).transpose();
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
