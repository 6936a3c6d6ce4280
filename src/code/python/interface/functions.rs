//! Functions and methods, with their signatures.

use ruff_python_ast::helpers::ReturnStatementVisitor;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{Decorator, Expr, ParameterWithDefault, Parameters, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::annotations::{dotted, last_word, type_of, type_of_value};
use crate::code::syntax::{
    Declared, DeclaredKind, Parameter, Passing, Signature, Term, Type, Visible, one_line,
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

pub fn named(name: &str, kind: DeclaredKind, bytes: std::ops::Range<usize>) -> Declared {
    Declared::new(name, kind, bytes).seen(if name.starts_with('_') {
        Visible::Unlisted
    } else {
        Visible::Public
    })
}

pub fn declare(function: &StmtFunctionDef, text: &str, owner: &mut Declared) {
    let bytes = function.range().into();
    let mut declared = named(&function.name, DeclaredKind::Function, bytes);
    let is_method = owner.kind == DeclaredKind::Class;
    if is_method && PROTOCOLS.contains(&declared.name.as_str()) {
        declared.visible = Visible::Public;
    }
    declared.is_deprecated = has_deprecating(&function.decorator_list, text)
        || function.body.iter().any(|statement| warns(statement, text));
    let decorators = decorators(function);
    for &decorator in &decorators {
        match decorator {
            "staticmethod" | "classmethod" | "overload" | "override" | "final" => {}
            "abstractmethod" => declared.terms.push(Term::Abstract),
            "setter" | "deleter" | "getter" => declared.kind = DeclaredKind::Property,
            _ if decorator.to_lowercase().ends_with("property") => {
                declared.kind = DeclaredKind::Property;
            }
            _ => declared.terms.push(Term::Decorator(decorator.to_owned())),
        }
    }
    declared.terms.extend(term_of_result(function));
    let has_receiver = is_method && !decorators.contains(&"staticmethod");
    if has_receiver && !decorators.contains(&"classmethod") {
        declared.terms.push(Term::Receiver("self".to_owned()));
    }
    let signature = signature(function, has_receiver, text);
    let earlier = owner.members.last().filter(|it| it.name == declared.name);
    if declared.kind == DeclaredKind::Property {
        declared.value_type = earlier.map_or(signature.result, |it| it.value_type.clone());
    } else {
        // The implementation takes the place of its overloads. A stub has only those.
        let overloads = earlier.filter(|_| decorators.contains(&"overload"));
        declared.signatures = overloads.map_or(Vec::new(), |it| it.signatures.clone());
        declared.signatures.push(signature);
    }
    if decorators.contains(&"overload") {
        owner.members.pop_if(|it| it.name == declared.name);
    }
    if is_method {
        owner.is_open |=
            declared.name == "__getattr__" || text[function.range()].contains("setattr(self");
    }
    owner.members.push(declared);
}

pub fn own_attributes(function: &StmtFunctionDef) -> Vec<Declared> {
    let found = Vec::new();
    let mut attributes = OwnAttributes { found, function };
    attributes.visit_body(&function.body);
    attributes.found
}

fn term_of_result(function: &StmtFunctionDef) -> Option<Term> {
    let mut found = ReturnStatementVisitor::default();
    ruff_python_ast::visitor::Visitor::visit_body(&mut found, &function.body);
    if function.is_async {
        return found.is_generator.then_some(Term::AsyncGenerator);
    }
    let mut values = found.returns.iter().filter_map(|it| it.value.as_deref());
    (function.returns.is_none() && values.any(Expr::is_call_expr)).then_some(Term::PassesOnResult)
}

/// The last word of each.
pub fn decorators(function: &StmtFunctionDef) -> Vec<&str> {
    let all = function.decorator_list.iter();
    all.filter_map(|it| last_word(&it.expression)).collect()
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

pub fn signature(function: &StmtFunctionDef, has_receiver: bool, text: &str) -> Signature {
    let Parameters {
        posonlyargs,
        args,
        vararg,
        kwonlyargs,
        kwarg,
        ..
    } = &*function.parameters;
    let one = |written: &ParameterWithDefault, passing| Parameter {
        is_required: written.default.is_none(),
        default: written.default().map(|it| default_text(it, text)),
        ..Parameter::new(written.name(), passing)
    };
    let by_position = posonlyargs.iter().map(|it| one(it, Passing::ByPosition));
    let mut parameters: Vec<Parameter> = by_position
        .chain(args.iter().map(|it| one(it, Passing::EitherWay)))
        .skip(usize::from(has_receiver))
        .collect();
    parameters.extend(kwonlyargs.iter().map(|it| one(it, Passing::ByName)));
    for (rest, passing, stars) in [
        (vararg, Passing::MorePositions, "*"),
        (kwarg, Passing::MoreNames, "**"),
    ] {
        let named = rest.iter().map(|it| format!("{stars}{}", it.name));
        parameters.extend(named.map(|name| Parameter::new(&name, passing)));
    }
    Signature {
        text: one_line(&without_comments(&text[function.parameters.range()])),
        parameters,
        result: function
            .returns
            .as_deref()
            .map_or_else(|| returned(function), type_of),
        is_async: function.is_async,
        ..Signature::default()
    }
}

pub fn default_text(default: &Expr, text: &str) -> String {
    match &text[default.range()] {
        "tuple()" => "()".to_owned(),
        written => one_line(written).replace('\'', "\""),
    }
}

/// Without an annotation, the type that all its `return`s agree on.
fn returned(function: &StmtFunctionDef) -> Type {
    struct Returns(Vec<Type>);

    impl StatementVisitor<'_> for Returns {
        fn visit_stmt(&mut self, statement: &Stmt) {
            match statement {
                Stmt::Return(result) => self.0.extend(result.value.as_deref().map(type_of_value)),
                Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
                _ => walk_stmt(self, statement),
            }
        }
    }

    let mut returns = Returns(Vec::new());
    returns.visit_body(&function.body);
    returns.0.dedup();
    returns
        .0
        .pop()
        .filter(|_| returns.0.is_empty())
        .unwrap_or_default()
}

/// Only for showing, so a `#` after an odd number of quotes is taken to be in a string.
fn without_comments(written: &str) -> String {
    let code = written.lines().map(|line| match line.split_once('#') {
        Some((code, _)) if code.matches(['"', '\'']).count().is_multiple_of(2) => code,
        _ => line,
    });
    Vec::from_iter(code).join(" ")
}

/// What `__init__` sets on `self` is offered to users. What another method sets only keeps its name alive.
struct OwnAttributes<'a> {
    found: Vec<Declared>,
    function: &'a StmtFunctionDef,
}

impl OwnAttributes<'_> {
    fn add(&mut self, target: &Expr, value_type: &Type) {
        if let Expr::Tuple(tuple) = target {
            for part in tuple {
                self.add(part, &Type::Unknown);
            }
        }
        let Some(&["self", name]) = dotted(target).as_deref() else {
            return;
        };
        let mut attribute = Declared::hint(name);
        if self.function.name.as_str() == "__init__" {
            attribute = named(name, DeclaredKind::Value, target.range().into());
            attribute.value_type = value_type.clone();
        }
        self.found.push(attribute);
    }

    /// A parameter that is kept has the type of its annotation.
    fn type_of(&self, value: &Expr) -> Type {
        let name = value.as_name_expr();
        let parameter = name.and_then(|it| self.function.parameters.find(&it.id));
        let annotation = parameter.and_then(|it| it.annotation());
        annotation.map_or_else(|| type_of_value(value), type_of)
    }
}

impl StatementVisitor<'_> for OwnAttributes<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assign(assignment) => {
                for target in &assignment.targets {
                    self.add(target, &self.type_of(&assignment.value));
                }
            }
            Stmt::AnnAssign(it) => self.add(&it.target, &type_of(&it.annotation)),
            Stmt::ClassDef(_) => {}
            _ => walk_stmt(self, statement),
        }
    }
}
