//! The files that are set aside whole.

use super::Reason;
use crate::base::side::Side;
use crate::base::text::Text;
use crate::compare::{Comparison, FileChange, FileId};
use crate::index::Role;

/// Both versions must be such a file, and nothing may load either.
pub fn reason(comparison: &Comparison, id: FileId) -> Option<Reason> {
    let file = &comparison[id];
    let present = Side::BOTH
        .into_iter()
        .filter(|&side| file.paths()[side].is_some());
    let reasons: Option<Vec<Reason>> = present
        .map(|side| of_role(comparison.index(side).role(id)))
        .collect();
    let reason = reasons?.pop()?;
    (is_what_it_is_named(file, reason) && !comparison.may_be_loaded(id)).then_some(reason)
}

fn of_role(role: Role) -> Option<Reason> {
    Some(match role {
        Role::Public | Role::Data => return None,
        Role::Tests => Reason::Tests,
        Role::Documentation => Reason::Documentation,
        Role::Translations => Reason::Translations,
        Role::Declarations => Reason::Declarations,
        Role::SourceMap => Reason::SourceMaps,
    })
}

/// A program is no document, and TypeScript compiles the values of a `const enum` into its users' code.
fn is_what_it_is_named(file: &FileChange, reason: Reason) -> bool {
    let is_program = file
        .types()
        .into_iter()
        .flatten()
        .any(|it| it.magic.is_some());
    let has_const_enum = |text: &Text| {
        let words: Vec<&str> = crate::diff::tokens(text.as_str())
            .filter(|it| crate::diff::is_word(it))
            .collect();
        words.windows(2).any(|pair| pair == ["const", "enum"])
    };
    match reason {
        Reason::Tests => true,
        Reason::Declarations => file
            .read()
            .is_ok_and(|texts| !texts.plain().into_iter().any(has_const_enum)),
        _ => !is_program,
    }
}
