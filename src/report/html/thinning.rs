//! The ways to leave lines out. A page holds every line, each marked with the ways that hide it.

use std::fmt;

use crate::review::{Choices, Review, Selection};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thinning {
    Folding,
    CodeOnly,
    Both,
}

/// Written as their letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thinnings([bool; 3]);

/// What each thinning leaves of a review.
pub struct Thinned([Selection; 3]);

impl Thinning {
    pub const ALL: [Thinning; 3] = [Thinning::Folding, Thinning::CodeOnly, Thinning::Both];

    pub fn of(choices: &Choices) -> Option<Self> {
        Thinning::ALL.into_iter().find(|thinning| {
            thinning.folds() == choices.is_folding
                && thinning.is_code_only() == choices.is_code_only
        })
    }

    fn folds(self) -> bool {
        self != Thinning::CodeOnly
    }

    fn is_code_only(self) -> bool {
        self != Thinning::Folding
    }

    /// As the style and the script know it.
    pub fn letter(self) -> &'static str {
        match self {
            Thinning::Folding => "f",
            Thinning::CodeOnly => "z",
            Thinning::Both => "b",
        }
    }
}

impl Thinnings {
    pub fn such_that(holds: impl Fn(Thinning) -> bool) -> Self {
        Thinnings(Thinning::ALL.map(holds))
    }

    pub fn has(self, thinning: Thinning) -> bool {
        self.0[thinning as usize]
    }

    pub fn add(&mut self, thinning: Thinning) {
        self.0[thinning as usize] = true;
    }

    pub fn is_empty(self) -> bool {
        self == Thinnings::default()
    }
}

impl fmt::Display for Thinnings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut own = Thinning::ALL
            .into_iter()
            .filter(|&thinning| self.has(thinning));
        own.try_for_each(|thinning| out.write_str(thinning.letter()))
    }
}

impl Thinned {
    pub fn new(review: &Review, choices: &Choices) -> Self {
        Thinned(Thinning::ALL.map(|thinning| {
            Selection::complete(
                review,
                Choices {
                    is_folding: thinning.folds(),
                    is_code_only: thinning.is_code_only(),
                    ..choices.clone()
                },
            )
        }))
    }

    pub fn by(&self, thinning: Thinning) -> &Selection {
        &self.0[thinning as usize]
    }
}
