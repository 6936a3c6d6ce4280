//! Gives each job a thread or a queue, and sends back what it finds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use super::jobs::{Job, ReviewJob, ScreenId, SearchOrder};
use super::messages::{Answer, Message};
use super::saves::{PendingSaves, Save};
use super::{clipboard, work};
use crate::analysis::outline;
use crate::base::error::{Error, Result};
use crate::compare::Presentation;
use crate::review::{Manner, Opener, Review};

pub struct Runner {
    opener: Arc<Opener>,
    messages: Sender<Message>,
    loading: Queue,
    colouring: Queue,
    saving: Queue,
    pending: PendingSaves,
    /// A search that is not this one gives up.
    latest_search: Arc<AtomicU64>,
}

impl Runner {
    pub fn new(opener: Arc<Opener>, messages: Sender<Message>) -> Self {
        Runner {
            opener,
            messages,
            loading: Queue::new(Backlog::DoNewest),
            colouring: Queue::new(Backlog::DoNewest),
            saving: Queue::new(Backlog::DoAll),
            pending: PendingSaves::default(),
            latest_search: Arc::default(),
        }
    }

    pub fn start(&self, job: Job) {
        let opener = Arc::clone(&self.opener);
        let messages = self.messages.clone();
        match job {
            Job::Open(screen, opening, order) => spawn(move || {
                let opened = work::open(&opener, *opening, order);
                send(&messages, Message::Opened(screen, opened));
            }),
            Job::ReviewAll(bumps) => spawn(move || work::summarise(&opener, &bumps, &messages)),
            Job::OnReview(screen, review, job) => {
                self.start_on(review, job, Asker { screen, messages });
            }
            Job::Colour(document, lines) => self.colouring.add(move || {
                document.highlights.colour(&lines);
                send(&messages, Message::Coloured);
            }),
            Job::Recount(review, bump, mut summary) => self.after_saves(move || {
                summary.take_remarks(&review);
                send(&messages, Message::Summarised { bump, summary });
            }),
            Job::Approve(proposals, reason) => self.saving.add(move || {
                send(
                    &messages,
                    work::approve(&opener.ledger, Ok(proposals), &reason),
                );
            }),
            Job::Copy(text) => {
                spawn(move || send(&messages, Message::Copied(clipboard::confirm(&text))));
            }
            // This needs the terminal, whose owner does it.
            Job::Suspend => {}
        }
    }

    fn start_on(&self, review: Arc<Review>, job: ReviewJob, asker: Asker) {
        match job {
            ReviewJob::LoadRemarks => self.after_saves(move || {
                asker.answer(Answer::Remarks(review.load_remarks().map(Box::new)));
            }),
            ReviewJob::FindFindings => asker.learn(move || _ = review.findings()),
            ReviewJob::FindRepeats(scope) => asker.learn(move || _ = review.repeats(&scope)),
            ReviewJob::SetAside(scope) => asker.learn(move || _ = review.set_aside(&scope)),
            ReviewJob::FindApi => asker.learn(move || _ = review.api()),
            ReviewJob::FindUsed => asker.learn(move || _ = review.used()),
            ReviewJob::FindNotes => asker.learn(move || _ = review.repository_notes()),
            ReviewJob::Outline(files, lens) => spawn(move || {
                asker.answer(Answer::Outlined(outline::find(
                    &review.comparison,
                    &files,
                    lens,
                )));
            }),
            ReviewJob::Select(order) => {
                spawn(move || asker.answer(Answer::Selected(work::select(&review, order))));
            }
            ReviewJob::MakeViews(files) => spawn(move || {
                if review.comparison.make_views(&files, Presentation::Readable) {
                    asker.answer(Answer::Learned);
                }
            }),
            ReviewJob::Load(file, lens) => self.loading.add(move || {
                asker.answer(Answer::Loaded(Box::new(work::load(&review, file, lens))));
            }),
            ReviewJob::Search(order) => self.search(review, order, asker),
            ReviewJob::Excerpts {
                heading,
                occurrences,
                lens,
            } => spawn(move || {
                let excerpts = work::excerpts(&review, occurrences, lens);
                asker.answer(Answer::Excerpts { heading, excerpts });
            }),
            ReviewJob::SaveMarks { files, is_reviewed } => {
                self.save(asker, None, move || review.save_marks(&files, is_reviewed));
            }
            ReviewJob::SaveNote {
                site,
                text,
                replaced,
            } => self.save(asker, Some(text.clone()), move || {
                review.save_note(site, text.clone(), replaced.clone())
            }),
            ReviewJob::SaveStop(point) => self.save(asker, None, move || review.save_stop(point)),
            ReviewJob::Approve(reason) => self.after_saves(move || {
                let proposals = review
                    .proposal()
                    .map(|proposal| vec![(proposal, Manner::Opened)]);
                send(
                    &asker.messages,
                    work::approve(&review.ledger, proposals, &reason),
                );
            }),
        }
    }

