//! The fields of a dataclass, a named tuple, an attrs class or a pydantic model, which are its constructor's parameters.

use ruff_python_ast::{Arguments, Expr, Stmt, StmtClassDef};

use super::annotations::last_word;
use super::functions::default_text;
use crate::code::syntax::{Declared, FieldStyle, Parameter, Passing, Signature, Term};

const DECORATORS: [&str; 6] = ["dataclass", "define", "frozen", "mutable", "s", "attrs"];
const MODELS: [&str; 2] = ["BaseModel", "BaseSettings"];
const FIELD_MAKERS: [&str; 4] = ["field", "Field", "ib", "attrib"];

pub fn add(class: &StmtClassDef, text: &str, declared: &mut Declared) {
    let mut decorators = class.decorator_list.iter().map(|it| &it.expression);
    let decorator = decorators.find(|it| last_word(it).is_some_and(|it| DECORATORS.contains(&it)));
    let options = decorator.and_then(|it| Some(&it.as_call_expr()?.arguments));
    let has_base = |names: &[&str]| {
        class
            .bases()
            .iter()
            .filter(|it| !it.is_call_expr())
            .filter_map(last_word)
            .any(|it| names.contains(&it))
    };
    let style = if has_base(&MODELS) {
        FieldStyle::Model
    } else if has_base(&["NamedTuple"])
        || (decorator.is_some() && flag(options, "init") != Some(false))
    {
        FieldStyle::Positional
    } else {
        FieldStyle::Inherited
    };
    let mut is_by_name = style != FieldStyle::Positional || flag(options, "kw_only") == Some(true);
    let mut parameters = Vec::new();
    for statement in &class.body {
        let (target, value) = match statement {
            Stmt::AnnAssign(field) => match last_word(&field.annotation) {
                Some("ClassVar") => continue,
                Some("KW_ONLY") => {
                    is_by_name = true;
                    continue;
                }
                _ => (&*field.target, field.value.as_deref()),
            },
            Stmt::Assign(field) if options_of(&field.value).is_some() => {
                (&field.targets[0], Some(&*field.value))
            }
            _ => continue,
        };
        let name = target.as_name_expr().map_or("", |it| it.id.as_str());
        if style == FieldStyle::Positional || !name.starts_with('_') {
            parameters.extend(parameter(name, value, is_by_name, text));
        }
    }
    if style != FieldStyle::Inherited || !parameters.is_empty() {
        declared.terms.push(Term::Fields(style));
        declared.signatures.push(Signature {
            parameters,
            ..Signature::default()
        });
    }
}

/// `None` if the constructor does not take it.
fn parameter(name: &str, value: Option<&Expr>, is_by_name: bool, text: &str) -> Option<Parameter> {
    let options = value.and_then(options_of);
    if flag(options, "init") == Some(false) {
        return None;
    }
    let default = match options {
        Some(options) => ["default", "default_factory", "factory"]
            .into_iter()
            .find_map(|key| option(options, key))
            .or(options.args.first())
            .filter(|it| !it.is_ellipsis_literal_expr()),
        None => value,
    };
    let alias = options.and_then(|it| option(it, "alias")?.as_string_literal_expr());
    let passing = if flag(options, "kw_only").unwrap_or(is_by_name) {
        Passing::ByName
    } else {
        Passing::EitherWay
    };
    Some(Parameter {
        is_required: default.is_none(),
        default: default.map(|it| default_text(it, text)),
        ..Parameter::new(alias.map_or(name, |it| it.value.to_str()), passing)
    })
}

/// The arguments of `field(…)`.
fn options_of(value: &Expr) -> Option<&Arguments> {
    let call = value.as_call_expr()?;
    FIELD_MAKERS
        .contains(&last_word(value)?)
        .then_some(&call.arguments)
}

fn option<'a>(options: &'a Arguments, key: &str) -> Option<&'a Expr> {
    Some(&options.find_keyword(key)?.value)
}

fn flag(options: Option<&Arguments>, key: &str) -> Option<bool> {
    Some(option(options?, key)?.as_boolean_literal_expr()?.value)
}
