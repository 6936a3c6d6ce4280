//! The packages of a lockfile change, what matters most first, filling in as they are read.

mod cells;
mod drawing;
mod listing;

use std::sync::Arc;

use crossterm::event::Event;

use self::drawing::{TablePicture, list_area};
use self::listing::{TableLine, TableListing};
use super::canvas::Canvas;
use super::context::{Context, Navigation};
use super::field::{TextField, Typing};
use super::jobs::Job;
use super::keys::{self, Command, Direction, Motion, TABLE_KEYS};
use super::mouse::{self, Gesture};
use super::reason::{ReasonOutcome, ReasonPrompt};
use super::scroll::{Extent, Scroll};
use super::start::Opening;
use crate::base::error::Error;
use crate::base::text::counted;
use crate::ecosystem::lockfile::{Bump, Difference};
use crate::review::{
    self, FileRequest, Ledger, LockReading, Proposal, Review, Summary, Verdict, Wanted,
};
use crate::view::{Role, Strip};

pub struct BumpTable {
    bumps: Arc<[Bump]>,
    others: Arc<[Difference]>,
    description: String,
    /// What was not reviewed, such as another tool's lockfile.
    warnings: Vec<String>,
    listing: TableListing,
    scroll: Scroll,
    prompt: Option<TablePrompt>,
}

enum TablePrompt {
    Search(TextField),
    Reason(ReasonPrompt, Vec<Proposal>),
}

impl BumpTable {
    /// `chosen` is the bump to put the cursor on.
    pub fn new(reading: LockReading, chosen: Option<usize>) -> Self {
        let change = reading.change;
        BumpTable {
            listing: TableListing::new(&change.bumps, !change.others.is_empty(), chosen),
            bumps: change.bumps.into(),
            others: change.others.into(),
            description: reading.description,
            warnings: reading.warnings,
            scroll: Scroll::default(),
            prompt: None,
        }
    }

    pub fn bumps(&self) -> Arc<[Bump]> {
        Arc::clone(&self.bumps)
    }

