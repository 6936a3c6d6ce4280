//! Compiled code that a source file carries as text.

use memchr::memmem;

use super::Code;
use crate::analysis::findings::{Finding, Rule, Severity, UnreadCode};
use crate::base::side::Side;

/// How a WebAssembly module begins in base64.
const MODULE_START: &str = "AGFzbQEAAAA";

/// The first that is new or has changed.
pub fn find(code: &Code<'_>) -> Option<Finding> {
    let known = Vec::from_iter(modules(code, Side::Old).map(|(_, module)| module));
    let (offset, _) = modules(code, Side::New).find(|(_, module)| !known.contains(module))?;
    let message = "This embeds a new or changed WebAssembly module, whose code cannot be read.";
    Some(Finding {
        unread_code: Some(UnreadCode::Compiled),
        ..code.finding(Rule::NotInspected, Severity::Low, offset, message)
    })
}

fn modules<'a>(code: &'a Code<'_>, side: Side) -> impl Iterator<Item = (usize, &'a str)> {
    let text = code.texts[side].as_str();
    let is_base64 = |it: char| it.is_ascii_alphanumeric() || "+/=".contains(it);
    let mut end = 0;
    memmem::find_iter(text.as_bytes(), MODULE_START).filter_map(move |start| {
        // One inside another is a part of that.
        let rest = text.get(start..).filter(|_| start >= end)?;
        let module = &rest[..rest.find(|it| !is_base64(it)).unwrap_or(rest.len())];
        end = start + module.len();
        Some((start, module))
    })
}
