//! Characters that NFKC turns into ASCII letters, as Python does in a name.

use unicode_normalization::UnicodeNormalization;

pub fn any(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(stands_for_ascii)
}

pub fn removed(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if stands_for_ascii(character) {
            plain.extend(character.nfkc());
        } else {
            plain.push(character);
        }
    }
    plain
}

/// Only for what a name can hold: a wide `#` or quote opens nothing.
fn stands_for_ascii(character: char) -> bool {
    !character.is_ascii()
        && character
            .nfkc()
            .all(|plain| plain.is_ascii_alphanumeric() || plain == '_')
}
