//! The docstrings that nothing reads. Libraries turn them into help, schemas and grammars, and get at a definition
//! through a decorator, a base class or an argument.

use foldhash::HashSet;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{Decorator, Expr, Stmt};
use ruff_text_size::Ranged;

/// A file that names one of these may read any of its docstrings.
const READERS: [&str; 9] = [
    "__doc__",
    "getdoc",
    "doctest",
    "docopt",
    "ply",
    "yacc",
    "fire",
    "computed_field",
    "Cmd",
];
/// The standard library's, which hand a definition to no other code.
const PLAIN_DECORATORS: [&str; 12] = [
    "abstractmethod",
    "asynccontextmanager",
    "cache",
    "classmethod",
    "contextmanager",
    "final",
    "lru_cache",
    "overload",
    "override",
    "staticmethod",
    "total_ordering",
    "wraps",
];
/// What has one of these is an attribute, whatever its other decorators.
const PROPERTIES: [&str; 4] = ["property", "cached_property", "setter", "deleter"];
const PLAIN_BASES: [&str; 3] = ["object", "ABC", "Exception"];

/// By their starts.
pub fn unread(module: &[Stmt], tokens: &[&Token], text: &str) -> HashSet<usize> {
    let spelling = |token: &Token| &text[token.range()];
    if tokens
        .iter()
        .any(|it| READERS.contains(&spelling(it).trim_matches(['"', '\''])))
    {
        return HashSet::default();
    }
    let is_passed = |around: &&[&Token]| {
        matches!(
            around[0].kind(),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Comma | TokenKind::Equal
        ) && matches!(
            around[2].kind(),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Comma
        )
    };
    let mut finder = Finder {
        passed: tokens
            .windows(3)
            .filter(is_passed)
            .map(|around| spelling(around[1]))
            .collect(),
        is_read: false,
        is_in_class: false,
        unread: HashSet::default(),
    };
    finder.visit_body(module);
    finder.unread
}

struct Finder<'a> {
    /// The names that stand alone as an argument or an item.
    passed: HashSet<&'a str>,
    /// Of the innermost definition.
    is_read: bool,
    is_in_class: bool,
    unread: HashSet<usize>,
}

impl StatementVisitor<'_> for Finder<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let outer = (self.is_read, self.is_in_class);
        match statement {
            Stmt::Expr(alone) if alone.value.is_string_literal_expr() && !self.is_read => {
                self.unread.insert(statement.start().into());
            }
            Stmt::FunctionDef(function) => {
                let is_passed = !self.is_in_class && self.passed.contains(function.name.as_str());
                self.is_read = is_passed || is_decorated(&function.decorator_list);
                self.is_in_class = false;
            }
            Stmt::ClassDef(class) => {
                self.is_read = is_decorated(&class.decorator_list)
                    || !class.keywords().is_empty()
                    || class
                        .bases()
                        .iter()
                        .any(|base| !PLAIN_BASES.contains(&last_name(base)));
                self.is_in_class = true;
            }
            _ => {}
        }
        walk_stmt(self, statement);
        (self.is_read, self.is_in_class) = outer;
    }
}

fn is_decorated(decorators: &[Decorator]) -> bool {
    let names = || decorators.iter().map(|it| last_name(&it.expression));
    !names().any(|name| PROPERTIES.contains(&name))
        && names().any(|name| !PLAIN_DECORATORS.contains(&name))
}

fn last_name(expression: &Expr) -> &str {
    match expression {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        Expr::Call(call) => last_name(&call.func),
        _ => "",
    }
}
