//! Numbers as people read them.

use std::fmt::Display;

/// `41,200`
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 file`, `2 files`, `3 matches`, `4 dependencies`
pub fn counted(count: usize, noun: &str) -> String {
    let number = grouped(count);
    if count == 1 {
        format!("{number} {noun}")
    } else if let Some(stem) = noun
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'o']))
    {
        format!("{number} {stem}ies")
    } else if noun.ends_with("ch") {
        format!("{number} {noun}es")
    } else {
        format!("{number} {noun}s")
    }
}

/// `547 KB`. A round binary size, as the limits are, reads `128 MiB`.
pub fn size(bytes: u64) -> String {
    match bytes {
        0..1000 => counted(bytes as usize, "byte"),
        _ if bytes.is_multiple_of(1 << 30) => format!("{} GiB", bytes >> 30),
        _ if bytes.is_multiple_of(1 << 20) => format!("{} MiB", bytes >> 20),
        1000..1_000_000 => format!("{:.0} KB", bytes as f64 / 1e3),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(
            [0, 999, 41_200, 1_000_000].map(grouped),
            ["0", "999", "41,200", "1,000,000"]
        );
        assert_eq!(
            [counted(1, "file"), counted(2, "match"), counted(0, "entry")],
            ["1 file", "2 matches", "0 entries"]
        );
        assert_eq!(
            [12, 547_200, 5 << 20].map(size),
            ["12 bytes", "547 KB", "5 MiB"]
        );
        assert_eq!(hex(&[0, 0xaf]), "00af");
    }
}
