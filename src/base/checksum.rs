//! The hashes that registries, lockfiles and wheels publish.

use std::fmt;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::base::text;

/// From weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    const ALL: [Algorithm; 5] = [
        Algorithm::Md5,
        Algorithm::Sha1,
        Algorithm::Sha256,
        Algorithm::Sha384,
        Algorithm::Sha512,
    ];

    fn name(self) -> &'static str {
        match self {
            Algorithm::Md5 => "md5",
            Algorithm::Sha1 => "sha1",
            Algorithm::Sha256 => "sha256",
            Algorithm::Sha384 => "sha384",
            Algorithm::Sha512 => "sha512",
        }
    }

    fn digest_bytes(self) -> usize {
        match self {
            Algorithm::Md5 => 16,
            Algorithm::Sha1 => 20,
            Algorithm::Sha256 => 32,
            Algorithm::Sha384 => 48,
            Algorithm::Sha512 => 64,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Checksum {
    pub algorithm: Algorithm,
    pub bytes: Vec<u8>,
}

impl Checksum {
    /// `sha256:HEX`, `sha256=HEX` or `sha512-BASE64`, in either base64 alphabet.
    pub fn parse(written: &str) -> Option<Self> {
        let (name, digest) = written.trim().split_once([':', '=', '-'])?;
        let algorithm = Algorithm::ALL
            .into_iter()
            .find(|known| name.eq_ignore_ascii_case(known.name()))?;
        let bytes = if digest.len() == 2 * algorithm.digest_bytes() {
            from_hex(digest)?
        } else {
            from_base64(digest)?
        };
        Some(Checksum { algorithm, bytes })
    }

    pub fn of(algorithm: Algorithm, content: impl Read) -> io::Result<Self> {
        let bytes = match algorithm {
            Algorithm::Md5 => hash::<md5::Md5>(content)?.to_vec(),
            Algorithm::Sha1 => hash::<sha1::Sha1>(content)?.to_vec(),
            Algorithm::Sha256 => hash::<sha2::Sha256>(content)?.to_vec(),
            Algorithm::Sha384 => hash::<sha2::Sha384>(content)?.to_vec(),
            Algorithm::Sha512 => hash::<sha2::Sha512>(content)?.to_vec(),
        };
        Ok(Checksum { algorithm, bytes })
    }

    pub fn of_text(text: &str) -> Self {
        Checksum {
            algorithm: Algorithm::Sha256,
            bytes: <sha2::Sha256 as sha2::Digest>::digest(text).to_vec(),
        }
    }

    pub fn matches(&self, content: impl Read) -> io::Result<bool> {
        Ok(Checksum::of(self.algorithm, content)? == *self)
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.algorithm.name(), text::hex(&self.bytes))
    }
}

fn from_hex(digits: &str) -> Option<Vec<u8>> {
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok())
        .collect()
}

fn from_base64(digits: &str) -> Option<Vec<u8>> {
    let standard = digits
        .trim_end_matches('=')
        .replace('-', "+")
        .replace('_', "/");
    STANDARD_NO_PAD.decode(standard).ok()
}

pub fn hash<H: sha2::Digest>(mut content: impl Read) -> io::Result<sha2::digest::Output<H>> {
    let mut hasher = H::new();
    let mut chunk = [0; 32 * 1024];
    loop {
        match content.read(&mut chunk)? {
            0 => return Ok(hasher.finalize()),
            count => hasher.update(&chunk[..count]),
        }
    }
}

/// A file name for any text: fixed in length, and the same on a case-blind disk.
pub fn file_key(text: &str) -> String {
    text::hex(&<sha2::Sha256 as sha2::Digest>::digest(text)[..16])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_hash_reads_the_same() {
        let expected = Checksum::of(Algorithm::Sha256, &b""[..]).unwrap();
        for written in [
            &expected.to_string(),
            "sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=",
            "sha256=47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU",
        ] {
            assert_eq!(Checksum::parse(written).as_ref(), Some(&expected));
        }
        assert_eq!(Checksum::parse("crc32:00"), None);
    }
}
