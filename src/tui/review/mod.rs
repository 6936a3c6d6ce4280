//! The screen for one upgrade: the tree, and beside it the overview or a file.
//!
//! Each component owns its state, reads what is `Known`, and answers a command or an event with an
//! `Action`. The `ReviewScreen` only routes the one and applies the other.

mod action;
mod areas;
mod bars;
mod known;
mod links;
mod order;
mod overview;
mod pane;
mod picker;
mod prompts;
mod screen;
mod search;
mod toggles;
mod tree;
mod viewer;

pub use screen::ReviewScreen;
