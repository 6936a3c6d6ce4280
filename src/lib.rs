//! Review what changed between two versions of a package, in the terminal.
//!
//! The command is the product, so this library offers only its entry point.
//! `docs/architecture.md` describes the modules and the one direction in which they import.

#![forbid(unsafe_code)]

mod analysis;
mod archive;
mod base;
mod cli;
mod code;
mod compare;
mod diff;
mod ecosystem;
mod evidence;
mod fetch;
mod index;
mod report;
mod review;
mod state;
mod tui;
mod view;

pub use cli::run;

/// mimalloc takes large pages and reuses them. With the system's allocator, a quarter of the time goes to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(fuzzing)]
pub mod fuzz;
#[cfg(all(test, not(fuzzing)))]
mod fuzz;