    fn save(
        &self,
        asker: Asker,
        note: Option<String>,
        write: impl Fn() -> Result<()> + Send + 'static,
    ) {
        let pending = self.pending.clone();
        let write = Box::new(write);
        self.saving.add(move || {
            if let Some((error, _)) = pending.flush(Some(Save { write, note })).pop() {
                send(&asker.messages, Message::NotSaved(error));
            }
        });
    }

    /// For what reads the saved marks and notes, so that those made a moment ago are there.
    fn after_saves(&self, chore: impl FnOnce() + Send + 'static) {
        let pending = self.pending.clone();
        self.saving.add(move || {
            pending.flush(None);
            chore();
        });
    }

    fn search(&self, review: Arc<Review>, order: SearchOrder, asker: Asker) {
        let latest = Arc::clone(&self.latest_search);
        let own = latest.fetch_add(1, Ordering::Relaxed) + 1;
        spawn(move || {
            let is_outdated = || latest.load(Ordering::Relaxed) != own;
            let found = order
                .query
                .run(&review.comparison, &order.files, order.lens, &is_outdated);
            if let Some(matches) = found {
                let terms = order.terms;
                asker.answer(Answer::Found { terms, matches });
            }
        });
    }

    /// Other jobs end with the process. A mark that was made must reach the disk. Returns what did not.
    pub fn finish_saving(self) -> Vec<(Error, Option<String>)> {
        drop(self.saving.chores);
        self.saving.thread.join().ok();
        self.pending.flush(None)
    }
}

/// The way back to the screen that asked for a job.
struct Asker {
    screen: ScreenId,
    messages: Sender<Message>,
}

impl Asker {
    /// For work whose result the review keeps.
    fn learn(self, work: impl FnOnce() + Send + 'static) {
        spawn(move || {
            work();
            self.answer(Answer::Learned);
        });
    }

    fn answer(&self, answer: Answer) {
        send(&self.messages, Message::Answer(self.screen, answer));
    }
}

/// Sending fails only once the interface has closed, when nobody wants the message.
fn send(messages: &Sender<Message>, message: Message) {
    messages.send(message).ok();
}

/// The thread is never joined.
fn spawn(chore: impl FnOnce() + Send + 'static) {
    thread::spawn(chore);
}

type Chore = Box<dyn FnOnce() + Send>;

/// One thread that works in order.
struct Queue {
    chores: Sender<Chore>,
    thread: JoinHandle<()>,
}

#[derive(Clone, Copy)]
enum Backlog {
    DoAll,
    DoNewest,
}

impl Queue {
    fn new(backlog: Backlog) -> Self {
        let (chores, waiting) = mpsc::channel::<Chore>();
        let thread = thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let chore = match backlog {
                    Backlog::DoAll => first,
                    Backlog::DoNewest => waiting.try_iter().last().unwrap_or(first),
                };
                chore();
            }
        });
        Queue { chores, thread }
    }

    fn add(&self, chore: impl FnOnce() + Send + 'static) {
        self.chores.send(Box::new(chore)).ok();
    }
}
