//! One file of code, and what its two versions use.

use std::borrow::Cow;
use std::ops::Range;

use super::matching;
use crate::archive::{Container, Mode};
use crate::base::ranges::merged;
use crate::base::side::{Pair, Side};
use crate::code::Parser;
use crate::code::program::Unparsed;
use crate::code::{Language, Site, Usage};
use crate::compare::{Comparison, FileChange, FileId, Status, Texts};
use crate::diff::{Edit, Whitespace};

pub struct CodeFile {
    pub id: FileId,
    pub language: Language,
    /// Whether the old version never ran as this one does, so that all of it is new.
    pub is_new_code: bool,
    /// The old one is only filled where it can excuse something.
    pub usage: Pair<Usage>,
    /// The uses that the other version has nothing for: the lost ones and the gained ones, in order.
    pub unmatched: Pair<Vec<Site>>,
    /// Why it was only scanned, though its language has a parser.
    pub unparsed: Option<Unparsed>,
    is_old_studied: bool,
}

impl CodeFile {
    pub(super) fn new(id: FileId, language: Language, is_new_code: bool) -> Self {
        CodeFile {
            id,
            language,
            is_new_code,
            usage: Pair::default(),
            unmatched: Pair::default(),
            unparsed: None,
            is_old_studied: false,
        }
    }

    /// As it runs if nothing imports it. `None` if it is no code, or holds what it held.
    pub(super) fn changed(comparison: &Comparison, id: FileId) -> Option<Self> {
        let file = &comparison[id];
        let side = if file.status == Status::Deleted {
            Side::Old
        } else {
            Side::New
        };
        // The text of a link is a path, and what it leads to is studied as itself. pip writes a zip's link as a file.
        let is_link = file.entries()[side].is_some_and(|entry| entry.mode == Mode::Symlink)
            && !file.is_inner()
            && comparison.packages[side].container != Container::Zip;
        if file.has_same_content() || is_link {
            return None;
        }
        let language = comparison.index(side).files.language(id)?;
        Some(CodeFile::new(id, language, file.is_new_code()))
    }

    /// The changed lines, or all lines of new code.
    pub fn edits<'a>(&self, file: &'a FileChange, texts: &Texts) -> Cow<'a, [Edit]> {
        if self.is_new_code {
            Cow::Owned(vec![Edit::new(0..0, 0..texts.new.line_count())])
        } else {
            Cow::Borrowed(file.edits(Whitespace::Exact))
        }
    }

    /// Finds what the new version uses, and if that is anything, what the old one did.
    pub(super) fn study(&mut self, file: &FileChange, texts: &Texts) {
        let edits = self.edits(file, texts);
        self.usage.new = match self.parsed(file, texts, Side::New) {
            Some(Ok(usage)) => usage,
            outcome => {
                self.unparsed = outcome.and_then(Result::err);
                Usage::scanned(&texts.new, self.language, &surroundings(&edits, Side::New))
            }
        };
        if !self.usage.new.sites.is_empty() {
            self.study_old(file, texts);
        }
    }

    /// Whether its line changed, or what the line means.
    pub fn is_touched(&self, file: &FileChange, site: &Site, side: Side) -> bool {
        matching::kept_line(file.edits(Whitespace::Exact), side, site.line).is_none()
            || self.unmatched[side]
                .binary_search_by_key(&site.offset, |unmatched| unmatched.offset)
                .is_ok()
    }

    pub(super) fn lacks_old_usage(&self) -> bool {
        !self.is_old_studied && !self.is_new_code
    }

    pub(super) fn study_old(&mut self, file: &FileChange, texts: &Texts) {
        let edits = self.edits(file, texts);
        if !self.is_new_code {
            self.usage.old = self.old_usage(file, texts, &edits);
        }
        self.unmatched =
            matching::unmatched(self.usage.as_ref().map(|usage| &usage.sites[..]), &edits);
        self.is_old_studied = true;
    }

    fn old_usage(&self, file: &FileChange, texts: &Texts, edits: &[Edit]) -> Usage {
        // A scan is only comparable with a scan of the same lines.
        let parsed = if self.unparsed.is_some() {
            None
        } else {
            self.parsed(file, texts, Side::Old)
        };
        let whole = 0..texts.old.line_count();
        match parsed {
            Some(Ok(usage)) => usage,
            Some(Err(_)) => Usage::scanned(&texts.old, self.language, &[whole]),
            None => Usage::scanned(&texts.old, self.language, &surroundings(edits, Side::Old)),
        }
    }

    /// `None` if there is no parser for it.
    fn parsed(
        &self,
        file: &FileChange,
        texts: &Texts,
        side: Side,
    ) -> Option<Result<Usage, Unparsed>> {
        let parser = Parser::of_program(self.language, file.path())?;
        let path = file.paths()[side].unwrap_or(file.path());
        let program = file
            .module(side)
            .program(parser, texts[side].as_str(), path);
        let usage = program.map(|program| Usage::parsed(&texts[side], self.language, program));
        Some(usage.map_err(Unparsed::clone))
    }
}

/// The changed lines and those near them. The unchanged ones among them are the same on both sides.
fn surroundings(edits: &[Edit], side: Side) -> Vec<Range<u32>> {
    let widened = |edit: &Edit| {
        edit[side].start.saturating_sub(Site::NEAR_LINES)..edit[side].end + Site::NEAR_LINES
    };
    merged(edits.iter().map(widened))
}
