//! Whether an environment marker can hold when no extra is asked for.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::text::pattern;

/// The part between two brackets, as far as it was read.
#[derive(Clone, Copy)]
struct Bracket {
    /// Whether an alternative before the last `or` may hold.
    earlier: bool,
    /// Whether all since then may hold.
    current: bool,
}

impl Bracket {
    const OPENED: Bracket = Bracket {
        earlier: false,
        current: true,
    };

    fn may_hold(self) -> bool {
        self.earlier || self.current
    }
}

/// Every test of the platform is taken to hold somewhere, and so is a marker that is not understood.
pub fn needs_extra(marker: &str) -> bool {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""[^"]*"|'[^']*'|[\w.]+|[=!<>~]+|\S"#));
    if !marker.contains("extra") {
        return false;
    }
    let mut outer = Vec::new();
    let mut bracket = Bracket::OPENED;
    let mut test: Vec<&[u8]> = Vec::new();
    for token in TOKEN
        .find_iter(marker.as_bytes())
        .map(|token| token.as_bytes())
    {
        if !matches!(token, b"(" | b")" | b"and" | b"or") {
            test.push(token);
            continue;
        }
        bracket.current &= !is_false_without_extra(&test);
        test.clear();
        match token {
            b"(" => outer.push(std::mem::replace(&mut bracket, Bracket::OPENED)),
            b")" => {
                let Some(around) = outer.pop() else {
                    return false;
                };
                bracket = Bracket {
                    current: around.current && bracket.may_hold(),
                    ..around
                };
            }
            b"or" => {
                bracket = Bracket {
                    earlier: bracket.may_hold(),
                    current: true,
                }
            }
            _ => {}
        }
    }
    bracket.current &= !is_false_without_extra(&test);
    outer.is_empty() && !bracket.may_hold()
}

/// `extra` is then the empty string.
fn is_false_without_extra(test: &[&[u8]]) -> bool {
    match test {
        [b"extra", b"==" | b"===", name] | [name, b"==" | b"===" | b"in", b"extra"] => {
            matches!(name, [b'"' | b'\'', first, .., _] if first.is_ascii_alphanumeric())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extra_is_needed_only_if_every_alternative_names_one() {
        for marker in [
            "extra == 'x'",
            "'x'==extra",
            "(os_name == 'a' or os_name == 'b') and extra == 'x'",
            "extra == 'x' or (extra == 'y' and os_name == 'or')",
        ] {
            assert!(needs_extra(marker), "{marker}");
        }
        for marker in [
            "",
            "extra != 'x'",
            "extra == ''",
            "extra in 'x'",
            "os_name != \"extra == 'x'\"",
            "extra == 'x' and os_name == 'a' or os_name == 'b'",
            "(extra == 'x'",
        ] {
            assert!(!needs_extra(marker), "{marker}");
        }
    }
}
