//! Exports, and the members of local objects, that are made by assignments and by compilers' helpers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use oxc_ast::ast::{
    AssignmentExpression, CallExpression, Declaration, Expression, ObjectPropertyKind, Statement,
};
use oxc_span::{GetSpan, Span};
use regex::bytes::Regex;

use super::values::{dotted, required};
use super::{ExportReader, bytes};
use crate::base::text::pattern;
use crate::code::syntax::{Declared, DeclaredKind, Reference};

/// The words of the loop that Babel and Rollup write for `export *`. With any other, a loop may choose among the names.
const COPY_WORDS: [&str; 18] = [
    "Object",
    "keys",
    "forEach",
    "function",
    "if",
    "in",
    "return",
    "default",
    "__esModule",
    "prototype",
    "hasOwnProperty",
    "call",
    "_exportNames",
    "exports",
    "defineProperty",
    "enumerable",
    "true",
    "get",
];

impl<'a> ExportReader<'_, 'a> {
    pub(super) fn follow_common_js(
        self,
        action: &Expression<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        match action {
            Expression::AssignmentExpression(assignment) => self.assign(assignment, module, locals),
            Expression::SequenceExpression(sequence) => {
                for step in &sequence.expressions {
                    self.follow_common_js(step, module, locals);
                }
            }
            // esbuild lists the exports for Node in code that never runs. The list lacks the default.
            Expression::LogicalExpression(never) if never.left.is_number_0() => {
                locals.members.retain(|it| it.name != Declared::WHOLE);
                module.is_open = false;
                let start = module.members.len();
                self.follow_common_js(&never.right, module, locals);
                module.members.insert(start, Declared::hint("default"));
            }
            Expression::CallExpression(call) if self.follow_helper(call, module).is_some() => {}
            Expression::CallExpression(call) if let Some(source) = self.copied_by(call) => {
                let glob = Declared::glob(Reference::local([source]), bytes(call.span));
                module.members.push(glob);
            }
            Expression::LogicalExpression(guarded) if let Some(inner) = self.inner() => {
                inner.follow_common_js(&guarded.right, module, locals);
            }
            Expression::UnaryExpression(it) if let Some(inner) = self.inner() => {
                inner.follow_common_js(&it.argument, module, locals);
            }
            Expression::CallExpression(call)
                if let (Some(body), Some(inner)) = (wrapped_body(call), self.inner()) =>
            {
                inner.read_statements(body, false, module, locals);
            }
            _ => self.note_unfollowed(action.span(), module, locals),
        }
    }

    /// Code that was not followed may give members to the exports, and to any local that it indexes or passes on.
    pub(super) fn note_unfollowed(self, span: Span, module: &mut Declared, locals: &mut Declared) {
        static CHANGED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?-u)([\w$]+)(?:\.prototype)?(?:\[[^\]]*\]|\.[\w$]+) *=[^=]|\( *([\w$]+)(?:\.prototype)? *,",
            )
        });
        let code = span.source_text(self.program.source_text);
        module.is_open |= code.contains("exports");
        let found = CHANGED.captures_iter(code.as_bytes());
        let names: BTreeSet<&str> = found
            .filter_map(|it| Some(&code[it.get(1).or(it.get(2))?.range()]))
            .collect();
        locals
            .members
            .extend(names.into_iter().map(|name| opened(name, span)));
    }

    /// `var app = exports = module.exports = {}`
    pub(super) fn follow_initial_values(
        self,
        declaration: &Declaration<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let Declaration::VariableDeclaration(variables) = declaration else {
            return;
        };
        for variable in &variables.declarations {
            if let (Some(name), Some(Expression::AssignmentExpression(assignment))) =
                (variable.id.get_identifier_name(), &variable.init)
            {
                self.assign(assignment, module, locals);
                if assignment
                    .span
                    .source_text(self.program.source_text)
                    .split('{')
                    .next()
                    .is_some_and(|start| start.contains("module.exports ="))
                {
                    module.members.push(Declared::glob(
                        Reference::local([name.as_str()]),
                        bytes(variable.span),
                    ));
                }
            }
        }
    }

    /// Each target of `a = b = value` gets the value.
    fn assign(
        self,
        first: &AssignmentExpression<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let chain: Vec<&AssignmentExpression<'a>> =
            std::iter::successors(Some(first), |assignment| match &assignment.right {
                Expression::AssignmentExpression(next) => Some(next),
                _ => None,
            })
            .collect();
        let value = &chain[chain.len() - 1].right;
        for member in chain
            .iter()
            .filter_map(|assignment| assignment.left.as_member_expression())
        {
            let mut target = dotted(member.object()).unwrap_or_default();
            let Some(name) = member.static_property_name() else {
                match target[..] {
                    _ if target.contains(&"exports") => module.is_open = true,
                    [owner, ..] => locals.members.push(opened(owner, first.span)),
                    [] => {}
                }
                continue;
            };
            target.retain(|word| *word != "prototype");
            match (&target[..], name) {
                (["module"], "exports") if is_call_of(value, "__toCommonJS") => {}
                (["module"], "exports") => self.export_whole(value, first.span, module, locals),
                (["exports"] | ["module", "exports"], "__esModule") => {}
                (["exports"] | ["module", "exports"], _) => {
                    module
                        .members
                        .push(self.value(name, Some(value), first.span));
                }
                ([owner], _) if name != "prototype" => locals.members.push(Declared {
                    members: vec![self.value(name, Some(value), first.span)],
                    ..Declared::new(owner, DeclaredKind::Implementation, bytes(first.span))
                }),
                _ => {}
            }
        }
    }

    /// The local whose names `Object.keys(local).forEach(…)` copies to the exports.
    fn copied_by<'p>(self, call: &'p CallExpression<'a>) -> Option<&'p str> {
        let Expression::CallExpression(keys) = call.callee.as_member_expression()?.object() else {
            return None;
        };
        let source = keys.arguments.first()?.as_expression()?;
        let source = source.get_identifier_reference()?.name.as_str();
        let Expression::FunctionExpression(each) = call.arguments.first()?.as_expression()? else {
            return None;
        };
        let key = each.params.items.first()?.pattern.get_identifier_name()?;
        let code = call.span.source_text(self.program.source_text);
        let mut words = code.split(|it: char| !it.is_alphanumeric() && !"_$".contains(it));
        let is_copy = code.starts_with(&format!("Object.keys({source}).forEach("))
            && code.contains("exports")
            && code.contains(&format!("{source}[{key}]"))
            && words.all(|it| ["", source, key.as_str()].contains(&it) || COPY_WORDS.contains(&it));
        is_copy.then_some(source)
    }

    /// `None` if it is none that is known.
    fn follow_helper(self, call: &CallExpression<'a>, module: &mut Declared) -> Option<()> {
        let helper = dotted(&call.callee)?.pop()?.trim_start_matches('_');
        let argument = |position: usize| call.arguments.get(position)?.as_expression();
        let is_on_exports = dotted(argument(0)?)
            .and_then(|mut words| words.pop())
            .is_some_and(|name| name.ends_with("exports"));
        match (helper, argument(1)) {
            ("defineProperty", Some(Expression::StringLiteral(name))) if is_on_exports => {
                let getter = argument(2).and_then(getter_of);
                let declared = self.value(&name.value, getter, call.span);
                module
                    .members
                    .extend((name.value != "__esModule").then_some(declared));
            }
            ("assign", Some(object @ Expression::ObjectExpression(_))) if is_on_exports => {
                module
                    .members
                    .extend(self.value("", Some(object), call.span).members);
            }
            // esbuild gives each as a function that returns it.
            ("export", Some(Expression::ObjectExpression(object))) if is_on_exports => {
                for property in object
                    .properties
                    .iter()
                    .filter_map(ObjectPropertyKind::as_property)
                {
                    let declare =
                        |name: &str| self.value(name, returned_by(&property.value), property.span);
                    module
                        .members
                        .extend(property.key.static_name().as_deref().map(declare));
                }
            }
            ("exportStar" | "export", _) => module.members.push(Declared::glob(
                Reference::imported(required(argument(0)?)?, None),
                bytes(call.span),
            )),
            _ => return None,
        }
        Some(())
    }
}

