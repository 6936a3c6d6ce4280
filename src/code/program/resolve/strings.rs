//! Strings whose start is known.

use std::borrow::Cow;

use super::Resolver;
use super::value::{Constant, Inferred};
use crate::code::program::graph::NodeId;

/// Enough for any name or path.
const CONSTANT_BYTES: usize = 256;

impl<'a> Resolver<'a> {
    /// The start of the result is known up to the first part that is not.
    pub(super) fn concat(&mut self, parts: &[NodeId], separator: &str) -> Inferred {
        let derived = self.consume_all(parts);
        let mut joined: Option<Constant<'a>> = None;
        let mut is_whole = true;
        for &part in parts {
            let part = self.infer(part);
            let Some(part) = self.constant_of(part) else {
                is_whole = false;
                continue;
            };
            let all = joined.get_or_insert_with(|| Constant {
                start: Cow::Borrowed(""),
                is_whole,
                written: part.written.clone(),
            });
            is_whole &= all.start.len() + part.start.len() <= CONSTANT_BYTES;
            if is_whole {
                let separator = if all.start.is_empty() { "" } else { separator };
                all.start.to_mut().extend([separator, &part.start]);
            }
            is_whole &= part.is_whole;
            // A part that is written elsewhere does not draw in all that lies between.
            if (all.written.end..all.written.end + CONSTANT_BYTES).contains(&part.written.start) {
                all.written.end = part.written.end;
            }
        }
        joined.map_or(derived, |joined| {
            derived.or(self.constant(Constant { is_whole, ..joined }))
        })
    }

    pub(super) fn constant(&mut self, constant: Constant<'a>) -> Inferred {
        self.constants.push(constant);
        Inferred {
            constant: Some(self.constants.len() as u32 - 1),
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
