//! What became of a file.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Added,
    Changed,
    Renamed,
    Deleted,
    Unchanged,
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Status::Added => "ADDED",
            Status::Changed => "CHANGED",
            Status::Renamed => "RENAMED",
            Status::Deleted => "DELETED",
            Status::Unchanged => "UNCHANGED",
        }
    }
}
