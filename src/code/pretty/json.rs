//! JSON with one value a line. Its keys keep their order and their duplicates, and its numbers their spelling.

use serde::de::IgnoredAny;

use super::string_length;
use crate::base::text::Rendering;

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

pub fn json(text: &str) -> serde_json::Result<Rendering> {
    let mut out = Rendering::default();
    if text.is_empty() {
        return Ok(out);
    }
    serde_json::from_str::<IgnoredAny>(text.trim_start_matches('\u{feff}'))?;
    let mut depth = 0;
    let mut previous = ",";
    let mut rest = text.trim_start_matches(SPACE);
    while !rest.is_empty() {
        let origin = text.len() - rest.len();
        let (token, after) = rest.split_at(token_length(rest));
        let is_after_opener = matches!(previous, "{" | "[");
        let is_closer = matches!(token, "}" | "]");
        depth -= usize::from(is_closer);
        if previous == "," || is_after_opener != is_closer {
            out.start_line(origin, depth);
        }
        out.push(origin, if token == ":" { ": " } else { token });
        depth += usize::from(matches!(token, "{" | "["));
        previous = token;
        rest = after.trim_start_matches(SPACE);
    }
    Ok(out)
}

fn token_length(text: &str) -> usize {
    if text.starts_with('"') {
        return string_length(text.as_bytes());
    }
    let is_end = |character| "{}[],:\"".contains(character) || SPACE.contains(&character);
    text.find(is_end).unwrap_or(text.len()).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_duplicates_and_spellings_stay() {
        let formatted = json(r#"{"b":1.0,"a":[],"b":[1e3,{"\"{,":"é"}]}"#)
            .unwrap()
            .finish()
            .text;
        assert_eq!(
            formatted.as_str(),
            "{\n  \"b\": 1.0,\n  \"a\": [],\n  \"b\": [\n    1e3,\n    {\n      \"\\\"{,\": \"é\"\n    }\n  ]\n}\n"
        );
        assert!(json("{\"a\":1}]").is_err());
    }
}
