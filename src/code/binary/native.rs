//! ELF, Mach-O and PE files, and static libraries of them.

use std::collections::BTreeMap;

use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32};
use object::{File, FileKind, NameOrOrdinal, Object, ObjectKind, ObjectSection, ObjectSymbol};

use super::listing::{BinaryListing, Heading, Unlisted};

type SectionSizes = BTreeMap<String, u64>;

impl From<object::Error> for Unlisted {
    fn from(_: object::Error) -> Self {
        Unlisted::Damaged
    }
}

pub fn list(bytes: &[u8], listing: &mut BinaryListing) -> Result<(), Unlisted> {
    let mut sizes = SectionSizes::new();
    if FileKind::parse(bytes)? == FileKind::MachOFat32 {
        for architecture in MachOFatFile32::parse(bytes)?.arches() {
            list_one(architecture.data(bytes)?, listing, &mut sizes)?;
        }
    } else {
        list_one(bytes, listing, &mut sizes)?;
    }
    listing.add_sections(sizes)
}

fn list_one(
    bytes: &[u8],
    listing: &mut BinaryListing,
    sizes: &mut SectionSizes,
) -> Result<(), Unlisted> {
    if FileKind::parse(bytes)? != FileKind::Archive {
        return list_object(&File::parse(bytes)?, listing, sizes);
    }
    listing.add(Heading::Kind, "static library")?;
    for member in ArchiveFile::parse(bytes)?.members() {
        let member = member?;
        // Compilers also store metadata and bitcode there.
        match File::parse(member.data(bytes)?) {
            Ok(object) => {
                listing.add(Heading::Member, member.name())?;
                list_object(&object, listing, sizes)?;
            }
            Err(_) => listing.add(
                Heading::Member,
                [member.name(), b"  (not an object file)"].concat(),
            )?,
        }
    }
    listing.drop_own_imports();
    Ok(())
}

fn list_object(
    file: &File<'_>,
    listing: &mut BinaryListing,
    sizes: &mut SectionSizes,
) -> Result<(), Unlisted> {
    let kind = match file.kind() {
        ObjectKind::Executable => "executable",
        ObjectKind::Dynamic => "shared object",
        ObjectKind::Relocatable => "object file",
        _ => "file",
    };
    listing.add(
        Heading::Kind,
        format!("{:?} {kind} for {:?}", file.format(), file.architecture()),
    )?;
    for section in file.sections() {
        let name = section.name_bytes()?;
        listing.spend(name.len())?;
        let size = sizes.entry(section_name(name, file.kind())).or_default();
        *size = size.saturating_add(section.size());
    }
    if file.kind() == ObjectKind::Relocatable {
        list_symbols(file, listing)
    } else {
        list_links(file, listing)
    }
}

/// An object file has a section for each function, such as `.text.main`.
fn section_name(name: &[u8], kind: ObjectKind) -> String {
    let own = name.iter().skip(1).position(|&byte| byte == b'.');
    let end = own
        .filter(|_| kind == ObjectKind::Relocatable)
        .map_or(name.len(), |dot| dot + 1);
    String::from_utf8_lossy(&name[..end]).into_owned()
}

fn list_symbols(file: &File<'_>, listing: &mut BinaryListing) -> Result<(), Unlisted> {
    for symbol in file.symbols().filter(ObjectSymbol::is_global) {
        let heading = if symbol.is_undefined() {
            Heading::Import
        } else {
            Heading::Export
        };
        listing.add(heading, symbol.name_bytes()?)?;
    }
    Ok(())
}

fn list_links(file: &File<'_>, listing: &mut BinaryListing) -> Result<(), Unlisted> {
    for library in file.import_libraries()? {
        listing.add(Heading::Library, library?.name())?;
    }
    for import in file.imports()? {
        let import = import?;
        listing.add(Heading::Import, spelled(import.name(), import.library()))?;
    }
    for export in file.exports()? {
        listing.add(Heading::Export, spelled(export?.name(), b""))?;
    }
    Ok(())
}

fn spelled(name: NameOrOrdinal<&[u8]>, library: &[u8]) -> Vec<u8> {
    match name {
        NameOrOrdinal::Name(name) => name.to_vec(),
        NameOrOrdinal::Ordinal(number) => [library, format!("#{number}").as_bytes()].concat(),
    }
}
