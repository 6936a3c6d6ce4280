//! A lockfile change, as the queue of what needs attention or as the table of all. Both fill in as packages are read.

mod header;
mod packages;
mod queue;
mod table;

use std::sync::Arc;

use crossterm::event::Event;

use self::packages::{Breadth, Packages, Proposals, Request};
use self::queue::QueueView;
use self::table::BumpTable;
use super::canvas::Canvas;
use super::context::{Context, Navigation};
use super::help::HelpTopic;
use super::jobs::Job;
use super::keys::{self, Command, QUEUE_KEYS, TABLE_KEYS};
use super::reason::{ReasonOutcome, ReasonPrompt};
use crate::base::error::Error;
use crate::ecosystem::lockfile::Bump;
use crate::review::{self, Ledger, LockReading, Review, Summary, Verdict};

pub struct LockScreen {
    packages: Packages,
    queue: QueueView,
    table: BumpTable,
    face: Face,
    question: Option<(ReasonPrompt, Proposals)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Face {
    Queue,
    Table,
}

impl LockScreen {
    /// With a `chosen` bump it opens on the table, with the cursor there.
    pub fn new(reading: LockReading, chosen: Option<usize>) -> Self {
        let packages = Packages::new(reading);
        LockScreen {
            queue: QueueView::default(),
            table: BumpTable::new(chosen),
            face: if chosen.is_some() || packages.bumps.is_empty() {
                Face::Table
            } else {
                Face::Queue
            },
            question: None,
            packages,
        }
    }

    pub fn bumps(&self) -> Arc<[Bump]> {
        Arc::clone(&self.packages.bumps)
    }

    pub fn is_typing(&self) -> bool {
        self.question.is_some() || self.table.is_typing()
    }

    pub fn help_topic(&self) -> HelpTopic {
        match self.face {
            Face::Queue => HelpTopic::Queue,
            Face::Table => HelpTopic::Table,
        }
    }

    pub fn fill_in(&mut self, bump: usize, summary: Summary) {
        self.packages.summaries[bump] = summary;
        self.queue.outdate();
        self.table.outdate();
    }

    pub fn start_over(&mut self) {
        let packages = &mut self.packages;
        packages.summaries = packages
            .bumps
            .iter()
            .map(Summary::before_fetching)
            .collect();
        packages.seen.clear();
        self.queue = QueueView::default();
        self.table.outdate();
    }

    /// Takes in the approvals that were just made.
    pub fn consult(&mut self, ledger: &Ledger) {
        for summary in &mut self.packages.summaries {
            summary.consult(ledger);
        }
        self.queue.go_on(&self.packages);
        self.table.go_on(&self.packages);
    }

    /// For a package that was just open. One that is still being read needs no recount.
    pub fn return_from(&mut self, review: &Arc<Review>) -> Option<Job> {
        let packages = &mut self.packages;
        let is_own = |bump: &Bump| Some(bump) == review.bump.as_deref();
        let bump = packages.bumps.iter().position(is_own)?;
        packages.opened.insert(bump);
        let summary = Box::new(packages.summaries[bump].clone());
        (!packages.is_waiting(bump)).then(|| Job::Recount(Arc::clone(review), bump, summary))
    }

    pub fn incompleteness(&self) -> Option<Error> {
        review::incompleteness(self.packages.summaries.iter())
    }

    pub fn settle(&mut self, context: &Context) {
        match self.face {
            Face::Queue => self.queue.settle(&self.packages, context),
            Face::Table => self.table.settle(&self.packages, context),
        }
    }

    pub fn handle(&mut self, event: &Event, context: &mut Context) -> Navigation {
        if self.question.is_some() {
            self.answer(event, context);
            return Navigation::Stay;
        }
        if self.switches_face(event) {
            self.settle(context);
        }
        let request = match self.face {
            Face::Queue => self.queue.handle(event, &mut self.packages, context),
            Face::Table => self.table.handle(event, &self.packages, context),
        };
        match request {
            Request::Go(navigation) => return navigation,
            Request::Approve(packages, breadth) => self.approve(&packages, breadth, None, context),
            Request::ApproveFor(packages, breadth, reason) => {
                self.approve(&packages, breadth, Some(reason), context);
            }
        }
        Navigation::Stay
    }

    /// A key that only the table has goes there first.
    fn switches_face(&mut self, event: &Event) -> bool {
        let of_table = keys::command_among(&TABLE_KEYS, event).filter(|_| !self.is_typing());
        let is_queues = keys::command_among(&QUEUE_KEYS, event).is_some();
        self.face = match (self.face, of_table) {
            (Face::Table, Some(Command::SwitchPane)) => Face::Queue,
            (Face::Queue, Some(Command::SwitchPane)) => Face::Table,
            (Face::Queue, Some(_)) if !is_queues => Face::Table,
            _ => return false,
        };
        true
    }

    fn approve(
        &mut self,
        packages: &[usize],
        breadth: Breadth,
        reason: Option<&str>,
        context: &mut Context,
    ) {
        let proposals = match self.packages.propose(packages, breadth) {
            Ok(proposals) => proposals,
            Err(why_not) => return context.tell(&why_not),
        };
        let verdict = Verdict::of(proposals.all.iter().flat_map(|(it, _)| &it.findings));
        if let Some(reason) = reason.filter(|_| verdict.banner().is_none()) {
            return context.approve(proposals.all, reason.to_owned());
        }
        if breadth == Breadth::Many {
            // One package's reason is seldom that of many.
            context.last_reason = None;
        }
        self.question = Some((ReasonPrompt::new(&proposals.what, verdict), proposals));
    }

    fn answer(&mut self, event: &Event, context: &mut Context) {
        let Some((mut prompt, proposals)) = self.question.take() else {
            return;
        };
        match prompt.handle(event, context) {
            ReasonOutcome::Undecided => self.question = Some((prompt, proposals)),
            ReasonOutcome::Cancelled => {}
            ReasonOutcome::Given(reason) => {
                context.approve(proposals.all, reason.clone());
                context.last_reason = Some(reason);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        canvas.put(
            context.title_area(),
            0,
            &header::title(&self.packages, context),
        );
        match self.face {
            Face::Queue => self.queue.draw(canvas, &self.packages, context),
            Face::Table => self.table.draw(canvas, &self.packages, context),
        }
        if let Some((prompt, _)) = &self.question {
            prompt.draw(canvas, context);
        }
    }
}
