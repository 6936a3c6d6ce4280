//! What is kept of one version of a file that has no lines.

use std::io;

use sha2::{Digest as _, Sha256};

use super::loaded::{Loaded, Packing, Payload};
use crate::archive::{Digest, Entry};
use crate::base::limits;
use crate::code::Magic;
use crate::code::binary::BinaryFormat;
use crate::code::program::Use;

pub struct Fingerprint {
    pub digest: Digest,
    /// Of a program, if they can be listed. It has a finding in any case, which says that it was not read.
    pub imports: Vec<Use>,
}

impl Fingerprint {
    /// A program is unpacked once for both, since that takes most of the time.
    pub fn of(entry: &Entry, loaded: Option<&Loaded>) -> io::Result<Self> {
        let (digest, imports) = match loaded.map(|loaded| (&loaded.payload, loaded.packing)) {
            Some((Payload::Opaque(_, whole), Packing::Gunzipped)) if is_program(whole) => {
                (entry.digest()?, imports(whole))
            }
            Some((Payload::Opaque(_, start), Packing::Plain))
                if is_program(start) && entry.size <= limits::VIEW_FILE_BYTES =>
            {
                let whole = entry.share_start(entry.size)?;
                (Sha256::digest(&whole).into(), imports(&whole))
            }
            _ => (entry.digest()?, Vec::new()),
        };
        Ok(Fingerprint { digest, imports })
    }
}

fn is_program(start: &[u8]) -> bool {
    Magic::of(start).is_some_and(Magic::is_program)
}

fn imports(program: &[u8]) -> Vec<Use> {
    let tables = BinaryFormat::of(program).and_then(|format| format.tables(program).ok());
    tables.iter().flat_map(|tables| tables.uses()).collect()
}
