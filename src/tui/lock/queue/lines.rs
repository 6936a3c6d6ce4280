//! The lines of the queue's list.

use crate::review::{Queue, QueueEntry};
use crate::tui::keys::Direction;
use crate::tui::lock::packages::Packages;
use crate::view::labels;

#[derive(Default)]
pub struct QueueLines {
    pub queue: Queue,
    pub all: Vec<QueueLine>,
}

pub enum QueueLine {
    /// The cursor passes over it.
    Heading(String),
    Entry(usize),
    Routine,
}

/// Finds a line again after more packages were read.
#[derive(Clone, Copy)]
pub enum QueueKey {
    Package(usize),
    Routine,
}

impl QueueLines {
    pub fn of(packages: &Packages) -> Self {
        let queue = Queue::of(&packages.summaries);
        let mut all = Vec::new();
        let mut entries = 0..;
        for section in queue.sections() {
            all.push(QueueLine::Heading(labels::section_heading(section)));
            all.extend(entries.by_ref().take(section.len()).map(QueueLine::Entry));
        }
        all.extend((!queue.routine.is_empty()).then_some(QueueLine::Routine));
        QueueLines { queue, all }
    }

    pub fn entry(&self, line: usize) -> Option<&QueueEntry> {
        match self.all.get(line)? {
            &QueueLine::Entry(entry) => self.queue.entries.get(entry),
            QueueLine::Heading(_) | QueueLine::Routine => None,
        }
    }

    /// How many places a line is shown at.
    pub fn stops_of(&self, line: usize) -> usize {
        let package = self.entry(line).filter(|entry| entry.row.is_some());
        package.map_or(1, |entry| entry.stops.len())
    }

    pub fn key(&self, line: usize) -> Option<QueueKey> {
        match self.all.get(line)? {
            QueueLine::Routine => Some(QueueKey::Routine),
            _ => Some(QueueKey::Package(*self.entry(line)?.members.first()?)),
        }
    }

    pub fn find(&self, key: QueueKey) -> Option<usize> {
        (0..self.all.len()).find(|&line| match key {
            QueueKey::Package(it) => self
                .entry(line)
                .is_some_and(|entry| entry.members.contains(&it)),
            QueueKey::Routine => matches!(self.all[line], QueueLine::Routine),
        })
    }

    /// That line, or the one beyond it if it is a heading. Every heading has a line under it.
    pub fn selectable(&self, line: usize, direction: Direction) -> usize {
        match self.all.get(line) {
            None => self.all.len().saturating_sub(1),
            Some(QueueLine::Heading(_)) if line > 0 && direction == Direction::Backward => line - 1,
            Some(QueueLine::Heading(_)) => line + 1,
            Some(_) => line,
        }
    }

    /// The first from there on that lacks an approval, going round at the end.
    pub fn next_open(&self, from: usize, packages: &Packages) -> Option<usize> {
        let lacks_approval = |&package: &usize| {
            let summary = &packages.summaries[package];
            summary.lacks_approval() || summary.awaits_decision()
        };
        let is_open = |&line: &usize| match self.all.get(line) {
            Some(QueueLine::Routine) => self.queue.routine.iter().any(lacks_approval),
            _ => self
                .entry(line)
                .is_some_and(|it| it.members.iter().any(lacks_approval)),
        };
        (from..self.all.len()).chain(0..from).find(is_open)
    }
}
