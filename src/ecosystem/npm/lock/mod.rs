//! The lockfiles of npm, pnpm and yarn.

mod entry;
mod package_lock;
mod pnpm;
mod yaml;
mod yarn_berry;
mod yarn_classic;

use crate::ecosystem::lockfile::LockFormat;

pub const FORMATS: [LockFormat; 4] = [
    package_lock::FORMAT,
    pnpm::FORMAT,
    yarn_berry::FORMAT,
    yarn_classic::FORMAT,
];
