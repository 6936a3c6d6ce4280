//! The header in front of an entry's data. Installers that stream an archive believe this one.

use std::io;

use zip::CompressionMethod;

use crate::archive::blob::Window;

pub const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The fixed fields. The name follows them, then the extra fields, then the data.
pub const LOCAL_HEADER_BYTES: usize = 30;

// Offsets of the fields, from "Local file header" in the zip specification (APPNOTE.TXT).
const FLAGS: usize = 6;
const METHOD: usize = 8;
const CRC: usize = 14;
const PACKED_SIZE: usize = 18;
const NAME_LENGTH: usize = 26;
const EXTRA_LENGTH: usize = 28;

/// The flag that says that the CRC and the sizes follow the data.
const HAS_DESCRIPTOR: u16 = 1 << 3;
/// In place of a size, it says that the true one is in a zip64 extra field.
const IN_ZIP64_FIELD: u32 = u32::MAX;

pub struct LocalHeader {
    pub name: Vec<u8>,
    pub method: CompressionMethod,
    /// `None` if they follow the data or stand in a zip64 field.
    pub declared: Option<CrcAndSize>,
    /// The offset of the data.
    pub data: u64,
}

#[derive(Clone, Copy)]
pub struct CrcAndSize {
    pub crc: u32,
    pub packed_size: u64,
}

impl LocalHeader {
    /// `None` if no header stands at `offset`.
    pub fn read(window: &mut Window<'_>, offset: u64) -> io::Result<Option<Self>> {
        let fixed = window.at(offset, LOCAL_HEADER_BYTES)?;
        if fixed.len() < LOCAL_HEADER_BYTES || !fixed.starts_with(LOCAL_SIGNATURE) {
            return Ok(None);
        }
        let u16_at = |at: usize| u16::from_le_bytes([fixed[at], fixed[at + 1]]);
        let u32_at = |at: usize| u32::from(u16_at(at)) | u32::from(u16_at(at + 2)) << 16;

        let declares = u16_at(FLAGS) & HAS_DESCRIPTOR == 0 && u32_at(PACKED_SIZE) != IN_ZIP64_FIELD;
        let declared = declares.then(|| CrcAndSize {
            crc: u32_at(CRC),
            packed_size: u32_at(PACKED_SIZE).into(),
        });
        #[expect(
            deprecated,
            reason = "the only public way from a method's number to its type"
        )]
        let method = CompressionMethod::from_u16(u16_at(METHOD));
        let name_start = offset + LOCAL_HEADER_BYTES as u64;
        let name_bytes = u16_at(NAME_LENGTH);
        let data = name_start + u64::from(name_bytes) + u64::from(u16_at(EXTRA_LENGTH));
        let name = window.at(name_start, name_bytes.into())?.to_vec();
        Ok(Some(LocalHeader {
            name,
            method,
            declared,
            data,
        }))
    }
}
