//! The names that findings go by. Scripts depend on them, so none is ever changed.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    KnownMalicious,
    InstallHook,
    Obfuscation,
    EncodedPayload,
    HiddenText,
    SuspiciousNetwork,
    NativeCode,
    AmbiguousArchive,
    NameCollision,
    PathEscape,
    LinkEscape,
    RecordMismatch,
    IdentityMismatch,
    RegistryMismatch,
    HashMismatch,
    HashChanged,
    UnverifiedAddress,
    SourceChanged,
    AddressChanged,
    EntryMismatch,
    UnlistedFile,
    LateFile,
    NotInRepository,
    Vulnerability,
    RepositoryChange,
    ChangedHook,
    BuildScript,
    NewDependency,
    NewExecutable,
    ProvenanceLost,
    Yanked,
    TooNew,
    NotInspected,
    LicenceChange,
    EntryPointChange,
    NameChange,
    NewPublisher,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}
