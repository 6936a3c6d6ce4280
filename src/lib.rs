//! Review what changed between two versions of a package, in the terminal.
//!
//! The command is the product, so this library offers only its entry point.
//! `docs/architecture.md` describes the modules and the one direction in which they import.

#![forbid(unsafe_code)]

mod checksum;
mod error;
mod folders;
mod limits;
mod path;
mod progress;
mod side;
mod syntax;
mod text;

mod archive;
mod diff;

mod lockfile;
mod manifest;

mod compare;
mod registry;

mod findings;
mod highlight;
mod repeats;
mod search;
mod state;

mod review;

mod view;

mod report;
mod tui;

mod cli;

pub use cli::run;

#[cfg(fuzzing)]
pub mod fuzz;
#[cfg(all(test, not(fuzzing)))]
mod fuzz;
