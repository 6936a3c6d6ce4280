//! What a Python file does with the names that it imports.

mod expressions;

use std::collections::VecDeque;

use foldhash::HashMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    ExceptHandler, Expr, ModModule, Stmt, StmtClassDef, StmtFunctionDef, StmtImport,
    StmtImportFrom, WithItem,
};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;

use super::interface::{decorators, dotted, signature};
use crate::code::syntax::{Arguments, Loader, MentionId, References, Step};

/// Code that catches one of these, or tests one of those, allows for several versions.
const VERSION_ERRORS: [&str; 4] = [
    "ImportError",
    "ModuleNotFoundError",
    "AttributeError",
    "TypeError",
];
const VERSION_TESTS: [&str; 4] = ["version", "hasattr(", "getattr(", "TYPE_CHECKING"];

pub fn of(module: &Parsed<ModModule>, text: &str) -> References {
    let mut reader = Reader {
        text,
        out: References::default(),
        scopes: vec![Scope::default()],
        scope: 0,
        bodies: VecDeque::new(),
    };
    reader.visit_body(module.suite());
    while let Some(body) = reader.bodies.pop_front() {
        reader.scope = body.scope;
        reader.out.is_guarded = body.is_guarded;
        reader.visit_body(body.statements);
    }
    let top = reader.scopes.swap_remove(0).names.into_iter();
    reader.out.exports = top.map(|(name, id)| (name.to_owned(), id)).collect();
    reader.out
}

struct Reader<'a> {
    text: &'a str,
    out: References,
    scopes: Vec<Scope<'a>>,
    scope: usize,
    /// A function's is read after the code around it, all of whose names it can see.
    bodies: VecDeque<Body<'a>>,
}

struct Body<'a> {
    statements: &'a [Stmt],
    scope: usize,
    is_guarded: bool,
}

#[derive(Default)]
struct Scope<'a> {
    outer: Option<usize>,
    /// Each with what it was last given.
    names: HashMap<&'a str, MentionId>,
    kind: ScopeKind,
}

#[derive(Clone, Copy, Default)]
enum ScopeKind {
    #[default]
    Plain,
    Class(MentionId),
    Function {
        class: Option<MentionId>,
        result: MentionId,
    },
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let was_guarded = self.out.is_guarded;
        self.out.is_guarded |= self.is_guard(statement);
        match statement {
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Assign(assignment) => {
                let value = self.value(&assignment.value);
                for target in &assignment.targets {
                    self.assign(target, value);
                }
            }
            Stmt::AnnAssign(assignment) => {
                let mut choices = vec![self.annotated(&assignment.annotation)];
                choices.extend(assignment.value.as_deref().map(|it| self.value(it)));
                let value = self.out.add(Step::Variable(choices), 0);
                self.assign(&assignment.target, value);
            }
            Stmt::Return(end)
                if let (Some(value), ScopeKind::Function { result, .. }) =
                    (&end.value, self.kind()) =>
            {
                let value = self.value(value);
                self.out.assign(result, value);
            }
            _ => visitor::walk_stmt(self, statement),
        }
        // What follows an early return is its other branch.
        let returns_early =
            matches!(statement, Stmt::If(it) if matches!(it.body.last(), Some(Stmt::Return(_))));
        self.out.is_guarded = was_guarded || (returns_early && self.is_guard(statement));
    }

    fn visit_with_item(&mut self, item: &'a WithItem) {
        let manager = self.value(&item.context_expr);
        if let Some(target) = &item.optional_vars {
            // Most give themselves.
            self.assign(target, manager);
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.value(expression);
    }
}

/// Statements.
impl<'a> Reader<'a> {
    fn is_guard(&self, statement: &Stmt) -> bool {
        match statement {
            Stmt::If(branch) => self.has_any(&branch.test, &VERSION_TESTS),
            Stmt::With(block) => block
                .items
                .iter()
                .any(|it| self.has_any(&it.context_expr, &VERSION_ERRORS)),
            Stmt::Try(attempt) => {
                attempt
                    .handlers
                    .iter()
                    .any(|ExceptHandler::ExceptHandler(it)| {
                        it.type_
                            .as_ref()
                            .is_some_and(|it| self.has_any(it, &VERSION_ERRORS))
                    })
            }
            _ => false,
        }
    }

    fn has_any(&self, part: &Expr, signs: &[&str]) -> bool {
        let written = self.text[part.range()].to_lowercase();
        signs.iter().any(|it| written.contains(&it.to_lowercase()))
    }

    fn import(&mut self, import: &'a StmtImport) {
        for name in &import.names {
            let offset = name.start().into();
            let module = self.out.module(&name.name, Loader::Import, offset);
            match (&name.asname, name.name.split_once('.')) {
                (Some(local), _) => self.bind(local, module),
                (None, None) => self.bind(&name.name, module),
                (None, Some((top, _))) => {
                    let package = self.out.module(top, Loader::Import, offset);
                    self.bind(top, package);
                }
            }
        }
    }

