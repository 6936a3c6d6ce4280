//! Parses each version of a file at most once.

use std::sync::OnceLock;

use crate::base::side::{Pair, Side};
use crate::code::Parser;
use crate::code::program::{Program, Unparsed};
use crate::compare::{Comparison, FileId, Status};

type Parsed = Result<Program, Unparsed>;

pub struct Programs<'a> {
    pub comparison: &'a Comparison,
    cells: Vec<Pair<OnceLock<Box<Parsed>>>>,
}

impl<'a> Programs<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        Programs {
            comparison,
            cells: comparison.all().map(|_| Pair::default()).collect(),
        }
    }

    /// `text` is that side's.
    pub fn parse(&self, id: FileId, side: Side, frontend: Parser, text: &str) -> &Parsed {
        let file = &self.comparison[id];
        let path = file.paths()[side].unwrap_or(file.path());
        self.cell(id, side)
            .get_or_init(|| Box::new(frontend.program(text, path)))
    }

    /// `None` unless it has been parsed.
    pub fn known(&self, id: FileId, side: Side) -> Option<&Parsed> {
        self.cell(id, side).get().map(Box::as_ref)
    }

    fn cell(&self, id: FileId, side: Side) -> &OnceLock<Box<Parsed>> {
        let is_one_version = self.comparison[id].status == Status::Unchanged;
        &self.cells[id.0][if is_one_version { Side::New } else { side }]
    }
}
