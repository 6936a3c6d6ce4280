//! How to print.

use crate::review::{Choices, Requirements};
use crate::view::{Layout, Theme};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Plain,
    Patch,
    Json,
    Markdown,
    Html,
    Sarif,
}

/// How much is printed of each file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Hunks,
    Stat,
    Names,
    /// The changes to the public interface, in place of the files.
    Api,
    /// The reasons for attention, in place of all else.
    Attention,
}

impl Detail {
    /// On a page, the queue's places link to the hunks.
    pub(super) fn has_hunks_on_page(self) -> bool {
        matches!(self, Detail::Hunks | Detail::Attention)
    }
}

pub struct PrintOptions {
    pub format: Format,
    pub detail: Detail,
    pub choices: Choices,
    /// In the one file that was asked for, from 0. A page opens there.
    pub line: Option<u32>,
    /// Whether the changes to the public interface are printed, whatever the detail.
    pub has_api: bool,
    pub requirements: Requirements,
    pub layout: Layout,
    pub width: usize,
    pub tab_width: usize,
    pub has_numbers: bool,
    pub context: u32,
    pub theme: Theme,
    /// A patch is exact, unless a terminal would act on it.
    pub is_terminal: bool,
}
