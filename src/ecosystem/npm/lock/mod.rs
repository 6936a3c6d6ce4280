//! The lockfiles of npm, pnpm, yarn and bun.

mod bun;
mod edges;
mod entry;
mod fields;
mod package_lock;
mod pnpm;
mod pnpm_edges;
mod resolutions;
mod settings;
mod yarn_berry;
mod yarn_classic;
mod yarn_edges;

pub use fields::of_archive;

use crate::ecosystem::lockfile::LockFormat;

pub const FORMATS: [LockFormat; 5] = [
    package_lock::FORMAT,
    bun::FORMAT,
    pnpm::FORMAT,
    yarn_classic::FORMAT,
    yarn_berry::FORMAT,
];
