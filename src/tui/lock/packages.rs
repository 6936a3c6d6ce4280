//! What is known of each package of a lockfile change, and how much of it the reader has seen.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::text::counted;
use crate::ecosystem::lockfile::{Bump, Difference};
use crate::review::{FileRequest, LockReading, Manner, Proposal, Stop, Summary, Wanted};
use crate::tui::context::{Context, Navigation};
use crate::tui::start::Opening;

/// Packages are known by their positions among the bumps.
pub struct Packages {
    pub bumps: Arc<[Bump]>,
    pub summaries: Vec<Summary>,
    pub others: Arc<[Difference]>,
    pub description: String,
    /// What was not reviewed, such as another tool's lockfile.
    pub warnings: Vec<String>,
    pub opened: HashSet<usize>,
    pub seen: HashSet<Stop>,
}

/// Approvals that wait for their reason.
pub struct Proposals {
    /// For the question.
    pub what: String,
    pub all: Vec<(Proposal, Manner)>,
}

/// Whether some packages are approved as one row, or as many.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    OneRow,
    Many,
}

/// What the queue or the table asks of the screen.
pub enum Request {
    Go(Navigation),
    /// After asking for a reason.
    Approve(Vec<usize>, Breadth),
    /// At once, unless that accepts a high finding.
    ApproveFor(Vec<usize>, Breadth, &'static str),
}

impl Request {
    pub const STAY: Self = Request::Go(Navigation::Stay);
}

impl Packages {
    pub fn new(reading: LockReading) -> Self {
        let change = reading.change;
        Packages {
            summaries: change.bumps.iter().map(Summary::before_fetching).collect(),
            bumps: change.bumps.into(),
            others: change.others.into(),
            description: reading.description,
            warnings: reading.warnings,
            opened: HashSet::new(),
            seen: HashSet::new(),
        }
    }

    pub fn is_waiting(&self, package: usize) -> bool {
        self.summaries[package].attention.is_none()
    }

    pub fn open(
        &self,
        package: usize,
        start: Option<FileRequest>,
        context: &mut Context,
    ) -> Request {
        let bump = &self.bumps[package];
        if !bump.is_reviewable() {
            let reason = self.summaries[package].reason.as_deref();
            let reason = reason.unwrap_or("it was removed");
            context.tell(&format!("There is nothing to open: {reason}"));
            return Request::STAY;
        }
        let wanted = Wanted::Bump(Box::new(bump.clone()));
        Request::Go(Navigation::Open(Box::new(Opening { wanted, start })))
    }

    /// A row that is approved already is approved anew. An error says why there is nothing to approve.
    pub fn propose(&self, packages: &[usize], breadth: Breadth) -> Result<Proposals, String> {
        if packages.iter().any(|&package| self.is_waiting(package)) {
            return Err("That is still being read".to_owned());
        }
        let summaries = || packages.iter().map(|&package| &self.summaries[package]);
        let is_renewal =
            breadth == Breadth::OneRow && summaries().all(|it| it.proposal().is_none());
        let propose = |&package: &usize| {
            let summary = &self.summaries[package];
            let proposal = if is_renewal {
                summary.renewal()
            } else {
                summary.proposal()
            };
            Some((summary.title(), (proposal?, self.manner(package, breadth))))
        };
        let (titles, all): (Vec<String>, _) = packages.iter().filter_map(propose).unzip();
        let what = match &titles[..] {
            [] if let Some(open) = summaries().find(|it| it.lacks_approval()) => {
                return Err(format!(
                    "This cannot be approved: {}",
                    open.why_beyond_approval()
                ));
            }
            [] => return Err("There is nothing left to approve here".to_owned()),
            [title] => title.clone(),
            _ => counted(titles.len(), "package"),
        };
        let again = if is_renewal { " anew" } else { "" };
        Ok(Proposals {
            what: what + again,
            all,
        })
    }

    fn manner(&self, package: usize, breadth: Breadth) -> Manner {
        let summary = &self.summaries[package];
        let mut reasons = summary.reasons().iter().enumerate();
        let was_seen = |reason| self.seen.contains(&Stop { package, reason });
        if self.opened.contains(&package) || summary.reviewed_files > 0 {
            Manner::Opened
        } else if summary.needs_attention()
            && reasons.all(|(at, it)| was_seen(at) && it.unlisted == 0)
        {
            Manner::Places
        } else if breadth == Breadth::OneRow {
            Manner::Named
        } else {
            Manner::Bulk
        }
    }
}
