//! Works out what each node of a graph is, and notes the uses on the way.

mod calls;
mod value;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use self::value::{Constant, Inferred};
use super::graph::{Graph, Node, NodeId, VariableId};
use super::links::{Inflow, Links, Referent};
use super::names::{Helper, NameId, Names};
use super::uses::{Import, Program, Sign, Use};
use crate::base::text::pattern;

/// Values are mostly defined before they are used, so this is only reached by a long chain that runs backwards.
const MOST_DEPTH: usize = 2000;
/// Enough for any name or path.
const CONSTANT_BYTES: usize = 256;

pub fn program(graph: &Graph, names: &Names) -> Program {
    let links = Links::of(graph, names);
    let mut resolver = Resolver {
        graph,
        names,
        links: &links,
        nodes: vec![None; graph.nodes.len()],
        variables: vec![None; links.variable_count()],
        constants: Vec::new(),
        opened: Vec::new(),
        depth: 0,
        program: Program {
            uses: graph.marks.clone(),
            imports: graph.imports.clone(),
            scripts: Vec::new(),
        },
    };
    for &module in &graph.opened {
        if let Some(name) = resolver.infer(module).name
            && !resolver.opened.contains(&name)
        {
            resolver.opened.push(name);
        }
    }
    // Variables come first, so that the ring in `x = f(x)` is cut at the second `x`, and not at the call.
    for &(target, _) in &graph.assignments {
        resolver.infer(target);
    }
    for (id, node) in (0..).zip(&graph.nodes) {
        if !matches!(
            node,
            Node::Name { .. } | Node::Temporary(_) | Node::Literal(_) | Node::Function { .. }
        ) {
            resolver.infer(NodeId(id));
        }
    }
    let mut program = resolver.program;
    program.uses.sort_by_key(|found| (found.offset, found.sign));
    program.uses.dedup();
    program.imports.sort();
    program.imports.dedup();
    program
}

struct Resolver<'a> {
    graph: &'a Graph,
    names: &'a Names,
    links: &'a Links,
    /// Each is worked out once. One that is being worked out reads as unknown, which ends a ring.
    nodes: Vec<Option<Inferred>>,
    variables: Vec<Option<Inferred>>,
    constants: Vec<Constant<'a>>,
    /// The known modules whose names were all imported.
    opened: Vec<NameId>,
    depth: usize,
    program: Program,
}

impl<'a> Resolver<'a> {
    fn infer(&mut self, id: NodeId) -> Inferred {
        let slot = id.0 as usize;
        if let Some(known) = self.nodes[slot] {
            return known;
        }
        if self.depth == MOST_DEPTH {
            return Inferred::default();
        }
        self.nodes[slot] = Some(Inferred::default());
        self.depth += 1;
        let value = self.work_out(id);
        self.depth -= 1;
        self.nodes[slot] = Some(value);
        value
    }

    fn work_out(&mut self, id: NodeId) -> Inferred {
        let graph = self.graph;
        match graph.node(id) {
            Node::Unknown => Inferred::default(),
            Node::Temporary(variable) => self.variable(variable),
            Node::Name { word, at, .. } => match self.links.referent(graph, id) {
                Some(Referent::Declared(variable)) => self.variable(variable),
                Some(Referent::Global(Some(variable))) => self
                    .global(graph.spelling(word), at)
                    .or(self.variable(variable)),
                _ => self.global(graph.spelling(word), at),
            },
            Node::Literal(number) => {
                let literal = &graph.literals[number as usize];
                self.constant(Constant {
                    start: Cow::Borrowed(&graph.characters[literal.value.clone()]),
                    is_whole: true,
                    written: literal.written.clone(),
                })
            }
            Node::Module { specifier, at } => {
                let specifier = self.infer(specifier);
                self.load(specifier, at)
            }
            Node::Member { object, word, at } => {
                let object = self.infer(object);
                self.member(object, graph.spelling(word), at)
            }
            Node::Index { object, key, at } => {
                let object = self.infer(object);
                let key = self.infer(key);
                self.index(object, key, at)
            }
            Node::Call {
                callee,
                arguments,
                at,
            } => self.call(callee, graph.items(arguments), at),
            Node::Concat(parts) => self.concat(graph.items(parts), ""),
            Node::Either(choices) => graph
                .items(choices)
                .iter()
                .fold(Inferred::default(), |either, &choice| {
                    either.or(self.infer(choice))
                }),
            Node::Derived(sources) => self.consume_all(graph.items(sources)),
            Node::Function { .. } => Inferred {
                function: Some(id),
                ..Inferred::default()
            },
        }
    }

    fn variable(&mut self, variable: VariableId) -> Inferred {
        let slot = variable.0 as usize;
        if let Some(known) = self.variables[slot] {
            return known;
        }
        let mut value = Inferred::default();
        for &inflow in self.links.inflows(variable) {
            // In `x = f(x)`, the second `x` is all that was assigned before.
            self.variables[slot] = Some(value);
            value = value.or(match inflow {
                Inflow::Value(id) => self.infer(id),
                Inflow::Item(id) => self.infer(id).derived(),
                Inflow::Callback(call) => match self.infer(call) {
                    promised if promised.is_module => promised,
                    other => other.derived(),
                },
            });
        }
        self.variables[slot] = Some(value);
        value
    }

    fn global(&mut self, word: &str, at: u32) -> Inferred {
        if let Some(name) = self
            .opened
            .iter()
            .find_map(|&module| self.names.member(module, word))
        {
            return Inferred::named(Some(name));
        }
        let name = self.names.global(word);
        if name.and_then(|name| self.names.helper(name)) == Some(Helper::OwnFolder) {
            let at = at as usize;
            return self.constant(Constant {
                start: Cow::Borrowed("."),
                is_whole: true,
                written: at..at,
            });
        }
        Inferred::named(name)
    }