/// The body of `(function () { … })()`, or of a UMD factory whose first parameter is `exports`.
fn wrapped_body<'p, 'a>(call: &'p CallExpression<'a>) -> Option<&'p [Statement<'a>]> {
    let body_of = |written: &'p Expression<'a>, first: Option<&str>| match written {
        Expression::FunctionExpression(it) => {
            let name = it.params.items.first().map(|it| {
                it.pattern
                    .get_identifier_name()
                    .map_or("", |it| it.as_str())
            });
            it.body
                .as_ref()
                .filter(|_| name == first)
                .map(|it| &it.statements[..])
        }
        _ => None,
    };
    let mut arguments = call.arguments.iter().filter_map(|it| it.as_expression());
    let factory = arguments.find_map(|it| body_of(it, Some("exports")));
    factory.or_else(|| body_of(&call.callee, None))
}

/// It joins the local of that name, if there is one, and says that it may have more members.
fn opened(name: &str, span: Span) -> Declared {
    Declared {
        is_open: true,
        ..Declared::new(name, DeclaredKind::Implementation, bytes(span))
    }
}

/// What `{ get() { return a } }` or `{ value: a }` gives.
fn getter_of<'p, 'a>(descriptor: &'p Expression<'a>) -> Option<&'p Expression<'a>> {
    let Expression::ObjectExpression(object) = descriptor else {
        return None;
    };
    let mut properties = object
        .properties
        .iter()
        .filter_map(ObjectPropertyKind::as_property);
    properties.find_map(|it| match it.key.static_name().as_deref() {
        Some("get") => returned_by(&it.value),
        Some("value") => Some(&it.value),
        _ => None,
    })
}

fn returned_by<'p, 'a>(function: &'p Expression<'a>) -> Option<&'p Expression<'a>> {
    match function {
        Expression::ArrowFunctionExpression(arrow) => arrow.body.as_expression(),
        Expression::FunctionExpression(it) => match it.body.as_ref()?.statements.first()? {
            Statement::ReturnStatement(end) => end.argument.as_ref(),
            _ => None,
        },
        _ => None,
    }
}

fn is_call_of(value: &Expression<'_>, name: &str) -> bool {
    matches!(value, Expression::CallExpression(call) if call.callee.is_specific_id(name))
}
