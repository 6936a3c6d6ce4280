//! Git's form for content that has no lines: deflated, then in base 85.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::archive::Entry;
use crate::base::side::Pair;

const DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// A line begins with its length as a letter, from A for 1 to z for 52.
const LINE_BYTES: usize = 52;

/// The new content, then the old, which lets the patch be reversed.
pub fn write(entries: Pair<Option<&Entry>>, out: &mut Vec<u8>) -> io::Result<()> {
    writeln!(out, "GIT binary patch")?;
    write_literal(entries.new, out)?;
    write_literal(entries.old, out)
}

fn write_literal(entry: Option<&Entry>, out: &mut Vec<u8>) -> io::Result<()> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    let size = match entry {
        Some(entry) => io::copy(&mut entry.open()?, &mut packer)?,
        None => 0,
    };
    writeln!(out, "literal {size}")?;
    for line in packer.finish()?.chunks(LINE_BYTES) {
        let letters = &DIGITS[10..];
        out.push(letters[line.len() - 1]);
        out.extend(line.chunks(4).flat_map(base85));
        out.push(b'\n');
    }
    writeln!(out)
}

/// Up to four bytes, padded with zeros, as five digits.
fn base85(group: &[u8]) -> [u8; 5] {
    let mut bytes = [0; 4];
    bytes[..group.len()].copy_from_slice(group);
    let number = u32::from_be_bytes(bytes);
    [4, 3, 2, 1, 0].map(|place| DIGITS[(number / 85_u32.pow(place) % 85) as usize])
}
