//! Functions, classes and objects, with their members and signatures.

use std::sync::LazyLock;

use oxc_ast::ast::{
    Class, ClassElement, Expression, Function, MethodDefinitionKind, ObjectPropertyKind,
    PropertyKey, PropertyKind, TSAccessibility,
};
use oxc_span::{GetSpan, Span};
use regex::bytes::Regex;

use super::type_reader::TypeReader;
use super::types::{Callable, generics};
use super::{ExportReader, bytes};
use crate::base::text::pattern;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term, Type, Visible};

/// The module in `require("module")`.
pub fn required<'a>(value: &'a Expression<'_>) -> Option<&'a str> {
    match value {
        Expression::CallExpression(call) => Some(call.common_js_require()?.value.as_str()),
        _ => None,
    }
}

/// The words of `a.b.c`.
pub fn dotted<'a>(mut value: &Expression<'a>) -> Option<Vec<&'a str>> {
    let mut words = Vec::new();
    while let Expression::StaticMemberExpression(member) = value {
        words.push(member.property.name.as_str());
        value = &member.object;
    }
    words.push(value.get_identifier_reference()?.name.as_str());
    words.reverse();
    Some(words)
}

impl<'a> ExportReader<'_, 'a> {
    /// By the comment that ends right before it.
    pub(super) fn named(self, name: &str, kind: DeclaredKind, span: Span) -> Declared {
        let Self { program, .. } = self;
        let before = program.comments[..program
            .comments
            .partition_point(|comment| comment.span.end <= span.start)]
            .last();
        let attached = before.filter(|comment| {
            Span::new(comment.span.end, span.start)
                .source_text(program.source_text)
                .trim_start()
                .is_empty()
        });
        let has_tag = |tag: &str| {
            attached
                .is_some_and(|comment| comment.span.source_text(program.source_text).contains(tag))
        };
        let is_unlisted = name.starts_with('_')
            || ["@private", "@internal", "@api private"]
                .into_iter()
                .any(has_tag);
        Declared {
            is_deprecated: has_tag("@deprecated"),
            visible: if is_unlisted {
                Visible::Unlisted
            } else {
                Visible::Public
            },
            ..Declared::new(name, kind, bytes(span))
        }
    }

    pub(super) fn value(self, name: &str, value: Option<&Expression<'a>>, span: Span) -> Declared {
        let mut declared = self.named(name, DeclaredKind::Value, span);
        match (value.map(Expression::get_inner_expression), self.inner()) {
            (Some(Expression::FunctionExpression(function)), _) => {
                return self.function(name, function, span);
            }
            (Some(Expression::ClassExpression(class)), _) => return self.class(name, class, span),
            (Some(Expression::ArrowFunctionExpression(arrow)), _) => {
                let callable = Callable {
                    generics: arrow.type_parameters.as_deref(),
                    parameters: &arrow.params,
                    result: arrow.return_type.as_deref(),
                };
                return self.callable(name, callable, span);
            }
            (Some(Expression::ObjectExpression(object)), Some(inner)) => {
                declared.kind = DeclaredKind::Module;
                for property in &object.properties {
                    inner.add_property(property, &mut declared);
                }
            }
            (Some(other), _) if let Some(target) = reference(other) => {
                declared.kind = DeclaredKind::Alias;
                declared.target = Some(target);
            }
            (Some(Expression::NewExpression(new)), _) if let Some(path) = dotted(&new.callee) => {
                declared.value_type = Type::Named {
                    path: path.into_iter().map(str::to_owned).collect(),
                    arguments: Vec::new(),
                };
            }
            (Some(other), _) if other.is_literal() && !other.is_null() => {
                declared.value_type = Type::named("string", Vec::new());
            }
            _ => {}
        }
        declared
    }

    fn add_property(self, property: &ObjectPropertyKind<'a>, object: &mut Declared) {
        let member = match property {
            ObjectPropertyKind::ObjectProperty(property) => {
                let value = Some(&property.value).filter(|_| property.kind == PropertyKind::Init);
                property
                    .key
                    .static_name()
                    .map(|name| self.value(&name, value, property.span))
            }
            ObjectPropertyKind::SpreadProperty(spread) => {
                reference(&spread.argument).map(|target| Declared::glob(target, bytes(spread.span)))
            }
        };
        object.is_open |= member.is_none();
        object.members.extend(member);
    }

    pub(super) fn function(self, name: &str, function: &Function<'a>, span: Span) -> Declared {
        let callable = Callable {
            generics: function.type_parameters.as_deref(),
            parameters: &function.params,
            result: function.return_type.as_deref(),
        };
        let mut declared = self.callable(name, callable, span);
        let reads_any = function.body.as_ref().is_some_and(|body| {
            body.span
                .source_text(self.program.source_text)
                .contains("arguments")
        });
        if reads_any {
            declared.signatures.clear();
        }
        declared
    }

    /// Any `this.name =` in a class keeps that name alive.
    fn own_attributes(self, class: Span) -> Vec<Declared> {
        static SET: LazyLock<Regex> = LazyLock::new(|| pattern(r"this\.([\w$]+) *=[^=]"));
        let code = class.source_text(self.program.source_text);
        let names = SET
            .captures_iter(code.as_bytes())
            .filter_map(|it| it.get(1));
        names
            .map(|name| Declared::hint(&code[name.range()]))
            .collect()
    }

    pub(super) fn class(self, name: &str, class: &Class<'a>, span: Span) -> Declared {
        let mut declared = self.named(name, DeclaredKind::Class, span);
        declared
            .terms
            .push(generics(class.type_parameters.as_deref()));
        declared
            .terms
            .extend(refuses_new(class).then_some(Term::NoNew));
        let given = class
            .heritage
            .as_ref()
            .and_then(|it| it.type_arguments.as_ref());
        if let Some(first) = given.and_then(|it| it.params.first()) {
            let reader = TypeReader::new(self.utilities, &[]);
            declared.terms.push(Term::BaseArgument(reader.read(first)));
        }
        declared.bases.extend(
            class
                .heritage
                .as_ref()
                .map(|base| reference(&base.expression).unwrap_or_default()),
        );
        for element in class
            .body
            .body
            .iter()
            .filter(|element| element.accessibility() != Some(TSAccessibility::Private))
        {
            let Some(name) = element.property_key().and_then(PropertyKey::static_name) else {
                continue;
            };
            let mut member = match element {
                ClassElement::MethodDefinition(method) => match method.kind {
                    MethodDefinitionKind::Method | MethodDefinitionKind::Constructor => {
                        self.function(&name, &method.value, method.span)
                    }
                    MethodDefinitionKind::Get | MethodDefinitionKind::Set => {
                        self.typed(&name, method.value.return_type.as_deref(), method.span)
                    }
                },
                ClassElement::PropertyDefinition(it) => {
                    self.typed(&name, it.type_annotation.as_deref(), it.span)
                }
                _ => self.named(&name, DeclaredKind::Value, element.span()),
            };
            member
                .terms
                .extend(element.is_abstract().then_some(Term::Abstract));
            declared.members.push(member);
        }
        declared.members.extend(self.own_attributes(class.span));
        declared
    }
}

