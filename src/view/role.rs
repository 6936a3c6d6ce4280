//! What a piece of text is for. A front end turns that into a colour or a class.

use serde::Deserialize;

use super::highlight::SyntaxClass;
use crate::analysis::findings::Severity;
use crate::compare::Status;

/// Where a span has several roles, a later one lies over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    // What a whole row is.
    Bar,
    AddedLine,
    RemovedLine,
    TwinAddedLine,
    TwinRemovedLine,
    Gap,
    Note,
    // What a label says.
    Strong,
    Dim,
    Faint,
    Accent,
    Heading,
    Added,
    Removed,
    Changed,
    Renamed,
    Banner,
    High,
    Medium,
    Low,
    // Syntax.
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Type,
    Key,
    // What stands out inside a line.
    AddedWord,
    RemovedWord,
    Match,
    CurrentMatch,
    Escape,
    // Where the reader is.
    SelectedInactive,
    Selected,
}

impl Role {
    pub const COUNT: usize = Role::Selected as usize + 1;
}

/// All the roles of one span. Plain text has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roles(u64);

impl Roles {
    pub fn with(self, more: impl Into<Roles>) -> Self {
        Roles(self.0 | more.into().0)
    }

    pub fn has(self, role: Role) -> bool {
        self.0 & Roles::from(role).0 != 0
    }

    /// Each role's position in `Role`, the lowest layer first.
    pub(super) fn positions(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = rest.trailing_zeros();
            rest ^= 1_u64.checked_shl(lowest)?;
            Some(lowest as usize)
        })
    }
}

impl<R: Into<Role>> From<R> for Roles {
    fn from(role: R) -> Self {
        match role.into() {
            Role::Text => Roles::default(),
            role => Roles(1 << role as u8),
        }
    }
}

impl From<SyntaxClass> for Role {
    fn from(class: SyntaxClass) -> Self {
        match class {
            SyntaxClass::Comment => Role::Comment,
            SyntaxClass::String => Role::String,
            SyntaxClass::Number => Role::Number,
            SyntaxClass::Keyword => Role::Keyword,
            SyntaxClass::Function => Role::Function,
            SyntaxClass::Type => Role::Type,
            SyntaxClass::Key => Role::Key,
        }
    }
}

impl From<Severity> for Role {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Low => Role::Low,
            Severity::Medium => Role::Medium,
            Severity::High => Role::High,
        }
    }
}

impl From<Status> for Role {
    fn from(status: Status) -> Self {
        match status {
            Status::Added => Role::Added,
            Status::Changed => Role::Changed,
            Status::Renamed => Role::Renamed,
            Status::Deleted => Role::Removed,
            Status::Unchanged => Role::Dim,
        }
    }
}
