//! Work that is too slow for a key press, and the messages that come back.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crossterm::event::Event;
use ratatui::layout::Rect;

use crate::analysis::repeats::Occurrence;
use crate::analysis::search::{Match, Query};
use crate::base::error::{Error, Result};
use crate::base::side::Side;
use crate::compare::{FileId, Place};
use crate::diff::Whitespace;
use crate::ecosystem::lockfile::Bump;
use crate::review::{self, Changelog, Opener, Remarks, Review, Summary, Wanted};
use crate::view::{Background, Document, Pairing};

/// An upgrade to open, and where in it to start.
pub struct Opening {
    pub wanted: Wanted,
    /// A path, and a line from 1.
    pub start: Option<(String, Option<u32>)>,
}

/// Tells the screens apart, so that a late answer reaches the one that asked or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScreenId(pub usize);

pub enum Job {
    Open(ScreenId, Opening),
    ReviewAll(Arc<[Bump]>),
    OnReview(ScreenId, Arc<Review>, Task),
    Colour(Arc<Document>, Vec<(Side, u32)>),
    Copy(String),
    Suspend,
}

pub enum Task {
    /// Saved marks, findings and the changelog.
    Study,
    FindRepeats(Whitespace),
    Load(FileId, Whitespace),
    Search {
        typed: String,
        query: Query,
        files: Vec<FileId>,
        whitespace: Whitespace,
    },
    Excerpts {
        title: String,
        occurrences: Vec<Occurrence>,
    },
    SaveMarks {
        files: Vec<FileId>,
        is_reviewed: bool,
    },
    SaveNote {
        place: Place,
        text: String,
        replaced: Option<String>,
    },
}

pub enum Message {
    Input(Event),
    Resized(Rect),
    Background(Option<Background>),
    Suspend,
    TerminalGone,
    Tick,
    Coloured,
    Opened(ScreenId, Result<Opened>),
    Summarised {
        bump: usize,
        summary: Box<Summary>,
        reviewed_files: usize,
    },
    Answer(ScreenId, Answer),
    NotSaved(Error),
}

pub struct Opened {
    pub review: Arc<Review>,
    pub start: Option<(FileId, Option<u32>)>,
}

pub enum Answer {
    Remarks(Result<Remarks>),
    Changelog(Option<Changelog>),
    /// Findings, repeats or counts are now ready in the review.
    Learned,
    Loaded(FileId, Whitespace, Result<Option<Arc<Document>>>),
    Found {
        typed: String,
        matches: Vec<Match>,
    },
    Excerpts {
        title: String,
        places: Vec<(Occurrence, String)>,
    },
}

impl Job {
    pub fn is_save(&self) -> bool {
        matches!(
            self,
            Job::OnReview(_, _, Task::SaveMarks { .. } | Task::SaveNote { .. })
        )
    }
}

type Work = Box<dyn FnOnce() + Send>;

/// One thread that works in order.
struct Queue {
    work: Sender<Work>,
    thread: JoinHandle<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Backlog {
    DoAll,
    DoNewest,
}

impl Queue {
    fn new(backlog: Backlog) -> Self {
        let (work, waiting) = mpsc::channel::<Work>();
        let thread = thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let newer = if backlog == Backlog::DoNewest {
                    waiting.try_iter().last()
                } else {
                    None
                };
                newer.unwrap_or(first)();
            }
        });
        Queue { work, thread }
    }

    fn add(&self, work: impl FnOnce() + Send + 'static) {
        self.work.send(Box::new(work)).ok();
    }
}

pub struct Runner {
    opener: Arc<Opener>,
    messages: Sender<Message>,
    loading: Queue,
    colouring: Queue,
    saving: Queue,
    latest_search: Arc<AtomicU64>,
}

impl Runner {
    pub fn new(opener: Arc<Opener>, messages: Sender<Message>) -> Self {
        let loading = Queue::new(Backlog::DoNewest);
        let colouring = Queue::new(Backlog::DoNewest);
        let saving = Queue::new(Backlog::DoAll);
        Runner {
            opener,
            messages,
            loading,
            colouring,
            saving,
            latest_search: Arc::default(),
        }
    }

    pub fn start(&mut self, job: Job) {
        let opener = Arc::clone(&self.opener);
        let messages = self.messages.clone();
        match job {
            Job::Open(screen, opening) => {
                _ = thread::spawn(move || {
                    messages
                        .send(Message::Opened(screen, open(&opener, opening)))
                        .ok()
                })
            }
            Job::ReviewAll(bumps) => {
                _ = thread::spawn(move || summarise(&opener, &bumps, &messages))
            }
            Job::OnReview(screen, review, task) => self.start_task(screen, review, task),
            Job::Colour(document, lines) => self.colouring.add(move || {
                document.highlights.colour(&lines);
                messages.send(Message::Coloured).ok();
            }),
            // These need the terminal, whose owner does them.
            Job::Copy(_) | Job::Suspend => {}
        }
    }

