//! WebAssembly modules.

use std::collections::BTreeMap;

use wasmparser::{BinaryReaderError, Parser, Payload};

use super::listing::{BinaryListing, Heading, Unlisted};

/// By their numbers.
const SECTIONS: [&str; 14] = [
    "custom",
    "type",
    "import",
    "function",
    "table",
    "memory",
    "global",
    "export",
    "start",
    "element",
    "code",
    "data",
    "data count",
    "tag",
];

impl From<BinaryReaderError> for Unlisted {
    fn from(_: BinaryReaderError) -> Self {
        Unlisted::Damaged
    }
}

pub fn list(bytes: &[u8], listing: &mut BinaryListing) -> Result<(), Unlisted> {
    listing.add(Heading::Kind, "WebAssembly module")?;
    let mut sizes: BTreeMap<String, u64> = BTreeMap::new();
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        if let Some((number, range)) = payload.as_section() {
            let name = match &payload {
                Payload::CustomSection(section) => format!("custom {}", section.name()),
                _ => SECTIONS
                    .get(usize::from(number))
                    .unwrap_or(&"unknown")
                    .to_string(),
            };
            listing.spend(name.len())?;
            *sizes.entry(name).or_default() += range.end - range.start;
        }
        match payload {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    listing.add(Heading::Library, import.module)?;
                    listing.add(
                        Heading::Import,
                        format!("{}.{}", import.module, import.name),
                    )?;
                }
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    listing.add(Heading::Export, export?.name)?;
                }
            }
            _ => {}
        }
    }
    listing.add_sections(sizes)
}