fn refuses_new(class: &Class<'_>) -> bool {
    let is_closed = |element: &ClassElement<'_>| {
        element.method_definition_kind() == Some(MethodDefinitionKind::Constructor)
            && element
                .accessibility()
                .is_some_and(|it| it != TSAccessibility::Public)
    };
    class.r#abstract || class.body.body.iter().any(is_closed)
}

pub fn reference(value: &Expression<'_>) -> Option<Reference> {
    match value {
        Expression::StaticMemberExpression(member)
            if let Some(module) = required(&member.object) =>
        {
            Some(Reference::imported(module, Some(&member.property.name)))
        }
        Expression::CallExpression(call) if is_interop_helper(&call.callee) => {
            reference(call.arguments.first()?.as_expression()?)
        }
        _ if let Some(module) = required(value) => Some(Reference::imported(module, None)),
        _ => dotted(value).map(Reference::local),
    }
}

/// Compilers wrap a `require` in one, to give CommonJS a default export.
pub fn is_interop_helper(callee: &Expression<'_>) -> bool {
    let name = dotted(callee)
        .and_then(|mut it| it.pop())
        .unwrap_or_default();
    let helpers = [
        "importDefault",
        "importStar",
        "interopRequireDefault",
        "interopRequireWildcard",
        "toESM",
    ];
    helpers.contains(&name.trim_start_matches('_'))
}
