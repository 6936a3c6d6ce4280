//! Functions, classes and objects, with their members and signatures.

use oxc_ast::ast::{
    Class, ClassElement, Expression, FormalParameter, FormalParameters, Function,
    MethodDefinitionKind, ObjectPropertyKind, PropertyKey, PropertyKind, TSAccessibility,
    TSTypeAnnotation,
};
use oxc_span::{GetSpan, Span};

use super::{ExportReader, bytes};
use crate::code::syntax::{
    Declared, DeclaredKind, Parameter, Passing, Reference, Signature, Visible, one_line,
};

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
                return self.callable(name, &arrow.params, arrow.return_type.as_deref(), span);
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
        let mut declared = self.callable(
            name,
            &function.params,
            function.return_type.as_deref(),
            span,
        );
        let reads_any = function.body.as_ref().is_some_and(|body| {
            body.span
                .source_text(self.program.source_text)
                .contains("arguments")
        });
        if let Some(signature) = declared.signature.as_mut().filter(|_| reads_any) {
            signature.parameters = None;
        }
        declared
    }

    pub(super) fn callable(
        self,
        name: &str,
        list: &FormalParameters<'a>,
        result: Option<&TSTypeAnnotation<'a>>,
        span: Span,
    ) -> Declared {
        let text = |span: Span| one_line(span.source_text(self.program.source_text));
        // Without types, nothing says whether a parameter may be left out.
        let parameter = |written: &FormalParameter<'a>| Parameter {
            name: written
                .pattern
                .get_identifier_name()
                .map_or_else(|| "{…}".to_owned(), |name| name.to_string()),
            passing: Passing::ByPosition,
            is_required: written.type_annotation.is_some()
                && !written.optional
                && written.initializer.is_none(),
            default: written
                .initializer
                .as_ref()
                .map(|default| text(default.span()).replace('\'', "\"")),
            demand: None,
        };
        let rest = list.rest.as_ref().map(|_| Parameter {
            name: "…".to_owned(),
            passing: Passing::MorePositions,
            is_required: false,
            default: None,
            demand: None,
        });
        let signature = Signature {
            text: text(result.map_or(list.span, |result| list.span.merge(result.span))),
            parameters: Some(list.items.iter().map(parameter).chain(rest).collect()),
            ..Signature::default()
        };
        Declared {
            signature: Some(signature),
            ..self.named(name, DeclaredKind::Function, span)
        }
    }

    pub(super) fn class(self, name: &str, class: &Class<'a>, span: Span) -> Declared {
        let mut declared = self.named(name, DeclaredKind::Class, span);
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
            declared.members.push(match element {
                ClassElement::MethodDefinition(method)
                    if matches!(
                        method.kind,
                        MethodDefinitionKind::Method | MethodDefinitionKind::Constructor
                    ) =>
                {
                    self.function(&name, &method.value, method.span)
                }
                _ => self.named(&name, DeclaredKind::Value, element.span()),
            });
        }
        declared
    }
}

pub fn reference(value: &Expression<'_>) -> Option<Reference> {
    match value {
        Expression::StaticMemberExpression(member)
            if let Some(module) = required(&member.object) =>
        {
            Some(Reference::imported(module, Some(&member.property.name)))
        }
        _ if let Some(module) = required(value) => Some(Reference::imported(module, None)),
        _ => dotted(value).map(Reference::local),
    }
}
