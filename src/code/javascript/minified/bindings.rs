//! What each name refers to, and which names may be changed without changing the program.

use std::borrow::Cow;
use std::cell::Cell;

use foldhash::{HashMap, HashSet};
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Function, Program, Statement, UnaryOperator};
use oxc_ast_visit::Visit;
use oxc_semantic::{ScopeFlags, ScopeId, Scoping, SemanticBuilder, SymbolId};
use oxc_span::{GetSpan, Span};

use super::bundle::{
    BindingId, Local, Mention, Referent, ScopeIndex, ScopeTree, Shorthand, Variable,
};
use crate::code::javascript::declared::declared_names;

/// What CommonJS gives a file.
const MODULE_NAMES: [&str; 3] = ["require", "module", "exports"];
/// These mean something of their own, wherever they are declared.
const SPECIAL_NAMES: [&str; 3] = ["arguments", "eval", "__proto__"];
const WRAPPER_NAMES: [&str; 5] = ["require", "module", "exports", "__filename", "__dirname"];

/// The locals are found by where they start.
pub fn find<'t>(program: &Program<'_>, text: &'t str) -> (ScopeTree<'t>, HashMap<u32, Local>) {
    let scoping = SemanticBuilder::new()
        .build(program)
        .semantic
        .into_scoping();
    let mut finder = BindingFinder {
        text,
        scoping: &scoping,
        scopes: declared(&scoping, text),
        open: Vec::new(),
        parameters: Vec::new(),
        bound: Vec::new(),
        shorthands: HashMap::default(),
        exposed: HashSet::default(),
        declared_function: None,
        function_depth: 0,
        uses_module: false,
        tests_for_module: false,
    };
    finder.visit_program(program);
    finder.fix_exports(program);
    let is_module =
        program.source_type.is_module() || (finder.uses_module && !finder.tests_for_module);
    finder.finish(is_module)
}

pub fn is_special(name: &str) -> bool {
    SPECIAL_NAMES.contains(&name) || WRAPPER_NAMES.contains(&name)
}

fn declared<'t>(scoping: &Scoping, text: &'t str) -> ScopeTree<'t> {
    let binding = |symbol| Variable {
        name: name_at(
            text,
            scoping.symbol_span(symbol),
            scoping.symbol_name(symbol),
        ),
        scope: index(home(scoping, symbol)),
        is_fixed: false,
    };
    let all = scoping.scope_descendants_from_root();
    ScopeTree {
        parents: all
            .map(|scope| scoping.scope_parent_id(scope).map(index))
            .collect(),
        bindings: scoping.symbol_ids().map(binding).collect(),
        mentions: Vec::new(),
    }
}

/// The parser's library files a `catch` parameter under the block that follows it.
fn home(scoping: &Scoping, symbol: SymbolId) -> ScopeId {
    let filed = scoping.symbol_scope_id(symbol);
    let clause = scoping.scope_parent_id(filed).filter(|&outer| {
        scoping.scope_flags(outer).is_catch_clause()
            && scoping.symbol_flags(symbol).is_catch_variable()
    });
    clause.unwrap_or(filed)
}

fn index(scope: ScopeId) -> ScopeIndex {
    scope.index() as ScopeIndex
}

/// A name may be written with escapes.
fn name_at<'t>(text: &'t str, span: Span, name: &str) -> Cow<'t, str> {
    let written = span.source_text(text);
    if written == name {
        written.into()
    } else {
        name.to_owned().into()
    }
}

struct BindingFinder<'t, 's> {
    text: &'t str,
    scoping: &'s Scoping,
    scopes: ScopeTree<'t>,
    open: Vec<ScopeId>,
    /// The lists of parameters that are open, each with its scope and where it ends.
    parameters: Vec<(ScopeId, u32)>,
    /// Each mention of a binding, by where it starts.
    bound: Vec<(u32, BindingId)>,
    shorthands: HashMap<u32, Shorthand>,
    /// The scopes whose names an `eval`, a `with` or a JSX tag goes by.
    exposed: HashSet<ScopeIndex>,
    /// The name of the last one.
    declared_function: Option<Span>,
    function_depth: usize,
    /// Outside any function, where a browser would stop at it unless it is tested for.
    uses_module: bool,
    tests_for_module: bool,
}

impl<'a> Visit<'a> for BindingFinder<'_, '_> {
    fn enter_scope(&mut self, _: ScopeFlags, scope: &Cell<Option<ScopeId>>) {
        self.open
            .push(scope.get().unwrap_or_else(|| self.current()));
    }

