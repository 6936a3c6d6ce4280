//! The files that are set aside whole.

use super::Reason;
use crate::base::side::Side;
use crate::base::text::Text;
use crate::code::Parser;
use crate::code::{Kind, Language, Naming, aside_folder, is_named_as_declarations};
use crate::compare::{self, Comparison, FileChange};

const PROSE_EXTENSIONS: [&str; 8] = ["", "md", "markdown", "mdx", "rst", "adoc", "rdoc", "txt"];

/// Both versions must be such a file: one that becomes a test may have been in use.
pub fn reason(comparison: &Comparison, file: &FileChange) -> Option<Reason> {
    let present = Side::BOTH
        .into_iter()
        .filter(|&side| file.paths()[side].is_some());
    let reasons: Option<Vec<Reason>> = present
        .map(|side| of_version(comparison, file, side))
        .collect();
    reasons?
        .pop()
        .filter(|&reason| is_what_it_is_named(file, reason))
}

fn of_version(comparison: &Comparison, file: &FileChange, side: Side) -> Option<Reason> {
    let path = file.paths()[side].filter(|path| !comparison.manifests[side].runs(path))?;
    let file_type = file.types()[side]?;
    let extension = path.extension();
    let is_code = file_type.language.is_some()
        || file_type.naming != Naming::Other
        || file_type.magic.is_some();
    match (file_type.kind, extension.as_str()) {
        _ if is_named_as_declarations(path) => Some(Reason::Declarations),
        (Kind::SourceMap, _) => Some(Reason::SourceMaps),
        (Kind::Translations, _) => Some(Reason::Translations),
        (kind, _) if compare::is_aside(comparison, file, side) => {
            let is_test = kind == Kind::Tests
                || aside_folder(path).is_some_and(|folder| !Kind::is_for_docs(&folder));
            Some(if is_test {
                Reason::Tests
            } else {
                Reason::Documentation
            })
        }
        (Kind::Docs, _) if path.components().any(|folder| folder == b"templates") => None,
        (Kind::Docs, extension) if !is_code && PROSE_EXTENSIONS.contains(&extension) => {
            Some(Reason::Documentation)
        }
        _ => None,
    }
}

/// `require` runs a file of any name, so one that is neither JSON nor declarations stays.
fn is_what_it_is_named(file: &FileChange, reason: Reason) -> bool {
    let holds = |is_valid: &dyn Fn(&Text) -> bool| {
        file.paths().new.is_none() || file.read().is_ok_and(|texts| is_valid(&texts.new))
    };
    match (reason, Language::of_extension(&file.path().extension())) {
        (Reason::SourceMaps, _) => {
            holds(&|text| serde_json::from_str::<serde::de::IgnoredAny>(text.as_str()).is_ok())
        }
        (Reason::Declarations, Some(language @ Language::JavaScript)) => {
            Parser::of(language, file.path()).is_some_and(|parser| {
                holds(&|text| parser.outline(text.as_str(), file.path()).is_ok())
            })
        }
        _ => true,
    }
}
