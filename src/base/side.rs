//! The two sides of a comparison.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Old, Side::New];

    pub fn other(self) -> Side {
        match self {
            Side::Old => Side::New,
            Side::New => Side::Old,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// A line of one side of a file, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SideLine {
    pub side: Side,
    pub line: u32,
}

impl SideLine {
    pub const fn new(side: Side, line: u32) -> Self {
        SideLine { side, line }
    }
}

/// A byte of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPoint {
    pub line: SideLine,
    pub byte: usize,
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub const fn new(old: T, new: T) -> Self {
        Pair { old, new }
    }

    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Pair::new(make(Side::Old), make(Side::New))
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair::new(&self.old, &self.new)
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair::new(convert(self.old), convert(self.new))
    }

    /// Like `map`, with both sides worked on at once.
    pub fn map_both<U: Send>(self, convert: impl Fn(T) -> U + Sync) -> Pair<U>
    where
        T: Send,
    {
        let (old, new) = rayon::join(|| convert(self.old), || convert(self.new));
        Pair::new(old, new)
    }

    /// The same, on threads of their own: for work that waits, or that the pool of workers may be waiting for.
    pub fn map_on_threads<U: Send>(self, convert: impl Fn(T) -> U + Sync) -> Pair<U>
    where
        T: Send,
    {
        std::thread::scope(|scope| {
            let old = scope.spawn(|| convert(self.old));
            let new = convert(self.new);
            Pair::new(
                old.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                new,
            )
        })
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl<T> Pair<Option<T>> {
    pub fn both(self) -> Option<Pair<T>> {
        Some(Pair::new(self.old?, self.new?))
    }

    /// The new value, else the old one.
    pub fn newest(self) -> Option<T> {
        self.new.or(self.old)
    }
}

impl<T, E> Pair<Result<T, E>> {
    pub fn transpose(self) -> Result<Pair<T>, E> {
        Ok(Pair::new(self.old?, self.new?))
    }
}

impl Pair<usize> {
    pub fn sum(self) -> usize {
        self.old + self.new
    }
}

impl std::ops::AddAssign for Pair<usize> {
    fn add_assign(&mut self, other: Self) {
        self.old += other.old;
        self.new += other.new;
    }
}

impl std::iter::Sum for Pair<usize> {
    fn sum<I: Iterator<Item = Self>>(pairs: I) -> Self {
        pairs.fold(Pair::default(), |total, pair| {
            Pair::new(total.old + pair.old, total.new + pair.new)
        })
    }
}

impl<T> IntoIterator for Pair<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.old, self.new].into_iter()
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Old => &mut self.old,
            Side::New => &mut self.new,
        }
    }
}
