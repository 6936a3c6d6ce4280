//! Syntax classes for any lines of a file, without parsing all that precedes them.

mod class;
mod grammar;
mod memo;
mod restart;

use std::cell::RefCell;

use std::rc::Rc;
use std::sync::OnceLock;

use syntect::parsing::SyntaxReference;

pub use class::SyntaxClass;
pub use grammar::acknowledgements;

use self::class::LineClasses;
use self::memo::{GrammarState, ParseMemo};
use crate::base::side::{Pair, Side, SideLine};
use crate::code::{FileType, Language};
use crate::compare::Texts;

/// Each block is coloured from its own starting point, so a line looks the same however it was reached.
const BLOCK_LINES: u32 = 8;

type ColouredBlock = Box<[OnceLock<LineClasses>]>;

/// Colours one file. Lines are coloured on request, and can be read from any thread once they are.
pub struct Highlights {
    types: Pair<Option<FileType>>,
    texts: Texts,
    lines: Pair<Vec<OnceLock<ColouredBlock>>>,
}

thread_local! {
    static MEMO: RefCell<ParseMemo> = RefCell::default();
}

impl Highlights {
    pub fn new(types: Pair<Option<FileType>>, texts: Texts) -> Self {
        let lines = (*texts).as_ref().map(|text| {
            (0..text.line_count().div_ceil(BLOCK_LINES))
                .map(|_| OnceLock::new())
                .collect()
        });
        Highlights {
            types,
            texts,
            lines,
        }
    }

    /// `None` until the line has been coloured.
    pub fn get(&self, side: Side, line: u32) -> Option<&LineClasses> {
        self.lines[side].get((line / BLOCK_LINES) as usize)?.get()?[(line % BLOCK_LINES) as usize]
            .get()
    }

    /// `lines` are in order on each side.
    pub fn colour(&self, lines: &[SideLine]) {
        for side in Side::BOTH {
            let wanted: Vec<u32> = lines
                .iter()
                .filter(|at| at.side == side && self.get(side, at.line).is_none())
                .map(|at| at.line)
                .collect();
            let grammar =
                std::cell::LazyCell::new(|| grammar::for_file(self.types[side].as_ref()?));
            for in_block in wanted.chunk_by(|one, other| one / BLOCK_LINES == other / BLOCK_LINES) {
                let last = in_block.iter().copied().max().unwrap_or(0);
                MEMO.with_borrow_mut(|memo| self.colour_block(side, last, *grammar, memo));
            }
        }
    }

    /// From the start of its block up to line `last`.
    fn colour_block(
        &self,
        side: Side,
        last: u32,
        grammar: Option<&SyntaxReference>,
        memo: &mut ParseMemo,
    ) {
        let text = &self.texts[side];
        let first = last - last % BLOCK_LINES;
        let Some(block) = self.lines[side].get((last / BLOCK_LINES) as usize) else {
            return;
        };
        let block = block.get_or_init(|| (0..BLOCK_LINES).map(|_| OnceLock::new()).collect());
        let Some(grammar) = grammar else {
            for line in block {
                line.get_or_init(LineClasses::default);
            }
            return;
        };
        let language = text
            .language()
            .filter(|language| *language != Language::Other);
        let regions = language.map(|_| text.regions());
        // Bundles hold the same code at other depths, which the memo then knows.
        let ignores_indentation = matches!(language, Some(Language::JavaScript | Language::Rust));
        let mut state = Rc::new(GrammarState::new(grammar));
        for line in restart::lines_before(text, regions, first).chain(first..=last) {
            let whole = text.whole_line(line);
            let code = if ignores_indentation {
                whole.trim_start_matches([' ', '\t'])
            } else {
                whole
            };
            let classes = memo.step(code, &mut state);
            let indent = whole.len() - code.len();
            if let Some(index) = line.checked_sub(first) {
                block[index as usize].get_or_init(|| shifted(classes, indent));
            }
        }
    }
}

fn shifted(classes: LineClasses, indent: usize) -> LineClasses {
    if indent == 0 {
        return classes;
    }
    classes
        .iter()
        .map(|(bytes, class)| (bytes.start + indent..bytes.end + indent, *class))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::{Entry, Mode};
    use crate::base::text::Text;
    use crate::code::{Body, SourceText, Specimen};

    fn added(name: &str, content: &str) -> Highlights {
        let entry = Entry::inline(name.into(), Mode::File, content.as_bytes());
        let text = Text::from(content);
        let file_type = FileType::of(Specimen {
            entry: &entry,
            is_entry_point: false,
            body: Body::Text(&text),
        });
        let texts = Pair::new(
            SourceText::default(),
            SourceText::new(text, file_type.language),
        );
        Highlights::new(Pair::new(None, Some(file_type)), Texts::new(texts))
    }

    fn classes(name: &str, content: &str, line: u32) -> Vec<SyntaxClass> {
        let highlights = added(name, content);
        highlights.colour(&[SideLine::new(Side::New, line)]);
        highlights
            .get(Side::New, line)
            .unwrap()
            .iter()
            .map(|(_, class)| *class)
            .collect()
    }

    #[test]
    fn the_usual_languages_are_known() {
        for name in [
            "a.py", "a.js", "a.mjs", "a.ts", "a.tsx", "a.rs", "a.rb", "a.go", "a.c", "a.toml",
            "a.java", "a.sh",
        ] {
            assert!(
                classes(name, "x = \"text\"\n", 0).contains(&SyntaxClass::String),
                "{name}"
            );
        }
        for name in ["a.json", "a.yml"] {
            assert!(
                classes(name, "{\"key\": 1}\n", 0).contains(&SyntaxClass::Number),
                "{name}"
            );
        }
    }

    #[test]
    fn classes_keep_their_place_behind_indentation() {
        let highlights = added("a.js", "\t  return\n");
        highlights.colour(&[SideLine::new(Side::New, 0)]);
        assert_eq!(
            highlights.get(Side::New, 0).unwrap()[..],
            [(3..9, SyntaxClass::Keyword)]
        );
    }

    #[test]
    fn a_line_deep_inside_a_docstring_is_coloured_as_one() {
        let filler = "x = 1\n".repeat(5000);
        let prose = "import this if you like\n".repeat(3000);
        let content = format!("{filler}def f():\n    \"\"\"\n{prose}    \"\"\"\nimport os\n");
        assert_eq!(classes("a.py", &content, 7990), [SyntaxClass::Comment]);
        assert_eq!(classes("a.py", &content, 8003), [SyntaxClass::Keyword]);
    }
}
