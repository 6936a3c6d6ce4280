//! A new place that joins a network call with secrets, the environment, eval or a new process.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Code;
use super::signs::{Hit, Sign};
use crate::analysis::findings::{Evidence, Finding, Rule, Severity};
use crate::base::limits;
use crate::base::side::Side;

const DANGERS: [Sign; 4] = [Sign::Secret, Sign::Environment, Sign::Eval, Sign::Process];

/// The two calls, wherever they stand.
type Shape = (String, String);

struct Joined {
    network: Hit,
    danger: Hit,
}

impl Joined {
    fn shape(&self) -> Shape {
        (self.network.text.clone(), self.danger.text.clone())
    }
}

fn joined(code: &Code<'_>, side: Side, within: &[Range<usize>]) -> Vec<Joined> {
    const MOST_PER_CALL: usize = 16;
    let calls = code.hits(side, &[Sign::Network], within);
    let dangers = if calls.is_empty() {
        Vec::new()
    } else {
        code.hits(side, &DANGERS, within)
    };
    let join = |network: &Hit| -> Vec<Joined> {
        let near = network.neighbours(&dangers).take(MOST_PER_CALL);
        near.map(|danger| Joined {
            network: network.clone(),
            danger: danger.clone(),
        })
        .collect()
    };
    calls
        .iter()
        .flat_map(join)
        .take(limits::PAIRS_PER_FILE)
        .collect()
}

/// What `side` has in its changed lines beyond what the other side has anywhere in the file.
fn surplus(code: &Code<'_>, side: Side, other: Side) -> Vec<Joined> {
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
    let mut credit = tally(others.iter().map(Joined::shape));
    own.retain(|pair| !spend(&mut credit, &pair.shape()));
    own
}

fn tally(shapes: impl Iterator<Item = Shape>) -> HashMap<Shape, usize> {
    let mut counts = HashMap::default();
    shapes.for_each(|shape| *counts.entry(shape).or_default() += 1);
    counts
}

fn spend(credit: &mut HashMap<Shape, usize>, shape: &Shape) -> bool {
    credit
        .get_mut(shape)
        .filter(|count| **count > 0)
        .map(|count| *count -= 1)
        .is_some()
}

pub fn gained(code: &Code<'_>) -> Vec<(Shape, Finding)> {
    let report = |pair: Joined| {
        let Joined { network, danger } = &pair;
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
        (
            pair.shape(),
            code.finding(Rule::SuspiciousNetwork, Severity::High, offset, message),
        )
    };
    surplus(code, Side::New, Side::Old)
        .into_iter()
        .map(report)
        .collect()
}

/// Code that only moved to another file, as it does between the chunks of a bundle, is not new.
pub fn not_moved(evidence: Evidence<'_>, gained: Vec<(Shape, Finding)>) -> Vec<Finding> {
    if gained.is_empty() {
        return Vec::new();
    }
    let lost = evidence
        .comparison
        .changed_in_parallel()
        .flat_map_iter(|(_, file)| {
            let code = Code::of(file).filter(|code| !code.is_aside);
            code.map(|code| surplus(&code, Side::Old, Side::New))
                .unwrap_or_default()
        });
    let mut credit = tally(lost.collect::<Vec<_>>().iter().map(Joined::shape));
    let new = gained
        .into_iter()
        .filter(|(shape, _)| !spend(&mut credit, shape));
    let mut findings: Vec<Finding> = new
        .map(|(_, finding)| Finding {
            severity: finding.severity.min(evidence.severity_of_new()),
            ..finding
        })
        .collect();
    findings.dedup_by(|later, earlier| (&later.path, later.line) == (&earlier.path, earlier.line));
    findings
}
