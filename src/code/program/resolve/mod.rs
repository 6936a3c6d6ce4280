//! Works out what each node of a graph is, and notes the uses on the way.

mod calls;
mod commands;
mod environment;
mod strings;
mod value;

use std::borrow::Cow;

use self::value::{Constant, Inferred, Memo};
use super::graph::{Graph, Node, NodeId, VariableId, Word};
use super::links::{Inflow, Links};
use super::names::{Helper, NameId, Names, WordMeaning, WordRole};
use super::uses::{Import, Program, Sign, Use};
use crate::base::ranges::{merged, widened};

pub fn program(graph: &Graph, names: &Names) -> Program {
    let words: Vec<WordMeaning> = graph
        .words
        .spellings()
        .iter()
        .map(|word| names.word(word))
        .collect();
    let links = Links::of(graph, &words);
    let mut resolver = Resolver {
        graph,
        names,
        words: &words,
        links: &links,
        nodes: Memo::new(graph.nodes.len()),
        variables: Memo::new(links.variable_count()),
        constants: Vec::new(),
        opened: Vec::new(),
        program: Program {
            uses: graph.marks.clone(),
            imports: graph.imports.clone(),
            ..Program::default()
        },
    };
    resolver.infer_all();
    resolver.into_program()
}

struct Resolver<'a> {
    graph: &'a Graph,
    names: &'a Names,
    /// By word.
    words: &'a [WordMeaning],
    links: &'a Links,
    /// Each is worked out once. One that is being worked out reads as unknown, which ends a ring.
    nodes: Memo,
    variables: Memo,
    constants: Vec<Constant<'a>>,
    /// The known modules whose names were all imported.
    opened: Vec<NameId>,
    program: Program,
}

impl Resolver<'_> {
    fn infer_all(&mut self) {
        let graph = self.graph;
        for &module in &graph.opened {
            if let Some(name) = self.infer(module).name
                && !self.opened.contains(&name)
            {
                self.opened.push(name);
            }
        }
        // Variables come first, so that the ring in `x = f(x)` is cut at the second `x`, and not at the call.
        for &(target, _) in &graph.assignments {
            self.infer(target);
        }
        for (id, node) in (0..).zip(&graph.nodes) {
            if node.may_be_use() {
                self.infer(NodeId(id));
            }
        }
    }

    fn into_program(self) -> Program {
        let mut program = self.program;
        program.uses.sort_by_key(|found| (found.offset, found.sign));
        program.uses.dedup();
        program.imports.sort();
        program.imports.dedup();
        program.scripts.sort_by_key(|script| script.start);
        program.scripts = merged(program.scripts);
        program
    }

    #[inline]
    fn infer(&mut self, id: NodeId) -> Inferred {
        self.nodes.get(id.0).unwrap_or_else(|| self.infer_anew(id))
    }

    fn infer_anew(&mut self, id: NodeId) -> Inferred {
        self.nodes.set(id.0, Inferred::default());
        let value = self.work_out(id);
        self.nodes.set(id.0, value);
        value
    }

    fn work_out(&mut self, id: NodeId) -> Inferred {
        let graph = self.graph;
        match graph.node(id) {
            Node::Unknown => Inferred::default(),
            Node::Temporary(variable) | Node::Declared { variable, .. } => self.variable(variable),
            Node::Name { word, at, .. } => {
                let global = self.global(word, at);
                match self.links.undeclared(word) {
                    Some(variable) => global.or(self.variable(variable)),
                    None => global,
                }
            }
            Node::Literal(number) => {
                let literal = &graph.literals[number as usize];
                self.constant(Constant {
                    start: Cow::Borrowed(&graph.characters[widened(&literal.value)]),
                    is_whole: true,
                    written: widened(&literal.written),
                })
            }
            Node::Module { specifier, at } => {
                let specifier = self.infer(specifier);
                self.load(specifier, at)
            }
            Node::Member { object, word, at } => {
                let object = self.infer(object);
                self.member(
                    object,
                    graph.spelling(word),
                    self.words[word.0 as usize],
                    at,
                )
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
        if let Some(known) = self.variables.get(variable.0) {
            return known;
        }
        let mut value = Inferred::default();
        for &inflow in self.links.inflows(variable) {
            // In `x = f(x)`, the second `x` is all that was assigned before.
            self.variables.set(variable.0, value);
            value = value.or(match inflow {
                Inflow::Value(id) => self.infer(id),
                Inflow::Item(id) => self.infer(id).derived(),
                Inflow::Callback(call) => match self.infer(call) {
                    promised if promised.is_module => promised,
                    other => other.derived(),
                },
            });
        }
        self.variables.set(variable.0, value);
        value
    }

    fn global(&mut self, word: Word, at: u32) -> Inferred {
        if let Some(name) = self
            .opened
            .iter()
            .find_map(|&module| self.names.member(module, self.graph.spelling(word)))
        {
            return Inferred::named(Some(name));
        }
        let name = self.words[word.0 as usize].global;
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
        self.note_inline_module(specifier, at);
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

    /// A `data:` address, or a worker's source, is code and not the name of a file.
    fn note_inline_module(&mut self, specifier: Inferred, at: u32) {
        let address = self
            .constant_of(specifier)
            .map(|constant| &*constant.start)
            .filter(|start| start.starts_with("data:"));
        let source = specifier
            .source
            .and_then(|source| self.program.uses.get(source as usize));
        let decode = source
            .filter(|source| source.sign == Sign::Decode)
            .cloned()
            .or_else(|| {
                let is_encoded = address?.contains(";base64");
                is_encoded.then(|| Use::new(Sign::Decode, "a base64 address", at as usize))
            });
        if address.is_some() || decode.is_some() {
            self.note(Use {
                fed_by: decode.map(Box::new),
                ..Use::new(Sign::Eval, "a module made from a string", at as usize)
            });
        }
    }

    fn member(&mut self, object: Inferred, word: &str, meaning: WordMeaning, at: u32) -> Inferred {
        let own = object.name.and_then(|outer| self.names.member(outer, word));
        if own.is_none() && self.is_environment(object) {
            self.note_variable(object, Some(word), at);
            return Inferred::default();
        }
        if own.is_none() && meaning.role == WordRole::SameMember {
            return object;
        }
        Inferred {
            name: own.or(meaning.method_of_any_object),
            ..object.derived()
        }
    }

    fn index(&mut self, object: Inferred, key: Inferred, at: u32) -> Inferred {
        if let Some(word) = self.whole_text(key) {
            return self.member(object, &word, self.names.word(&word), at);
        }
        if self.is_environment(object) {
            self.note_variable(object, None, at);
        }
        object.derived()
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
            | Node::Declared { at, .. }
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

    /// Returns its position among the uses.
    fn note(&mut self, found: Use) -> u32 {
        self.program.uses.push(found);
        self.program.uses.len() as u32 - 1
    }
}
