//! Gives values to names: targets, imports and the patterns of `match`.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Alias, Expr, Pattern, StmtImportFrom};

use super::{PythonLowering, SuiteKind, end, is_of_self, items, start};
use crate::code::program::{NodeId, Visibility};

/// Not every system takes a longer path, and each imported name would copy it.
const LONGEST_PACKAGE: usize = 1024;
/// A binding that may never happen does not hide these.
const TELLING_BUILTINS: [&str; 5] = ["eval", "exec", "open", "getattr", "__import__"];

impl<'a> PythonLowering<'a> {
    /// Outside a function, the name keeps its old meaning up to the offset `from`.
    pub(super) fn bind(&mut self, name: &str, value: NodeId, from: u32) {
        if !self.suite.outer_names.contains(name) {
            let is_hoisted =
                self.suite.kind == SuiteKind::Function || self.suite.open_comprehensions > 0;
            let visibility = if is_hoisted {
                Visibility::Function
            } else {
                Visibility::From(from)
            };
            self.graph.declare(name, visibility);
        }
        let variable = self.graph.name(name, from);
        self.graph.assign(variable, value);
        if self.suite.kind == SuiteKind::Module && self.suite.open_comprehensions == 0 {
            self.graph.export(name, variable);
        }
        if self.suite.open_statements > 1 {
            self.uncover_builtin(name, from);
        }
    }

    pub(super) fn uncover_builtin(&mut self, name: &str, at: u32) {
        if self.suite.kind != SuiteKind::Function && TELLING_BUILTINS.contains(&name) {
            let variable = self.graph.name(name, at);
            let builtin = self.graph.name(name, 0);
            self.graph.assign(variable, builtin);
        }
    }

    /// The one variable that stands for an attribute of `self` in the whole file.
    pub(super) fn own_attribute(&mut self, name: &str, at: u32) -> NodeId {
        self.spelling.clear();
        self.spelling.extend(["self.", name]);
        self.graph.name(&self.spelling, at)
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: NodeId, from: u32) {
        match target {
            Expr::Name(name) => {
                self.bind(&name.id, value, from);
                if self.suite.kind == SuiteKind::Class {
                    let attribute = self.own_attribute(&name.id, from);
                    self.graph.assign(attribute, value);
                }
            }
            Expr::Attribute(attribute) if is_of_self(attribute) => {
                let attribute = self.own_attribute(&attribute.attr, from);
                self.graph.assign(attribute, value);
            }
            Expr::Attribute(attribute) => self.visit_expr(&attribute.value),
            Expr::Subscript(subscript) => {
                let container = self.value(&subscript.value);
                self.visit_expr(&subscript.slice);
                let item = self.graph.derived(&[value]);
                self.graph.assign(container, item);
            }
            Expr::Starred(starred) => self.assign(&starred.value, value, from),
            _ => {
                let item = self.graph.derived(&[value]);
                for part in items(target).unwrap_or_default() {
                    self.assign(part, item, from);
                }
            }
        }
    }

    /// In `a, b = x, y`, each name gets its own value.
    pub(super) fn assign_all(&mut self, targets: &'a [Expr], value: &'a Expr) {
        if let [target] = targets
            && let (Some(parts), Some(values)) = (items(target), items(value))
            && parts.len() == values.len()
            && !parts.iter().chain(values).any(Expr::is_starred_expr)
        {
            for (part, item) in parts.iter().zip(values) {
                let item = self.value(item);
                self.assign(part, item, end(value));
            }
            return;
        }
        let lowered = self.value(value);
        for target in targets {
            self.assign(target, lowered, end(value));
        }
    }

    /// `import a.b` binds `a`, but `import a.b as c` binds `a.b`.
    pub(super) fn import(&mut self, alias: &Alias) {
        let mut specifier = alias.name.as_str();
        if let (None, Some((package, _))) = (&alias.asname, specifier.split_once('.')) {
            self.graph.import(specifier.to_owned(), start(alias));
            specifier = package;
        }
        let module = self.module(specifier, start(alias));
        self.bind(
            alias.asname.as_deref().unwrap_or(specifier),
            module,
            end(alias),
        );
    }

    pub(super) fn import_from(&mut self, import: &StmtImportFrom) {
        let specifier =
            ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.module(&specifier, start(import));
        let dot = if import.module.is_some() { "." } else { "" };
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                self.graph.open_module(module);
                self.graph.export("", module);
                continue;
            }
            // The name may be a submodule.
            if specifier.len() <= LONGEST_PACKAGE {
                self.graph
                    .import(format!("{specifier}{dot}{}", alias.name), start(alias));
            }
            let member = self.graph.member(module, &alias.name, start(alias));
            self.bind(
                alias.asname.as_ref().unwrap_or(&alias.name),
                member,
                end(alias),
            );
        }
    }

    fn module(&mut self, specifier: &str, at: u32) -> NodeId {
        let specifier = self.graph.literal(specifier, at..at);
        self.graph.module(specifier, at)
    }

    /// Each name in the pattern stands for the whole subject.
    pub(super) fn capture(&mut self, pattern: &'a Pattern, subject: NodeId) {
        let (name, inner) = match pattern {
            Pattern::MatchValue(_) | Pattern::MatchSingleton(_) => {
                self.visit_pattern(pattern);
                (None, &[][..])
            }
            Pattern::MatchSequence(sequence) => (None, &sequence.patterns[..]),
            Pattern::MatchOr(choices) => (None, &choices.patterns[..]),
            Pattern::MatchMapping(mapping) => {
                for key in &mapping.keys {
                    self.visit_expr(key);
                }
                (mapping.rest.as_ref(), &mapping.patterns[..])
            }
            Pattern::MatchClass(class) => {
                self.visit_expr(&class.cls);
                for keyword in &class.arguments.keywords {
                    self.capture(&keyword.pattern, subject);
                }
                (None, &class.arguments.patterns[..])
            }
            Pattern::MatchStar(star) => (star.name.as_ref(), &[][..]),
            Pattern::MatchAs(named) => (
                named.name.as_ref(),
                named
                    .pattern
                    .as_deref()
                    .map_or(&[][..], std::slice::from_ref),
            ),
        };
        for part in inner {
            self.capture(part, subject);
        }
        if let Some(name) = name {
            self.bind(name, subject, end(name));
        }
    }
}
