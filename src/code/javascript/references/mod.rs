//! What a JavaScript file does with the names that it imports.

mod elements;
mod expressions;
mod modules;

use foldhash::HashMap;
use oxc_ast::ast::{
    BindingIdentifier, BindingPattern, Class, Expression, ExpressionStatement, FormalParameter,
    Function, IdentifierReference, JSXElement, Program, ReturnStatement, Statement, TSType,
    TSTypeAnnotation, TSTypeName, TSTypeParameterInstantiation, TSTypeReference,
    VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping, SemanticBuilder, SymbolId};
use oxc_span::Span;

use crate::code::syntax::{MentionId, References, Step};

pub fn of(program: &Program<'_>) -> References {
    let scoping = SemanticBuilder::new()
        .build(program)
        .semantic
        .into_scoping();
    let mut reader = Reader {
        scoping: &scoping,
        out: References::default(),
        variables: HashMap::default(),
        class: None,
        result: None,
    };
    reader.visit_program(program);
    reader.out
}

struct Reader<'s> {
    scoping: &'s Scoping,
    out: References,
    variables: HashMap<SymbolId, MentionId>,
    /// The one whose object `this` is.
    class: Option<MentionId>,
    /// What the current function returns.
    result: Option<MentionId>,
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if !self.module_statement(statement) {
            walk::walk_statement(self, statement);
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.value(expression);
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        let mut choices = vec![self.annotated(variable.type_annotation.as_deref())];
        choices.extend(variable.init.as_ref().map(|it| self.value(it)));
        let value = self.out.add(Step::Variable(choices), 0);
        self.bind_pattern(&variable.id, value);
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        self.visit_decorators(&parameter.decorators);
        if let Some(default) = &parameter.initializer {
            self.value(default);
        }
        let value = self.annotated(parameter.type_annotation.as_deref());
        self.bind_pattern(&parameter.pattern, value);
        // `constructor(private a: A)` declares a member too.
        if parameter.has_modifier()
            && let (Some(class), Some(name)) = (self.class, parameter.pattern.get_identifier_name())
        {
            self.out.define(class, &name, value);
        }
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.plain_function(function);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.class(class);
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        if let Some(returned) = &statement.argument {
            self.give_back(returned);
        }
    }

    fn visit_ts_type_reference(&mut self, named: &TSTypeReference<'a>) {
        self.type_reference(named);
    }

    fn visit_ts_type_name(&mut self, name: &TSTypeName<'a>) {
        self.type_name(name);
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        let value = self.value(&statement.expression);
        if !matches!(statement.expression, Expression::AssignmentExpression(_)) {
            self.out.drop_result(value);
        }
    }

    fn visit_jsx_element(&mut self, element: &JSXElement<'a>) {
        self.element(element);
    }
}

impl<'a> Reader<'_> {
    fn variable(&mut self, symbol: Option<SymbolId>) -> MentionId {
        let Some(symbol) = symbol else {
            return MentionId::UNKNOWN;
        };
        *self
            .variables
            .entry(symbol)
            .or_insert_with(|| self.out.variable())
    }

    fn symbol(&self, name: &IdentifierReference<'a>) -> Option<SymbolId> {
        self.scoping
            .get_reference(name.reference_id.get()?)
            .symbol_id()
    }

    fn name(&mut self, name: &IdentifierReference<'a>) -> MentionId {
        match self.symbol(name) {
            Some(symbol) => self.variable(Some(symbol)),
            None => self
                .out
                .add(Step::Name(name.name.to_string()), name.span.start as usize),
        }
    }

    fn bind(&mut self, name: &BindingIdentifier<'a>, value: MentionId) {
        let variable = self.variable(name.symbol_id.get());
        self.out.assign(variable, value);
    }

    fn bind_pattern(&mut self, pattern: &BindingPattern<'a>, value: MentionId) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.bind(name, value),
            BindingPattern::AssignmentPattern(it) => {
                self.value(&it.right);
                self.bind_pattern(&it.left, value);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let offset = property.span.start as usize;
                    let member = match property.key.static_name() {
                        Some(name) => self.out.member(value, &name, offset),
                        None => self.out.add(Step::ComputedMember(value), offset),
                    };
                    self.bind_pattern(&property.value, member);
                }
                if let Some(rest) = &object.rest {
                    self.bind_pattern(&rest.argument, value);
                }
            }
            BindingPattern::ArrayPattern(_) => walk::walk_binding_pattern(self, pattern),
        }
    }

    fn give_back(&mut self, returned: &Expression<'a>) {
        let value = self.value(returned);
        self.out.assign(self.result.unwrap_or_default(), value);
    }

    fn annotated(&mut self, written: Option<&TSTypeAnnotation<'a>>) -> MentionId {
        written.map_or(MentionId::UNKNOWN, |it| self.of_type(&it.type_annotation))
    }

    /// A value of this type.
    fn of_type(&mut self, written: &TSType<'a>) -> MentionId {
        match written {
            TSType::TSTypeReference(named) => {
                let class = self.type_reference(named);
                self.out
                    .add(Step::Instance(class), named.span.start as usize)
            }
            TSType::TSUnionType(all) => {
                let choices = all.types.iter().map(|it| self.of_type(it)).collect();
                self.out.add(Step::Variable(choices), 0)
            }
            _ => {
                self.visit_ts_type(written);
                MentionId::UNKNOWN
            }
        }
    }

    fn type_reference(&mut self, named: &TSTypeReference<'a>) -> MentionId {
        let class = self.type_name(&named.type_name);
        self.type_arguments(class, named.type_arguments.as_deref(), named.span);
        class
    }

    fn type_arguments(
        &mut self,
        of: MentionId,
        given: Option<&TSTypeParameterInstantiation<'a>>,
        span: Span,
    ) {
        let given = given.map_or(&[][..], |it| &it.params);
        for argument in given {
            self.visit_ts_type(argument);
        }
        let count = given.len();
        self.out
            .add(Step::TypeArguments { of, count }, span.start as usize);
    }

    fn type_name(&mut self, name: &TSTypeName<'a>) -> MentionId {
        match name {
            TSTypeName::IdentifierReference(own) => self.name(own),
            TSTypeName::QualifiedName(it) => {
                let outer = self.type_name(&it.left);
                self.out
                    .member(outer, &it.right.name, it.right.span.start as usize)
            }
            TSTypeName::ThisExpression(_) => MentionId::UNKNOWN,
        }
    }
}
