//! Whether bytes are read as text. An interpreter passes over odd bytes, so they must not hide a script.

use bstr::ByteSlice;
use bytes::Bytes;

use super::{Language, magic};
use crate::base::path::EntryPath;
use crate::base::text::{self, Text};

const SCRIPT_NAMES: [&str; 4] = ["Makefile", "GNUmakefile", "Rakefile", "configure"];
/// Their interpreters and compilers obey a BOM.
const UTF16_EXTENSIONS: [&str; 10] = [
    "ps1", "psm1", "vbs", "cs", "c", "h", "cc", "cpp", "cxx", "hpp",
];
const BOMS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
const COMMENT_OPENERS: [&[u8]; 3] = [b"#", b"//", b"/*"];
/// Random data has a whole printable line of this length once in 15 MB.
const READABLE_LINE_BYTES: usize = 6;
/// And this many printable bytes in a row once in 600 MB.
const READABLE_RUN_BYTES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Nothing is known to run it.
    Data,
    /// For an interpreter that takes one byte at a time.
    Script,
    /// Named for an interpreter that knows UTF-16.
    WideScript,
    /// Named so too, but the manifest may hand it to any interpreter.
    WideEntryPoint,
}

impl Reading {
    pub fn of(path: &EntryPath, is_entry_point: bool, start: &[u8]) -> Self {
        let extension = path.extension();
        let is_named_script = Language::of_extension(&extension).is_some()
            || SCRIPT_NAMES
                .iter()
                .any(|name| name.as_bytes() == path.file_name());
        match (
            UTF16_EXTENSIONS.contains(&extension.as_str()),
            is_entry_point,
        ) {
            (true, true) => Reading::WideEntryPoint,
            (true, false) => Reading::WideScript,
            _ if is_entry_point || is_named_script || without_bom(start).starts_with(b"#!") => {
                Reading::Script
            }
            _ => Reading::Data,
        }
    }

    /// False if the start of a file settles that it is binary.
    pub fn may_be_text(self, start: &[u8]) -> bool {
        let may_be_script = || {
            opens_with_comment(start)
                || !magic::has_signature(start)
                || (is_mostly_readable(start) && !magic::is_compiled(start))
        };
        !text::looks_binary(start) || (self != Reading::Data && may_be_script())
    }

    /// For bytes that look binary: whether they can run, and have something to read.
    pub fn holds_script(self, bytes: &[u8]) -> bool {
        self.may_be_text(bytes)
            && (opens_with_comment(bytes) || has_readable_line(bytes) || has_readable_run(bytes))
    }

    pub fn decode(self, bytes: Bytes) -> Text {
        let could_hide_lines = match self {
            Reading::Data | Reading::WideScript => false,
            Reading::Script => text::is_wide_utf16(&bytes),
            Reading::WideEntryPoint => text::is_wide_utf16(&bytes) && has_readable_line(&bytes),
        };
        if could_hide_lines {
            Text::decode_bytewise(bytes)
        } else {
            Text::decode(bytes)
        }
    }
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    BOMS.iter()
        .find_map(|bom| bytes.strip_prefix(*bom))
        .unwrap_or(bytes)
}

/// `#!` is one.
fn opens_with_comment(bytes: &[u8]) -> bool {
    let start = without_bom(bytes).trim_ascii_start();
    COMMENT_OPENERS
        .iter()
        .any(|opener| start.starts_with(opener))
}

fn is_printable(byte: &u8) -> bool {
    matches!(byte, b'\t' | b' '..=b'~')
}

/// Two thirds of it. Of packed data less than half is.
fn is_mostly_readable(bytes: &[u8]) -> bool {
    let invalid: usize = <[u8]>::utf8_chunks(bytes)
        .map(|chunk| chunk.invalid().len())
        .sum();
    3 * (invalid + text::odd_controls(bytes)) <= bytes.len()
}

fn has_readable_line(bytes: &[u8]) -> bool {
    bytes
        .lines()
        .any(|line| line.len() >= READABLE_LINE_BYTES && line.iter().all(is_printable))
}

fn has_readable_run(bytes: &[u8]) -> bool {
    bytes
        .split(|byte| !is_printable(byte))
        .any(|run| run.len() >= READABLE_RUN_BYTES)
}
