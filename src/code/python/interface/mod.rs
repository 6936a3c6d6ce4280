//! What a Python module offers to those who import it.

mod functions;
mod listed;

use std::ops::Range;

use ruff_python_ast::{Expr, ModModule, Stmt, StmtClassDef, StmtImportFrom};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;

use self::listed::Listed;
use crate::base::path::EntryPath;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Visible};

/// Of blocks and classes, or of the parts of a name. No written module has more.
const MOST_LEVELS: usize = 40;
/// What these return is a tool of the module, and no part of what it offers.
const TOOLS: [&str; 4] = ["TypeVar", "ParamSpec", "TypeVarTuple", "getLogger"];

pub fn of(module: &Parsed<ModModule>, text: &str, path: &EntryPath) -> Declared {
    let mut reader = BodyReader {
        text,
        is_package: path.file_name().starts_with(b"__init__."),
        depth: 0,
    };
    let mut declared = Declared::new("", DeclaredKind::Module, 0..text.len());
    reader.read(module.suite(), &mut declared);
    Listed::find(module.suite()).apply(&mut declared);
    declared
}

struct BodyReader<'a> {
    text: &'a str,
    /// Whether what it imports is there to be exported.
    is_package: bool,
    depth: usize,
}

impl BodyReader<'_> {
    fn read(&mut self, body: &[Stmt], owner: &mut Declared) {
        if self.depth == MOST_LEVELS {
            owner.is_open = true;
            return;
        }
        self.depth += 1;
        for statement in body {
            self.statement(statement, owner);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Stmt, owner: &mut Declared) {
        let bytes: Range<usize> = statement.range().into();
        match statement {
            Stmt::FunctionDef(function) => functions::declare(function, self.text, owner),
            Stmt::ClassDef(class) => owner.members.push(self.class(class)),
            Stmt::Import(import) => {
                for name in &import.names {
                    let top = name.name.split('.').next().unwrap_or_default();
                    let (local, module) = name
                        .asname
                        .as_ref()
                        .map_or((top, top), |local| (local, &name.name));
                    owner.members.push(
                        Declared::alias(local, Reference::imported(module, None), bytes.clone())
                            .seen(Visible::Unlisted),
                    );
                }
            }
            Stmt::ImportFrom(import) => self.import_from(import, owner),
            Stmt::Assign(assignment) => {
                for target in &assignment.targets {
                    assign(target, Some(&assignment.value), bytes.clone(), owner);
                }
            }
            Stmt::AnnAssign(assignment) => assign(
                &assignment.target,
                assignment.value.as_deref(),
                bytes,
                owner,
            ),
            Stmt::TypeAlias(alias) => assign(&alias.name, None, bytes, owner),
            Stmt::Delete(deletion) => {
                let is_deleted = |name: &str| {
                    deletion
                        .targets
                        .iter()
                        .any(|target| target.as_name_expr().is_some_and(|own| own.id == name))
                };
                owner.members.retain(|member| !is_deleted(&member.name));
            }
            Stmt::If(branch) if self.text[branch.test.range()].contains("__main__") => {}
            _ => {
                // `globals()[name] = …`, `setattr(module, …)`
                let written = &self.text[statement.range()];
                owner.is_open |= self.depth == 1
                    && !matches!(statement, Stmt::Expr(alone) if alone.value.is_string_literal_expr())
                    && ["globals()", "locals()", "setattr("]
                        .iter()
                        .any(|sign| written.contains(sign));
                for block in blocks(statement) {
                    self.read(block, owner);
                }
            }
        }
    }

    fn class(&mut self, class: &StmtClassDef) -> Declared {
        let mut declared = named(&class.name, DeclaredKind::Class, class.range().into());
        declared.is_deprecated = functions::has_deprecating(&class.decorator_list, self.text);
        for base in class.bases() {
            declared.bases.extend(bases(base));
        }
        self.read(&class.body, &mut declared);
        declared
    }

    fn import_from(&self, import: &StmtImportFrom, owner: &mut Declared) {
        let module =
            ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |module| module);
        for name in &import.names {
            let bytes = name.range().into();
            let local = name.asname.as_ref().unwrap_or(&name.name);
            let member = if name.name.as_str() == "*" {
                Declared::glob(Reference::imported(&module, None), bytes)
            } else {
                Declared::alias(local, Reference::imported(&module, Some(&name.name)), bytes)
            };
            let is_repeated = name
                .asname
                .as_ref()
                .is_some_and(|local| local.id == name.name.id);
            let is_exported = (self.is_package || is_repeated) && !local.starts_with('_');
            owner.members.push(member.seen(if is_exported {
                Visible::Public
            } else {
                Visible::Unlisted
            }));
        }
    }
}

fn named(name: &str, kind: DeclaredKind, bytes: Range<usize>) -> Declared {
    Declared::new(name, kind, bytes).seen(if name.starts_with('_') {
        Visible::Unlisted
    } else {
        Visible::Public
    })
}

fn assign(target: &Expr, value: Option<&Expr>, bytes: Range<usize>, owner: &mut Declared) {
    let targets = match target {
        Expr::Tuple(tuple) => &tuple.elts[..],
        Expr::List(list) => &list.elts[..],
        _ => std::slice::from_ref(target),
    };
    let value = value.filter(|_| target.is_name_expr());
    let called = value
        .and_then(|value| dotted(&value.as_call_expr()?.func))
        .and_then(|mut path| path.pop());
    for name in targets.iter().filter_map(Expr::as_name_expr) {
        let mut declared = named(&name.id, DeclaredKind::Value, bytes.clone());
        if called.is_some_and(|called| TOOLS.contains(&called)) {
            declared.visible = Visible::Unlisted;
        }
        if let Some(path) = value.and_then(dotted).filter(|path| path[0] != name.id) {
            declared.kind = DeclaredKind::Alias;
            declared.target = Some(Reference::local(path));
        }
        owner.is_open |= name.id == "__getattr__";
        owner.members.push(declared);
    }
}

/// Those that run in the scope of the statement itself.
fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::If(branch) => [&branch.body[..]]
            .into_iter()
            .chain(
                branch
                    .elif_else_clauses
                    .iter()
                    .map(|clause| &clause.body[..]),
            )
            .collect(),
        Stmt::Try(attempt) => {
            let handlers = attempt
                .handlers
                .iter()
                .filter_map(|handler| Some(&handler.as_except_handler()?.body[..]));
            // The last definition counts, and a handler's is only a fallback.
            handlers
                .chain([
                    &attempt.body[..],
                    &attempt.orelse[..],
                    &attempt.finalbody[..],
                ])
                .collect()
        }
        Stmt::With(context) => vec![&context.body],
        _ => Vec::new(),
    }
}

/// `A[T]` is `A`, and `A.mixed_with(B)` is taken for both. What cannot be named gives a reference to nothing.
fn bases(base: &Expr) -> Vec<Reference> {
    let reference = |base: &Expr| Reference::local(dotted(base).unwrap_or_default());
    match base {
        Expr::Subscript(generic) => vec![reference(&generic.value)],
        Expr::Call(call) if let Expr::Attribute(method) = &*call.func => [&*method.value]
            .into_iter()
            .chain(&call.arguments.args)
            .map(reference)
            .collect(),
        _ => vec![reference(base)],
    }
}

/// The words of `a.b.c`.
fn dotted(mut value: &Expr) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    while let Expr::Attribute(attribute) = value {
        words.push(attribute.attr.as_str());
        value = &attribute.value;
    }
    words.push(&value.as_name_expr()?.id);
    words.reverse();
    (words.len() <= MOST_LEVELS).then_some(words)
}
