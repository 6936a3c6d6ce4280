//! What npm, PyPI and cargo each do in their own way.

pub mod lockfile;
pub mod manifest;
pub mod registry;
