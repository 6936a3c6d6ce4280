//! Reduces a grammar's scopes to the few classes that a theme colours.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack};

use super::Classes;
use super::grammar::GRAMMARS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Type,
    Key,
}

/// The first that fits a scope counts. `None` is ordinary text, also inside a string.
const CLASSES: [(&str, Option<Class>); 26] = [
    ("comment", Some(Class::Comment)),
    ("string", Some(Class::String)),
    ("constant", Some(Class::Number)),
    ("keyword.operator.word", Some(Class::Keyword)),
    ("keyword.operator.logical.python", Some(Class::Keyword)),
    ("keyword.operator", None),
    ("keyword", Some(Class::Keyword)),
    ("storage", Some(Class::Keyword)),
    ("variable.language", Some(Class::Keyword)),
    ("entity.name.function", Some(Class::Function)),
    ("support.function", Some(Class::Function)),
    ("support.macro", Some(Class::Function)),
    ("variable.function", Some(Class::Function)),
    ("variable.annotation", Some(Class::Function)),
    ("entity.name.tag", Some(Class::Key)),
    ("entity.other.attribute-name", Some(Class::Function)),
    ("entity", Some(Class::Type)),
    ("support.type.property-name", Some(Class::Key)),
    ("support.type", Some(Class::Type)),
    ("support.class", Some(Class::Type)),
    ("markup.heading", Some(Class::Key)),
    ("markup.raw", Some(Class::String)),
    ("markup.underline.link", Some(Class::Function)),
    ("meta.interpolation", None),
    ("meta.template.expression", None),
    ("source", None),
];

fn class_of(scopes: &[Scope]) -> Option<Class> {
    static SCOPES: LazyLock<Vec<(Scope, Option<Class>)>> = LazyLock::new(|| {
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
        _ if classes.any(|class| class == Some(Class::Comment)) => Some(Class::Comment),
        Some(Class::String) if is_key() => Some(Class::Key),
        class => class,
    }
}

/// A line that the grammar fails on stays plain.
pub fn of_line(line: &str, parser: &mut ParseState, scopes: &mut ScopeStack) -> Classes {
    let mut classes: Vec<(Range<usize>, Class)> = Vec::new();
    let mut start = 0;
    let changes = parser.parse_line(line, &GRAMMARS).unwrap_or_default();
    for (end, change) in changes
        .iter()
        .map(|(offset, change)| (*offset, Some(change)))
        .chain([(line.len(), None)])
    {
        match (
            classes.last_mut(),
            (end > start).then(|| class_of(scopes.as_slice())).flatten(),
        ) {
            (Some((bytes, last)), Some(class)) if *last == class && bytes.end == start => {
                bytes.end = end
            }
            (_, Some(class)) => classes.push((start..end, class)),
            (_, None) => {}
        }
        start = start.max(end);
        if change.is_some_and(|change| scopes.apply(change).is_err()) {
            break;
        }
    }
    classes.into()
}
