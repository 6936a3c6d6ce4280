//! Writes JSON that is safe on a terminal, a line to a package and a file, without holding it all.

use std::cell::RefCell;
use std::io::{self, Write};
use std::iter;

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::report::stop::Stop;

pub fn write(value: &impl Serialize, out: impl Write) -> Result<(), Stop> {
    let mut serializer = serde_json::Serializer::with_formatter(out, SafeLines::default());
    value.serialize(&mut serializer).map_err(|error| {
        if error.is_io() {
            Stop::Write(error.into())
        } else {
            Stop::Read(Error::new(error.to_string()))
        }
    })
}

/// A value that was written ahead of its turn, on another thread or before its archives were closed.
/// It passes through serde as bytes, which `write` copies as they are.
pub struct Rendered(pub Vec<u8>);

impl Rendered {
    pub fn of(value: &impl Serialize) -> Result<Self, Stop> {
        let mut json = Vec::new();
        write(value, &mut json)?;
        Ok(Rendered(json))
    }
}

impl Serialize for Rendered {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

type RenderedBatch = Result<Vec<Rendered>>;

/// An array whose elements are made, a batch at a time, while it is written. It can be written once.
pub struct Streamed<'a>(RefCell<Box<dyn Iterator<Item = RenderedBatch> + 'a>>);

impl<'a> Streamed<'a> {
    pub fn new(batches: impl Iterator<Item = RenderedBatch> + 'a) -> Self {
        Streamed(RefCell::new(Box::new(batches)))
    }
}

impl Default for Streamed<'_> {
    fn default() -> Self {
        Streamed::new(iter::empty())
    }
}

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        for batch in &mut *self.0.borrow_mut() {
            for element in batch.map_err(|error| S::Error::custom(error.message))? {
                array.serialize_element(&element)?;
            }
        }
        array.end()
    }
}

/// The marks of an array, with the line breaks that go with them.
#[derive(Clone, Copy)]
struct JsonPunctuation {
    open: &'static str,
    before_first: &'static str,
    between: &'static str,
    close: &'static str,
}

impl JsonPunctuation {
    const COMPACT: Self = JsonPunctuation {
        open: "[",
        before_first: "",
        between: ",",
        close: "]",
    };

    fn of_key(key: &str) -> Self {
        match key {
            "packages" => JsonPunctuation {
                open: "[\n",
                before_first: "",
                between: ",\n",
                close: "\n]",
            },
            "files" => JsonPunctuation {
                open: "[",
                before_first: "\n",
                between: ",\n",
                close: "]",
            },
            _ => Self::COMPACT,
        }
    }
}

#[derive(Default)]
struct SafeLines {
    /// The latest one.
    key: String,
    is_in_key: bool,
    /// Those that are open, the innermost last.
    arrays: Vec<JsonPunctuation>,
}

impl Formatter for SafeLines {
    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        self.key.clear();
        self.is_in_key = true;
        out.write_all(if is_first { b"" } else { b"," })
    }

    fn end_object_key<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_in_key = false;
        Ok(())
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        let array = JsonPunctuation::of_key(&self.key);
        self.arrays.push(array);
        out.write_all(array.open.as_bytes())
    }

    fn begin_array_value<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        let array = self.arrays.last().unwrap_or(&JsonPunctuation::COMPACT);
        let mark = if is_first {
            array.before_first
        } else {
            array.between
        };
        out.write_all(mark.as_bytes())
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        let array = self.arrays.pop().unwrap_or(JsonPunctuation::COMPACT);
        out.write_all(array.close.as_bytes())
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if self.is_in_key {
            self.key.push_str(fragment);
        }
        write_visibly(fragment, out)
    }

    fn write_byte_array<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        rendered: &[u8],
    ) -> io::Result<()> {
        out.write_all(rendered)
    }
}

/// What a terminal would act on or hide becomes a JSON escape, which loses nothing.
/// A byte that is not UTF-8 has no such escape, and is written as on screen.
fn write_visibly<W: ?Sized + Write>(fragment: &str, out: &mut W) -> io::Result<()> {
    let bytes = fragment.as_bytes();
    let mut copied = 0;
    for (offset, hidden) in text::hidden_characters(fragment) {
        out.write_all(&bytes[copied..offset])?;
        copied = offset + hidden.len_utf8();
        if text::stray_byte(hidden).is_some() {
            out.write_all(text::escape(&fragment[offset..copied]).as_bytes())?;
        } else {
            for unit in hidden.encode_utf16(&mut [0; 2]) {
                write!(out, "\\u{unit:04x}")?;
            }
        }
    }
    out.write_all(&bytes[copied..])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn written(value: &impl Serialize) -> String {
        String::from_utf8(Rendered::of(value).unwrap().0).unwrap()
    }

    #[test]
    fn packages_and_files_start_lines() {
        let package = json!({ "facts": ["files", []], "files": [1, 2] });
        assert_eq!(
            written(&json!({ "packages": [package, { "files": [] }] })),
            "{\"packages\":[\n{\"facts\":[\"files\",[]],\"files\":[\n1,\n2]},\n{\"files\":[]}\n]}"
        );
    }

    #[test]
    fn hidden_characters_are_escaped_and_read_back() {
        let text = "a\u{202e}\"\u{e0041}\x7f 👩\u{200d}💻";
        let json = written(&text);
        assert_eq!(json, "\"a\\u202e\\\"\\udb40\\udc41\\u007f 👩\u{200d}💻\"");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn a_failure_to_read_is_told_from_a_failure_to_write() {
        let unreadable = Streamed::new(iter::once(Err(Error::new("a.js: gone"))));
        let stop = write(&unreadable, io::sink());
        assert!(matches!(stop, Err(Stop::Read(error)) if error.message == "a.js: gone"));
        let stop = write(&"too long", &mut [0; 2][..]);
        assert!(
            matches!(stop, Err(Stop::Write(error)) if error.kind() == io::ErrorKind::WriteZero)
        );
    }
}
