//! The lockfiles of Python's installers.

mod files;
mod needs;
mod pdm;
mod pipenv;
mod poetry;
mod pylock;
mod requirements;
mod scope;
mod uv;
mod uv_scopes;

pub use scope::of_manifest;

use crate::ecosystem::lockfile::LockFormat;

pub const FORMATS: [LockFormat; 6] = [
    pylock::FORMAT,
    pdm::FORMAT,
    poetry::FORMAT,
    uv::FORMAT,
    pipenv::FORMAT,
    requirements::FORMAT,
];
