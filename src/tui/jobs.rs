//! Work that is too slow for a key press.

use std::sync::Arc;

use super::start::Opening;
use crate::analysis::repeats::Occurrence;
use crate::analysis::scope::Scope;
use crate::analysis::search::{Query, Terms};
use crate::base::side::SideLine;
use crate::compare::{FileId, FilePoint, Lens};
use crate::ecosystem::lockfile::Bump;
use crate::review::{Choices, Manner, NoteSite, Proposal, Review, Summary};
use crate::view::{Document, Strip};

/// Tells the screens apart, so that a late answer reaches the one that asked or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScreenId(pub usize);

pub enum Job {
    Open(ScreenId, Box<Opening>, SelectionOrder),
    ReviewAll(Arc<[Bump]>),
    OnReview(ScreenId, Arc<Review>, ReviewJob),
    Colour(Arc<Document>, Vec<SideLine>),
    /// Its marks and notes are read again, for its row of the table.
    Recount(Arc<Review>, usize, Box<Summary>),
    Approve(Vec<(Proposal, Manner)>, String),
    Copy(String),
    Suspend,
}

pub enum ReviewJob {
    LoadRemarks,
    FindFindings,
    FindRepeats(Scope),
    SetAside(Scope),
    FindApi,
    FindUsed,
    FindNotes,
    Outline(Vec<FileId>, Lens),
    Select(SelectionOrder),
    MakeViews(Vec<FileId>),
    Load(FileId, Lens),
    Search(SearchOrder),
    Excerpts {
        heading: ListHeading,
        occurrences: Vec<Occurrence>,
        lens: Lens,
    },
    SaveMarks {
        files: Vec<FileId>,
        is_reviewed: bool,
    },
    SaveNote {
        site: NoteSite,
        text: String,
        replaced: Option<String>,
    },
    SaveStop(Option<FilePoint>),
    /// With its reason.
    Approve(String),
}

/// What a selection and its overview are made from, besides the review.
pub struct SelectionOrder {
    pub choices: Choices,
    /// The rest of the lockfile change, if there is one.
    pub bumps: Arc<[Bump]>,
}

/// What stands above a list of places.
pub struct ListHeading {
    pub title: String,
    /// All of a pattern, unless the title has room for it.
    pub lines: Vec<Strip>,
}

pub struct SearchOrder {
    pub terms: Terms,
    pub query: Query,
    pub files: Vec<FileId>,
    pub lens: Lens,
}

impl Job {
    pub fn is_save(&self) -> bool {
        matches!(
            self,
            Job::Approve(..)
                | Job::OnReview(
                    _,
                    _,
                    ReviewJob::SaveMarks { .. }
                        | ReviewJob::SaveNote { .. }
                        | ReviewJob::SaveStop(_)
                        | ReviewJob::Approve(_)
                )
        )
    }
}
