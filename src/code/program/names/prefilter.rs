//! Tells from its words alone that a text has no use, which spares parsing it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::finder::{WordFinder, is_in_name};
use super::{ANY_MEMBER, ANY_OBJECT, CALL, Helper, LazyPattern, NameId, Names, Sign};
use crate::code::disguises;

/// In any of the languages, these alone can stand next to a name that is used or imported, with only a space between.
const KEYWORDS: [&str; 40] = [
    "and",
    "as",
    "assert",
    "async",
    "await",
    "break",
    "case",
    "crate",
    "default",
    "del",
    "delete",
    "do",
    "elif",
    "else",
    "except",
    "extends",
    "for",
    "from",
    "if",
    "import",
    "in",
    "instanceof",
    "is",
    "lambda",
    "match",
    "mut",
    "new",
    "not",
    "of",
    "or",
    "raise",
    "return",
    "satisfies",
    "throw",
    "typeof",
    "use",
    "void",
    "while",
    "with",
    "yield",
];

/// The uses that a text is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    /// Those that mean something alone, which decoding does not.
    Capabilities,
    /// Each alarming pair has one of these.
    Alarms,
    /// Those that go by a name, and not by a keyword.
    Names,
}

impl Sought {
    fn includes(self, sign: Sign) -> bool {
        match self {
            Sought::Capabilities => sign != Sign::Decode,
            Sought::Alarms => matches!(sign, Sign::Network | Sign::Eval | Sign::Process),
            Sought::Names => true,
        }
    }
}

impl Names {
    /// The globals, and the methods of any object.
    pub(super) fn first_words(&self) -> WordFinder<NameId> {
        let methods = self
            .methods_of_any_object()
            .filter(|(word, _)| !self.file.common_methods.contains(word));
        // The global object adds nothing to the names of its members.
        let globals = self
            .known(Names::GLOBALS)
            .children
            .iter()
            .filter(|(word, name)| *word != ANY_OBJECT && **name != Names::GLOBALS);
        let words = globals.chain(methods);
        WordFinder::new(words.map(|(word, &name)| (word.as_str(), name)))
    }

    /// False only if no name of such a use has all its words in the text, and nothing in it computes a name.
    pub fn may_have(&self, sought: Sought, text: &str) -> bool {
        let mut search = WordSearch {
            names: self,
            sought,
            text: text.as_bytes(),
            tried: HashSet::default(),
            is_present: HashMap::default(),
        };
        let fits = |patterns: &[LazyPattern]| patterns.iter().any(|sign| sign.is_match(text));
        self.first_words.any(text.as_bytes(), |word, name| {
            is_name(text.as_bytes(), word) && search.completes(name)
        }) || fits(&self.parse_if)
            || (sought == Sought::Capabilities && fits(&self.keyword_uses))
            || (self.file.normalises_names && disguises::any(text))
    }
}

struct WordSearch<'a> {
    names: &'a Names,
    sought: Sought,
    text: &'a [u8],
    /// Aliases make rings.
    tried: HashSet<NameId>,
    is_present: HashMap<&'a str, bool>,
}

impl<'a> WordSearch<'a> {
    /// Whether the text has the words that lead on from this name to a use.
    fn completes(&mut self, name: NameId) -> bool {
        if !self.tried.insert(name) {
            return false;
        }
        let known = self.names.known(name);
        known
            .call
            .as_ref()
            .is_some_and(|call| self.sought.includes(call.sign))
            || (known.helper == Some(Helper::Environment)
                && self.sought.includes(Sign::Environment))
            || known
                .children
                .iter()
                .any(|(word, &child)| self.has(word) && self.completes(child))
    }

    fn has(&mut self, word: &'a str) -> bool {
        let text = self.text;
        let is_found =
            || memmem::find_iter(text, word).any(|start| is_name(text, start..start + word.len()));
        word == CALL || word == ANY_MEMBER || *self.is_present.entry(word).or_insert_with(is_found)
    }
}

/// False for a part of a longer word, for the scheme of an address, and for a word in a sentence.
fn is_name(text: &[u8], word: Range<usize>) -> bool {
    let before = &text[..word.start];
    let after = &text[word.end..];
    if before.last().is_some_and(is_in_name)
        || after.first().is_some_and(is_in_name)
        || after.starts_with(b"://")
    {
        return false;
    }
    let previous = before
        .strip_suffix(b" ")
        .and_then(|before| before.rsplit(|byte| !is_in_name(byte)).next());
    let next = after
        .strip_prefix(b" ")
        .and_then(|after| after.split(|byte| !is_in_name(byte)).next());
    !previous.is_some_and(is_prose) && !next.is_some_and(is_prose)
}

fn is_prose(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_alphabetic)
        && !KEYWORDS.iter().any(|keyword| keyword.as_bytes() == word)
}
