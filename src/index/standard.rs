//! The modules that come with a language's runtime.

use crate::code::Language;

const OF_NODE: &str = include_str!("../../assets/names/node-standard.txt");
const OF_PYTHON: &str = include_str!("../../assets/names/python-standard.txt");

pub fn is_standard_module(language: Language, name: &str) -> bool {
    let all = match language {
        Language::JavaScript => OF_NODE,
        Language::Python => OF_PYTHON,
        _ => return false,
    };
    all.split_whitespace().any(|it| it == name)
}
