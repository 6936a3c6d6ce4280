//! Finds the comments and strings of a file in one quick pass. It is a good guess, not a parser.

use std::ops::Range;

use memchr::memmem;

use super::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// Python's triple-quoted strings too: nearly all are documentation.
    Comment,
    String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub bytes: Range<usize>,
    pub kind: RegionKind,
}

#[derive(Default)]
pub struct Regions(Vec<Region>);

impl Regions {
    pub(super) fn find(text: &str, language: Language) -> Self {
        let text = text.as_bytes();
        let mut offset = 0;
        let mut regions = Vec::new();
        let may_open = |byte: &u8| matches!(byte, b'"' | b'\'' | b'`' | b'/' | b'#');
        while let Some(skipped) = text
            .get(offset..)
            .and_then(|rest| rest.iter().position(may_open))
        {
            let start = offset + skipped;
            let region = opened_at(text, start, language);
            offset = start + region.map_or(1, |(_, length)| length);
            regions.extend(region.map(|(kind, _)| Region {
                bytes: start..offset,
                kind,
            }));
        }
        Regions(regions)
    }

    pub fn at(&self, offset: usize) -> Option<&Region> {
        let index = self.0.partition_point(|region| region.bytes.end <= offset);
        self.0
            .get(index)
            .filter(|region| region.bytes.start <= offset)
    }

    pub fn is_comment(&self, offset: usize) -> bool {
        self.at(offset)
            .is_some_and(|region| region.kind == RegionKind::Comment)
    }
}

/// The kind and length of the region that begins at `start`, if one does.
fn opened_at(text: &[u8], start: usize, language: Language) -> Option<(RegionKind, usize)> {
    use Language::*;
    let (before, rest) = text.split_at(start);
    let line_comment = || {
        Some((
            RegionKind::Comment,
            memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
        ))
    };
    let until = |kind, opener: usize, closer: &[u8]| {
        Some((
            kind,
            memmem::find(&rest[opener..], closer)
                .map_or(rest.len(), |at| opener + at + closer.len()),
        ))
    };
    let string = |span| Some((RegionKind::String, quoted(rest, 1, span)));
    match (language, rest) {
        (Other, _) => None,
        (Python, [b'#', ..]) => line_comment(),
        (HashCommented, [b'#', ..]) if before.last().is_none_or(u8::is_ascii_whitespace) => {
            line_comment()
        }
        (Python, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            Some((RegionKind::Comment, quoted(rest, 3, Span::Lines)))
        }
        (JavaScript | Rust | Go | CLike, [b'/', b'/', ..]) => line_comment(),
        (JavaScript | Rust | Go | CLike, [b'/', b'*', ..]) => until(RegionKind::Comment, 2, b"*/"),
        (JavaScript, [b'/', ..]) if expects_value(before) => {
            Some((RegionKind::String, regular_expression(rest)?))
        }
        (JavaScript, [b'`', ..]) => string(Span::Lines),
        (Go, [b'`', ..]) => until(RegionKind::String, 1, b"`"),
        (Rust, [b'#', b'"', ..]) if before.ends_with(b"r") => until(RegionKind::String, 2, b"\"#"),
        (Rust, [b'"', ..]) if before.ends_with(b"r") => until(RegionKind::String, 1, b"\""),
        (Rust, [b'"', ..]) => string(Span::Lines),
        // Anything longer than a character is a lifetime.
        (Rust, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => string(Span::Line),
        (Rust, _) => None,
        (_, [b'"' | b'\'', ..]) => string(Span::Line),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Span {
    Line,
    Lines,
}

/// The length of a string that opens and closes with its first `quote_bytes`. One that is never closed
/// runs as far as it may, so that no byte is scanned twice.
fn quoted(text: &[u8], quote_bytes: usize, span: Span) -> usize {
    let quote = &text[..quote_bytes];
    let mut offset = quote_bytes;
    while let Some(skipped) = text
        .get(offset..)
        .and_then(|rest| memchr::memchr3(quote[0], b'\\', b'\n', rest))
    {
        offset += skipped;
        match text[offset] {
            b'\\' => offset += 2,
            b'\n' if span == Span::Line => return offset,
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

fn regular_expression(text: &[u8]) -> Option<usize> {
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
        Regions::find(text, language)
            .0
            .into_iter()
            .map(|region| &text[region.bytes])
            .collect()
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
