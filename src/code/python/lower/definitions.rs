//! What opens a scope: functions, lambdas, classes and comprehensions.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{
    Comprehension, Decorator, Expr, ExprLambda, Operator, Parameters, StmtClassDef,
    StmtFunctionDef, TypeParams,
};

use super::{PythonLowering, Suite, SuiteKind, end, items, start};
use crate::code::program::{Graph, NodeId, ScopeKind, Visibility};

/// The member of a class that is what calling it returns.
const INSTANCE: &str = "()";

impl<'a> PythonLowering<'a> {
    pub(super) fn function(&mut self, definition: &'a StmtFunctionDef) {
        self.heading(
            &definition.decorator_list,
            definition.type_params.as_deref(),
        );
        let promised = definition
            .returns
            .as_deref()
            .map(|annotation| self.instance(annotation));
        let function = self.callable(Some(&definition.parameters), |lowering| {
            lowering.visit_body(&definition.body);
            lowering.suite.results.extend(promised);
        });
        self.bind(&definition.name, function, end(definition));
        if self.suite.kind == SuiteKind::Class {
            let method = self.own_attribute(&definition.name, end(definition));
            self.graph.assign(method, function);
        }
    }

    pub(super) fn lambda(&mut self, lambda: &'a ExprLambda) -> NodeId {
        self.callable(lambda.parameters.as_deref(), |lowering| {
            let result = lowering.value(&lambda.body);
            lowering.suite.results.push(result);
        })
    }

    /// Defaults and annotations are worked out in the scope around the function.
    fn callable(
        &mut self,
        parameters: Option<&'a Parameters>,
        body: impl FnOnce(&mut Self),
    ) -> NodeId {
        let first = self.operands.len();
        for parameter in parameters.into_iter().flatten() {
            let default = self.optional_value(parameter.default());
            let instance = parameter
                .annotation()
                .map_or(NodeId::UNKNOWN, |annotation| self.instance(annotation));
            let known = self.graph.either(&[default, instance]);
            self.operands.push(known);
        }
        let outer = self.enter(SuiteKind::Function, ScopeKind::Function);
        for (slot, parameter) in (first..).zip(parameters.into_iter().flatten()) {
            self.graph.declare(parameter.name(), Visibility::Block);
            let variable = self.graph.name(parameter.name(), start(&parameter));
            self.graph.assign(variable, self.operands[slot]);
            self.graph.set_keyword(variable, parameter.name());
            self.operands[slot] = variable;
        }
        body(self);
        let results = self.leave(outer).results;
        let result = self.graph.either(&results);
        // A method's caller does not pass `self`.
        let skipped = usize::from(self.suite.kind == SuiteKind::Class);
        self.gather(first, |graph, all| {
            graph.function(all.get(skipped..).unwrap_or_default(), result)
        })
    }

    /// A class stands for its bases, so that a subclass of a client is a client.
    pub(super) fn class(&mut self, class: &'a StmtClassDef) {
        self.heading(&class.decorator_list, class.type_params.as_deref());
        let bases = self.combine(class.bases(), Graph::either);
        for keyword in class.keywords() {
            self.visit_keyword(keyword);
        }
        let outer = self.enter(SuiteKind::Class, ScopeKind::Private);
        self.visit_body(&class.body);
        self.leave(outer);
        self.bind(&class.name, bases, end(class));
    }

    fn heading(&mut self, decorators: &'a [Decorator], type_parameters: Option<&'a TypeParams>) {
        for decorator in decorators {
            let callee = self.value(&decorator.expression);
            self.graph
                .call(callee, &[NodeId::UNKNOWN], start(decorator));
        }
        if let Some(type_parameters) = type_parameters {
            self.visit_type_params(type_parameters);
        }
    }

    fn enter(&mut self, kind: SuiteKind, scope: ScopeKind) -> Suite<'a> {
        self.graph.open_scope(scope);
        std::mem::replace(&mut self.suite, Suite::of(kind))
    }

    fn leave(&mut self, outer: Suite<'a>) -> Suite<'a> {
        self.graph.close_scope();
        std::mem::replace(&mut self.suite, outer)
    }

    /// The first iterable is worked out in the scope around it.
    pub(super) fn comprehension(
        &mut self,
        key: Option<&'a Expr>,
        item: &'a Expr,
        loops: &'a [Comprehension],
    ) -> NodeId {
        let mut outermost = loops.first().map(|each| self.value(&each.iter));
        self.graph.open_scope(ScopeKind::Block);
        self.suite.open_comprehensions += 1;
        for each in loops {
            let all = outermost.take().unwrap_or_else(|| self.value(&each.iter));
            let one = self.graph.derived(&[all]);
            self.loop_variables(&each.target, one);
            for condition in &each.ifs {
                self.visit_expr(condition);
            }
        }
        let result = self.combine(key.into_iter().chain([item]), Graph::derived);
        self.suite.open_comprehensions -= 1;
        self.graph.close_scope();
        result
    }

    fn loop_variables(&mut self, target: &'a Expr, value: NodeId) {
        match (target, items(target)) {
            (Expr::Name(name), _) => {
                self.graph.declare(&name.id, Visibility::Block);
                let variable = self.graph.name(&name.id, start(name));
                self.graph.assign(variable, value);
            }
            (Expr::Starred(starred), _) => self.loop_variables(&starred.value, value),
            (_, Some(parts)) => {
                for part in parts {
                    self.loop_variables(part, value);
                }
            }
            (_, None) => self.assign(target, value, end(target)),
        }
    }

    /// A value of the type that an annotation names.
    pub(super) fn instance(&mut self, annotation: &'a Expr) -> NodeId {
        let at = start(annotation);
        match annotation {
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                self.instance_of_any([&*union.left, &*union.right])
            }
            Expr::Tuple(choices) => self.instance_of_any(&choices.elts),
            Expr::Subscript(generic) if is_transparent(&generic.value) => {
                self.visit_expr(&generic.value);
                self.instance(&generic.slice)
            }
            Expr::StringLiteral(quoted) => {
                let mut steps = quoted.value.to_str().split('.');
                let root = self.graph.name(steps.next().unwrap_or_default(), at);
                steps
                    .chain([INSTANCE])
                    .fold(root, |outer, step| self.graph.member(outer, step, at))
            }
            _ => {
                let class = self.value(annotation);
                self.graph.member(class, INSTANCE, at)
            }
        }
    }

    fn instance_of_any(&mut self, annotations: impl IntoIterator<Item = &'a Expr>) -> NodeId {
        let first = self.operands.len();
        for annotation in annotations {
            let instance = self.instance(annotation);
            self.operands.push(instance);
        }
        self.gather(first, Graph::either)
    }
}

/// Whether a value of `generic[T]` may be a `T`.
fn is_transparent(generic: &Expr) -> bool {
    let name = match generic {
        Expr::Name(name) => name.id.as_str(),
        Expr::Attribute(attribute) => attribute.attr.as_str(),
        _ => "",
    };
    matches!(
        name,
        "Optional" | "Union" | "Annotated" | "Final" | "ClassVar"
    )
}
