//! Holds printed text until its turn comes: in memory while there is little, then in a temporary file.

use std::env;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use tempfile::SpooledTempFile;

use crate::base::error::Error;
use crate::report::html::PackageLinks;
use crate::report::stop::Stop;

const IN_MEMORY_BYTES: usize = 8 << 20;

/// What is printed of one package.
#[derive(Default)]
pub struct PackageBody {
    pub whole: Vec<u8>,
    /// What a page falls back on once it is full.
    pub brief: Vec<u8>,
    /// Of each of the two, in a page.
    pub links: [PackageLinks; 2],
}

#[derive(Clone, Default)]
pub struct StoredBody {
    pub whole: Range<u64>,
    pub brief: Range<u64>,
    pub links: [PackageLinks; 2],
}

impl From<Vec<u8>> for PackageBody {
    fn from(whole: Vec<u8>) -> Self {
        PackageBody {
            whole,
            ..PackageBody::default()
        }
    }
}

pub struct Bodies(SpooledTempFile);

impl Bodies {
    pub fn new() -> Self {
        Bodies(SpooledTempFile::new(IN_MEMORY_BYTES))
    }

    pub fn add(&mut self, body: &PackageBody) -> Result<StoredBody, Stop> {
        Ok(StoredBody {
            whole: self.append(&body.whole)?,
            brief: self.append(&body.brief)?,
            links: body.links.clone(),
        })
    }

    /// Returns where it is kept.
    fn append(&mut self, body: &[u8]) -> Result<Range<u64>, Stop> {
        let start = self.0.seek(SeekFrom::End(0))?;
        let unusable = |error| {
            Error::about(
                format!("the temporary folder {}", env::temp_dir().display()),
                error,
            )
            .with_hint("Point TMPDIR at a folder that you can write")
        };
        self.0.write_all(body).map_err(unusable)?;
        Ok(start..start + body.len() as u64)
    }

    pub fn read(&mut self, place: &Range<u64>) -> Result<Vec<u8>, Stop> {
        let mut body = vec![0; (place.end - place.start) as usize];
        self.0.seek(SeekFrom::Start(place.start))?;
        self.0.read_exact(&mut body)?;
        Ok(body)
    }
}
