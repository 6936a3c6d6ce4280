//! Functions: their scopes, parameters and results.

use oxc_ast::ast::{
    ArrowFunctionExpression, BindingPattern, FormalParameter, FormalParameters, Function,
};
use oxc_ast_visit::VisitJs;

use super::Lowering;
use crate::code::program::{Graph, NodeId, ScopeKind, Visibility};

impl<'a> Lowering<'a, '_> {
    /// Declares the function's name, if it has one, in the current scope.
    pub(super) fn named_function(&mut self, function: &Function<'a>) -> NodeId {
        let value = self.function(function);
        if let Some(name) = &function.id {
            let variable = self.declared(&name.name, Visibility::Block, name.span.start);
            self.graph.assign(variable, value);
        }
        value
    }

    /// Only the function itself sees its name.
    pub(super) fn function_expression(&mut self, function: &Function<'a>) -> NodeId {
        self.graph.open_scope(ScopeKind::Block);
        let value = self.named_function(function);
        self.graph.close_scope();
        value
    }

    pub(super) fn function(&mut self, function: &Function<'a>) -> NodeId {
        let Some(body) = &function.body else {
            return NodeId::UNKNOWN;
        };
        self.this_depth += 1;
        let value = self.callable(&function.params, |this| this.visit_function_body(body));
        self.this_depth -= 1;
        value
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowFunctionExpression<'a>) -> NodeId {
        self.callable(&arrow.params, |this| match arrow.body.as_expression() {
            Some(result) => {
                let result = this.value(result);
                this.returned.push(result);
            }
            None => this.visit_arrow_function_body(&arrow.body),
        })
    }

    fn callable(
        &mut self,
        parameters: &FormalParameters<'a>,
        lower_body: impl FnOnce(&mut Self),
    ) -> NodeId {
        let first_parameter = self.operands.len();
        let first_result = self.returned.len();
        self.graph.open_scope(ScopeKind::Function);
        for parameter in &parameters.items {
            let parameter = self.parameter(parameter);
            self.operands.push(parameter);
        }
        if let Some(rest) = &parameters.rest {
            self.visit_decorators(&rest.decorators);
            let variable = self.receiver(&rest.rest.argument);
            self.operands.push(variable);
        }
        // Code among the parameters does not see the body's variables.
        let has_own_scope = parameters.rest.is_some() || !parameters.items.iter().all(is_plain);
        if has_own_scope {
            self.graph.open_scope(ScopeKind::Function);
        }
        lower_body(self);
        if has_own_scope {
            self.graph.close_scope();
        }
        self.graph.close_scope();
        let result = self.graph.either(&self.returned[first_result..]);
        self.returned.truncate(first_result);
        self.gather(first_parameter, |graph: &mut Graph, parameters| {
            graph.function(parameters, result)
        })
    }

    fn parameter(&mut self, parameter: &FormalParameter<'a>) -> NodeId {
        self.visit_decorators(&parameter.decorators);
        let variable = self.receiver(&parameter.pattern);
        let default = self.optional_value(parameter.initializer.as_deref());
        self.graph.assign(variable, default);
        // TypeScript's `constructor(private client)` also makes a field.
        if parameter.has_modifier()
            && let Some(name) = parameter.pattern.get_binding_identifier()
        {
            let field = self.field(&name.name, name.span.start);
            self.graph.assign(field, variable);
        }
        variable
    }

    /// The variable that takes an argument.
    fn receiver(&mut self, pattern: &BindingPattern<'a>) -> NodeId {
        if let BindingPattern::BindingIdentifier(name) = pattern {
            return self.declared(&name.name, Visibility::Block, name.span.start);
        }
        let whole = self.graph.temporary();
        self.bind(pattern, whole, Visibility::Block);
        whole
    }
}

fn is_plain(parameter: &FormalParameter<'_>) -> bool {
    parameter.pattern.is_binding_identifier() && parameter.initializer.is_none()
}
