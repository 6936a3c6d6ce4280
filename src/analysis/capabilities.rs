//! The places where a release newly uses the network, processes and the like. They inform, and raise no alarm.

use crate::base::side::Side;
use crate::base::tally::Tally;
use crate::code::Site;
use crate::code::program::Sign;
use crate::compare::{Place, Survey};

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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capability {
    pub kind: CapabilityKind,
    pub place: Place,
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
pub fn find(survey: &Survey) -> Vec<Capability> {
    let lost = survey.live_files().flat_map(|code| &code.unmatched.old);
    let mut moved: Tally<_> = lost.map(likeness).collect();
    let mut capabilities = Vec::new();
    for code in survey.live_files() {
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
                    name: site.name.clone(),
                });
            }
        }
    }
    capabilities.sort();
    capabilities.dedup();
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
