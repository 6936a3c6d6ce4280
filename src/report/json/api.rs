//! The keys of a change to the public interface.

use std::borrow::Cow;

use serde::Serialize;

use crate::analysis::api::{ApiChange, ChangeKind, ProjectUse};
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
}

impl<'a> ApiJson<'a> {
    pub fn of(change: &'a ApiChange, comparison: &'a Comparison) -> Self {
        let describe = |found: &'a ProjectUse| UseJson {
            path: &found.path,
            line: found.line + 1,
            text: &found.text,
            certain: found.is_certain,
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
