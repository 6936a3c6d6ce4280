//! JSX elements.

use oxc_ast::ast::{
    JSXAttributeItem, JSXAttributeName, JSXAttributeValue, JSXChild, JSXElement, JSXElementName,
    JSXMemberExpression, JSXMemberExpressionObject,
};
use oxc_ast_visit::Visit;

use super::Reader;
use crate::code::syntax::{Literal, MentionId, Step};

/// The framework takes these for itself.
const RESERVED_PROPS: [&str; 2] = ["key", "ref"];

impl<'a> Reader<'_> {
    pub(super) fn element(&mut self, element: &JSXElement<'a>) {
        let opening = &element.opening_element;
        let tag = match &opening.name {
            JSXElementName::IdentifierReference(name) => self.name(name),
            JSXElementName::MemberExpression(path) => self.tag(path),
            _ => MentionId::UNKNOWN,
        };
        if let Some(types) = &opening.type_arguments {
            self.visit_ts_type_parameter_instantiation(types);
        }
        let mut props = Vec::from_iter(opening.attributes.iter().filter_map(|it| self.prop(it)));
        let is_blank =
            |it: &JSXChild<'_>| matches!(it, JSXChild::Text(text) if text.value.trim().is_empty());
        if !element.children.iter().all(is_blank) {
            props.push(("children".to_owned(), MentionId::UNKNOWN));
        }
        self.visit_jsx_children(&element.children);
        let offset = opening.span.start as usize;
        let props = self.out.add(Step::Object(props), offset);
        self.out.add(Step::Element { tag, props }, offset);
    }

    /// `None` for one that no type needs to declare, such as `data-id`.
    fn prop(&mut self, written: &JSXAttributeItem<'a>) -> Option<(String, MentionId)> {
        let attribute = match written {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => {
                return Some((String::new(), self.value(&spread.argument)));
            }
        };
        let value = self.prop_value(attribute.value.as_ref());
        let JSXAttributeName::Identifier(name) = &attribute.name else {
            return None;
        };
        let name = name.name.as_str();
        (!name.contains('-') && !RESERVED_PROPS.contains(&name)).then(|| (name.to_owned(), value))
    }

    fn prop_value(&mut self, written: Option<&JSXAttributeValue<'a>>) -> MentionId {
        match written {
            Some(JSXAttributeValue::StringLiteral(text)) => {
                let literal = Literal::Text(Some(text.value.to_string()));
                self.out
                    .add(Step::Literal(literal), text.span.start as usize)
            }
            Some(JSXAttributeValue::ExpressionContainer(it))
                if let Some(value) = it.expression.as_expression() =>
            {
                self.value(value)
            }
            Some(other) => {
                self.visit_jsx_attribute_value(other);
                MentionId::UNKNOWN
            }
            None => MentionId::UNKNOWN,
        }
    }

    /// `<a.b.C>`
    fn tag(&mut self, tag: &JSXMemberExpression<'a>) -> MentionId {
        let object = match &tag.object {
            JSXMemberExpressionObject::IdentifierReference(name) => self.name(name),
            JSXMemberExpressionObject::MemberExpression(outer) => self.tag(outer),
            JSXMemberExpressionObject::ThisExpression(_) => MentionId::UNKNOWN,
        };
        self.out
            .member(object, &tag.property.name, tag.property.span.start as usize)
    }
}
