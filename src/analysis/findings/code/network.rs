//! A new place that joins a network call with secrets, the environment, eval or a new process.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Code;
use super::signs::{Hit, Sign};
use crate::analysis::findings::{Evidence, Finding, Rule, Severity};
use crate::base::limits;
use crate::base::side::Side;
use crate::compare::FileChange;

const DANGERS: [Sign; 4] = [Sign::Secret, Sign::Environment, Sign::Eval, Sign::Process];

/// Pairing each call with every danger near it would take quadratic time.
const MOST_PER_CALL: usize = 16;

/// The two calls, wherever they stand.
#[derive(PartialEq, Eq, Hash)]
struct PairShape {
    network: String,
    danger: String,
}

/// A pair that is new to its file.
pub struct GainedPair {
    shape: PairShape,
    finding: Finding,
}

/// How many pairs of each shape were there before, and can still excuse one that seems new.
struct PairCredit(HashMap<PairShape, usize>);

impl PairCredit {
    fn of(pairs: &[JoinedHits]) -> Self {
        let mut counts = HashMap::default();
        for pair in pairs {
            *counts.entry(pair.shape()).or_default() += 1;
        }
        PairCredit(counts)
    }

    /// Whether there was one left to spend.
    fn try_spend(&mut self, shape: &PairShape) -> bool {
        match self.0.get_mut(shape) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}

struct JoinedHits {
    network: Hit,
    danger: Hit,
}

impl JoinedHits {
    fn shape(&self) -> PairShape {
        PairShape {
            network: self.network.text.clone(),
            danger: self.danger.text.clone(),
        }
    }
}

fn joined(code: &Code<'_>, side: Side, within: &[Range<usize>]) -> Vec<JoinedHits> {
    let calls = code.hits(side, &[Sign::Network], within);
    if calls.is_empty() {
        return Vec::new();
    }
    let dangers = code.hits(side, &DANGERS, within);
    let mut pairs = Vec::new();
    for network in &calls {
        for danger in network.neighbours(&dangers).take(MOST_PER_CALL) {
            if pairs.len() == limits::PAIRS_PER_FILE {
                return pairs;
            }
            pairs.push(JoinedHits {
                network: network.clone(),
                danger: danger.clone(),
            });
        }
    }
    pairs
}

/// What `side` has in its changed lines beyond what the other side has anywhere in the file.
fn surplus(code: &Code<'_>, side: Side, other: Side) -> Vec<JoinedHits> {
    if joined(code, side, &code.changed_bytes(side, Hit::NEAR_LINES)).is_empty() {
        return Vec::new();
    }
    let mut own = joined(code, side, &code.whole(side));
    let others = joined(code, other, &code.whole(other));
    if own.len() <= others.len() {
        return Vec::new();
    }
    // Those in unchanged lines are the first to count as old.
    own.sort_by_key(|pair| {
        side == Side::New
            && (code.is_added(pair.network.offset) || code.is_added(pair.danger.offset))
    });
    let mut credit = PairCredit::of(&others);
    own.retain(|pair| !credit.try_spend(&pair.shape()));
    own
}

pub fn gained(code: &Code<'_>) -> Vec<GainedPair> {
    surplus(code, Side::New, Side::Old)
        .iter()
        .map(|pair| GainedPair {
            shape: pair.shape(),
            finding: report(code, pair),
        })
        .collect()
}

fn report(code: &Code<'_>, pair: &JoinedHits) -> Finding {
    let JoinedHits { network, danger } = pair;
    let does = match danger.sign {
        Sign::Secret => "a read of a secret",
        Sign::Environment => "a read of the whole environment",
        Sign::Process => "the start of a process",
        _ => "code that is run from a string",
    };
    let offset = if code.is_added(network.offset) {
        network.offset
    } else {
        danger.offset
    };
    let message = format!(
        "A network call ({}) stands next to {does} ({}).",
        network.text, danger.text
    );
    code.finding(Rule::SuspiciousNetwork, Severity::High, offset, message)
}

fn lost(file: &FileChange) -> Vec<JoinedHits> {
    match Code::of(file) {
        Ok(Some(code)) if !code.is_aside => surplus(&code, Side::Old, Side::New),
        // A file that cannot be read excuses nothing, and has its own finding.
        Ok(_) | Err(_) => Vec::new(),
    }
}

/// Code that only moved to another file, as it does between the chunks of a bundle, is not new.
pub fn not_moved(evidence: Evidence<'_>, gained: Vec<GainedPair>) -> Vec<Finding> {
    if gained.is_empty() {
        return Vec::new();
    }
    let lost: Vec<JoinedHits> = evidence
        .comparison
        .changed_in_parallel()
        .flat_map_iter(|(_, file)| lost(file))
        .collect();
    let mut credit = PairCredit::of(&lost);
    let mut findings = Vec::new();
    for GainedPair { shape, mut finding } in gained {
        if !credit.try_spend(&shape) {
            finding.severity = finding.severity.min(evidence.severity_of_new());
            findings.push(finding);
        }
    }
    findings.dedup_by(|later, earlier| later.path == earlier.path && later.line == earlier.line);
    findings
}
