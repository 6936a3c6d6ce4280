//! The commas that a formatter adds before a closing bracket.

use foldhash::HashSet;

/// What a token is to a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Punctuation {
    /// One after which `(a,)` would be a tuple, and `(a)` not.
    TupleOpener,
    Opener,
    Closer,
    Comma,
    Other,
}

/// The offsets of those that mean nothing. Comments are not among the tokens.
pub fn trailing_commas(tokens: impl Iterator<Item = (usize, Punctuation)>) -> HashSet<usize> {
    let mut optional = HashSet::default();
    // For each open bracket, how many more commas it needs before a last one is optional.
    let mut needed: Vec<usize> = Vec::new();
    let mut last_comma = None;
    let mut previous = Punctuation::Opener;
    for (offset, token) in tokens {
        let before = last_comma.take();
        match (token, needed.last_mut()) {
            (Punctuation::TupleOpener, _) => needed.push(1),
            (Punctuation::Opener, _) => needed.push(0),
            (Punctuation::Closer, _) => {
                needed.pop();
                optional.extend(before);
            }
            (Punctuation::Comma, Some(count @ 1..)) => *count -= 1,
            // After an opener or another comma, it is a hole in an array.
            (Punctuation::Comma, _)
                if matches!(previous, Punctuation::Closer | Punctuation::Other) =>
            {
                last_comma = Some(offset);
            }
            _ => {}
        }
        previous = token;
    }
    optional
}
