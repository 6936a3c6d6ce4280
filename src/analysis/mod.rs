//! Each module reads a `Comparison` and adds one kind of knowledge to it. None knows the others.

pub mod capabilities;
pub mod findings;
pub mod repeats;
pub mod search;
