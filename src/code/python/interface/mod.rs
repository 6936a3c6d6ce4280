//! What a Python module offers to those who import it.

mod annotations;
mod fields;
mod functions;
mod lazy;
mod listed;

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use ruff_python_ast::{
    Alias, Expr, ModModule, Stmt, StmtClassDef, StmtFunctionDef, StmtIf, StmtImportFrom,
};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;

pub use self::annotations::{dotted, last_word};
pub use self::functions::{decorators, signature};

use self::annotations::{type_of, type_of_value};
use self::functions::named;
use self::listed::Listed;
use crate::base::path::EntryPath;
use crate::base::text::pattern;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term, Type, Visible};

/// Of blocks and classes. No written module has more.
const MOST_LEVELS: usize = 40;
/// What these return is a tool of the module, and no part of what it offers.
const TOOLS: [&str; 4] = ["TypeVar", "ParamSpec", "TypeVarTuple", "getLogger"];

/// `globals()[name] = …`, `setattr(module, …)` and their like, but not what sets `__module__` or another private name.
static MAKES_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(globals|locals|vars)\(\)(\[.*\] *=[^=]|\.update|\.setdefault|\s*[,)\n])|setattr\([^,]*,\s*([^\s"']|["'][^_])"#,
    )
});

pub fn of(module: &Parsed<ModModule>, text: &str, path: &EntryPath) -> Declared {
    let mut reader = BodyReader {
        text,
        is_package: path.file_name().starts_with(b"__init__."),
        module: module.suite(),
        attributes: Vec::new(),
        depth: 0,
    };
    let mut declared = Declared::new("", DeclaredKind::Module, 0..text.len());
    reader.read(module.suite(), &mut declared);
    declared
        .terms
        .extend(module.suite().iter().flat_map(imports));
    // A module that makes names on demand, like a stub, declares them for type checkers.
    if declared.is_open || path.extension() == "pyi" {
        for member in declared
            .members
            .iter_mut()
            .filter(|it| it.visible == Visible::Inside)
        {
            member.visible = if reader.is_package && !member.name.starts_with('_') {
                Visible::Public
            } else {
                Visible::Unlisted
            };
        }
    }
    Listed::find(module.suite()).apply(&mut declared);
    declared
}

