//! Puts the tokens, and whatever stands between them, on indented lines.

use std::ops::Range;

use foldhash::HashMap;
use oxc_parser::{Kind, Token};

use super::breaks::LineStart;
use super::bundle::{Bundle, BundleLine, Lexeme, Local};
use super::spacing::Spacing;

pub fn lay_out<'a>(
    text: &'a str,
    tokens: &[Token],
    starts: Vec<Option<LineStart>>,
    locals: &HashMap<u32, Local>,
) -> Bundle<'a> {
    let mut layout = LineLayout {
        bundle: Bundle {
            text,
            ..Bundle::default()
        },
        brackets: Vec::new(),
        next_indent: Some(0),
    };
    let mut spacing = Spacing::default();
    let mut end = 0;
    for (token, start) in tokens.iter().zip(starts) {
        if let Some(start) = start {
            if start != LineStart::Continuation {
                layout.complete_line();
            }
            layout.next_indent = Some(layout.indent_for(start));
        }
        let local = locals.get(&token.start()).copied();
        // A variable may be called `of`, and its partner not.
        let kind = local.map_or(token.kind(), |_| Kind::Ident);
        let has_comment = layout.add_comments(end..token.start() as usize);
        layout.add(Lexeme {
            bytes: token.start()..token.end(),
            has_space_before: spacing.is_wanted_before(kind) || has_comment,
            local,
        });
        layout.follow_brackets(kind);
        end = token.end() as usize;
    }
    layout.complete_line();
    layout.next_indent = Some(0);
    layout.add_comments(end..text.len());
    layout.bundle
}

struct LineLayout<'a> {
    bundle: Bundle<'a>,
    brackets: Vec<OpenBracket>,
    /// Set if the next lexeme begins a line.
    next_indent: Option<usize>,
}

struct OpenBracket {
    /// Of the line that it stands on.
    indent: usize,
    is_brace: bool,
}

impl LineLayout<'_> {
    fn indent_for(&self, start: LineStart) -> usize {
        let bracket = self.brackets.last();
        let inside = bracket.map_or(0, |bracket| bracket.indent + 1);
        match start {
            LineStart::Item => inside,
            LineStart::InCase | LineStart::Continuation => {
                inside + usize::from(bracket.is_none_or(|bracket| bracket.is_brace))
            }
            LineStart::Closer => inside.saturating_sub(1),
        }
    }

    fn complete_line(&mut self) {
        if let Some(line) = self.bundle.lines.last_mut() {
            line.is_complete = true;
        }
    }

    fn follow_brackets(&mut self, kind: Kind) {
        match kind {
            Kind::LParen | Kind::LBrack | Kind::LCurly => self.brackets.push(OpenBracket {
                indent: self.bundle.lines.last().map_or(0, |line| line.indent),
                is_brace: kind == Kind::LCurly,
            }),
            Kind::RParen | Kind::RBrack | Kind::RCurly => drop(self.brackets.pop()),
            _ => {}
        }
    }

    fn add(&mut self, lexeme: Lexeme) {
        let Bundle { lexemes, lines, .. } = &mut self.bundle;
        if let Some(indent) = self.next_indent.take() {
            lines.push(BundleLine {
                lexemes: lexemes.len()..lexemes.len(),
                indent,
                is_complete: false,
            });
        }
        lexemes.push(lexeme);
        if let Some(line) = lines.last_mut() {
            line.lexemes.end = lexemes.len();
        }
    }

    /// Whether there were any. All but one short block comment get lines of their own.
    fn add_comments(&mut self, between: Range<usize>) -> bool {
        let gap = self.bundle.text.get(between.clone()).unwrap_or_default();
        let comments = gap.trim();
        if comments.is_empty() {
            return false;
        }
        let is_inline = comments.starts_with("/*")
            && comments.find("*/") == Some(comments.len() - 2)
            && !comments.contains('\n');
        let own_line = (!is_inline).then(|| {
            self.next_indent
                .unwrap_or(self.indent_for(LineStart::Continuation))
        });
        let start = between.end - gap.trim_start().len();
        self.next_indent = self.next_indent.or(own_line);
        self.add(Lexeme {
            bytes: start as u32..(start + comments.len()) as u32,
            has_space_before: true,
            local: None,
        });
        self.next_indent = own_line;
        true
    }
}
