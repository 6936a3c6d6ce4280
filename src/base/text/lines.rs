//! A decoded file, indexed by line.

use std::fmt;

use bytes::Bytes;
use bytestring::ByteString;

use super::decode::{Encoding, decode, decode_bytewise};

/// Lines are numbered from 0 and end at `\n` alone, as in git.
#[derive(Debug, Default)]
pub struct Text {
    content: ByteString,
    /// The offset just past each line.
    ends: Vec<u32>,
    pub encoding: Encoding,
    /// `None` if no line has an end.
    pub line_ends: Option<LineEnds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnds {
    Lf,
    CrLf,
    Mixed,
}

impl LineEnds {
    fn of(ends: usize, with_cr: usize) -> Option<Self> {
        if ends == 0 {
            None
        } else if with_cr == 0 {
            Some(LineEnds::Lf)
        } else if with_cr == ends {
            Some(LineEnds::CrLf)
        } else {
            Some(LineEnds::Mixed)
        }
    }
}

impl fmt::Display for LineEnds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            LineEnds::Lf => "LF",
            LineEnds::CrLf => "CRLF",
            LineEnds::Mixed => "mixed",
        })
    }
}

impl Text {
    /// `bytes` is at most `limits::TEXT_BYTES` long, so offsets fit in 32 bits.
    pub fn decode(bytes: impl Into<Bytes>) -> Self {
        Text::indexed(decode(bytes.into()))
    }

    /// The same, but never as UTF-16.
    pub fn decode_bytewise(bytes: Bytes) -> Self {
        Text::indexed(decode_bytewise(bytes))
    }

    pub fn of_decoded(content: String) -> Self {
        Text::indexed((content.into(), Encoding::Utf8))
    }

    fn indexed((content, encoding): (ByteString, Encoding)) -> Self {
        let bytes = &content.as_bytes()[..];
        let mut ends: Vec<u32> = memchr::memchr_iter(b'\n', bytes)
            .map(|newline| newline as u32 + 1)
            .collect();
        let with_cr = memchr::memchr_iter(b'\r', bytes)
            .filter(|&at| bytes.get(at + 1) == Some(&b'\n'))
            .count();
        let line_ends = LineEnds::of(ends.len(), with_cr);
        if !bytes.is_empty() && !bytes.ends_with(b"\n") {
            ends.push(bytes.len() as u32);
        }
        ends.shrink_to_fit();
        Text {
            content,
            ends,
            encoding,
            line_ends,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn memory_bytes(&self) -> usize {
        self.content.len() + size_of_val(&self.ends[..])
    }

    pub fn line_count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// Where a line begins; the length of the text for a line past the end.
    pub fn offset_of(&self, line: u32) -> usize {
        let Some(before) = line.checked_sub(1) else {
            return 0;
        };
        self.ends
            .get(before as usize)
            .map_or(self.content.len(), |&end| end as usize)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.ends.partition_point(|&end| end as usize <= offset) as u32
    }

    /// A line with its end. Empty past the last line.
    pub fn whole_line(&self, line: u32) -> &str {
        &self.content[self.offset_of(line)..self.offset_of(line.saturating_add(1))]
    }

    /// A line without its `\n`. A `\r` before that stays.
    pub fn line(&self, line: u32) -> &str {
        let whole = self.whole_line(line);
        whole.strip_suffix('\n').unwrap_or(whole)
    }

    pub fn whole_lines(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.line_count()).map(|line| self.whole_line(line).as_bytes())
    }

    pub fn lacks_newline_after(&self, line: u32) -> bool {
        line + 1 == self.line_count() && !self.content.ends_with('\n')
    }
}

impl From<&str> for Text {
    fn from(content: &str) -> Self {
        Text::decode(content.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_found_by_number_and_offset() {
        let text = Text::from("a\r\n\nlast");
        assert_eq!(
            [0, 1, 2, 3].map(|line| text.line(line)),
            ["a\r", "", "last", ""]
        );
        assert_eq!(
            [0, 2, 3, 4].map(|offset| text.line_at(offset)),
            [0, 0, 1, 2]
        );
        assert_eq!(text.line_ends, Some(LineEnds::Mixed));
        assert!(text.lacks_newline_after(2));
    }
}
