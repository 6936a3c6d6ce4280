//! Reads of the environment.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Resolver;
use super::value::Inferred;
use crate::base::text::pattern;
use crate::code::program::names::Helper;
use crate::code::program::sign::{Sign, Use};

impl Resolver<'_> {
    pub(super) fn is_environment(&self, value: Inferred) -> bool {
        value.name.and_then(|name| self.names.helper(name)) == Some(Helper::Environment)
    }

    /// `reader` is the environment, or a function that reads from it.
    pub(super) fn note_variable(&mut self, reader: Inferred, variable: Option<&str>, at: u32) {
        let reader = reader.name.map_or("", |name| self.names.written(name));
        let is_secret = variable.is_some_and(names_secret);
        let name = variable.map_or_else(
            || format!("{reader}[…]"),
            |variable| format!("{reader}[{variable}]"),
        );
        self.note(Use::new(
            if is_secret {
                Sign::Secret
            } else {
                Sign::Variable
            },
            name,
            at as usize,
        ));
    }
}

/// `MAX_TOKENS` and `TOKEN_URL` hold none.
fn names_secret(variable: &str) -> bool {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        pattern("(TOKEN|SECRETS?|PASSW(OR)?D|(API_?|PRIVATE_|ACCESS_)KEYS?|CREDENTIALS?)([^A-Z]|$)")
    });
    static SETTING: LazyLock<Regex> =
        LazyLock::new(|| pattern("_(URL|URI|ENDPOINT|LENGTH|LIMIT|TTL|TIMEOUT)$"));
    // A pattern that ignores case takes several times as long to compile.
    let variable = variable.to_ascii_uppercase();
    SECRET.is_match(variable.as_bytes()) && !SETTING.is_match(variable.as_bytes())
}
