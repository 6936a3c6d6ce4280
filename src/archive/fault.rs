//! Why an input cannot be opened.

use std::io;

use crate::base::error::Error;
use crate::base::{limits, text};

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{}", describe(.0))]
    Io(#[from] io::Error),
    #[error("it is too large for memory, and the temporary folder {} cannot be used: {}", std::env::temp_dir().display(), crate::base::folders::why_unusable(.0))]
    NoTemporaryFile(io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is an HTML page, not an archive")]
    HtmlPage,
    #[error("it is named like an archive, but is not a zip or tar archive")]
    NotAnArchive,
    #[error("the archive is truncated")]
    Truncated,
    #[error("the archive is damaged: {0}")]
    Damaged(String),
    #[error("the archive is encrypted")]
    Encrypted,
    #[error(
        "it has more than {} entries, which is the limit",
        text::grouped(limits::ENTRIES)
    )]
    TooManyEntries,
    #[error("it unpacks to more than {}, which is the limit", text::size(*.0))]
    TooLarge(u64),
    #[error(
        "an entry's name is longer than {} bytes, which is the limit",
        text::grouped(limits::NAME_BYTES)
    )]
    NameTooLong,
    #[error(
        "an entry's header is larger than {}, which is the limit",
        text::size(limits::EXTENDED_HEADER_BYTES)
    )]
    HeaderTooLarge,
}

fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".to_owned(),
        _ => error.to_string(),
    }
}

impl Fault {
    /// For an error that a decompressor gave.
    pub fn from_stream(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Fault::Truncated,
            _ => Fault::Damaged(error.to_string()),
        }
    }

    pub fn about(self, input: impl std::fmt::Display) -> Error {
        let error = Error::about(input, &self);
        match self {
            Fault::Empty | Fault::Truncated | Fault::Damaged(_) | Fault::NotAnArchive => {
                error.with_hint("Download it again")
            }
            Fault::NoTemporaryFile(_) => {
                error.with_hint("Set TMPDIR to a writable folder that has room")
            }
            Fault::HtmlPage => {
                error.with_hint("The download probably failed; check its address and sign-in")
            }
            Fault::Encrypted => {
                error.with_hint("Unpack it with its password and compare the folder")
            }
            Fault::TooLarge(_) => {
                error.with_hint("If that is expected, raise the limit with --max-unpacked SIZE")
            }
            _ => error,
        }
    }
}
