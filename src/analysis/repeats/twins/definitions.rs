//! Tells whole definitions, whose order does not matter, from statements, whose order does.
//! It goes by the layout of the lines, and in doubt says no.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::analysis::repeats::setting::enclosure;
use crate::code::{Language, SourceText};
use crate::diff;

const KEYWORDS: [&str; 10] = [
    "def",
    "class",
    "function",
    "interface",
    "fn",
    "impl",
    "struct",
    "enum",
    "trait",
    "func",
];
const MODIFIERS: [&str; 8] = [
    "export",
    "default",
    "declare",
    "async",
    "pub",
    "pub(crate)",
    "pub(super)",
    "unsafe",
];
/// How far to look past blank lines and comments for what stands around a block.
const REACH_LINES: usize = 200;

/// What a line is to the top level of its file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TopLine<'a> {
    /// Blank, or a comment.
    Filler,
    /// An attribute or decorator, which belongs to what follows.
    Attribute,
    Head {
        name: &'a str,
    },
    Inner,
    Closer,
    Statement,
}

/// What some lines are to the top level of their file.
#[derive(Default)]
pub struct TopContents<'a> {
    pub names: Vec<&'a str>,
    pub has_statements: bool,
}

pub struct Definitions<'a> {
    text: &'a SourceText,
    /// How often each word occurs at the top level.
    mentions: OnceCell<HashMap<&'a str, usize>>,
    words: OnceCell<HashSet<&'a str>>,
}

impl<'a> Definitions<'a> {
    pub fn of(text: &'a SourceText) -> Self {
        Definitions {
            text,
            mentions: OnceCell::new(),
            words: OnceCell::new(),
        }
    }

    /// Whether these lines are top-level definitions, each from its first attribute to its end.
    pub fn fill(&self, lines: Range<u32>) -> bool {
        let after = self.first_of(lines.end..self.text.line_count());
        let is_cut = self.follows_attribute(lines.start)
            || matches!(after, Some(TopLine::Inner | TopLine::Closer));
        // The names come last, because they take a pass over the whole file.
        !is_cut
            && self.are_definitions(lines.clone())
            && lines.into_iter().all(|line| match self.classify(line) {
                TopLine::Head { name } => self.can_move(name) && !self.has_base(line),
                _ => true,
            })
    }

    pub fn contents(&self, lines: impl Iterator<Item = u32>) -> TopContents<'a> {
        let mut contents = TopContents::default();
        for line in lines {
            match self.classify(line) {
                TopLine::Head { name } => contents.names.push(name),
                TopLine::Statement => contents.has_statements = true,
                _ => {}
            }
        }
        contents
    }

    pub fn has_word(&self, word: &str) -> bool {
        let gather = || diff::tokens(self.text.as_str()).collect();
        self.words.get_or_init(gather).contains(word)
    }

    pub fn follows_attribute(&self, line: u32) -> bool {
        self.first_of((0..line).rev()) == Some(TopLine::Attribute)
    }

    fn are_definitions(&self, lines: Range<u32>) -> bool {
        let mut previous = TopLine::Closer;
        for line in lines.map(|line| self.classify(line)) {
            let fits = match line {
                TopLine::Filler => continue,
                // A decorator runs where it stands.
                TopLine::Attribute => self.text.language() == Some(Language::Rust),
                TopLine::Head { .. } => true,
                TopLine::Inner | TopLine::Closer => {
                    matches!(previous, TopLine::Head { .. } | TopLine::Inner)
                }
                TopLine::Statement => false,
            };
            if !fits {
                return false;
            }
            previous = line;
        }
        matches!(previous, TopLine::Inner | TopLine::Closer)
    }

    /// A Python class tells its bases of itself, in the order of definition.
    fn has_base(&self, line: u32) -> bool {
        let head = self.text.line(line);
        self.text.language() == Some(Language::Python)
            && head.starts_with("class ")
            && head.contains('(')
    }

    /// Where the top level runs in order, it must not use the name or define it again.
    fn can_move(&self, name: &str) -> bool {
        matches!(self.text.language(), Some(Language::Rust | Language::Go))
            || self
                .mentions
                .get_or_init(|| self.count_mentions())
                .get(name)
                == Some(&1)
    }

    /// Of the names that are defined. All that is outside the body of a definition counts.
    fn count_mentions(&self) -> HashMap<&'a str, usize> {
        let mut mentions = HashMap::default();
        let mut outside = Vec::new();
        let mut is_in_body = false;
        for line in 0..self.text.line_count() {
            // Nearly all lines end here, without a look at the syntax.
            if is_in_body && self.text.line(line).starts_with(' ') {
                continue;
            }
            match self.classify(line) {
                TopLine::Filler => continue,
                TopLine::Inner if is_in_body => continue,
                TopLine::Head { name } => {
                    mentions.insert(name, 0);
                    is_in_body = true;
                }
                _ => is_in_body = false,
            }
            outside.push(line);
        }
        for token in outside
            .into_iter()
            .flat_map(|line| diff::tokens(self.text.line(line)))
        {
            if let Some(count) = mentions.get_mut(token) {
                *count += 1;
            }
        }
        mentions
    }

    fn first_of(&self, lines: impl Iterator<Item = u32>) -> Option<TopLine<'a>> {
        lines
            .take(REACH_LINES)
            .map(|line| self.classify(line))
            .find(|&line| line != TopLine::Filler)
    }

    /// Whether one comment holds all the `content` of a line.
    fn is_comment(&self, line: u32, content: &str) -> bool {
        let end = self.text.offset_of(line) + content.len();
        let start = end - content.trim_start().len();
        let regions = self.text.regions();
        regions.is_comment(start) && regions.at(start).is_some_and(|comment| comment.end >= end)
    }

    fn classify(&self, line: u32) -> TopLine<'a> {
        let content = self.text.line(line).trim_end();
        if content.is_empty() || self.is_comment(line, content) {
            TopLine::Filler
        } else if content.starts_with([' ', '\t', ')'])
            || content == "{"
            || content == "where"
            || enclosure(self.text, line).is_some()
        {
            TopLine::Inner
        } else if content.starts_with("#[") || content.starts_with('@') {
            TopLine::Attribute
        } else if content == "}" {
            TopLine::Closer
        } else {
            defined_name(content).map_or(TopLine::Statement, |name| TopLine::Head { name })
        }
    }
}

/// For a line that opens a definition, and leaves it open.
fn defined_name(line: &str) -> Option<&str> {
    let mut words = line
        .split([' ', '<'])
        .skip_while(|word| MODIFIERS.contains(word));
    let is_head = KEYWORDS.contains(&words.next()?) && line.ends_with(['{', '(', ':', ',', ')']);
    words
        .flat_map(diff::tokens)
        .find(|token| diff::is_word(token))
        .filter(|_| is_head)
}
