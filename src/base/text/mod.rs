//! Bytes to text, and text to something that is safe to show.

mod decode;
mod escape;
mod lines;
mod numbers;
mod rendering;

pub use decode::{Encoding, is_wide_utf16, looks_binary, odd_controls, with_stray_bytes};
pub use escape::{escape, escape_code, hidden_characters, is_invisible, stray_byte};
pub use lines::{LineEnds, Text};
pub use numbers::{counted, grouped, hex, size};
pub use rendering::{Margins, Rendering};

use super::error::{Error, Result};

/// At most `characters` of `text`, with an ellipsis if that is not all.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A line without its `\n` or `\r\n`.
pub fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n")
        .or_else(|| line.strip_suffix(b"\n"))
        .unwrap_or(line)
}

/// A lockfile or a settings file, however it was saved: decoded, and with LF for every line end.
pub fn tidied(bytes: Vec<u8>) -> String {
    decode::decode(bytes.into())
        .0
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// A settings file. An error names its line.
pub fn parse_toml<T: serde::de::DeserializeOwned>(
    bytes: Vec<u8>,
    name: impl std::fmt::Display,
) -> Result<T> {
    let text = Text::from(&*tidied(bytes));
    toml::from_str(text.as_str()).map_err(|error| {
        let line = error.span().map_or(0, |span| text.line_at(span.start)) + 1;
        Error::about(format!("{name}, line {line}"), error.message())
    })
}

/// One of the program's own patterns. They match bytes, which compiles many times faster than Unicode.
pub fn pattern(source: &str) -> regex::bytes::Regex {
    regex::bytes::RegexBuilder::new(source)
        .unicode(false)
        .build()
        .expect("the tests compile every built-in pattern")
}
