//! Each module reads a `Comparison` and adds one kind of knowledge to it.

pub mod advisories;
pub mod api;
pub mod aside;
pub mod capabilities;
pub mod entry;
pub mod findings;
pub mod outline;
pub mod repeats;
pub mod scope;
pub mod search;
pub mod used;