    pub fn is_typing(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn fill_in(&mut self, bump: usize, summary: Summary) {
        self.listing.fill_in(bump, summary);
    }

    pub fn consult(&mut self, ledger: &Ledger) {
        self.listing.consult(ledger);
        self.listing.go_on_from(self.scroll.cursor.item);
    }

    /// For a package that was just open. One that is still being read needs none.
    pub fn recount(&self, review: &Arc<Review>) -> Option<Job> {
        let bump = self
            .bumps
            .iter()
            .position(|bump| Some(bump) == review.bump.as_deref())?;
        let summary = Box::new(self.listing.summaries[bump].clone());
        (!self.listing.is_waiting[bump]).then(|| Job::Recount(Arc::clone(review), bump, summary))
    }

    pub fn incompleteness(&self) -> Option<Error> {
        review::incompleteness(self.listing.summaries.iter())
    }

    fn selected(&self) -> Option<&TableLine> {
        self.listing.lines.get(self.scroll.cursor.item)
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        Extent::list(self.listing.lines.len(), list_area(context).height)
    }

    pub fn settle(&mut self, context: &Context) {
        let line = self.listing.settle().unwrap_or(self.scroll.cursor.item);
        self.scroll.select(line, self.extent(context));
    }

    pub fn handle(&mut self, event: &Event, context: &mut Context) -> Navigation {
        if let Some(prompt) = self.prompt.take() {
            self.prompt = self.type_into(prompt, event, context);
            return Navigation::Stay;
        }
        let extent = self.extent(context);
        let command = match mouse::gesture_in(event, list_area(context)) {
            Some(Gesture::Wheel(direction)) => Some(Command::Move(Motion::Wheel, direction)),
            Some(Gesture::Click(click)) => match extent.at_row(self.scroll, click.row) {
                Some(spot) if spot == self.scroll.cursor => Some(Command::Open),
                Some(spot) => {
                    self.scroll.cursor = spot;
                    None
                }
                None => return Navigation::Stay,
            },
            None => keys::command_among(&TABLE_KEYS, event),
        };
        match command {
            Some(Command::Move(motion, direction)) => {
                _ = self.scroll.apply(motion, direction, extent);
            }
            Some(Command::NextFinding) => self.select_next_finding(extent),
            _ => {}
        }
        self.listing.choose(self.scroll.cursor.item);
        command.map_or(Navigation::Stay, |command| self.run(command, context))
    }

    fn run(&mut self, command: Command, context: &mut Context) -> Navigation {
        let here = self.scroll.cursor.item;
        match command {
            Command::Open => return self.open(context),
            Command::Sideways(direction) => {
                self.listing.set_open(here, direction == Direction::Forward);
            }
            Command::Search => self.prompt = Some(TablePrompt::Search(TextField::for_query())),
            Command::Filter => self.listing.next_filter(),
            Command::Sort => self.listing.next_order(),
            Command::Dependencies if !self.listing.show_dependencies(here) => {
                context.tell("No other changed package is known to come with this one");
            }
            Command::Back => self.listing.widen(),
            Command::Approve => self.propose(
                self.selected()
                    .map(TableLine::members)
                    .unwrap_or_default()
                    .to_vec(),
                context,
            ),
            Command::ApproveShown => self.propose(self.listing.shown(), context),
            _ => {}
        }
        Navigation::Stay
    }

    /// Returns the prompt if it stays open.
    fn type_into(
        &mut self,
        mut prompt: TablePrompt,
        event: &Event,
        context: &mut Context,
    ) -> Option<TablePrompt> {
        match &mut prompt {
            TablePrompt::Search(field) => {
                let typing = field.handle(event);
                self.listing.search(if typing == Typing::Cancelled {
                    ""
                } else {
                    field.text()
                });
                matches!(typing, Typing::TextChanged | Typing::TextKept).then_some(prompt)
            }
            TablePrompt::Reason(question, proposals) => match question.handle(event, context) {
                ReasonOutcome::Undecided => Some(prompt),
                ReasonOutcome::Cancelled => None,
                ReasonOutcome::Given(reason) => {
                    context
                        .jobs
                        .push(Job::Approve(std::mem::take(proposals), reason.clone()));
                    context.last_reason = Some(reason);
                    None
                }
            },
        }
    }

    fn propose(&mut self, bumps: Vec<usize>, context: &mut Context) {
        if bumps.iter().any(|&bump| self.listing.is_waiting[bump]) {
            return context.tell("That is still being read");
        }
        let summaries = bumps.iter().map(|&bump| &self.listing.summaries[bump]);
        let is_one_row = self.selected().is_some_and(|line| line.members() == bumps);
        let is_renewal = is_one_row
            && summaries
                .clone()
                .all(|summary| summary.proposal().is_none());
        let propose = if is_renewal {
            Summary::renewal
        } else {
            Summary::proposal
        };
        let (titles, proposals): (Vec<String>, Vec<Proposal>) = summaries
            .clone()
            .filter_map(|summary| Some((summary.title(), propose(summary)?)))
            .unzip();
        let what = match &titles[..] {
            [] if let Some(open) = summaries.clone().find(|it| it.lacks_approval()) => {
                return context.tell(&format!(
                    "This cannot be approved: {}",
                    open.why_beyond_approval()
                ));
            }
            [] => return context.tell("There is nothing left to approve here"),
            [title] => title.clone(),
            _ => counted(titles.len(), "package"),
        };
        let verdict = Verdict::of(proposals.iter().flat_map(|proposal| &proposal.findings));
        if !is_one_row {
            // One package's reason is seldom that of many.
            context.last_reason = None;
        }
        let again = if is_renewal { " anew" } else { "" };
        self.prompt = Some(TablePrompt::Reason(
            ReasonPrompt::new(&(what + again), verdict),
            proposals,
        ));
    }

    fn select_next_finding(&mut self, extent: Extent<'_>) {
        let lines = &self.listing.lines;
        let after = (self.scroll.cursor.item + 1).min(lines.len());
        let mut in_turn = (after..lines.len()).chain(0..after);
        if let Some(line) = in_turn.find(|&line| {
            lines[line]
                .row()
                .is_some_and(|row| row.summary.verdict().worst().is_some())
        }) {
            self.scroll.select(line, extent);
        }
    }

    fn open(&mut self, context: &mut Context) -> Navigation {
        let opening = match self.selected() {
            None => return Navigation::Stay,
            Some(TableLine::Others) => Opening {
                wanted: Wanted::OtherDifferences(Arc::clone(&self.others)),
                start: Some(FileRequest {
                    path: review::OTHERS_FILE.to_owned(),
                    line: None,
                }),
            },
            Some(&TableLine::Family { is_open, .. }) => {
                self.listing.set_open(self.scroll.cursor.item, !is_open);
                return Navigation::Stay;
            }
            Some(TableLine::Package(row) | TableLine::Variant(row)) => {
                let bump = &self.bumps[row.members[0]];
                if !bump.is_reviewable() {
                    context.tell(&format!(
                        "There is nothing to open: {}",
                        row.summary.reason.as_deref().unwrap_or("it was removed")
                    ));
                    return Navigation::Stay;
                }
                Opening::at_overview(Wanted::Bump(Box::new(bump.clone())))
            }
        };
        Navigation::Open(Box::new(opening))
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let picture = TablePicture {
            listing: &self.listing,
            others: &self.others,
            description: &self.description,
            warnings: &self.warnings,
            scroll: self.scroll,
            context,
        };
        picture.draw(canvas);
        match &self.prompt {
            Some(TablePrompt::Search(field)) => field.draw(
                canvas,
                context.status_area(),
                Strip::of(" /", Role::Accent),
                &picture.narrowing(),
            ),
            Some(TablePrompt::Reason(question, _)) => question.draw(canvas, context),
            None => {}
        }
    }
}
