//! Java classes: their members, what they call, and their strings.

use super::listing::{BinaryListing, Heading, Unlisted};

pub const SIGNATURE: &[u8] = b"\xca\xfe\xba\xbe";
const MODIFIERS: [(u16, &str); 7] = [
    (0x1, "public "),
    (0x2, "private "),
    (0x4, "protected "),
    (0x8, "static "),
    (0x10, "final "),
    (0x100, "native "),
    (0x400, "abstract "),
];

/// The numbers are those of other constants.
#[derive(Clone, Copy)]
enum PoolEntry<'a> {
    Text(&'a [u8]),
    Class(u16),
    String(u16),
    Member { class: u16, signature: u16 },
    Signature { name: u16, descriptor: u16 },
    Other,
}

struct ClassReader<'a> {
    rest: &'a [u8],
    constants: Vec<PoolEntry<'a>>,
}

pub fn list(bytes: &[u8], listing: &mut BinaryListing) -> Result<(), Unlisted> {
    let mut class = ClassReader {
        rest: bytes,
        constants: vec![PoolEntry::Other],
    };
    class.take(SIGNATURE.len() + 2)?;
    listing.add(
        Heading::Kind,
        format!("Java class, format {}", class.number()?),
    )?;
    class.read_constants()?;
    class.list_ancestry(listing)?;
    for _fields_then_methods in 0..2 {
        for _ in 0..class.number()? {
            listing.add(Heading::Member, class.member()?)?;
        }
    }
    for (number, constant) in (0..=u16::MAX).zip(&class.constants) {
        match constant {
            PoolEntry::String(_) => listing.add(Heading::String, class.spelled(number)?)?,
            PoolEntry::Member { .. } => listing.add(Heading::Uses, class.spelled(number)?)?,
            _ => {}
        }
    }
    Ok(())
}

impl<'a> ClassReader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Unlisted> {
        self.rest.split_off(..count).ok_or(Unlisted::Damaged)
    }

    fn number(&mut self) -> Result<u16, Unlisted> {
        let bytes = self.take(2)?;
        Ok(u16::from_be_bytes([bytes[0], bytes[1]]))
    }

    fn read_constants(&mut self) -> Result<(), Unlisted> {
        let count = self.number()?;
        while self.constants.len() < usize::from(count) {
            let tag = self.take(1)?[0];
            let constant = match tag {
                1 => {
                    let length = self.number()?;
                    PoolEntry::Text(self.take(length.into())?)
                }
                7 => PoolEntry::Class(self.number()?),
                8 => PoolEntry::String(self.number()?),
                9..=11 => PoolEntry::Member {
                    class: self.number()?,
                    signature: self.number()?,
                },
                12 => PoolEntry::Signature {
                    name: self.number()?,
                    descriptor: self.number()?,
                },
                _ => {
                    self.take(other_constant_bytes(tag)?)?;
                    PoolEntry::Other
                }
            };
            self.constants.push(constant);
            // A long or a double takes two numbers.
            if matches!(tag, 5 | 6) {
                self.constants.push(PoolEntry::Other);
            }
        }
        Ok(())
    }

    fn list_ancestry(&mut self, listing: &mut BinaryListing) -> Result<(), Unlisted> {
        self.take(2)?;
        let [own, parent] = [self.number()?, self.number()?];
        listing.add(Heading::Kind, [b"class ", &self.spelled(own)?[..]].concat())?;
        if parent != 0 {
            listing.add(
                Heading::Kind,
                [b"extends ", &self.spelled(parent)?[..]].concat(),
            )?;
        }
        for _ in 0..self.number()? {
            let interface = self.number()?;
            listing.add(
                Heading::Kind,
                [b"implements ", &self.spelled(interface)?[..]].concat(),
            )?;
        }
        Ok(())
    }

    /// With the size of its attributes, which hold a method's code.
    fn member(&mut self) -> Result<Vec<u8>, Unlisted> {
        let [flags, name, descriptor] = [self.number()?, self.number()?, self.number()?];
        let mut bytes = 0;
        for _ in 0..self.number()? {
            self.take(2)?;
            let length = usize::from(self.number()?) << 16 | usize::from(self.number()?);
            bytes += self.take(length)?.len();
        }
        let modifiers: String = MODIFIERS
            .iter()
            .filter(|(bit, _)| flags & bit != 0)
            .map(|(_, word)| *word)
            .collect();
        let about = format!("  {modifiers}({bytes} bytes)");
        Ok([
            self.text(name)?,
            b" ",
            self.text(descriptor)?,
            about.as_bytes(),
        ]
        .concat())
    }

    fn constant(&self, number: u16) -> Result<PoolEntry<'a>, Unlisted> {
        self.constants
            .get(usize::from(number))
            .copied()
            .ok_or(Unlisted::Damaged)
    }

    fn text(&self, number: u16) -> Result<&'a [u8], Unlisted> {
        match self.constant(number)? {
            PoolEntry::Text(text) => Ok(text),
            _ => Err(Unlisted::Damaged),
        }
    }

    fn spelled(&self, number: u16) -> Result<Vec<u8>, Unlisted> {
        match self.constant(number)? {
            PoolEntry::Class(text) | PoolEntry::String(text) => Ok(self.text(text)?.to_vec()),
            PoolEntry::Member { class, signature } => {
                match (self.constant(class)?, self.constant(signature)?) {
                    (PoolEntry::Class(class), PoolEntry::Signature { name, descriptor }) => Ok([
                        self.text(class)?,
                        b".",
                        self.text(name)?,
                        b" ",
                        self.text(descriptor)?,
                    ]
                    .concat()),
                    _ => Err(Unlisted::Damaged),
                }
            }
            _ => Err(Unlisted::Damaged),
        }
    }
}

fn other_constant_bytes(tag: u8) -> Result<usize, Unlisted> {
    match tag {
        16 | 19 | 20 => Ok(2),
        15 => Ok(3),
        3 | 4 | 17 | 18 => Ok(4),
        5 | 6 => Ok(8),
        _ => Err(Unlisted::Damaged),
    }
}
