//! Drives the real binary: through pipes, through a pseudo-terminal, and against registries on loopback.

// These tests need a shell, links and pseudo-terminals.
#![cfg(unix)]

mod support;

mod api;
mod archives;
mod bad_input;
mod capabilities;
mod code_only;
mod comparing;
mod deep_input;
mod evidence;
mod fetching;
mod findings;
mod folding;
mod gates;
mod impact;
mod interface;
mod loading;
mod lock_findings;
mod lock_reading;
mod lockfiles;
mod page;
mod printing;
mod reading;
mod reading_aids;
mod real_packages;
mod team;
mod views;
