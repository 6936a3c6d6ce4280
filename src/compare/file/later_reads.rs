//! Reading a file after it was compared. A read that fails leaves its reason with the file.

use sha2::{Digest as _, Sha256};

use super::FileChange;
use crate::archive::Digest;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Encoding, Text};
use crate::code::{Body, FileType, Reading, Specimen};
use crate::compare::budget::Meter;
use crate::compare::content::{self, Content};
use crate::compare::loaded::{Loaded, gunzip, on_each_side};
use crate::compare::texts::Texts;
use crate::compare::unread::Unread;

impl FileChange {
    /// Its texts, or why there are none. Reads the file again unless they were kept.
    pub fn read(&self) -> Result<Texts, Unread> {
        match &self.content {
            Content::Opaque { why, .. } => Err(Unread::Opaque(*why)),
            Content::Unreadable(reason) => Err(Unread::Failed(reason.clone())),
            Content::Text(change) => change
                .kept
                .clone()
                .map_or_else(|| self.read_again(change.is_shown), Ok),
            Content::Same | Content::Recompressed => self.read_again(Pair::new(true, true)),
        }
    }

    /// The other side may come out empty.
    pub fn read_side(&self, side: Side) -> Result<Texts, Unread> {
        match self.content {
            Content::Same => self.read_again(Pair::from_fn(|own| own == side)),
            _ => self.read(),
        }
    }

    /// The same as `read`, on this thread alone.
    pub(in crate::compare) fn read_here(&self) -> Result<Texts, Unread> {
        if matches!(&self.content, Content::Text(change) if change.kept.is_some()) {
            return self.read();
        }
        let text = |side: Side| {
            let one = self.read_again(Pair::from_fn(|own| own == side))?;
            Ok(Text::of_decoded(one[side].as_str().to_owned()))
        };
        Ok(content::with_languages(
            Pair::from_fn(text).transpose()?,
            self.types(),
        ))
    }

    /// All of one side, gunzipped where it can be. The caller has checked its size.
    pub fn bytes(&self, side: Side) -> Result<Option<Vec<u8>>, String> {
        let Some(entry) = self.entries()[side] else {
            return Ok(None);
        };
        let unpacked = self.is_gzipped[side]
            .then(|| gunzip(entry, &Meter::new(u64::MAX)))
            .flatten();
        let bytes = unpacked.map_or_else(|| entry.read(), Ok);
        bytes.map(Some).map_err(|error| {
            self.fail(format!("the {side} file cannot be read: {error}"))
                .to_owned()
        })
    }

    fn read_again(&self, is_shown: Pair<bool>) -> Result<Texts, Unread> {
        let entries = Pair::from_fn(|side| self.entries()[side].filter(|_| is_shown[side]));
        let unlimited = Meter::new(u64::MAX);
        let loaded = on_each_side(entries, |entry, side| {
            Loaded::read(entry, self.is_run[side], &unlimited)
        })
        .map_err(|reason| Unread::Failed(self.fail(reason).to_owned()))?;
        let texts = loaded
            .map(|loaded| loaded.map_or(Ok(Text::default()), Loaded::into_text))
            .transpose();
        Ok(content::with_languages(
            texts.map_err(Unread::Opaque)?,
            self.types(),
        ))
    }

    /// For showing it: `None` if its facts already say why there are no lines.
    pub fn texts(&self) -> Result<Option<Texts>> {
        match (self.read(), &self.content) {
            (Ok(texts), _) => Ok(Some(texts)),
            (Err(_), Content::Unreadable(_)) | (Err(Unread::Opaque(_) | Unread::Embedded), _) => {
                Ok(None)
            }
            (Err(Unread::Failed(reason)), _) => Err(Error::about(self.path(), reason)),
        }
    }

    /// Of the bytes in the package, from memory where they are still there.
    pub fn digest(&self, side: Side) -> Result<Option<Digest>> {
        let Some(entry) = self.entries()[side] else {
            return Ok(None);
        };
        match &self.content {
            Content::Opaque { digests, .. } => return Ok(digests[side]),
            Content::Text(change) if change.is_shown[side] && !self.is_gzipped[side] => {
                if let Some(texts) = &change.kept
                    && texts[side].encoding == Encoding::Utf8
                {
                    return Ok(Some(Sha256::digest(texts[side].as_str()).into()));
                }
            }
            _ => {}
        }
        entry.digest().map(Some).map_err(|error| {
            Error::about(
                self.path(),
                self.fail(format!("the {side} file cannot be read: {error}")),
            )
        })
    }

    pub(super) fn sniff(&self, side: Side) -> Option<FileType> {
        let entry = self.entries()[side]?;
        let start = entry
            .read_start(limits::SNIFF_BYTES as u64)
            .unwrap_or_else(|error| {
                // It goes by its name then.
                self.fail(format!("the {side} file cannot be read: {error}"));
                Vec::new()
            });
        let reading = Reading::of(&entry.path, self.is_run[side], &start);
        let body = if text::looks_binary(&start) && !reading.holds_script(&start) {
            Body::Binary(&start)
        } else {
            Body::TextStart(&start)
        };
        Some(FileType::of(Specimen {
            entry,
            is_entry_point: self.is_run[side],
            body,
        }))
    }

    /// Returns the first reason that was given.
    fn fail(&self, reason: String) -> &str {
        self.late_failure.get_or_init(|| reason)
    }
}
