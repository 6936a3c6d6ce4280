//! CSS with one declaration a line. White space can be a combinator, so each run of it stays as one space.

use super::string_length;
use crate::base::text::Rendering;

const SPACE: [char; 5] = [' ', '\t', '\r', '\n', '\x0c'];

pub fn css(text: &str) -> Rendering {
    let mut out = Rendering::default();
    let mut depth = 0_usize;
    let mut starts_line = true;
    let mut rest = text;
    loop {
        let trimmed = rest.trim_start_matches(SPACE);
        if trimmed.is_empty() {
            return out;
        }
        let origin = text.len() - trimmed.len();
        let (token, after) = trimmed.split_at(token_length(trimmed));
        depth = depth.saturating_sub(usize::from(token == "}"));
        if starts_line || token == "}" {
            out.start_line(origin, depth);
        } else if token == "{" || (trimmed.len() < rest.len() && token != ";") {
            out.push(origin, " ");
        }
        out.push(origin, token);
        depth += usize::from(token == "{");
        let is_unclosed = token.starts_with(['"', '\'']) && after.starts_with('\n');
        starts_line = matches!(token, "{" | "}" | ";")
            || is_unclosed
            || (starts_line && token.starts_with("/*"));
        rest = after;
    }
}

/// Up to six digits, and one white space that ends them.
fn numbered_escape_length(text: &str) -> usize {
    let end = 1 + text[1..]
        .bytes()
        .take(6)
        .take_while(u8::is_ascii_hexdigit)
        .count();
    end + usize::from(text[end..].starts_with(SPACE))
}

fn token_length(text: &str) -> usize {
    let through = |from: usize, end: &str| {
        text[from..]
            .find(end)
            .map_or(text.len(), |inside| from + inside + end.len())
    };
    let is_bare_address = text
        .get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("url("))
        && !text[4..].trim_start_matches(SPACE).starts_with(['"', '\'']);
    let characters = |count| text.chars().take(count).map(char::len_utf8).sum();
    match text.as_bytes() {
        [b'"' | b'\'', ..] => string_length(text.as_bytes()),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'\\', digit, ..] if digit.is_ascii_hexdigit() => numbered_escape_length(text),
        [b'\\', ..] => characters(2),
        _ if is_bare_address => through(4, ")"),
        _ => characters(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_addresses_and_combinators_stay() {
        let text = r#"/*! x; */@media a{b  :c,d\{{e:url(data:f;g{);h:"é;}  "}}"#;
        assert_eq!(
            css(text).finish().text.as_str(),
            "/*! x; */\n@media a {\n  b :c,d\\{ {\n    e:url(data:f;g{);\n    h:\"é;}  \"\n  }\n}\n"
        );
    }
}
