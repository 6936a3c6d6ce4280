//! A text without the insides of some functions, which is quicker to parse.

use std::ops::Range;

use super::uses::{Program, Use};

/// A whole body in each of the languages.
const FILLER: &str = "0";

pub struct Abridged {
    pub text: String,
    /// For each cut: where it ends in `text`, and how many bytes are missing from there on.
    shifts: Vec<(usize, usize)>,
}

impl Abridged {
    /// `cuts` come in the order of their starts. One that lies inside another is passed over.
    pub fn new(whole: &str, cuts: impl Iterator<Item = Range<usize>>) -> Self {
        let mut abridged = Abridged {
            text: String::new(),
            shifts: Vec::new(),
        };
        let mut copied = 0;
        for cut in cuts.filter(|cut| !cut.is_empty()) {
            if let (Some(before), Some(_)) = (whole.get(copied..cut.start), whole.get(cut.clone()))
            {
                abridged.text.extend([before, FILLER]);
                abridged
                    .shifts
                    .push((abridged.text.len(), cut.end - abridged.text.len()));
                copied = cut.end;
            }
        }
        abridged.text.push_str(&whole[copied..]);
        abridged
    }

    /// Gives the uses and the scripts that were found in it their places in the whole text.
    pub fn restored(&self, mut program: Program) -> Program {
        for Use { offset, fed_by, .. } in &mut program.uses {
            *offset = self.in_whole(*offset);
            if let Some(source) = fed_by {
                source.offset = self.in_whole(source.offset);
            }
        }
        for script in &mut program.scripts {
            *script = self.in_whole(script.start)..self.in_whole(script.end);
        }
        program.idle_bodies.clear();
        program
    }

    fn in_whole(&self, offset: usize) -> usize {
        let before = &self.shifts[..self.shifts.partition_point(|&(end, _)| end <= offset)];
        offset + before.last().map_or(0, |&(_, missing)| missing)
    }
}
