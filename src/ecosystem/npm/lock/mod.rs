//! The lockfiles of npm, pnpm, yarn and bun.

mod bun;
mod entry;
mod needs;
mod package_lock;
mod pnpm;
mod pnpm_edges;
mod settings;
mod yarn_berry;
mod yarn_classic;

use crate::ecosystem::lockfile::LockFormat;

pub const FORMATS: [LockFormat; 5] = [
    package_lock::FORMAT,
    bun::FORMAT,
    pnpm::FORMAT,
    yarn_classic::FORMAT,
    yarn_berry::FORMAT,
];
