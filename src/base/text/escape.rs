//! Makes visible what a terminal would obey, reorder or not draw.

use std::borrow::Cow;

/// Bytes that are not UTF-8 travel through text as this private-use code point plus their value.
pub(super) const STRAY_BYTE_BASE: u32 = 0x10_ff00;

const EMOJI_SELECTOR: char = '\u{fe0f}';
const JOINER: char = '\u{200d}';

pub fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STRAY_BYTE_BASE)?)
        .ok()
        .filter(|byte| !byte.is_ascii())
}

/// Unicode's default-ignorable code points, its line separators and its annotation marks.
pub fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x2028..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfffb
            | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
    )
}

fn is_pictograph(character: char) -> bool {
    matches!(u32::from(character), 0xa9 | 0xae | 0x203c | 0x2049 | 0x2100..=0x2bff | 0x1f000..=0x1faff)
}

/// The characters of `text` that must not reach a terminal as they are, with their offsets.
/// Tabs are left to the caller, and so are the joiner and selector inside an emoji, which show.
pub fn hidden_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    // No early exit, so that the check runs on whole vectors.
    let is_plain = text.bytes().fold(true, |plain, byte| {
        plain & (matches!(byte, b' '..=b'~') | (byte == b'\t'))
    });
    let suspect = if is_plain { "" } else { text };
    suspect
        .char_indices()
        .filter(move |&(offset, character)| is_hidden(text, offset, character))
}

fn is_hidden(text: &str, offset: usize, character: char) -> bool {
    match character {
        '\t' | ' '..='~' => false,
        EMOJI_SELECTOR => !text[..offset].ends_with(is_pictograph),
        JOINER => {
            let before = text[..offset].trim_end_matches(EMOJI_SELECTOR);
            let after = &text[offset + JOINER.len_utf8()..];
            !(before.ends_with(is_pictograph) && after.starts_with(is_pictograph))
        }
        _ => character.is_control() || is_invisible(character) || stray_byte(character).is_some(),
    }
}

/// For names and messages: one line, no tabs.
pub fn escape(text: &str) -> Cow<'_, str> {
    let escaped = escape_code(text);
    if escaped.contains('\t') {
        Cow::Owned(escaped.replace('\t', "<TAB>"))
    } else {
        escaped
    }
}

/// For a line of a file, where tabs are layout.
pub fn escape_code(text: &str) -> Cow<'_, str> {
    let mut escaped = String::new();
    let mut copied = 0;
    for (offset, character) in hidden_characters(text) {
        escaped.push_str(&text[copied..offset]);
        escaped.push_str(&visible_form(character));
        copied = offset + character.len_utf8();
    }
    if copied == 0 {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(escaped + &text[copied..])
    }
}

fn visible_form(character: char) -> Cow<'static, str> {
    match (character, stray_byte(character)) {
        ('\0', _) => "<NUL>".into(),
        ('\n', _) => "<LF>".into(),
        ('\r', _) => "<CR>".into(),
        ('\x1b', _) => "<ESC>".into(),
        (_, Some(byte)) => format!("<0x{byte:02X}>").into(),
        _ => format!("<U+{:04X}>", u32::from(character)).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_terminal_obeys_becomes_visible() {
        assert_eq!(
            escape("a\x1b[2J\u{9b}\u{202e}\u{200b}\r\n\t"),
            "a<ESC>[2J<U+009B><U+202E><U+200B><CR><LF><TAB>"
        );
        assert_eq!(escape_code("\tx\x7f"), "\tx<U+007F>");
    }

    #[test]
    fn emoji_stay_whole_but_carry_nothing() {
        let emoji = "❤\u{fe0f} 👩\u{200d}💻 🏳\u{fe0f}\u{200d}🌈 日本";
        assert_eq!(escape(emoji), emoji);
        assert_eq!(
            escape("❤\u{fe0f}\u{fe0f}a\u{200d}b"),
            "❤\u{fe0f}<U+FE0F>a<U+200D>b"
        );
    }
}
