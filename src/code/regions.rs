//! Finds the comments and strings of a file in one quick pass. It is a good guess, not a parser.

use std::ops::Range;

use memchr::memmem;

use super::Language;
use crate::base::ranges::widened;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RegionKind {
    /// Python's triple-quoted strings too: nearly all are documentation.
    Comment,
    String,
}

/// In order. Offsets are narrow, because a text can hold a region for every two bytes.
#[derive(Default)]
pub struct Regions {
    comments: Vec<Range<u32>>,
    strings: Vec<Range<u32>>,
}

impl Regions {
    pub(super) fn find(text: &str, language: Language) -> Self {
        let text = text.as_bytes();
        let mut offset = 0;
        let mut regions = Regions::default();
        let may_open = |byte: &u8| matches!(byte, b'"' | b'\'' | b'`' | b'/' | b'#');
        while let Some(skipped) = text
            .get(offset..)
            .and_then(|rest| rest.iter().position(may_open))
        {
            let start = offset + skipped;
            if let Some((kind, length)) = opened_at(text, start, language) {
                offset = start + length;
                let of_kind = match kind {
                    RegionKind::Comment => &mut regions.comments,
                    RegionKind::String => &mut regions.strings,
                };
                of_kind.push(start as u32..offset as u32);
            } else {
                offset = start + 1;
            }
        }
        regions.comments.shrink_to_fit();
        regions.strings.shrink_to_fit();
        regions
    }

    /// The bytes of the comment or string that holds this one.
    pub fn at(&self, offset: usize) -> Option<Range<usize>> {
        holding(&self.comments, offset).or_else(|| holding(&self.strings, offset))
    }

    pub fn is_comment(&self, offset: usize) -> bool {
        holding(&self.comments, offset).is_some()
    }
}

fn holding(regions: &[Range<u32>], offset: usize) -> Option<Range<usize>> {
    let next = regions.get(regions.partition_point(|region| region.end as usize <= offset))?;
    Some(widened(next)).filter(|region| region.contains(&offset))
}

/// The kind and length of the region that begins at `start`, if one does.
fn opened_at(text: &[u8], start: usize, language: Language) -> Option<(RegionKind, usize)> {
    use Language::{CLike, Go, HashCommented, JavaScript, Other, Python, Rust};
    let (before, rest) = text.split_at(start);
    let comment = |length| Some((RegionKind::Comment, length));
    let string = |length| Some((RegionKind::String, length));
    match (language, rest) {
        (Other, _) => None,
        (Python, [b'#', ..]) => comment(line_length(rest)),
        (HashCommented, [b'#', ..]) if before.last().is_none_or(u8::is_ascii_whitespace) => {
            comment(line_length(rest))
        }
        (Python, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            comment(quoted(rest, 3, StringReach::Lines))
        }
        (JavaScript | Rust | Go | CLike, [b'/', b'/', ..]) => comment(line_length(rest)),
        (JavaScript | Rust | Go | CLike, [b'/', b'*', ..]) => comment(enclosed(rest, b"/*", b"*/")),
        (JavaScript, [b'/', ..]) if expects_value(before) => string(regular_expression(rest)?),
        (JavaScript, [b'`', ..]) => string(quoted(rest, 1, StringReach::Lines)),
        (Go, [b'`', ..]) => string(enclosed(rest, b"`", b"`")),
        (Rust, [b'#', b'"', ..]) if before.ends_with(b"r") => {
            string(enclosed(rest, b"#\"", b"\"#"))
        }
        (Rust, [b'"', ..]) if before.ends_with(b"r") => string(enclosed(rest, b"\"", b"\"")),
        (Rust, [b'"', ..]) => string(quoted(rest, 1, StringReach::Lines)),
        // Anything longer than a character is a lifetime.
        (Rust, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => {
            string(quoted(rest, 1, StringReach::Line))
        }
        (Rust, _) => None,
        (_, [b'"' | b'\'', ..]) => string(quoted(rest, 1, StringReach::Line)),
        _ => None,
    }
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The length of a region that begins with `opener` and knows no escapes.
fn enclosed(text: &[u8], opener: &[u8], closer: &[u8]) -> usize {
    memmem::find(&text[opener.len()..], closer)
        .map_or(text.len(), |inside| opener.len() + inside + closer.len())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StringReach {
    Line,
    Lines,
}

/// The length of a string that opens and closes with its first `quote_bytes`. One that is never closed
/// runs as far as it may, so that no byte is scanned twice.
fn quoted(text: &[u8], quote_bytes: usize, reach: StringReach) -> usize {
    let quote = &text[..quote_bytes];
    let mut offset = quote_bytes;
    while let Some(skipped) = text
        .get(offset..)
        .and_then(|rest| memchr::memchr3(quote[0], b'\\', b'\n', rest))
    {
        offset += skipped;
        match text[offset] {
            b'\\' => offset += 2,
            b'\n' if reach == StringReach::Line => return offset,
            _ if text[offset..].starts_with(quote) => return offset + quote_bytes,
            _ => offset += 1,
        }
    }
    text.len()
}

/// Whether a slash here starts a regular expression rather than a division.
fn expects_value(before: &[u8]) -> bool {
    let before = before.trim_ascii_end();
    before
        .last()
        .is_none_or(|last| b"(,=:[!&|?{;>".contains(last))
        || before.ends_with(b"return")
}

/// Its length, if it closes on this line.
fn regular_expression(text: &[u8]) -> Option<usize> {
    /// Looking further from each slash of a minified line would take quadratic time.
    const LONGEST: usize = 400;
    let mut offset = 1;
    let mut in_class = false;
    while offset < LONGEST {
        match text.get(offset)? {
            b'\n' => return None,
            b'\\' => offset += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(offset + 1),
            _ => {}
        }
        offset += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, language: Language) -> Vec<&str> {
        let Regions { comments, strings } = Regions::find(text, language);
        let mut all = [comments, strings].concat();
        all.sort_by_key(|region| region.start);
        all.iter().map(|region| &text[widened(region)]).collect()
    }

    #[test]
    fn openers_inside_other_regions_open_nothing() {
        assert_eq!(
            found("a = '#' # it's\n'''x\n\"y'''", Language::Python),
            ["'#'", "# it's", "'''x\n\"y'''"]
        );
        assert_eq!(
            found("x = /[/`]\\/*/; a / b /* c */", Language::JavaScript),
            ["/[/`]\\/*/", "/* c */"]
        );
        assert_eq!(
            found("fn f<'a>(c: &'a u8) { '\"' } // end", Language::Rust),
            ["'\"'", "// end"]
        );
    }
}
