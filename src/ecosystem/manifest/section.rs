//! The kinds of thing that a manifest declares, those that matter most first.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// Runs when the package is installed.
    Hook,
    /// A script that a hook runs.
    HookStep,
    /// Runs when the package is compiled.
    Build,
    Dependency,
    BuildDependency,
    OptionalDependency,
    PeerDependency,
    OptionalPeerDependency,
    EntryPoint,
    Licence,
    Runtime,
    Script,
    /// What a lockfile that is shipped with the package makes the installer take.
    LockedDependency,
    DevDependency,
}

impl Section {
    pub fn label(self) -> &'static str {
        match self {
            Section::Hook => "install hook",
            Section::HookStep => "install step",
            Section::Build => "build",
            Section::Dependency => "dependency",
            Section::BuildDependency => "build dependency",
            Section::OptionalDependency => "optional dependency",
            Section::PeerDependency => "peer dependency",
            Section::OptionalPeerDependency => "optional peer",
            Section::LockedDependency => "locked dependency",
            Section::EntryPoint => "entry point",
            Section::Licence => "licence",
            Section::Runtime => "runtime",
            Section::Script => "script",
            Section::DevDependency => "dev dependency",
        }
    }

    pub fn is_dependency(self) -> bool {
        matches!(
            self,
            Section::Dependency
                | Section::BuildDependency
                | Section::OptionalDependency
                | Section::PeerDependency
                | Section::OptionalPeerDependency
                | Section::LockedDependency
                | Section::DevDependency
        )
    }
}
