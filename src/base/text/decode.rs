//! Tells text from binary data, and decodes it without losing a byte.

use std::borrow::Cow;
use std::fmt;

use bytes::Bytes;
use bytestring::ByteString;

use super::escape::{STRAY_BYTE_BASE, stray_byte};
use crate::base::limits;

const BOM: char = '\u{feff}';
const ESCAPE: u8 = 0x1b;
/// Valid UTF-8 with a NUL is still text unless more than one byte in this many is a control:
/// other data is seldom valid UTF-8 by chance.
const BYTES_PER_CONTROL_IN_UTF8: usize = 10;
/// The same for bytes that are not UTF-8. Compressed data has a control in about every ten.
const BYTES_PER_CONTROL_OTHERWISE: usize = 50;
/// Binary headers are full of NULs; text in a legacy encoding has none, or a stray one.
const MOST_STRAY_NULS: usize = 2;
/// Four characters. With no BOM, fewer could as well be small 16-bit numbers.
const LEAST_BARE_UTF16_BYTES: usize = 8;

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
            Encoding::Utf16 { order, bom: true } => out.write_str(order.utf16().name()),
            Encoding::Utf16 { order, bom: false } => {
                write!(out, "{} without BOM", order.utf16().name())
            }
        }
    }
}

impl ByteOrder {
    fn utf16(self) -> &'static encoding_rs::Encoding {
        match self {
            ByteOrder::Little => encoding_rs::UTF_16LE,
            ByteOrder::Big => encoding_rs::UTF_16BE,
        }
    }

    fn unit(self, bytes: [u8; 2]) -> u16 {
        match self {
            ByteOrder::Little => u16::from_le_bytes(bytes),
            ByteOrder::Big => u16::from_be_bytes(bytes),
        }
    }
}

/// Judges by the start of a file. Unlike git, it lets a script keep a stray NUL: that is a cheap way
/// to hide a change from review.
pub fn looks_binary(bytes: &[u8]) -> bool {
    let sample = sample_of(bytes);
    let controls = odd_controls(sample);
    if controls == 0 || utf16_layout(sample).is_some() {
        return false;
    }
    let nuls = memchr::memchr_iter(0, sample).count();
    // The sample may end inside a character.
    let is_utf8 = str::from_utf8(sample)
        .err()
        .is_none_or(|error| error.error_len().is_none());
    if is_utf8 {
        nuls > 0 && controls * BYTES_PER_CONTROL_IN_UTF8 > sample.len()
    } else {
        nuls > MOST_STRAY_NULS || controls * BYTES_PER_CONTROL_OTHERWISE > sample.len()
    }
}

fn sample_of(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(limits::SNIFF_BYTES)]
}

/// Counts the control bytes but white space and the escapes of coloured output, which are at home in text.
pub fn odd_controls(bytes: &[u8]) -> usize {
    let is_odd = |byte: u8| (byte < b' ') & !(b'\t'..=b'\r').contains(&byte) & (byte != ESCAPE);
    // A count that fits a byte is done many bytes at a time.
    let in_chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(is_odd(byte))).sum::<u8>();
    bytes
        .chunks(128)
        .map(|chunk| usize::from(in_chunk(chunk)))
        .sum()
}

/// Whether it would be decoded as UTF-16 into characters whose bytes, read singly, say something else.
/// Up to U+00FF they say the same, with NULs between.
pub fn is_wide_utf16(bytes: &[u8]) -> bool {
    utf16_layout(sample_of(bytes)).is_some_and(|(order, bom)| {
        let mut units = bytes.as_chunks().0.iter().skip(usize::from(bom));
        units.any(|&unit| order.unit(unit) > u16::from(u8::MAX))
    })
}

/// Two different inputs of one encoding never give the same text, so decoding hides no change.
pub fn decode(bytes: Bytes) -> (ByteString, Encoding) {
    match decode_utf16(&bytes) {
        Some((text, encoding)) => (text.into(), encoding),
        None => decode_bytewise(bytes),
    }
}

