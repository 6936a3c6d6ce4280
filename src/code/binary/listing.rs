//! Sorted lines about a binary, which are diffed like text.

use std::collections::{BTreeMap, BTreeSet};

use super::powers;
use crate::base::limits;
use crate::base::text::{self, Rendering};
use crate::code::program::Use;

/// What each line takes besides its text.
const LINE_BYTES: usize = 64;

/// In the order of the listing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    Kind,
    Library,
    Import,
    Export,
    Section,
    Member,
    Uses,
    String,
    Message,
}

#[derive(Debug, thiserror::Error)]
pub enum Unlisted {
    #[error("its tables are damaged")]
    Damaged,
    #[error("its names and strings take more than {}", text::size(limits::LISTING_NAME_BYTES as u64))]
    TooLarge,
}

#[derive(Default)]
pub struct BinaryListing {
    lines: BTreeSet<(Heading, String)>,
    bytes: usize,
}

impl Heading {
    fn label(self) -> &'static str {
        match self {
            Heading::Kind => "kind",
            Heading::Library => "library",
            Heading::Import => "import",
            Heading::Export => "export",
            Heading::Section => "section",
            Heading::Member => "member",
            Heading::Uses => "uses",
            Heading::String => "string",
            Heading::Message => "message",
        }
    }
}

impl BinaryListing {
    pub(super) fn add(
        &mut self,
        heading: Heading,
        value: impl AsRef<[u8]>,
    ) -> Result<(), Unlisted> {
        let value = value.as_ref();
        self.spend(value.len())?;
        self.lines
            .insert((heading, text::with_stray_bytes(value).into_owned()));
        Ok(())
    }

    /// For a name that was read, whether or not it is listed.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Unlisted> {
        self.bytes += bytes + LINE_BYTES;
        if self.bytes > limits::LISTING_NAME_BYTES {
            Err(Unlisted::TooLarge)
        } else {
            Ok(())
        }
    }

    pub(super) fn add_sections(&mut self, sizes: BTreeMap<String, u64>) -> Result<(), Unlisted> {
        for (name, size) in sizes {
            self.add(
                Heading::Section,
                format!("{name}  {} bytes", text::grouped(size)),
            )?;
        }
        Ok(())
    }

    /// One member of a static library imports what another exports.
    pub(super) fn drop_own_imports(&mut self) {
        let exported = self
            .lines
            .iter()
            .filter(|(heading, _)| *heading == Heading::Export);
        let own: Vec<String> = exported.map(|(_, name)| name.clone()).collect();
        for name in own {
            self.lines.remove(&(Heading::Import, name));
        }
    }

    /// The imports that the table of names knows. The offset of each is its line.
    pub fn uses(&self) -> impl Iterator<Item = Use> {
        let imports = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, (heading, _))| *heading == Heading::Import);
        imports.filter_map(|(line, (_, name))| Some(Use::new(powers::sign_of(name)?, name, line)))
    }

    /// The origin of each line is its own number.
    pub fn rendering(&self) -> Rendering {
        let mut out = Rendering::default();
        for (line, (heading, value)) in self.lines.iter().enumerate() {
            out.add_line(line, &format!("{:<9}{value}", heading.label()));
        }
        out
    }
}
