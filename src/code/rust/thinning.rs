//! Most files are only parsed for their `unsafe` and their modules. Blanking the rest first spares most of the work.

use std::ops::Range;

use ra_ap_parser::LexedStr;
use ra_ap_syntax::{Edition, SyntaxKind, T};

/// The file, or a pair of brackets.
struct Group {
    closer: SyntaxKind,
    inside: usize,
    /// Where what follows its last semicolon begins.
    phrase: usize,
}

/// The text with spaces for each inside of braces, and each phrase that a semicolon ends, in which nothing is telling.
/// `None` if its tokens or its brackets are not sound, or if it may include a file, whose path is any expression.
pub fn thinned(text: &str) -> Option<String> {
    let mut thinned = String::with_capacity(text.len());
    for blank in blanks(&LexedStr::new(Edition::Edition2021, text))? {
        thinned.push_str(&text[thinned.len()..blank.start]);
        thinned.push_str(&" ".repeat(blank.len()));
    }
    thinned.push_str(&text[thinned.len()..]);
    Some(thinned)
}

/// In order, and apart.
fn blanks(tokens: &LexedStr<'_>) -> Option<Vec<Range<usize>>> {
    let open = |closer, inside| Group {
        closer,
        inside,
        phrase: inside,
    };
    let mut groups = vec![open(SyntaxKind::EOF, 0)];
    let mut blanks: Vec<Range<usize>> = Vec::new();
    let mut telling_end = 0;
    for token in 0..tokens.len() {
        let Range { start, end } = tokens.text_range(token);
        let mut candidate = None;
        match tokens.kind(token) {
            T!['{'] => groups.push(open(T!['}'], end)),
            T!['('] => groups.push(open(T![')'], end)),
            T!['['] => groups.push(open(T![']'], end)),
            closer @ (T!['}'] | T![')'] | T![']']) => {
                let group = groups.pop().filter(|group| group.closer == closer)?;
                candidate = (closer == T!['}']).then_some(group.inside..start);
            }
            T![;] => {
                let group = groups.last_mut()?;
                let is_phrase = matches!(group.closer, T!['}'] | SyntaxKind::EOF);
                candidate = is_phrase.then_some(group.phrase..end);
                group.phrase = end;
            }
            // All that the lowering makes a use or an import of, without the table of names.
            T![unsafe] | T![extern] | T![mod] => telling_end = end,
            SyntaxKind::IDENT => match tokens.text(token).trim_start_matches("r#") {
                "link" => telling_end = end,
                "include" => return None,
                _ => {}
            },
            _ => {}
        }
        if let Some(blank) = candidate.filter(|blank| telling_end <= blank.start) {
            blanks.truncate(blanks.partition_point(|earlier| earlier.start < blank.start));
            blanks.push(blank);
        }
    }
    (groups.len() == 1 && tokens.errors().next().is_none()).then_some(blanks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_leads_to_a_telling_word_is_left_and_it_keeps_its_place() {
        let text = r#"use a::{b}; fn f() { é; } #[x] mod m; fn g(a: [u8; 2]) { h("}"); unsafe { i() } } // unsafe"#;
        let left = r#"            fn f() {     } #[x] mod m; fn g(a: [u8; 2]) {         unsafe {     } } // unsafe"#;
        assert_eq!(thinned(text).unwrap(), left);
    }

    #[test]
    fn unsound_code_is_left_to_the_parser() {
        for text in ["fn f() { (] }", "fn f() {", "}", "fn f() { \"a }"] {
            assert_eq!(thinned(text), None, "{text}");
        }
    }
}
