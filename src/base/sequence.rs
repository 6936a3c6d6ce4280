//! What two sequences have in common.

/// How many items both begin with. Reverse both to count what they end with.
pub fn shared_start<T: PartialEq>(
    one: impl IntoIterator<Item = T>,
    other: impl IntoIterator<Item = T>,
) -> usize {
    one.into_iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}
