//! The lockfiles of Python's installers.

mod requirements;
mod tables;

use crate::ecosystem::lockfile::LockFormat;

pub const FORMATS: [LockFormat; 2] = [tables::FORMAT, requirements::FORMAT];
