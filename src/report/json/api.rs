//! The keys of a change to the public interface.

use std::borrow::Cow;

use serde::Serialize;

use crate::analysis::api::{ApiChange, ChangeKind, Doubt, Outcome, ProjectUse};
use crate::compare::Comparison;

#[derive(Serialize)]
pub struct ApiJson<'a> {
    change: ChangeKind,
    name: &'a str,
    breaking: bool,
    detail: &'a str,
    old_signature: &'a Option<String>,
    new_signature: &'a Option<String>,
    path: Option<Cow<'a, str>>,
    line: Option<u32>,
    uses: Vec<UseJson<'a>>,
}

#[derive(Serialize)]
struct UseJson<'a> {
    path: &'a str,
    line: u32,
    text: &'a str,
    certain: bool,
    breaks: Option<bool>,
    why: Option<&'a str>,
}

#[derive(Serialize)]
pub struct DoubtJson<'a> {
    message: &'a str,
    path: Option<&'a str>,
    line: Option<u32>,
}

impl<'a> DoubtJson<'a> {
    pub fn of(doubt: &'a Doubt) -> Self {
        DoubtJson {
            message: &doubt.message,
            path: doubt.at.as_ref().map(|it| it.path.as_str()),
            line: doubt.at.as_ref().map(|it| it.line + 1),
        }
    }
}

impl<'a> ApiJson<'a> {
    pub fn of(change: &'a ApiChange, comparison: &'a Comparison) -> Self {
        let describe = |found: &'a ProjectUse| UseJson {
            path: &found.at.path,
            line: found.at.line + 1,
            text: &found.at.text,
            certain: found.is_certain,
            breaks: (found.outcome != Outcome::CannotTell)
                .then_some(found.outcome == Outcome::Breaks),
            why: Some(found.why.as_str()).filter(|it| !it.is_empty()),
        };
        ApiJson {
            change: change.kind,
            name: &change.name,
            breaking: change.is_breaking,
            detail: &change.detail,
            old_signature: &change.signatures.old,
            new_signature: &change.signatures.new,
            path: change
                .place
                .and_then(|place| Some(comparison[place.file].paths()[place.side]?.text())),
            line: change.place.map(|place| place.line + 1),
            uses: change.uses.iter().map(describe).collect(),
        }
    }
}
