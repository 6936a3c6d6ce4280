//! Strings that are put together, and the paths among them that lead into the package.

use std::borrow::Cow;

use super::Resolver;
use super::value::{Constant, Inferred};
use crate::code::program::graph::NodeId;
use crate::code::program::uses::HOLE;

/// Enough for any name or path. What follows counts as unknown.
const CONSTANT_BYTES: usize = 256;
/// Stands for the file's own name in a path.
pub const OWN_FILE: &str = "./\u{1}";
/// `..` after an unknown step may lead anywhere.
pub const ANY_OWN_PATH: &str = "./\0/../\0";

impl<'a> Resolver<'a> {
    pub(super) fn concat(&mut self, parts: &[NodeId], separator: &str) -> Inferred {
        let mut derived = Inferred::default();
        let mut values = Vec::with_capacity(parts.len());
        for &part in parts {
            let value = self.read_whole(part);
            derived = self.merge(derived, value.derived());
            values.push(value);
        }
        derived.or(self.join(&values, separator))
    }

    /// Nothing is known of the result unless some part is a constant.
    pub(super) fn join(&mut self, parts: &[Inferred], separator: &str) -> Inferred {
        let Some(first) = parts.iter().find_map(|&part| self.constant_of(part)) else {
            return Inferred::default();
        };
        let mut all = Constant::whole("", first.written.clone());
        for &value in parts {
            if self.own_path(value).is_some() {
                // What came before is a command, a scheme or another path.
                self.note_own_path(&all);
                all.pattern = Cow::Borrowed("");
                all.is_own_path = true;
            }
            let part = self.constant_of(value);
            all.extend_pattern(part.filter(|_| value.is_certain), separator);
            all.extend_start(part, separator);
        }
        if !all.is_own_path && all.pattern.contains(['.', '/']) {
            self.program.strings.extend([&all.pattern, "\n"]);
        }
        self.constant(all)
    }

    /// `path`, with a step such as `..` added.
    pub(super) fn step_from(&mut self, path: Inferred, step: &'a str) -> Inferred {
        let step = self.constant(Constant::whole(step, 0..0));
        self.join(&[path, step], "/").or(path.derived())
    }

    pub(super) fn own_location(&mut self, path: &'a str, at: u32) -> Inferred {
        self.constant(Constant {
            is_own_path: true,
            ..Constant::whole(path, at as usize..at as usize)
        })
    }

    pub(super) fn own_path(&self, value: Inferred) -> Option<&Constant<'a>> {
        self.constant_of(value)
            .filter(|path| path.is_own_path && value.is_certain)
    }

    /// For a value that goes where it is no longer followed. If it is a path, whatever lies there may be read.
    pub(super) fn hand_on(&mut self, value: Inferred) {
        if let Some(path) = self.own_path(value).cloned() {
            self.note_own_path(&path);
        }
    }

    /// Whoever has a file's path can find what lies beside it.
    fn note_own_path(&mut self, path: &Constant<'_>) {
        if path.is_own_path {
            let steps = path.pattern.split('/').filter(|step| *step != ".");
            let pattern = Vec::from_iter(steps).join("/").replace("\u{1}/..", ".");
            self.program.own_paths.push(pattern.replace('\u{1}', "*"));
        }
    }

    pub(super) fn constant(&mut self, constant: Constant<'a>) -> Inferred {
        self.constants.push(constant);
        Inferred {
            constant: Some(self.constants.len() as u32 - 1),
            is_certain: true,
            ..Inferred::default()
        }
    }

    pub(super) fn constant_of(&self, value: Inferred) -> Option<&Constant<'a>> {
        self.constants.get(value.constant? as usize)
    }

    pub(super) fn whole_text(&self, value: Inferred) -> Option<Cow<'a, str>> {
        let constant = self
            .constant_of(value)
            .filter(|constant| constant.is_whole)?;
        Some(constant.start.clone())
    }
}

impl Constant<'_> {
    fn extend_start(&mut self, part: Option<&Constant<'_>>, separator: &str) {
        let Some(part) = part else {
            self.is_whole = false;
            return;
        };
        self.is_whole &= self.start.len() + part.start.len() <= CONSTANT_BYTES;
        if self.is_whole {
            let separator = if self.start.is_empty() { "" } else { separator };
            self.start.to_mut().extend([separator, &part.start]);
        }
        self.is_whole &= part.is_whole;
        // A part that is written elsewhere does not draw in all that lies between.
        if (self.written.end..self.written.end + CONSTANT_BYTES).contains(&part.written.start) {
            self.written.end = part.written.end;
        }
    }

    fn extend_pattern(&mut self, part: Option<&Constant<'_>>, separator: &str) {
        let pattern = self.pattern.to_mut();
        if !pattern.is_empty() && pattern.len() <= CONSTANT_BYTES {
            pattern.push_str(separator);
        }
        match part.filter(|part| pattern.len() + part.pattern.len() <= CONSTANT_BYTES) {
            Some(part) => pattern.push_str(&part.pattern),
            None if pattern.ends_with(HOLE) => {}
            None => pattern.push(HOLE),
        }
    }
}
