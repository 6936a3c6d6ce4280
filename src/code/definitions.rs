//! Finds the function or class around a line, by indentation.

use crate::base::text::Text;

/// These bound the work for one line.
const LOOK_BACK_LINES: u32 = 3000;
const READ_BYTES: usize = 200;
/// A blank line is as deep as the code that follows within this many lines.
const LOOK_AHEAD_LINES: u32 = 5;

const KEYWORDS: [&str; 13] = [
    "def",
    "class",
    "fn",
    "func",
    "function",
    "impl",
    "trait",
    "struct",
    "enum",
    "interface",
    "module",
    "namespace",
    "mod",
];
const STATEMENTS: [&str; 9] = [
    "if", "else", "for", "while", "switch", "catch", "match", "return", "do",
];

struct Indented<'a> {
    depth: usize,
    content: &'a str,
}

pub fn enclosing(text: &Text, line: u32) -> Option<u32> {
    let mut following = line..line.saturating_add(LOOK_AHEAD_LINES);
    let mut inside = following.find_map(|line| indented(text, line))?.depth;
    for above in (line.saturating_sub(LOOK_BACK_LINES)..line).rev() {
        if inside == 0 {
            return None;
        }
        let Some(Indented { depth, content }) = indented(text, above) else {
            continue;
        };
        if depth >= inside {
            continue;
        }
        if ends_block(content) {
            // Whatever is indented above the end of a block is not around this line.
            inside = depth;
        } else if content.starts_with([')', ']', '}', '{', '#', '/', '*']) {
            // A closing bracket may end a list of parameters, and so belongs to what is above it.
            continue;
        } else if is_definition(content) {
            return Some(above);
        } else if content.trim_end().ends_with([':', '{', '(', '[']) {
            // Prose in a docstring may be indented any way, so only what opens a block counts.
            inside = depth;
        }
    }
    None
}

/// `None` for a blank line.
fn indented(text: &Text, line: u32) -> Option<Indented<'_>> {
    let whole = text.line(line).trim_end_matches('\r');
    let start = &whole[..whole.floor_char_boundary(READ_BYTES)];
    let content = start.trim_start();
    let depth = start.len() - content.len();
    (!content.is_empty()).then_some(Indented { depth, content })
}

/// `}`, `});` and the like.
fn ends_block(content: &str) -> bool {
    content.starts_with('}') && content.len() <= 4
}

fn is_definition(line: &str) -> bool {
    let line = line.trim_end();
    let words: Vec<&str> = line
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .take(4)
        .collect();
    let Some(first) = words.first().filter(|first| !STATEMENTS.contains(first)) else {
        return false;
    };
    let opens_block = line.ends_with([':', '{', '(', ',']) || KEYWORDS.contains(first);
    let is_method = line.ends_with('{')
        && line
            .split_once('(')
            .is_some_and(|(name, _)| !name.contains(['.', '=']) || line.contains("=>"));
    opens_block && (is_method || words.iter().any(|word| KEYWORDS.contains(word)))
}
