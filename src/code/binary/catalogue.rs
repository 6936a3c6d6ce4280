//! Compiled gettext catalogues: each message with its translation.

use bstr::ByteSlice;

use super::listing::{BinaryListing, Heading, Unlisted};

const SIGNATURE: u32 = 0x9504_12de;
/// Where the header has the count of messages, and the offsets of their two tables.
const HEADER_FIELDS: [usize; 3] = [8, 12, 16];
/// A length and an offset.
const ROW_BYTES: usize = 8;

pub fn is_one(start: &[u8]) -> bool {
    start.starts_with(&SIGNATURE.to_le_bytes()) || start.starts_with(&SIGNATURE.to_be_bytes())
}

pub fn list(bytes: &[u8], listing: &mut BinaryListing) -> Result<(), Unlisted> {
    let decode = if bytes.starts_with(&SIGNATURE.to_le_bytes()) {
        u32::from_le_bytes
    } else {
        u32::from_be_bytes
    };
    let number = |offset: usize| Some(decode(*bytes.get(offset..)?.first_chunk()?) as usize);
    let string = |row: usize| bytes.get(number(row + 4)?..)?.get(..number(row)?);
    let [Some(count), Some(originals), Some(translations)] = HEADER_FIELDS.map(number) else {
        return Err(Unlisted::Damaged);
    };
    for row in (0..count).map(|message| message * ROW_BYTES) {
        let (original, translation) = string(originals + row)
            .zip(string(translations + row))
            .ok_or(Unlisted::Damaged)?;
        if original.is_empty() {
            for header in translation.lines() {
                listing.add(Heading::Kind, header)?;
            }
        } else {
            // Plural forms are parted by NUL, and a context by EOT.
            let message = [original, " → ".as_bytes(), translation].concat();
            listing.add(
                Heading::Message,
                message.replace(b"\0", " | ").replace(b"\x04", ": "),
            )?;
        }
    }
    Ok(())
}
