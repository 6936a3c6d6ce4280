//! What the jobs do. None of it may run on the thread that draws.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::jobs::SelectionOrder;
use super::messages::{Excerpt, LoadedFile, LoadedText, Message, Opened, Selected, StartingFile};
use super::start::Opening;
use crate::analysis::repeats::Occurrence;
use crate::base::error::Result;
use crate::compare::{FileChange, FileId, Lens};
use crate::ecosystem::lockfile::Bump;
use crate::review::{
    self, FileRequest, Ledger, Manner, Opener, Overview, Proposal, Review, Selection, Wanted,
};
use crate::view::{Document, Pairing};

pub fn open(opener: &Opener, opening: Opening, order: SelectionOrder) -> Result<Opened> {
    let review = opener.open(&opening.wanted)?;
    let start = match opening.start {
        Some(FileRequest { path, line }) => {
            let file = review.comparison.locate(&path)?;
            let line = line.map(|line| line.saturating_sub(1));
            Some(StartingFile {
                file,
                line,
                fewer_lines: line.and_then(|line| fewer_lines(&review.comparison[file], line)),
            })
        }
        None => {
            let first = review.comparison.changed().next().map(|(id, _)| id);
            let file = match opening.wanted {
                Wanted::Sources(_) => review.changelog_file(),
                Wanted::ReleaseNotes(_) => review.changelog_file().or(first),
                Wanted::Strays(..) => first,
                _ => None,
            };
            file.map(|file| StartingFile {
                file,
                line: None,
                fewer_lines: None,
            })
        }
    };
    Ok(Opened {
        selected: select(&review, order),
        review: Arc::new(review),
        start,
    })
}

/// A file that has no lines says so itself.
fn fewer_lines(file: &FileChange, line: u32) -> Option<u32> {
    let lines = file.read().ok()?.new.line_count();
    (1..=line).contains(&lines).then_some(lines)
}

/// Waits for neither findings nor repeats.
pub fn select(review: &Review, order: SelectionOrder) -> Box<Selected> {
    let selection = Selection::so_far(review, order.choices);
    let overview = Overview::new(review, &selection, &order.bumps);
    Box::new(Selected {
        selection,
        overview,
    })
}

pub fn load(review: &Review, id: FileId, lens: Lens) -> LoadedFile {
    let whitespace = lens.whitespace;
    let file = review.comparison.shown(id, lens.presentation);
    let text = match Document::load(&file, whitespace, Pairing::LinesAndLongWords) {
        Ok(Some(document)) => LoadedText::Document(Arc::new(document)),
        Ok(None) => LoadedText::NotText,
        Err(error) => LoadedText::Unreadable(error),
    };
    LoadedFile {
        id,
        lens,
        view: file.view(),
        origins: file.origins(),
        lines: file.counts(whitespace),
        facts: file.facts(whitespace),
        text,
    }
}

/// Reports each bump as it is done, until nobody listens or more is to be checked.
pub fn summarise(opener: &Opener, bumps: &[Bump], messages: &Sender<Message>) {
    let checks = opener.evidence.checks();
    review::review_each(opener, bumps, |bump, reviewed| {
        if opener.evidence.checks() != checks {
            return ControlFlow::Break(());
        }
        let message = Message::Summarised {
            bump,
            summary: Box::new(reviewed.summary),
        };
        match messages.send(message) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    });
}

pub fn approve(
    ledger: &Ledger,
    proposals: Result<Vec<(Proposal, Manner)>>,
    reason: &str,
) -> Message {
    let saved = proposals.and_then(|proposals| {
        for (proposal, how) in proposals {
            ledger.approve(proposal, reason, how);
        }
        ledger.save()
    });
    saved.map_or_else(Message::NotApproved, Message::Approved)
}

/// In the order given, reading each file once.
pub fn excerpts(review: &Review, occurrences: Vec<Occurrence>, lens: Lens) -> Vec<Excerpt> {
    let mut excerpts: Vec<Excerpt> = occurrences
        .into_iter()
        .map(|occurrence| Excerpt {
            occurrence,
            text: String::new(),
        })
        .collect();
    let file_of = |excerpt: &Excerpt| excerpt.occurrence.place.file;
    let mut by_file: Vec<&mut Excerpt> = excerpts.iter_mut().collect();
    by_file.sort_by_key(|excerpt| file_of(excerpt));
    for in_file in by_file.chunk_by_mut(|one, other| file_of(one) == file_of(other)) {
        let texts = review
            .comparison
            .shown(file_of(in_file[0]), lens.presentation)
            .texts();
        for excerpt in in_file {
            let place = excerpt.occurrence.place;
            excerpt.text = match &texts {
                Ok(Some(texts)) => excerpt
                    .occurrence
                    .excerpt(texts[place.side].line(place.line)),
                Ok(None) => "is no longer text".to_owned(),
                Err(error) => error.message.clone(),
            };
        }
    }
    excerpts
}
