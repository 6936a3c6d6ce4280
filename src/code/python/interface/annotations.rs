//! The names and types that expressions spell.

use ruff_python_ast::{Expr, Operator};

use crate::code::syntax::Type;

/// No written name has more.
const MOST_WORDS: usize = 40;

/// The words of `a.b.c`.
pub fn dotted(mut value: &Expr) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    while let Expr::Attribute(attribute) = value {
        words.push(attribute.attr.as_str());
        value = &attribute.value;
    }
    words.push(&value.as_name_expr()?.id);
    words.reverse();
    (words.len() <= MOST_WORDS).then_some(words)
}

/// `c`, of `a.b.c`, `a.b.c(…)` and `a.b.c[…]`.
pub fn last_word(value: &Expr) -> Option<&str> {
    match value {
        Expr::Call(call) => dotted(&call.func)?.pop(),
        Expr::Subscript(generic) => dotted(&generic.value)?.pop(),
        _ => dotted(value)?.pop(),
    }
}

pub fn type_of(annotation: &Expr) -> Type {
    within(annotation, Type::MOST_LEVELS)
}

fn within(annotation: &Expr, levels: usize) -> Type {
    let Some(levels) = levels.checked_sub(1) else {
        return Type::Unknown;
    };
    match annotation {
        Expr::NoneLiteral(_) => Type::named("None", Vec::new()),
        Expr::StringLiteral(quoted) => ruff_python_parser::parse_expression(quoted.value.to_str())
            .map_or(Type::Unknown, |parsed| within(parsed.expr(), levels)),
        Expr::BinOp(union) if union.op == Operator::BitOr => Type::Several(vec![
            within(&union.left, levels),
            within(&union.right, levels),
        ]),
        Expr::Subscript(generic) => {
            let written = match &*generic.slice {
                Expr::Tuple(tuple) => &tuple.elts[..],
                one => std::slice::from_ref(one),
            };
            let mut arguments = written.iter().map(|it| within(it, levels));
            match last_word(annotation) {
                Some("Optional" | "Union") => Type::Several(arguments.collect()),
                Some("Annotated" | "Final" | "ClassVar") => arguments.next().unwrap_or_default(),
                _ => named(&generic.value, arguments.collect()),
            }
        }
        _ => match last_word(annotation) {
            Some("Self") => Type::Receiver,
            Some("Any") => Type::Unknown,
            _ => named(annotation, Vec::new()),
        },
    }
}

/// As far as its look tells. A call is taken for that of a class, and whoever resolves the name checks that.
pub fn type_of_value(value: &Expr) -> Type {
    let builtin = |name| Type::named(name, Vec::new());
    match value {
        Expr::Name(name) if name.id == "self" => Type::Receiver,
        Expr::Call(call) if last_word(value) == Some("cls") && call.func.is_name_expr() => {
            Type::Receiver
        }
        Expr::Call(call)
            if last_word(value).is_some_and(|it| it.starts_with(char::is_uppercase)) =>
        {
            named(&call.func, Vec::new())
        }
        Expr::StringLiteral(_) | Expr::FString(_) => builtin("str"),
        Expr::NumberLiteral(_) | Expr::BooleanLiteral(_) => builtin("int"),
        Expr::List(_) | Expr::ListComp(_) => builtin("list"),
        Expr::Dict(_) | Expr::DictComp(_) => builtin("dict"),
        Expr::Tuple(_) => builtin("tuple"),
        _ => Type::Unknown,
    }
}

fn named(name: &Expr, arguments: Vec<Type>) -> Type {
    dotted(name).map_or(Type::Unknown, |words| Type::Named {
        path: words.into_iter().map(str::to_owned).collect(),
        arguments,
    })
}