    fn load(&mut self, specifier: Inferred, at: u32) -> Inferred {
        let mut module = Inferred {
            is_module: true,
            ..Inferred::default()
        };
        let Some(Constant {
            start, is_whole, ..
        }) = self.constant_of(specifier).cloned()
        else {
            return module;
        };
        if is_whole {
            if self.names.is_native_module(&start) {
                self.note(Use::new(Sign::Native, &*start, at as usize));
            }
            module.name = self.names.module(&start);
            self.program
                .imports
                .push(Import::Module(start.into_owned()));
        } else {
            self.program
                .imports
                .push(Import::Starting(start.into_owned()));
        }
        module
    }

    fn member(&mut self, object: Inferred, word: &str, at: u32) -> Inferred {
        let own = object.name.and_then(|outer| self.names.member(outer, word));
        if own.is_none() && self.is_environment(object) {
            self.note_variable(object, Some(word), at);
            return Inferred::default();
        }
        if own.is_none() && self.names.is_same_member(word) {
            return object;
        }
        Inferred {
            name: own.or_else(|| self.names.method_of_any_object(word)),
            ..object.derived()
        }
    }

    fn index(&mut self, object: Inferred, key: Inferred, at: u32) -> Inferred {
        if let Some(word) = self.whole_text(key) {
            return self.member(object, &word, at);
        }
        if self.is_environment(object) {
            self.note_variable(object, None, at);
        }
        object.derived()
    }

    /// The start of the result is known up to the first part that is not.
    fn concat(&mut self, parts: &[NodeId], separator: &str) -> Inferred {
        let derived = self.consume_all(parts);
        let mut joined: Option<Constant<'a>> = None;
        let mut is_whole = true;
        for &part in parts {
            let part = self.infer(part);
            let Some(part) = self.constant_of(part) else {
                is_whole = false;
                continue;
            };
            let all = joined.get_or_insert_with(|| Constant {
                start: Cow::Borrowed(""),
                is_whole,
                written: part.written.clone(),
            });
            is_whole &= all.start.len() + part.start.len() <= CONSTANT_BYTES;
            if is_whole {
                let separator = if all.start.is_empty() { "" } else { separator };
                all.start.to_mut().extend([separator, &part.start]);
            }
            is_whole &= part.is_whole;
            // A part that is written elsewhere does not draw in all that lies between.
            if (all.written.end..all.written.end + CONSTANT_BYTES).contains(&part.written.start) {
                all.written.end = part.written.end;
            }
        }
        joined.map_or(derived, |joined| {
            derived.or(self.constant(Constant { is_whole, ..joined }))
        })
    }

    /// For values that are handed on whole, as arguments or items. The environment is then read whole.
    fn consume_all(&mut self, ids: &[NodeId]) -> Inferred {
        let mut derived = Inferred::default();
        for &id in ids {
            let value = self.infer(id);
            if self.is_environment(value)
                && let (Some(name), Some(at)) = (value.name, self.offset(id))
            {
                self.note(Use::new(
                    Sign::Environment,
                    self.names.written(name),
                    at as usize,
                ));
            }
            derived = derived.or(value.derived());
        }
        derived
    }

    fn offset(&self, id: NodeId) -> Option<u32> {
        match self.graph.node(id) {
            Node::Name { at, .. }
            | Node::Member { at, .. }
            | Node::Index { at, .. }
            | Node::Call { at, .. }
            | Node::Module { at, .. } => Some(at),
            Node::Either(choices) => self
                .graph
                .items(choices)
                .iter()
                .find_map(|&choice| self.offset(choice)),
            _ => None,
        }
    }

    fn is_environment(&self, value: Inferred) -> bool {
        value.name.and_then(|name| self.names.helper(name)) == Some(Helper::Environment)
    }

    /// `reader` is the environment, or a function that reads from it.
    fn note_variable(&mut self, reader: Inferred, variable: Option<&str>, at: u32) {
        let reader = reader.name.map_or("", |name| self.names.written(name));
        let is_secret = variable.is_some_and(names_secret);
        let name = variable.map_or_else(
            || format!("{reader}[…]"),
            |variable| format!("{reader}[{variable}]"),
        );
        self.note(Use::new(
            if is_secret {
                Sign::Secret
            } else {
                Sign::Variable
            },
            name,
            at as usize,
        ));
    }

    /// Returns its position among the uses.
    fn note(&mut self, found: Use) -> u32 {
        self.program.uses.push(found);
        self.program.uses.len() as u32 - 1
    }

    fn constant(&mut self, constant: Constant<'a>) -> Inferred {
        self.constants.push(constant);
        Inferred {
            constant: Some(self.constants.len() as u32 - 1),
            ..Inferred::default()
        }
    }

    fn constant_of(&self, value: Inferred) -> Option<&Constant<'a>> {
        self.constants.get(value.constant? as usize)
    }

    fn whole_text(&self, value: Inferred) -> Option<Cow<'a, str>> {
        let constant = self
            .constant_of(value)
            .filter(|constant| constant.is_whole)?;
        Some(constant.start.clone())
    }
}

/// `MAX_TOKENS` and `TOKEN_URL` hold none.
fn names_secret(variable: &str) -> bool {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "(?i)(TOKEN|SECRETS?|PASSW(OR)?D|(API_?|PRIVATE_|ACCESS_)KEYS?|CREDENTIALS?)([^a-z]|$)",
        )
    });
    static SETTING: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?i)_(URL|URI|ENDPOINT|LENGTH|LIMIT|TTL|TIMEOUT)$"));
    SECRET.is_match(variable.as_bytes()) && !SETTING.is_match(variable.as_bytes())
}
