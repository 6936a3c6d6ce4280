//! What a binary file is, by its first bytes.

use std::fmt;
use std::ops::Range;

/// The DOS header that a Windows executable begins with. It always has a NUL, and text has none.
const DOS_HEADER_BYTES: usize = 64;
/// The header of a real program has a NUL this early.
const PROGRAM_START_BYTES: usize = 9;
/// Where a tar header says `ustar`.
const TAR_MAGIC: Range<usize> = 257..262;

pub const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b\x08";
/// Common images, fonts, sounds and databases.
const DATA_SIGNATURES: [&[u8]; 11] = [
    b"\x89PNG\r\n\x1a\n",
    b"\xff\xd8\xff",
    b"GIF87a",
    b"GIF89a",
    b"RIFF",
    b"wOFF",
    b"wOF2",
    b"OTTO\0",
    b"\0\x01\0\0\0",
    b"OggS\0",
    b"SQLite format 3\0",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]

pub enum Magic {
    Elf,
    MachO,
    Windows,
    StaticLibrary,
    WebAssembly,
    Archive,
}

impl Magic {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x7f, b'E', b'L', b'F', ..] => Some(Magic::Elf),
            [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xfe, 0xed, 0xfa, 0xce | 0xcf, ..] => {
                Some(Magic::MachO)
            }
            // A Java class starts alike, but has its version, 45 or more, where this has a count.
            [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..30, ..] => Some(Magic::MachO),
            [b'M', b'Z', ..] if start.iter().take(DOS_HEADER_BYTES).any(|&byte| byte == 0) => {
                Some(Magic::Windows)
            }
            [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => Some(Magic::StaticLibrary),
            [0, b'a', b's', b'm', ..] => Some(Magic::WebAssembly),
            _ => is_archive(start).then_some(Magic::Archive),
        }
    }

    pub fn is_program(self) -> bool {
        self != Magic::Archive
    }

    pub fn is_native(self) -> bool {
        !matches!(self, Magic::WebAssembly | Magic::Archive)
    }
}

/// Whether it begins as a known binary format does. A gzip header does not count: it has room for lines of text.
pub(super) fn has_signature(start: &[u8]) -> bool {
    let is_known = Magic::of(start).is_some()
        || DATA_SIGNATURES
            .iter()
            .any(|signature| start.starts_with(signature));
    is_known && !start.starts_with(GZIP_SIGNATURE)
}

/// Whether more than its signature is that of compiled code, which may well be full of text.
pub(super) fn is_compiled(start: &[u8]) -> bool {
    match Magic::of(start) {
        None | Some(Magic::Archive) => false,
        Some(Magic::StaticLibrary) => true,
        Some(_) => start
            .iter()
            .take(PROGRAM_START_BYTES)
            .any(|&byte| byte == 0),
    }
}

fn is_archive(start: &[u8]) -> bool {
    let is_gzip = start.starts_with(GZIP_SIGNATURE);
    let is_zip = start.starts_with(b"PK\x03\x04");
    let is_xz = start.starts_with(b"\xfd7zXZ");
    let is_zstd = start.starts_with(b"\x28\xb5\x2f\xfd");
    let is_7z = start.starts_with(b"7z\xbc\xaf");
    let is_bzip2 = matches!(start, [b'B', b'Z', b'h', b'1'..=b'9', 0x31, ..]);
    let is_tar = start.get(TAR_MAGIC) == Some(b"ustar");
    is_gzip || is_zip || is_xz || is_zstd || is_7z || is_bzip2 || is_tar
}

impl fmt::Display for Magic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Magic::Elf => "ELF executable",
            Magic::MachO => "Mach-O executable",
            Magic::Windows => "Windows executable",
            Magic::StaticLibrary => "static library",
            Magic::WebAssembly => "WebAssembly module",
            Magic::Archive => "archive",
        })
    }
}
