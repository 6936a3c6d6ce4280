//! What a binary file is, by its first bytes.

use std::fmt;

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
    pub(super) fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x7f, b'E', b'L', b'F', ..] => Some(Magic::Elf),
            [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xfe, 0xed, 0xfa, 0xce | 0xcf, ..] => {
                Some(Magic::MachO)
            }
            // A Java class starts alike, but has its version, 45 or more, where this has a count.
            [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..30, ..] => Some(Magic::MachO),
            [b'M', b'Z', rest @ ..] if rest.iter().take(62).any(|&byte| byte == 0) => {
                Some(Magic::Windows)
            }
            [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => Some(Magic::StaticLibrary),
            [0, b'a', b's', b'm', ..] => Some(Magic::WebAssembly),
            [b'P', b'K', 3, 4, ..]
            | [0xfd, b'7', b'z', b'X', b'Z', ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Magic::Archive),
            [b'7', b'z', 0xbc, 0xaf, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x31, ..] => {
                Some(Magic::Archive)
            }
            _ => (start.get(257..262) == Some(b"ustar")).then_some(Magic::Archive),
        }
    }

    pub fn is_native(self) -> bool {
        !matches!(self, Magic::WebAssembly | Magic::Archive)
    }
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
