//! Lays out texts that were written on one line. Only white space outside strings and comments changes.

mod css;
mod json;

pub use css::css;
pub use json::json;

/// The length of the string that `text` starts with. One that is never closed ends with its line.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = text.get(length) {
        match byte {
            b'\\' => length += 2,
            b'\n' => return length,
            _ if byte == text[0] => return length + 1,
            _ => length += 1,
        }
    }
    text.len()
}