struct BodyReader<'a> {
    text: &'a str,
    /// Whether what it imports is there to be exported.
    is_package: bool,
    module: &'a [Stmt],
    /// Those that the methods of the current class set.
    attributes: Vec<Declared>,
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
            Stmt::FunctionDef(function) => self.function(function, owner),
            Stmt::ClassDef(class) => owner.members.push(self.class(class)),
            Stmt::Import(import) => owner
                .members
                .extend(import.names.iter().map(|it| imported(it, bytes.clone()))),
            Stmt::ImportFrom(import) => self.import_from(import, owner),
            Stmt::Assign(assignment) => {
                for target in &assignment.targets {
                    let value = &*assignment.value;
                    assign(
                        target,
                        Some(value),
                        &type_of_value(value),
                        bytes.clone(),
                        owner,
                    );
                }
            }
            Stmt::AnnAssign(assignment) => assign(
                &assignment.target,
                assignment.value.as_deref(),
                &type_of(&assignment.annotation),
                bytes,
                owner,
            ),
            Stmt::TypeAlias(alias) => {
                assign(&alias.name, None, &type_of(&alias.value), bytes, owner);
            }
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
            Stmt::If(branch) if last_word(&branch.test) == Some("TYPE_CHECKING") => {
                self.for_type_checkers(branch, owner);
            }
            _ => {
                let written = &self.text[statement.range()];
                owner.is_open |= self.depth == 1
                    && !matches!(statement, Stmt::Expr(alone) if alone.value.is_string_literal_expr())
                    && MAKES_NAMES.is_match(written.as_bytes());
                self.read_branches(statement, owner);
            }
        }
    }

    /// A name that a branch assigns is a fallback, or a faster twin, for a function or class that is written before it.
    fn read_branches(&mut self, statement: &Stmt, owner: &mut Declared) {
        let start = owner.members.len();
        for block in blocks(statement) {
            self.read(block, owner);
        }
        let is_written =
            |it: &Declared| matches!(it.kind, DeclaredKind::Function | DeclaredKind::Class);
        for added in owner.members.split_off(start.min(owner.members.len())) {
            let is_fallback = !is_written(&added)
                && owner
                    .members
                    .iter()
                    .take(start)
                    .any(|it| it.name == added.name && is_written(it));
            owner.members.extend((!is_fallback).then_some(added));
        }
    }

    fn function(&mut self, function: &StmtFunctionDef, owner: &mut Declared) {
        functions::declare(function, self.text, owner);
        if owner.kind == DeclaredKind::Class {
            self.attributes.extend(functions::own_attributes(function));
        } else if function.name.as_str() == "__getattr__" {
            match lazy::names(function, self.module) {
                Some(names) => owner.members.extend(names.into_iter().map(Declared::hint)),
                None => owner.is_open = true,
            }
        }
    }

    /// What a module imports there is not there at run time. What it or a class declares there is made in some other way.
    fn for_type_checkers(&mut self, branch: &StmtIf, owner: &mut Declared) {
        let start = owner.members.len();
        self.read(&branch.body, owner);
        let has_other_branch = !branch.elif_else_clauses.is_empty();
        for member in owner.members.iter_mut().skip(start) {
            if member.target.as_ref().is_some_and(|it| it.module.is_some()) && !has_other_branch {
                member.visible = Visible::Inside;
            }
        }
        for clause in &branch.elif_else_clauses {
            self.read(&clause.body, owner);
        }
    }

    fn class(&mut self, class: &StmtClassDef) -> Declared {
        let mut declared = named(&class.name, DeclaredKind::Class, class.range().into());
        declared.is_deprecated = functions::has_deprecating(&class.decorator_list, self.text);
        for base in class.bases() {
            declared.bases.extend(bases(base));
        }
        let outer = std::mem::take(&mut self.attributes);
        self.read(&class.body, &mut declared);
        // The last of a name counts, and a method, a property or a field says more than an attribute.
        let attributes = std::mem::replace(&mut self.attributes, outer);
        declared.members.splice(0..0, attributes);
        fields::add(class, self.text, &mut declared);
        declared
    }

    fn import_from(&self, import: &StmtImportFrom, owner: &mut Declared) {
        let module = specifier(import);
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
            let is_own_glob = member.kind == DeclaredKind::Glob && import.level > 0;
            let is_exported =
                (self.is_package || is_repeated || is_own_glob) && !local.starts_with('_');
            owner.members.push(member.seen(if is_exported {
                Visible::Public
            } else {
                Visible::Unlisted
            }));
        }
    }
}

fn specifier(import: &StmtImportFrom) -> String {
    ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |module| module)
}

fn imports(statement: &Stmt) -> Vec<Term> {
    match statement {
        Stmt::Import(import) => {
            let term = |it: &Alias| Term::Imports(it.name.to_string(), None);
            import.names.iter().map(term).collect()
        }
        Stmt::ImportFrom(import) => {
            let term = |it: &Alias| Term::Imports(specifier(import), Some(it.name.to_string()));
            import.names.iter().map(term).collect()
        }
        _ => Vec::new(),
    }
}

/// `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
fn imported(name: &Alias, bytes: Range<usize>) -> Declared {
    let top = name.name.split('.').next().unwrap_or_default();
    let (local, module) = name
        .asname
        .as_ref()
        .map_or((top, top), |local| (local, &name.name));
    Declared::alias(local, Reference::imported(module, None), bytes).seen(Visible::Unlisted)
}

fn assign(
    target: &Expr,
    value: Option<&Expr>,
    value_type: &Type,
    bytes: Range<usize>,
    owner: &mut Declared,
) {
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
        // `a = decorate(a)` is what a decorator does.
        if value.is_some_and(|it| is_wrapping(it, &name.id))
            && owner.members.iter().any(|it| it.name == name.id)
        {
            continue;
        }
        let mut declared = named(&name.id, DeclaredKind::Value, bytes.clone());
        if target.is_name_expr() {
            declared.value_type = value_type.clone();
        }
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

fn is_wrapping(value: &Expr, name: &str) -> bool {
    let first_arguments =
        std::iter::successors(Some(value), |it| it.as_call_expr()?.arguments.args.first());
    first_arguments
        .skip(1)
        .any(|it| it.as_name_expr().is_some_and(|it| it.id == name))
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
