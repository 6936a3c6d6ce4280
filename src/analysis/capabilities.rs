//! The places where a release newly uses the network, processes and the like. They inform, and raise no alarm.

use std::collections::HashSet;

use crate::base::side::{Pair, Side};
use crate::base::tally::Tally;
use crate::code::Site;
use crate::code::program::{Sign, Use};
use crate::compare::{Comparison, Content, FileId, FilePoint, Place, Status, Survey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CapabilityKind {
    Network,
    Process,
    Eval,
    Files,
    Environment,
    Native,
    Unsafe,
}

#[derive(Clone, Debug)]
pub struct Capability {
    pub kind: CapabilityKind,
    pub place: Place,
    /// In that line. For a binary, which has no lines, the line of its listing.
    pub byte: usize,
    /// What is used there, such as `subprocess.run`. It may quote the package, and is not yet escaped.
    pub name: String,
}

impl CapabilityKind {
    fn of(sign: Sign) -> Option<Self> {
        Some(match sign {
            Sign::Network => CapabilityKind::Network,
            Sign::Process => CapabilityKind::Process,
            Sign::Eval => CapabilityKind::Eval,
            Sign::Files => CapabilityKind::Files,
            Sign::Variable | Sign::Secret | Sign::Environment => CapabilityKind::Environment,
            Sign::Native => CapabilityKind::Native,
            Sign::Unsafe => CapabilityKind::Unsafe,
            Sign::Decode | Sign::Credentials => return None,
        })
    }

    /// Whether a first use is a reason for attention.
    pub fn is_powerful(self) -> bool {
        use CapabilityKind::{Eval, Native, Network, Process};
        matches!(self, Network | Process | Eval | Native)
    }

    pub fn label(self) -> &'static str {
        match self {
            CapabilityKind::Network => "network",
            CapabilityKind::Process => "process",
            CapabilityKind::Eval => "eval",
            CapabilityKind::Files => "files",
            CapabilityKind::Environment => "environment",
            CapabilityKind::Native => "native",
            CapabilityKind::Unsafe => "unsafe",
        }
    }
}

/// By kind, then by place.
pub fn find(comparison: &Comparison, survey: &Survey) -> Vec<Capability> {
    let lost = survey
        .losers(comparison)
        .flat_map(|code| &code.unmatched.old);
    let mut moved: Tally<_> = lost.map(likeness).collect();
    let mut capabilities = Vec::new();
    for code in survey.gainers(comparison) {
        for site in &code.unmatched.new {
            if let Some(kind) = CapabilityKind::of(site.sign)
                && !moved.try_take(&likeness(site))
            {
                let place = Place {
                    file: code.id,
                    side: Side::New,
                    line: site.line,
                };
                capabilities.push(Capability {
                    kind,
                    place,
                    byte: site.byte,
                    name: site.name.clone(),
                });
            }
        }
    }
    capabilities.extend(imported(comparison));
    capabilities
        .sort_by(|one, other| (one.identity(), one.byte).cmp(&(other.identity(), other.byte)));
    capabilities.dedup_by(|later, earlier| later.identity() == earlier.identity());
    capabilities
}

impl Capability {
    /// One use that a line has several times counts once.
    fn identity(&self) -> (CapabilityKind, Place, &str) {
        (self.kind, self.place, &self.name)
    }

    pub fn point(&self) -> FilePoint {
        FilePoint {
            place: self.place,
            byte: self.byte,
        }
    }
}

/// What a changed program imports that its old version did not. A new program may be a deleted one under another name.
fn imported(comparison: &Comparison) -> Vec<Capability> {
    let programs: Vec<(FileId, &Pair<Vec<Use>>)> = comparison
        .changed()
        .filter_map(|(id, file)| match &file.content {
            Content::Opaque { imports, .. } => Some((id, &**imports)),
            _ => None,
        })
        .collect();
    let deleted = programs
        .iter()
        .filter(|(id, _)| comparison[*id].status == Status::Deleted);
    let moved: HashSet<&str> = deleted
        .flat_map(|(_, uses)| &uses.old)
        .map(|known| known.name.as_str())
        .collect();
    let mut capabilities = Vec::new();
    for &(file, uses) in &programs {
        let had = |name: &str| match comparison[file].status {
            Status::Added => moved.contains(name),
            _ => uses.old.iter().any(|old| old.name == name),
        };
        for new in uses.new.iter().filter(|new| !had(&new.name)) {
            capabilities.extend(CapabilityKind::of(new.sign).map(|kind| Capability {
                kind,
                place: Place {
                    file,
                    side: Side::New,
                    line: 0,
                },
                byte: new.offset,
                name: new.name.clone(),
            }));
        }
    }
    capabilities
}

/// One run for each kind.
pub fn by_kind(
    capabilities: &[Capability],
) -> impl Iterator<Item = (CapabilityKind, &[Capability])> {
    let runs = capabilities.chunk_by(|one, other| one.kind == other.kind);
    runs.filter_map(|run| Some((run.first()?.kind, run)))
}

/// A use has only moved to another file if its line came with it.
fn likeness(site: &Site) -> (&str, Option<u64>) {
    (&site.name, site.wording)
}
