//! Ties each name to the declaration that it means.

use super::node::{Node, VariableId, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Function,
    Block,
    /// Like a function's, but the functions inside it do not see its names, as in a Python class.
    Private,
}

/// Where a declared name means that declaration.
#[derive(Clone, Copy)]
pub enum Visibility {
    /// In all of the current scope.
    Block,
    /// In all of the nearest function, or of the file.
    Function,
    /// In the current scope from this offset on, and in all functions inside it.
    From(u32),
}

/// Scopes are numbered as they open, so those inside one follow it directly.
struct NameScope {
    kind: ScopeKind,
    parent: u32,
    /// The nearest that is no block, which may be this one.
    function: u32,
    /// The first number that is not inside it.
    end: u32,
}

#[derive(Clone, Copy)]
struct Declaration {
    scope: u32,
    word: Word,
    variable: VariableId,
    from: u32,
}

pub struct Scopes {
    all: Vec<NameScope>,
    current: u32,
    declarations: Vec<Declaration>,
}

impl Default for Scopes {
    fn default() -> Self {
        let file = NameScope {
            kind: ScopeKind::Function,
            parent: 0,
            function: 0,
            end: u32::MAX,
        };
        Scopes {
            all: vec![file],
            current: 0,
            declarations: Vec::new(),
        }
    }
}

impl Scopes {
    pub fn current(&self) -> u32 {
        self.current
    }

    pub fn open(&mut self, kind: ScopeKind) {
        let own = self.all.len() as u32;
        let function = if kind == ScopeKind::Block {
            self.scope(self.current).function
        } else {
            own
        };
        self.all.push(NameScope {
            kind,
            parent: self.current,
            function,
            end: u32::MAX,
        });
        self.current = own;
    }

    pub fn close(&mut self) {
        self.all[self.current as usize].end = self.all.len() as u32;
        self.current = self.scope(self.current).parent;
    }

    pub fn declare(&mut self, word: Word, visibility: Visibility, variable: VariableId) {
        let (scope, from) = match visibility {
            Visibility::Block => (self.current, 0),
            Visibility::Function => (self.scope(self.current).function, 0),
            Visibility::From(offset) => (self.current, offset),
        };
        self.declarations.push(Declaration {
            scope,
            word,
            variable,
            from,
        });
    }

    /// Goes through the file again, now that all its declarations are known.
    pub fn bind(mut self, nodes: &mut [Node], word_count: usize) {
        self.declarations
            .sort_by_key(|declaration| declaration.scope);
        let mut ahead = self.declarations.iter().peekable();
        let mut in_force = InForce {
            stack: Vec::new(),
            innermost: vec![None; word_count],
        };
        let mut last_scope = None;
        for node in nodes {
            let Node::Name { word, scope, at } = *node else {
                continue;
            };
            if last_scope.replace(scope) != Some(scope) {
                let is_around = |declaration: &Declaration| {
                    (declaration.scope..self.scope(declaration.scope).end).contains(&scope)
                };
                in_force.pop_until(is_around);
                while let Some(declaration) = ahead.next_if(|next| next.scope <= scope) {
                    if is_around(declaration) {
                        in_force.push(*declaration);
                    }
                }
            }
            if let Some(declaration) = in_force
                .of(word)
                .find(|declaration| self.is_visible(declaration, scope, at))
            {
                *node = Node::Declared {
                    variable: declaration.variable,
                    at,
                };
            }
        }
    }

    fn is_visible(&self, declaration: &Declaration, scope: u32, at: u32) -> bool {
        let around = self.scope(declaration.scope);
        if around.function == self.scope(scope).function {
            at >= declaration.from
        } else {
            around.kind != ScopeKind::Private
        }
    }

    fn scope(&self, number: u32) -> &NameScope {
        &self.all[number as usize]
    }
}

/// The declarations of the scopes around one place.
struct InForce {
    /// The outermost first, each with the position of the one that it hides.
    stack: Vec<(Declaration, Option<u32>)>,
    /// Positions in the stack, by word.
    innermost: Vec<Option<u32>>,
}

impl InForce {
    /// A name that is declared again in one scope is the same variable.
    fn push(&mut self, declaration: Declaration) {
        let is_repeated = self
            .of(declaration.word)
            .next()
            .is_some_and(|known| known.scope == declaration.scope);
        if !is_repeated {
            let hidden =
                self.innermost[declaration.word.0 as usize].replace(self.stack.len() as u32);
            self.stack.push((declaration, hidden));
        }
    }

    fn pop_until(&mut self, stays: impl Fn(&Declaration) -> bool) {
        while let Some((declaration, hidden)) = self.stack.pop_if(|(last, _)| !stays(last)) {
            self.innermost[declaration.word.0 as usize] = hidden;
        }
    }

    /// The innermost first.
    fn of(&self, word: Word) -> impl Iterator<Item = &Declaration> {
        let mut next = self.innermost[word.0 as usize];
        std::iter::from_fn(move || {
            let (declaration, hidden) = &self.stack[next? as usize];
            next = *hidden;
            Some(declaration)
        })
    }
}
