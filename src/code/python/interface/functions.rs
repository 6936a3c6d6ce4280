//! Functions and methods, with their signatures.

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{Decorator, Expr, ParameterWithDefault, Parameters, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::{dotted, named};
use crate::code::syntax::{
    Declared, DeclaredKind, Parameter, Passing, Signature, Visible, one_line,
};

/// The special methods whose loss a user would notice.
const PROTOCOLS: [&str; 10] = [
    "__init__",
    "__call__",
    "__getitem__",
    "__setitem__",
    "__iter__",
    "__len__",
    "__contains__",
    "__enter__",
    "__aenter__",
    "__aiter__",
];

pub fn declare(function: &StmtFunctionDef, text: &str, owner: &mut Declared) {
    let is_decorated = |ending: &str| {
        function
            .decorator_list
            .iter()
            .any(|decorator| text[decorator.range()].ends_with(ending))
    };
    let is_method = owner.kind == DeclaredKind::Class;
    let mut declared = named(
        &function.name,
        DeclaredKind::Function,
        function.range().into(),
    );
    if is_method && PROTOCOLS.contains(&declared.name.as_str()) {
        declared.visible = Visible::Public;
    }
    declared.is_deprecated = has_deprecating(&function.decorator_list, text)
        || function.body.iter().any(|statement| warns(statement, text));
    if !["property", ".setter", ".deleter", ".getter"]
        .into_iter()
        .any(is_decorated)
    {
        let receivers = usize::from(is_method && !is_decorated("staticmethod"));
        declared.signature = Some(signature(function, receivers, text));
    }
    owner.is_open |= declared.name == "__getattr__";
    owner.members.push(declared);
    if is_method {
        OwnAttributes(owner).visit_body(&function.body);
    }
}

pub fn has_deprecating(decorators: &[Decorator], text: &str) -> bool {
    decorators.iter().any(|decorator| {
        text[decorator.range()]
            .split('(')
            .next()
            .is_some_and(|name| name.to_lowercase().contains("deprecat"))
    })
}

/// Whether it is a warning about the function as a whole.
fn warns(statement: &Stmt, text: &str) -> bool {
    let call = statement
        .as_expr_stmt()
        .and_then(|alone| alone.value.as_call_expr());
    let is_warning = call
        .and_then(|call| dotted(&call.func)?.pop())
        .is_some_and(|name| name.contains("warn"));
    is_warning
        && ["eprecat", "RemovedIn"]
            .iter()
            .any(|sign| text[statement.range()].contains(sign))
}

fn signature(function: &StmtFunctionDef, receivers: usize, text: &str) -> Signature {
    let Parameters {
        posonlyargs,
        args,
        vararg,
        kwonlyargs,
        kwarg,
        ..
    } = &*function.parameters;
    let one = |written: &ParameterWithDefault, passing| Parameter {
        name: written.name().to_string(),
        passing,
        is_required: written.default.is_none(),
        default: written
            .default()
            .map(|default| one_line(&text[default.range()]).replace('\'', "\"")),
        demand: None,
    };
    let by_position = posonlyargs
        .iter()
        .map(|written| one(written, Passing::ByPosition));
    let mut parameters: Vec<Parameter> = by_position
        .chain(args.iter().map(|written| one(written, Passing::EitherWay)))
        .skip(receivers)
        .collect();
    parameters.extend(
        kwonlyargs
            .iter()
            .map(|written| one(written, Passing::ByName)),
    );
    for (rest, passing, stars) in [
        (vararg, Passing::MorePositions, "*"),
        (kwarg, Passing::MoreNames, "**"),
    ] {
        parameters.extend(rest.iter().map(|rest| Parameter {
            name: format!("{stars}{}", rest.name),
            passing,
            is_required: false,
            default: None,
            demand: None,
        }));
    }
    Signature {
        text: one_line(&without_comments(&text[function.parameters.range()])),
        parameters: Some(parameters),
        result: None,
        is_async: function.is_async,
    }
}

/// Only for showing, so a `#` after an odd number of quotes is taken to be in a string.
fn without_comments(written: &str) -> String {
    let code = written.lines().map(|line| match line.split_once('#') {
        Some((code, _)) if code.matches(['"', '\'']).count().is_multiple_of(2) => code,
        _ => line,
    });
    Vec::from_iter(code).join(" ")
}

/// `self.a = …` keeps the name of a property that became an attribute.
struct OwnAttributes<'a>(&'a mut Declared);

impl<'s> StatementVisitor<'s> for OwnAttributes<'_> {
    fn visit_stmt(&mut self, statement: &'s Stmt) {
        let targets = match statement {
            Stmt::Assign(assignment) => &assignment.targets[..],
            Stmt::AnnAssign(assignment) => std::slice::from_ref(&*assignment.target),
            _ => return walk_stmt(self, statement),
        };
        for attribute in targets.iter().filter_map(Expr::as_attribute_expr) {
            if attribute
                .value
                .as_name_expr()
                .is_some_and(|name| name.id == "self")
            {
                self.0.members.push(
                    Declared::new(&attribute.attr, DeclaredKind::Value, 0..0)
                        .seen(Visible::Unlisted),
                );
            }
        }
    }
}
