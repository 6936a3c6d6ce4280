//! Two uses that are harmless alone and alarming together, where the old version did not join them.

use foldhash::HashSet;

use crate::analysis::findings::{Evidence, Finding, Rule, Severity};
use crate::base::limits;
use crate::base::side::{Pair, Side};
use crate::base::tally::Tally;
use crate::code::program::Sign;
use crate::code::{Site, Usage};
use crate::compare::{CodeFile, FileChange, FileId};

/// The most telling comes first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bond {
    RunsDecoded,
    RunsDownloaded,
    StandsNear,
}

#[derive(Clone, Copy)]
struct Joined<'a> {
    bond: Bond,
    /// The network call or the decode.
    source: &'a Site,
    danger: &'a Site,
}

/// A pair, wherever it stands.
#[derive(PartialEq, Eq, Hash)]
struct PairShape<'a> {
    bond: Bond,
    source: &'a str,
    danger: &'a str,
}

pub fn find(evidence: Evidence<'_>) -> Vec<(FileId, Finding)> {
    let finder_for = |code| PairFinder {
        code,
        file: &evidence.comparison[code.id],
    };
    // Code that only moved to another file, as it does between the chunks of a bundle, is not new.
    let had_pair = evidence
        .survey
        .files
        .iter()
        .any(|code| code.usage.old.has_pair());
    let losers = had_pair.then(|| evidence.survey.losers(evidence.comparison));
    let lost = losers
        .into_iter()
        .flatten()
        .flat_map(|code| finder_for(code).surplus(Side::Old));
    let mut moved: Tally<PairShape<'_>> = lost.map(Joined::shape).collect();
    let mut findings = Vec::new();
    for code in &evidence.survey.files {
        let finder = finder_for(code);
        let mut reported = HashSet::default();
        for pair in finder.surplus(Side::New) {
            let &Site { line, byte, .. } = finder.site_of(pair);
            let rule = pair.rule();
            if !moved.try_take(&pair.shape()) && reported.insert((rule, line)) {
                let finding = Finding::new(rule, severity(evidence, rule), pair.message());
                findings.push((
                    code.id,
                    finding.at(finder.file.path(), Some(line)).at_byte(byte),
                ));
            }
        }
    }
    findings
}

pub(super) fn severity(evidence: Evidence<'_>, rule: Rule) -> Severity {
    if rule == Rule::EncodedPayload {
        Severity::High
    } else {
        evidence.severity_of_new()
    }
}

#[derive(Clone, Copy)]
struct PairFinder<'a> {
    code: &'a CodeFile,
    file: &'a FileChange,
}

impl<'a> PairFinder<'a> {
    /// The pairs that `side` has beyond those that the other side has anywhere in the file.
    fn surplus(self, side: Side) -> Vec<Joined<'a>> {
        let mut surplus = Vec::new();
        for bond in [Bond::RunsDecoded, Bond::RunsDownloaded, Bond::StandsNear] {
            let Pair { old, new } = self.code.usage.as_ref().map(|usage| joined(usage, bond));
            let (mut own, others) = if side == Side::New {
                (new, old)
            } else {
                (old, new)
            };
            if own.len() <= others.len() {
                continue;
            }
            // The untouched ones are the first to count as old.
            let is_touched = |pair: &Joined<'_>| {
                self.is_touched(pair.source, side) || self.is_touched(pair.danger, side)
            };
            own.sort_by_key(is_touched);
            let mut credit: Tally<PairShape<'_>> = others.into_iter().map(Joined::shape).collect();
            own.retain(|pair| !credit.try_take(&pair.shape()));
            // Two old uses come near each other whenever lines between them go.
            own.retain(|pair| bond != Bond::StandsNear || is_touched(pair));
            surplus.extend(own);
        }
        surplus
    }

    fn is_touched(self, site: &Site, side: Side) -> bool {
        self.code.is_touched(self.file, site, side)
    }

    fn site_of(self, pair: Joined<'a>) -> &'a Site {
        let (first, second) = match pair.bond {
            Bond::RunsDecoded => (pair.danger, pair.source),
            Bond::RunsDownloaded | Bond::StandsNear => (pair.source, pair.danger),
        };
        if self.is_touched(second, Side::New) && !self.is_touched(first, Side::New) {
            second
        } else {
            first
        }
    }
}

fn joined(usage: &Usage, bond: Bond) -> Vec<Joined<'_>> {
    let fed_by = |sign| {
        let feeds = usage.feeds.iter().filter(|feed| feed.source.sign == sign);
        feeds
            .map(|feed| Joined {
                bond,
                source: &feed.source,
                danger: &feed.run,
            })
            .take(limits::PAIRS_PER_FILE)
            .collect()
    };
    match bond {
        Bond::RunsDecoded => fed_by(Sign::Decode),
        Bond::RunsDownloaded => fed_by(Sign::Network),
        Bond::StandsNear => near_network(usage),
    }
}

fn near_network(usage: &Usage) -> Vec<Joined<'_>> {
    let near = usage.near_network().take(limits::PAIRS_PER_FILE);
    near.map(|(source, danger)| Joined {
        bond: Bond::StandsNear,
        source,
        danger,
    })
    .collect()
}

impl<'a> Joined<'a> {
    fn shape(self) -> PairShape<'a> {
        PairShape {
            bond: self.bond,
            source: &self.source.name,
            danger: &self.danger.name,
        }
    }

    fn rule(self) -> Rule {
        match self.bond {
            Bond::RunsDecoded => Rule::EncodedPayload,
            Bond::RunsDownloaded | Bond::StandsNear => Rule::SuspiciousNetwork,
        }
    }

    fn message(self) -> String {
        let PairShape { source, danger, .. } = self.shape();
        let does = match self.danger.sign {
            Sign::Secret | Sign::Credentials => "a read of a secret",
            Sign::Environment => "a read of the whole environment",
            Sign::Process => "the start of a process",
            _ => "code that is run from a string",
        };
        match self.bond {
            Bond::RunsDecoded => format!("Encoded data is decoded ({source}) and run ({danger})."),
            Bond::RunsDownloaded => {
                format!("What a network call ({source}) returns is run ({danger}).")
            }
            Bond::StandsNear => {
                format!("A network call ({source}) stands next to {does} ({danger}).")
            }
        }
    }
}