    fn import_from(&mut self, import: &'a StmtImportFrom) {
        let specifier =
            ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |it| it);
        let module = self
            .out
            .module(&specifier, Loader::Import, import.start().into());
        for name in &import.names {
            if name.name.as_str() == "*" {
                self.out.opened.push(module);
            } else {
                let member = self.out.member(module, &name.name, name.start().into());
                self.bind(name.asname.as_ref().unwrap_or(&name.name), member);
            }
        }
    }

    fn function(&mut self, function: &'a StmtFunctionDef) {
        for decorator in &function.decorator_list {
            self.decorate(&decorator.expression);
        }
        let decorators = decorators(function);
        let class = match self.kind() {
            ScopeKind::Class(class) if !decorators.contains(&"staticmethod") => Some(class),
            _ => None,
        };
        let mut names = HashMap::default();
        for (position, parameter) in function.parameters.iter().enumerate() {
            if let Some(default) = parameter.default() {
                self.value(default);
            }
            let value = match (class, parameter.annotation()) {
                (Some(class), _) if position == 0 && decorators.contains(&"classmethod") => class,
                (Some(class), _) if position == 0 => self.out.instance(class),
                (_, Some(annotation)) if !parameter.is_variadic() => self.annotated(annotation),
                _ => MentionId::UNKNOWN,
            };
            names.insert(parameter.name().as_str(), value);
        }
        let declared = function.returns.as_deref().map(|it| self.annotated(it));
        let result = self.out.add(Step::Variable(Vec::from_iter(declared)), 0);
        let signature = class.map(|_| Box::new(signature(function, true, self.text)));
        let own = self.out.add(
            Step::Function { signature, result },
            function.name.start().into(),
        );
        let is_property = decorators.iter().any(|it| it.ends_with("property"));
        self.bind(&function.name, if is_property { result } else { own });

        // A method does not see the names of its class's body.
        let outer = match self.kind() {
            ScopeKind::Class(_) => self.scopes[self.scope].outer,
            _ => Some(self.scope),
        };
        let kind = ScopeKind::Function { class, result };
        self.scopes.push(Scope { outer, names, kind });
        self.bodies.push_back(Body {
            statements: &function.body,
            scope: self.scopes.len() - 1,
            is_guarded: self.out.is_guarded,
        });
    }

    /// A decorator is called with what it decorates.
    fn decorate(&mut self, decorator: &'a Expr) {
        let callee = self.value(decorator);
        let arguments = Arguments {
            positional: vec![MentionId::UNKNOWN],
            ..Arguments::default()
        };
        self.out
            .add(Step::Call { callee, arguments }, decorator.start().into());
    }

    fn class(&mut self, class: &'a StmtClassDef) {
        for decorator in &class.decorator_list {
            self.decorate(&decorator.expression);
        }
        for keyword in class.keywords() {
            self.value(&keyword.value);
        }
        let bases = class
            .bases()
            .iter()
            .map(|it| self.class_named_by(it))
            .collect();
        let own = self.out.class(bases, class.name.start().into());
        self.inside(ScopeKind::Class(own), |reader| {
            reader.visit_body(&class.body);
        });
        self.bind(&class.name, own);
    }

    fn assign(&mut self, target: &'a Expr, value: MentionId) {
        match (target, self.kind()) {
            (Expr::Name(name), _) => self.bind(&name.id, value),
            (
                _,
                ScopeKind::Function {
                    class: Some(class), ..
                },
            ) if let Some(&["self", name]) = dotted(target).as_deref() => {
                self.out.define(class, name, value);
            }
            // An attribute that is set need not exist.
            (Expr::Attribute(attribute), _) => self.visit_expr(&attribute.value),
            _ => self.visit_expr(target),
        }
    }
}

/// Scopes.
impl<'a> Reader<'a> {
    fn kind(&self) -> ScopeKind {
        self.scopes[self.scope].kind
    }

    fn inside(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        self.scope = self.scopes.len();
        self.scopes.push(Scope {
            outer: Some(outer),
            names: HashMap::default(),
            kind,
        });
        read(self);
        self.scope = outer;
    }

    fn bind(&mut self, name: &'a str, value: MentionId) {
        if let ScopeKind::Class(class) = self.kind() {
            self.out.define(class, name, value);
        }
        self.scopes[self.scope].names.insert(name, value);
    }

    fn lookup(&mut self, name: &str, offset: usize) -> MentionId {
        let mut scopes = std::iter::successors(Some(self.scope), |&it| self.scopes[it].outer);
        let bound = scopes.find_map(|it| self.scopes[it].names.get(name).copied());
        bound.unwrap_or_else(|| self.out.add(Step::Name(name.to_owned()), offset))
    }
}
