//! What everything uses.

pub mod calendar;
pub mod checksum;
pub mod error;
pub mod folders;
pub mod limits;
pub mod path;
pub mod progress;
pub mod ranges;
pub mod saving;
pub mod sequence;
pub mod side;
pub mod tally;
pub mod text;
