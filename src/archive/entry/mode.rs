//! What an entry's permissions say: the part that git records, and the risky rest.

use std::fmt;

/// The one permission that git records.
const OWNER_MAY_RUN: u32 = 0o100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    File,
    Executable,
    /// Its content is its target.
    Symlink,
}

impl Mode {
    pub(in crate::archive) fn from_permissions(bits: u32) -> Self {
        if bits & OWNER_MAY_RUN == 0 {
            Mode::File
        } else {
            Mode::Executable
        }
    }
}

/// As git writes it.
impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Mode::File => "100644",
            Mode::Executable => "100755",
            Mode::Symlink => "120000",
        })
    }
}

const SETUID: u32 = 0o4000;
const SETGID: u32 = 0o2000;
const ALL_MAY_WRITE: u32 = 0o002;

/// The permissions that give others a hold on an installed file. A `Mode` has no place for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Privileges(u32);

impl Privileges {
    pub const NONE: Privileges = Privileges(0);

    pub(in crate::archive) fn from_permissions(bits: u32) -> Self {
        Privileges(bits & (SETUID | SETGID | ALL_MAY_WRITE))
    }

    pub(in crate::archive) fn with(self, other: Privileges) -> Self {
        Privileges(self.0 | other.0)
    }

    /// Only setuid and setgid, with which a program runs as someone else.
    pub fn of_identity(self) -> Self {
        Privileges(self.0 & (SETUID | SETGID))
    }

    pub fn exceeds(self, other: Privileges) -> bool {
        self.0 & !other.0 != 0
    }
}

impl fmt::Display for Privileges {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = [
            (SETUID, "setuid"),
            (SETGID, "setgid"),
            (ALL_MAY_WRITE, "world-writable"),
        ]
        .into_iter()
        .filter(|(bit, _)| self.0 & bit != 0)
        .map(|(_, name)| name)
        .collect();
        if names.is_empty() {
            out.write_str("ordinary")
        } else {
            out.write_str(&names.join(", "))
        }
    }
}