    fn leave_scope(&mut self) {
        self.open.pop();
    }

    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            // A declared function's name stands outside it, where no parameter can hide it.
            AstKind::BindingIdentifier(name) if self.declared_function == Some(name.span) => {
                let own_scope = self.open.pop();
                self.mention(name.span, &name.name, name.symbol_id.get());
                self.open.extend(own_scope);
            }
            AstKind::BindingIdentifier(name) => {
                self.mention(name.span, &name.name, name.symbol_id.get());
            }
            AstKind::IdentifierReference(name) => {
                let reference = name
                    .reference_id
                    .get()
                    .map(|id| self.scoping.get_reference(id));
                let symbol = reference.and_then(|reference| reference.symbol_id());
                self.mention(name.span, &name.name, symbol);
                if let Some(symbol) = symbol.filter(|&symbol| self.is_of_body_ahead(symbol)) {
                    self.fix_namesakes(name.span, symbol);
                }
            }
            AstKind::CallExpression(call) if call.callee.is_specific_id("eval") => self.expose(),
            AstKind::WithStatement(_) | AstKind::JSXElement(_) => self.expose(),
            AstKind::UnaryExpression(test) if test.operator == UnaryOperator::Typeof => {
                let is_of_module = matches!(&test.argument, Expression::Identifier(name) if MODULE_NAMES.contains(&name.name.as_str()));
                self.tests_for_module |= is_of_module && self.function_depth == 0;
            }
            AstKind::Function(function) if function.is_declaration() => {
                self.declared_function = function.id.as_ref().map(|name| name.span);
                self.fix_if_hoisted(function);
            }
            AstKind::FunctionBody(_) => self.function_depth += 1,
            AstKind::FormalParameters(list) => {
                self.parameters.push((self.current(), list.span.end));
            }
            _ => self.shorthands.extend(shorthand(node)),
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::FunctionBody(_) => self.function_depth -= 1,
            AstKind::FormalParameters(_) => drop(self.parameters.pop()),
            _ => {}
        }
    }
}

fn shorthand(node: AstKind<'_>) -> Option<(u32, Shorthand)> {
    let kind = match node {
        AstKind::ObjectProperty(property) if property.shorthand => Shorthand::Property,
        AstKind::BindingProperty(property) if property.shorthand => Shorthand::Property,
        AstKind::AssignmentTargetPropertyIdentifier(_) => Shorthand::Property,
        AstKind::ImportSpecifier(name) if name.imported.span() == name.local.span => {
            Shorthand::Import
        }
        AstKind::ExportSpecifier(name) if name.exported.span() == name.local.span() => {
            Shorthand::Export
        }
        _ => return None,
    };
    Some((node.span().start, kind))
}

impl<'t> BindingFinder<'t, '_> {
    fn current(&self) -> ScopeId {
        self.open
            .last()
            .copied()
            .unwrap_or(self.scoping.root_scope_id())
    }

    fn mention(&mut self, span: Span, name: &str, symbol: Option<SymbolId>) {
        let target = if let Some(symbol) = symbol {
            self.bound.push((span.start, symbol.index() as BindingId));
            Referent::Bound(symbol.index() as BindingId)
        } else {
            self.uses_module |= self.function_depth == 0 && MODULE_NAMES.contains(&name);
            Referent::Global(name_at(self.text, span, name))
        };
        let scope = index(self.current());
        self.scopes.mentions.push(Mention { scope, target });
    }

    fn expose(&mut self) {
        for scope in self.scopes.around(index(self.current())) {
            if !self.exposed.insert(scope) {
                break;
            }
        }
    }

    fn fix(&mut self, symbol: Option<SymbolId>) {
        if let Some(symbol) = symbol {
            self.scopes.bindings[symbol.index()].is_fixed = true;
        }
    }

    /// Outside strict mode, a function in a block also sets the variable of its name around the block.
    fn fix_if_hoisted(&mut self, function: &Function<'_>) {
        let flags = self.scoping.scope_flags(self.current());
        let is_hoisted = !flags.is_var() && !flags.is_strict_mode();
        if let Some(name) = function.id.as_ref().filter(|_| is_hoisted)
            && let Some(symbol) = name.symbol_id.get()
        {
            self.fix_namesakes(name.span, symbol);
        }
    }

    /// A parameter's default cannot see the variables of the function's body, though they share its scope here.
    fn is_of_body_ahead(&self, symbol: SymbolId) -> bool {
        let home = self.scoping.symbol_scope_id(symbol);
        let start = self.scoping.symbol_span(symbol).start;
        self.parameters
            .iter()
            .any(|&(scope, end)| scope == home && start >= end)
    }

    /// Keeps the name of everything that a mention of it could refer to from here.
    fn fix_namesakes(&mut self, span: Span, symbol: SymbolId) {
        let scoping = self.scoping;
        let name = scoping.symbol_ident(symbol);
        self.fix(Some(symbol));
        for scope in scoping.scope_ancestors(self.current()) {
            self.fix(scoping.get_binding(scope, name));
        }
        // So that no other variable is given this name.
        self.mention(span, &name, None);
    }

    fn fix_exports(&mut self, program: &Program<'_>) {
        let mut names = Vec::new();
        for statement in &program.body {
            if let Statement::ExportDeclaration(export) = statement {
                names.extend(declared_names(&export.declaration));
            }
        }
        for name in names {
            self.fix(name.symbol_id.get());
        }
    }

    /// What a script declares at its top level is global.
    fn finish(mut self, is_module: bool) -> (ScopeTree<'t>, HashMap<u32, Local>) {
        let top = index(self.scoping.root_scope_id());
        for binding in &mut self.scopes.bindings {
            let is_global =
                binding.scope == top && (!is_module || WRAPPER_NAMES.contains(&&*binding.name));
            binding.is_fixed |= is_global
                || self.exposed.contains(&binding.scope)
                || SPECIAL_NAMES.contains(&&*binding.name);
        }
        let local = |&(start, binding): &(u32, BindingId)| {
            let shorthand = self.shorthands.get(&start).copied();
            (start, Local { binding, shorthand })
        };
        let locals = self.bound.iter().map(local).collect();
        (self.scopes, locals)
    }
}
