//! How high a block is, so that a browser need not lay it out to know where the next one begins.

use std::fmt;
use std::iter::Sum;

/// About what fits on a line before it wraps.
const LINE_COLUMNS: usize = 140;
const MOST_LINES: usize = 99_999;

/// In lines of code. The page's policy allows no inline style, so it is written as a class for each digit.
#[derive(Clone, Copy, Default)]
pub struct Height(usize);

impl Height {
    pub fn of_line(columns: usize) -> Self {
        Height(columns.div_ceil(LINE_COLUMNS).max(1))
    }
}

impl Sum for Height {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Height(parts.map(|it| it.0).sum())
    }
}

/// ` a3 c1` for 103
impl fmt::Display for Height {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.min(MOST_LINES).to_string();
        let places = ('a'..).zip(digits.chars().rev());
        places
            .filter(|(_, digit)| *digit != '0')
            .try_for_each(|(place, digit)| write!(out, " {place}{digit}"))
    }
}