/// Never as UTF-16, so that ASCII stays what it is. UTF-8 is not copied.
pub fn decode_bytewise(bytes: Bytes) -> (ByteString, Encoding) {
    let Ok(text) = ByteString::try_from(bytes.clone()) else {
        let (text, encoding) = decode_invalid_utf8(&bytes);
        return (text.into(), encoding);
    };
    match text.strip_prefix(BOM) {
        Some(rest) => (text.slice_ref(rest), Encoding::Utf8WithBom),
        None => (text, Encoding::Utf8),
    }
}

/// One valid character beyond ASCII shows that UTF-8 was meant.
fn decode_invalid_utf8(bytes: &[u8]) -> (String, Encoding) {
    if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
        // Each byte becomes the code point of its value, which windows-1252 would not do.
        (
            fitted(encoding_rs::mem::decode_latin1(bytes)),
            Encoding::Latin1,
        )
    } else {
        (with_stray_bytes(bytes).into_owned(), Encoding::DamagedUtf8)
    }
}

/// `encoding_rs` allocates for the worst case, and decoded text is kept.
fn fitted(text: Cow<'_, str>) -> String {
    let mut text = text.into_owned();
    text.shrink_to_fit();
    text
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
            // A stand-in that the file itself holds is spelled out, so that it is not taken for a byte.
            match stray_byte(character) {
                Some(_) => text.extend(character.to_string().bytes().filter_map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    Cow::Owned(text)
}

/// The byte order, and whether a BOM states it.
fn utf16_layout(sample: &[u8]) -> Option<(ByteOrder, bool)> {
    match sample {
        // UTF-32's BOM begins like UTF-16's.
        [0xff, 0xfe, 0, 0, ..] => None,
        [0xff, 0xfe, ..] => Some((ByteOrder::Little, true)),
        [0xfe, 0xff, ..] => Some((ByteOrder::Big, true)),
        _ if is_ascii_in_utf16(sample, ByteOrder::Little) => Some((ByteOrder::Little, false)),
        _ if is_ascii_in_utf16(sample, ByteOrder::Big) => Some((ByteOrder::Big, false)),
        _ => None,
    }
}

fn is_ascii_in_utf16(sample: &[u8], order: ByteOrder) -> bool {
    let is_printable = |unit| matches!(u8::try_from(unit), Ok(b'\t'..=b'\r' | b' '..=b'~'));
    let (units, _) = sample.as_chunks();
    sample.len() >= LEAST_BARE_UTF16_BYTES
        && units.iter().all(|&unit| is_printable(order.unit(unit)))
}

/// `None` for an odd byte or a lone surrogate too: a replacement character would lose it.
fn decode_utf16(bytes: &[u8]) -> Option<(String, Encoding)> {
    let (order, bom) = utf16_layout(sample_of(bytes))?;
    let body = if bom {
        &bytes[size_of::<u16>()..]
    } else {
        bytes
    };
    let text = order
        .utf16()
        .decode_without_bom_handling_and_without_replacement(body)?;
    Some((fitted(text), Encoding::Utf16 { order, bom }))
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
            assert_eq!(decode(bytes.to_vec().into()).0, "café\n");
        }
    }

    #[test]
    fn what_a_decoder_would_replace_is_kept() {
        for (bytes, text, encoding) in [
            (&b"\x80\x9f"[..], "\u{80}\u{9f}", "Latin-1"),
            (b"\xff\xfe\xff\xfea\0", "\u{feff}a", "UTF-16LE"),
            (b"\0a\0b\0c\0d", "abcd", "UTF-16BE without BOM"),
            (b"\xff\xfea\0b", "\u{ff}\u{fe}a\0b", "Latin-1"),
            (b"\xff\xfea\xd8", "\u{ff}\u{fe}a\u{d8}", "Latin-1"),
        ] {
            let (decoded, found) = decode(bytes.to_vec().into());
            assert_eq!(decoded, text);
            assert_eq!(found.to_string(), encoding);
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
        let texts =
            [&b"\xc3\xa9 \xfe"[..], b"\xc3\xa9 \xfd"].map(|bytes| decode(bytes.to_vec().into()).0);
        assert_eq!(
            texts.each_ref().map(|text| crate::base::text::escape(text)),
            ["é <0xFE>", "é <0xFD>"]
        );
    }
}
