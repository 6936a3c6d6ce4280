//! The known vulnerabilities that a release brings in, and a release that is known to be malicious.

use super::{Finding, Rule, Severity};
use crate::evidence::Gathered;
use crate::evidence::advisories::{Rating, Vulnerability, VulnerabilityState};

pub fn find(gathered: &Gathered) -> Vec<Finding> {
    let known = gathered.vulnerabilities.iter().flatten();
    known.flat_map(|it| &it.all).filter_map(finding).collect()
}

fn finding(found: &Vulnerability) -> Option<Finding> {
    let Vulnerability {
        id,
        summary,
        rating,
        ..
    } = found;
    let finding = match found.state {
        VulnerabilityState::Introduced | VulnerabilityState::Open if found.is_malicious() => {
            let message = format!("This release is known to be malicious ({id}): {summary}");
            Finding::new(Rule::KnownMalicious, Severity::High, message)
                .in_short(format!("known malicious: {id}"))
        }
        VulnerabilityState::Introduced => {
            let severity = match rating {
                Some(Rating::Notice | Rating::Low) => Severity::Low,
                Some(Rating::Moderate) | None => Severity::Medium,
                Some(Rating::High | Rating::Critical) => Severity::High,
            };
            let message = format!("It brings in {id} ({}): {summary}", Rating::label(*rating));
            Finding::new(Rule::Vulnerability, severity, message).in_short(id)
        }
        VulnerabilityState::Open | VulnerabilityState::Fixed => return None,
    };
    Some(Finding {
        advisory: Some(id.clone()),
        ..finding
    })
}
