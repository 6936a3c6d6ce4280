//! One version of a file: its lines of tokens, and what its names refer to.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::ranges::widened;
use crate::base::text::Rendering;

pub type BindingId = u32;
pub type ScopeIndex = u32;

#[derive(Default, Serialize, Deserialize)]
pub struct Bundle<'a> {
    #[serde(skip)]
    pub text: &'a str,
    pub lexemes: Vec<Lexeme>,
    pub lines: Vec<BundleLine>,
    pub scopes: ScopeTree<'a>,
}

/// A token, or the comments between two.
#[derive(Serialize, Deserialize)]
pub struct Lexeme {
    pub bytes: Range<u32>,
    pub has_space_before: bool,
    pub local: Option<Local>,
}

/// A name that the file declares.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Local {
    pub binding: BindingId,
    pub shorthand: Option<Shorthand>,
}

/// One word that is both a local name and a public one.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shorthand {
    Property,
    Import,
    Export,
}

#[derive(Serialize, Deserialize)]
pub struct BundleLine {
    pub lexemes: Range<usize>,
    pub indent: usize,
    /// Whether it ends a statement, or a member of a list.
    pub is_complete: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ScopeTree<'a> {
    pub parents: Vec<Option<ScopeIndex>>,
    pub bindings: Vec<Variable<'a>>,
    pub mentions: Vec<Mention<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct Variable<'a> {
    pub name: Cow<'a, str>,
    pub scope: ScopeIndex,
    /// Whether its name can be seen from outside, or at run time.
    pub is_fixed: bool,
}

/// A declaration or a use.
#[derive(Serialize, Deserialize)]
pub struct Mention<'a> {
    pub scope: ScopeIndex,
    pub target: Referent<'a>,
}

#[derive(Serialize, Deserialize)]
pub enum Referent<'a> {
    Bound(BindingId),
    Global(Cow<'a, str>),
}

impl Bundle<'_> {
    pub fn text_of(&self, lexeme: &Lexeme) -> &str {
        &self.text[widened(&lexeme.bytes)]
    }

    /// `names` has one for each binding.
    pub fn print(&self, names: &[Cow<'_, str>]) -> Rendering {
        let mut out = Rendering::default();
        for line in &self.lines {
            let lexemes = &self.lexemes[line.lexemes.clone()];
            for (position, lexeme) in lexemes.iter().enumerate() {
                let origin = lexeme.bytes.start as usize;
                if position == 0 {
                    out.start_line(origin, line.indent);
                } else if lexeme.has_space_before {
                    out.push(origin, " ");
                }
                out.push(origin, &self.spelling(lexeme, names));
            }
            if line.is_complete {
                let is_separator = |lexeme| matches!(self.text_of(lexeme), ";" | ",");
                out.complete_line(matches!(lexemes, [_, .., last] if is_separator(last)));
            }
        }
        out
    }

    fn spelling<'a>(&'a self, lexeme: &Lexeme, names: &'a [Cow<'_, str>]) -> Cow<'a, str> {
        let written = self.text_of(lexeme);
        let Some(Local { binding, shorthand }) = lexeme.local else {
            return written.into();
        };
        let name = &*names[binding as usize];
        if name == self.scopes.bindings[binding as usize].name {
            return written.into();
        }
        match shorthand {
            None => name.into(),
            Some(Shorthand::Property) => format!("{written}: {name}").into(),
            Some(Shorthand::Import) => format!("{written} as {name}").into(),
            Some(Shorthand::Export) => format!("{name} as {written}").into(),
        }
    }
}

impl ScopeTree<'_> {
    /// From `scope` itself outwards.
    pub fn around(&self, scope: ScopeIndex) -> impl Iterator<Item = ScopeIndex> {
        std::iter::successors(Some(scope), |&inner| self.parents[inner as usize])
    }
}
