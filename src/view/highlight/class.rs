//! Reduces a grammar's scopes to the few classes that a theme colours.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use syntect::parsing::{ParseState, Scope, ScopeStack};

use super::grammar::GRAMMARS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxClass {
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Type,
    Key,
}

/// The coloured parts of one line, in order.
pub type LineClasses = Arc<[(Range<usize>, SyntaxClass)]>;

/// The first that fits a scope counts. `None` is ordinary text, also inside a string.
const CLASSES: [(&str, Option<SyntaxClass>); 26] = [
    ("comment", Some(SyntaxClass::Comment)),
    ("string", Some(SyntaxClass::String)),
    ("constant", Some(SyntaxClass::Number)),
    ("keyword.operator.word", Some(SyntaxClass::Keyword)),
    (
        "keyword.operator.logical.python",
        Some(SyntaxClass::Keyword),
    ),
    ("keyword.operator", None),
    ("keyword", Some(SyntaxClass::Keyword)),
    ("storage", Some(SyntaxClass::Keyword)),
    ("variable.language", Some(SyntaxClass::Keyword)),
    ("entity.name.function", Some(SyntaxClass::Function)),
    ("support.function", Some(SyntaxClass::Function)),
    ("support.macro", Some(SyntaxClass::Function)),
    ("variable.function", Some(SyntaxClass::Function)),
    ("variable.annotation", Some(SyntaxClass::Function)),
    ("entity.name.tag", Some(SyntaxClass::Key)),
    ("entity.other.attribute-name", Some(SyntaxClass::Function)),
    ("entity", Some(SyntaxClass::Type)),
    ("support.type.property-name", Some(SyntaxClass::Key)),
    ("support.type", Some(SyntaxClass::Type)),
    ("support.class", Some(SyntaxClass::Type)),
    ("markup.heading", Some(SyntaxClass::Key)),
    ("markup.raw", Some(SyntaxClass::String)),
    ("markup.underline.link", Some(SyntaxClass::Function)),
    ("meta.interpolation", None),
    ("meta.template.expression", None),
    ("source", None),
];

fn class_of(scopes: &[Scope]) -> Option<SyntaxClass> {
    static SCOPES: LazyLock<Vec<(Scope, Option<SyntaxClass>)>> = LazyLock::new(|| {
        CLASSES
            .iter()
            .filter_map(|(name, class)| Some((Scope::new(name).ok()?, *class)))
            .collect()
    });
    static KEY: LazyLock<Option<Scope>> = LazyLock::new(|| Scope::new("meta.mapping.key").ok());
    let own = |scope: &Scope| {
        SCOPES
            .iter()
            .find(|(known, _)| known.is_prefix_of(*scope))
            .map(|(_, class)| *class)
    };
    let mut classes = scopes.iter().rev().filter_map(own);
    let innermost = classes.next()?;
    let is_key = || KEY.is_some_and(|key| scopes.iter().any(|scope| key.is_prefix_of(*scope)));
    match innermost {
        _ if classes.any(|class| class == Some(SyntaxClass::Comment)) => Some(SyntaxClass::Comment),
        Some(SyntaxClass::String) if is_key() => Some(SyntaxClass::Key),
        class => class,
    }
}

/// A line that the grammar fails on stays plain.
pub fn of_line(line: &str, parser: &mut ParseState, scopes: &mut ScopeStack) -> LineClasses {
    let mut classes: Vec<(Range<usize>, SyntaxClass)> = Vec::new();
    let mut start = 0;
    let changes = parser.parse_line(line, &GRAMMARS).unwrap_or_default();
    for (end, change) in changes
        .iter()
        .map(|(offset, change)| (*offset, Some(change)))
        .chain([(line.len(), None)])
    {
        if end > start
            && let Some(class) = class_of(scopes.as_slice())
        {
            match classes.last_mut() {
                Some((bytes, last)) if *last == class && bytes.end == start => bytes.end = end,
                _ => classes.push((start..end, class)),
            }
        }
        start = start.max(end);
        if change.is_some_and(|change| scopes.apply(change).is_err()) {
            break;
        }
    }
    classes.into()
}