    fn start_task(&mut self, screen: ScreenId, review: Arc<Review>, task: Task) {
        let messages = self.messages.clone();
        let failures = self.messages.clone();
        let answer = move |answer| _ = messages.send(Message::Answer(screen, answer));
        let report = move |saved: Result<()>| {
            saved
                .err()
                .into_iter()
                .for_each(|error| _ = failures.send(Message::NotSaved(error)))
        };
        match task {
            Task::Study => {
                let same = Arc::clone(&review);
                let answer_too = answer.clone();
                // In line with the saves, so that marks made a moment ago are there.
                self.saving
                    .add(move || answer_too(Answer::Remarks(same.load_remarks())));
                thread::spawn(move || {
                    answer(Answer::Changelog(review.changelog()));
                    review.findings();
                    answer(Answer::Learned);
                });
            }
            Task::FindRepeats(whitespace) => {
                thread::spawn(move || {
                    review.repeats(whitespace);
                    answer(Answer::Learned);
                });
            }
            Task::Load(file, whitespace) => self.loading.add(move || {
                let document = Document::load(
                    &review.comparison[file],
                    whitespace,
                    Pairing::LinesAndLongWords,
                );
                answer(Answer::Loaded(
                    file,
                    whitespace,
                    document.map(|document| document.map(Arc::new)),
                ));
            }),
            Task::Search {
                typed,
                query,
                files,
                whitespace,
            } => {
                let latest = Arc::clone(&self.latest_search);
                let own = latest.fetch_add(1, Ordering::Relaxed) + 1;
                thread::spawn(move || {
                    let found = query.run(&review.comparison, &files, whitespace, &|| {
                        latest.load(Ordering::Relaxed) != own
                    });
                    found.into_iter().for_each(|matches| {
                        answer(Answer::Found {
                            typed: typed.clone(),
                            matches,
                        })
                    });
                });
            }
            Task::Excerpts { title, occurrences } => {
                thread::spawn(move || {
                    answer(Answer::Excerpts {
                        title,
                        places: excerpts(&review, occurrences),
                    })
                });
            }
            Task::SaveMarks { files, is_reviewed } => self
                .saving
                .add(move || report(review.save_marks(&files, is_reviewed))),
            Task::SaveNote {
                place,
                text,
                replaced,
            } => self
                .saving
                .add(move || report(review.save_note(place, text, replaced))),
        }
    }

    /// Other jobs end with the process. A mark that was made must reach the disk.
    pub fn finish_saving(self) {
        drop(self.saving.work);
        self.saving.thread.join().ok();
    }
}

fn open(opener: &Opener, opening: Opening) -> Result<Opened> {
    let review = opener.open(&opening.wanted)?;
    let start = opening
        .start
        .map(|(path, line)| review.comparison.locate(&path).map(|file| (file, line)))
        .transpose()?;
    Ok(Opened {
        review: Arc::new(review),
        start,
    })
}

fn summarise(opener: &Opener, bumps: &[Bump], messages: &Sender<Message>) {
    review::review_all(opener, bumps, |bump, outcome| {
        let remarks = outcome.review.and_then(|review| review.load_remarks().ok());
        let reviewed_files = remarks.map_or(0, |remarks| remarks.reviewed.len());
        messages
            .send(Message::Summarised {
                bump,
                summary: Box::new(outcome.summary),
                reviewed_files,
            })
            .is_ok()
    });
}

fn excerpts(review: &Review, occurrences: Vec<Occurrence>) -> Vec<(Occurrence, String)> {
    let mut places: Vec<(usize, Occurrence)> = occurrences.into_iter().enumerate().collect();
    places.sort_by_key(|(_, occurrence)| occurrence.place);
    let mut read = Vec::with_capacity(places.len());
    for in_file in places.chunk_by(|one, other| one.1.place.file == other.1.place.file) {
        let texts = review.comparison[in_file[0].1.place.file]
            .texts()
            .ok()
            .flatten();
        let line = |place: Place| {
            texts
                .as_ref()
                .map_or("", |texts| texts[place.side].line(place.line))
        };
        read.extend(in_file.iter().map(|&(rank, occurrence)| {
            (rank, occurrence, occurrence.excerpt(line(occurrence.place)))
        }));
    }
    read.sort_by_key(|(rank, ..)| *rank);
    read.into_iter()
        .map(|(_, occurrence, excerpt)| (occurrence, excerpt))
        .collect()
}
