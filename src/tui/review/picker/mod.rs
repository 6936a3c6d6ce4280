//! A list in a box that narrows as you type.

mod dialog;
pub mod lists;
mod row;
