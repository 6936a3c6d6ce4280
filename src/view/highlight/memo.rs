//! Parses a line only once for each state that it is met in.

use std::rc::Rc;

use foldhash::HashMap;
use syntect::parsing::{ParseState, ScopeStack, SyntaxReference};

use super::class::{self, LineClasses};
use crate::base::limits;

#[derive(Clone, PartialEq, Eq)]
pub struct GrammarState {
    parser: ParseState,
    scopes: ScopeStack,
}

impl GrammarState {
    pub fn new(grammar: &SyntaxReference) -> Self {
        GrammarState {
            parser: ParseState::new(grammar),
            scopes: ScopeStack::new(),
        }
    }
}

/// Remembers what a line does to a state. Most lines are in both versions, and generated code repeats itself.
#[derive(Default)]
pub struct ParseMemo {
    steps: HashMap<Box<str>, Vec<ParsedLine>>,
}

struct ParsedLine {
    before: Rc<GrammarState>,
    after: Rc<GrammarState>,
    classes: LineClasses,
}

impl ParseMemo {
    const MOST_LINES: usize = 30_000;
    const MOST_STATES_PER_LINE: usize = 8;

    /// Moves `state` on to the end of the line.
    pub fn step(&mut self, line: &str, state: &mut Rc<GrammarState>) -> LineClasses {
        if line.len() > limits::HIGHLIGHT_LINE_BYTES {
            return LineClasses::default();
        }
        let is_from_here =
            |step: &&ParsedLine| Rc::ptr_eq(&step.before, state) || step.before == *state;
        if let Some(step) = self
            .steps
            .get(line)
            .and_then(|steps| steps.iter().find(is_from_here))
        {
            *state = step.after.clone();
            return step.classes.clone();
        }
        let mut after = GrammarState::clone(state);
        let classes = class::of_line(line, &mut after.parser, &mut after.scopes);
        let after = if after == **state {
            state.clone()
        } else {
            Rc::new(after)
        };
        let before = std::mem::replace(state, after.clone());
        if self.steps.len() >= Self::MOST_LINES {
            self.steps.clear();
        }
        let steps = self.steps.entry(line.into()).or_default();
        steps.truncate(Self::MOST_STATES_PER_LINE - 1);
        steps.insert(
            0,
            ParsedLine {
                before,
                after,
                classes: classes.clone(),
            },
        );
        classes
    }
}
