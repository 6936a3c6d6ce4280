//! What a caller of a function must agree with.

use ra_ap_syntax::ast::{self, HasGenericParams};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T};

use super::attributes::Attributes;
use crate::code::rust::parse::tokens;
use crate::code::syntax::{Declared, DeclaredKind, Parameter, Passing, Signature, one_line};

pub fn complete(declared: &mut Declared, function: &ast::Fn) {
    declared.kind = DeclaredKind::Function;
    if let Some(derived) = Attributes::of(function.syntax()).derived() {
        derived.clone_into(&mut declared.name);
        return;
    }
    let Some(list) = function.param_list() else {
        return;
    };
    let generics = generic_names(function);
    let parameter = |name: String, demand: Option<String>| Parameter {
        name,
        passing: Passing::ByPosition,
        is_required: true,
        default: None,
        demand,
    };
    let receiver = list.self_param().map(|own| {
        let borrow = own.amp_token().map(|_| {
            if own.mut_token().is_some() {
                "&mut "
            } else {
                "&"
            }
        });
        parameter(
            "self".to_owned(),
            Some(format!("{}self", borrow.unwrap_or_default())),
        )
    });
    let others = list.params().map(|written| {
        let name = written
            .pat()
            .map(|name| name.to_string())
            .unwrap_or_default();
        parameter(
            one_line(name.trim_start_matches("mut ")),
            written
                .ty()
                .and_then(|written| demand(written.syntax(), &generics)),
        )
    });
    let result = function.ret_type().and_then(|result| result.ty());
    declared.signature = Some(Signature {
        text: one_line(&format!(
            "{list}{}",
            result
                .as_ref()
                .map(|result| format!(" -> {result}"))
                .unwrap_or_default()
        )),
        parameters: Some(receiver.into_iter().chain(others).collect()),
        result: result.map_or(Some("()".to_owned()), |result| {
            promised_trait(&result).or_else(|| demand(result.syntax(), &generics))
        }),
        is_async: function.async_token().is_some(),
    });
}

/// `impl Trait`, by its first trait's last name.
fn promised_trait(result: &ast::Type) -> Option<String> {
    let ast::Type::ImplTraitType(opaque) = result else {
        return None;
    };
    let path = opaque.syntax().descendants().find_map(ast::Path::cast)?;
    Some(format!("impl {}", path.segment()?.name_ref()?))
}

fn generic_names(function: &ast::Fn) -> Vec<String> {
    let list = function
        .generic_param_list()
        .into_iter()
        .flat_map(|list| list.generic_params());
    list.filter_map(|generic| {
        Some(
            generic
                .syntax()
                .children()
                .find_map(ast::Name::cast)?
                .to_string(),
        )
    })
    .collect()
}

/// A type by its last names, without lifetimes. `None` for one that may be the same under another spelling.
fn demand(written: &SyntaxNode, generics: &[String]) -> Option<String> {
    let mut words: Vec<String> = Vec::new();
    for token in tokens(written).filter(|token| !token.kind().is_trivia()) {
        match token.kind() {
            T![impl] | T![Self] => return None,
            SyntaxKind::IDENT if generics.iter().any(|generic| generic == token.text()) => {
                return None;
            }
            SyntaxKind::LIFETIME_IDENT | T![,] | T![<] | T![>] | T![dyn] => {}
            T![::] => drop(words.pop_if(|word| word.starts_with(char::is_alphabetic))),
            _ => words.push(token.text().to_owned()),
        }
    }
    Some(words.join(" "))
}
