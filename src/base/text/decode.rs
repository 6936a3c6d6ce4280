//! Tells text from binary data, and decodes it without losing a byte.

use std::borrow::Cow;
use std::fmt;

use super::escape::{STRAY_BYTE_BASE, stray_byte};
use crate::base::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    /// Mostly UTF-8, with bytes that are not.
    DamagedUtf8,
    Utf16 {
        order: ByteOrder,
        bom: bool,
    },
    Latin1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Encoding::Utf8 => out.write_str("UTF-8"),
            Encoding::Utf8WithBom => out.write_str("UTF-8 with BOM"),
            Encoding::DamagedUtf8 => out.write_str("UTF-8 with invalid bytes"),
            Encoding::Latin1 => out.write_str("Latin-1"),
            Encoding::Utf16 { order, bom } => {
                let order = if *order == ByteOrder::Little {
                    "LE"
                } else {
                    "BE"
                };
                write!(
                    out,
                    "UTF-16{order}{}",
                    if *bom { "" } else { " without BOM" }
                )
            }
        }
    }
}

/// Judges by the start of a file. Unlike git, it lets a script keep a stray NUL: that is a cheap way
/// to hide a change from review.
pub fn looks_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(limits::SNIFF_BYTES)];
    let controls = sample
        .iter()
        .filter(|&&byte| byte < 0x20 && !matches!(byte, b'\t'..=b'\r' | 0x1b))
        .count();
    if controls == 0 || utf16_layout(sample).is_some() {
        return false;
    }
    let nuls = memchr::memchr_iter(0, sample).count();
    // The sample may end inside a character.
    let is_utf8 = str::from_utf8(sample)
        .err()
        .is_none_or(|error| error.error_len().is_none());
    if is_utf8 {
        nuls > 0 && controls * 10 > sample.len()
    } else {
        nuls > 2 || controls * 50 > sample.len()
    }
}

/// Two different inputs of one encoding never give the same text, so decoding hides no change.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    if let Some(decoded) = decode_utf16(&bytes) {
        return decoded;
    }
    match String::from_utf8(bytes) {
        Ok(mut text) if text.starts_with('\u{feff}') => {
            text.remove(0);
            (text, Encoding::Utf8WithBom)
        }
        Ok(text) => (text, Encoding::Utf8),
        Err(error) => {
            let bytes = error.as_bytes();
            if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
                (
                    bytes.iter().map(|&byte| char::from(byte)).collect(),
                    Encoding::Latin1,
                )
            } else {
                (with_stray_bytes(bytes).into_owned(), Encoding::DamagedUtf8)
            }
        }
    }
}

/// UTF-8, with each byte that is not UTF-8 as a private character that `escape` shows as that byte.
pub fn with_stray_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let stand_in = |byte: u8| char::from_u32(STRAY_BYTE_BASE + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match stray_byte(character) {
                Some(_) => text.extend(character.to_string().bytes().filter_map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    Cow::Owned(text)
}

fn utf16_layout(sample: &[u8]) -> Option<(ByteOrder, bool)> {
    let is_all_ascii = |order| {
        let is_printable = |unit| matches!(unit, 0x09..=0x0d | 0x20..=0x7e);
        sample.len() >= 8 && utf16_units(sample, order).all(is_printable)
    };
    match sample {
        [0xff, 0xfe, 0, 0, ..] => None,
        [0xff, 0xfe, ..] => Some((ByteOrder::Little, true)),
        [0xfe, 0xff, ..] => Some((ByteOrder::Big, true)),
        _ => [ByteOrder::Little, ByteOrder::Big]
            .into_iter()
            .find(|&order| is_all_ascii(order))
            .map(|o| (o, false)),
    }
}

fn utf16_units(bytes: &[u8], order: ByteOrder) -> impl Iterator<Item = u16> {
    bytes
        .as_chunks::<2>()
        .0
        .iter()
        .map(move |&unit| match order {
            ByteOrder::Little => u16::from_le_bytes(unit),
            ByteOrder::Big => u16::from_be_bytes(unit),
        })
}

fn decode_utf16(bytes: &[u8]) -> Option<(String, Encoding)> {
    let (order, bom) = utf16_layout(&bytes[..bytes.len().min(limits::SNIFF_BYTES)])?;
    if !bytes.len().is_multiple_of(2) {
        return None;
    }
    let text = char::decode_utf16(utf16_units(bytes, order).skip(usize::from(bom)))
        .collect::<Result<_, _>>();
    Some((text.ok()?, Encoding::Utf16 { order, bom }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_encodings_read_the_same() {
        let little: Vec<u8> = "\u{feff}café\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let big: Vec<u8> = "\u{feff}café\n"
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        for bytes in [
            "café\n".as_bytes(),
            "\u{feff}café\n".as_bytes(),
            b"caf\xe9\n",
            &little,
            &big,
        ] {
            assert!(!looks_binary(bytes));
            assert_eq!(decode(bytes.to_vec()).0, "café\n");
        }
    }

    #[test]
    fn a_stray_nul_leaves_a_script_readable() {
        assert!(!looks_binary(b"#!/bin/sh\necho hi \0\n"));
        assert!(looks_binary(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"));
        assert!(looks_binary(b"\0\x01\x02\x03"));
    }

    #[test]
    fn damaged_bytes_stay_distinct() {
        let texts = [&b"\xc3\xa9 \xfe"[..], b"\xc3\xa9 \xfd"].map(|bytes| decode(bytes.to_vec()).0);
        assert_eq!(
            texts.each_ref().map(|text| crate::base::text::escape(text)),
            ["é <0xFE>", "é <0xFD>"]
        );
    }
}
