//! What some findings come to: the banner, the tally, and whether a gate trips.

use crate::analysis::findings::{Finding, Severity};

const BANNER: &str = "Potentially problematic release";

/// What a gate asks of each package.
#[derive(Clone, Copy, Debug, Default)]
pub struct Requirements {
    /// No finding is this severe, unless it is accepted.
    pub fail_on: Option<Severity>,
    pub approval: Option<ApprovalScope>,
}

/// Which packages must be approved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApprovalScope {
    All,
    Attention,
}

/// Of one package, or of all the packages of a lockfile change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    high: usize,
    medium: usize,
    low: usize,
    /// By an approval. These count as none of the others.
    accepted: usize,
}

impl Verdict {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut verdict = Verdict::default();
        for finding in findings {
            match finding.severity {
                _ if finding.is_accepted => verdict.accepted += 1,
                Severity::High => verdict.high += 1,
                Severity::Medium => verdict.medium += 1,
                Severity::Low => verdict.low += 1,
            }
        }
        verdict
    }

    /// The words of the banner, if there is to be one.
    pub fn banner(self) -> Option<&'static str> {
        self.reaches(Severity::High).then_some(BANNER)
    }

    /// `None` if there are no findings.
    pub fn worst(self) -> Option<Severity> {
        self.counts().next().map(|(severity, _)| severity)
    }

    /// Whether some finding is this severe or worse.
    pub fn reaches(self, least: Severity) -> bool {
        self.worst() >= Some(least)
    }

    /// `1 high, 2 medium`, or `no findings`.
    pub fn tally(self) -> String {
        let mut counts: Vec<String> = self
            .counts()
            .map(|(severity, count)| format!("{count} {severity}"))
            .collect();
        counts.extend((self.accepted > 0).then(|| format!("{} accepted", self.accepted)));
        if counts.is_empty() {
            "no findings".to_owned()
        } else {
            counts.join(", ")
        }
    }

    /// The severities that occur, the worst first.
    fn counts(self) -> impl Iterator<Item = (Severity, usize)> {
        [
            (Severity::High, self.high),
            (Severity::Medium, self.medium),
            (Severity::Low, self.low),
        ]
        .into_iter()
        .filter(|(_, count)| *count > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::findings::Rule;

    fn verdict(severities: &[Severity]) -> Verdict {
        let finding = |&severity| Finding::new(Rule::Yanked, severity, "");
        Verdict::of(&severities.iter().map(finding).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_high_finding_raises_the_banner() {
        assert_eq!(verdict(&[]).banner(), None);
        assert_eq!(verdict(&[Severity::Medium; 9]).banner(), None);
        assert_eq!(
            verdict(&[Severity::Low, Severity::High]).banner(),
            Some(BANNER)
        );
    }

    #[test]
    fn the_tally_has_the_worst_first_in_any_order() {
        let mixed = verdict(&[Severity::Low, Severity::High, Severity::Low]);
        assert_eq!(mixed.tally(), "1 high, 2 low");
        assert_eq!(verdict(&[]).tally(), "no findings");
    }

    #[test]
    fn a_gate_trips_at_its_severity_and_above() {
        let medium = verdict(&[Severity::Medium]);
        assert!(medium.reaches(Severity::Low) && medium.reaches(Severity::Medium));
        assert!(!medium.reaches(Severity::High));
        assert!(!verdict(&[]).reaches(Severity::Low));
    }
}
