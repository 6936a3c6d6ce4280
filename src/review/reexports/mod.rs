//! The packages that hand on each other's names, which a review reads besides its own two sides.

mod dependencies;
mod facades;
mod supply;
mod versions;

pub use dependencies::RegistryDependencies;
pub use facades::Facades;
pub use supply::{ProjectLockfile, Supply};
pub use versions::VersionChoice;
