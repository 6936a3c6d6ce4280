//! The members of the standard classes, by which a class that extends one can be known to lack a name.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::code::Language;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/names/members.toml"))
        .expect("the tests load every built-in table")
});

#[derive(Deserialize)]
struct Table {
    python: Vec<Family>,
    javascript: Vec<Family>,
}

/// Both are words between white space.
#[derive(Deserialize)]
struct Family {
    classes: String,
    members: String,
}

/// `None` for a class that is not in the table.
pub fn members_of(language: Language, class: &str) -> Option<Vec<String>> {
    let families = match language {
        Language::Python => &TABLE.python,
        Language::JavaScript => &TABLE.javascript,
        _ => return None,
    };
    let has_class = |family: &&Family| family.classes.split_whitespace().any(|it| it == class);
    let members = families.iter().find(has_class)?.members.split_whitespace();
    Some(members.map(str::to_owned).collect())
}
