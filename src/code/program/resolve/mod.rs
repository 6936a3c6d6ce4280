//! Works out what each node of a graph is, and notes the uses on the way.

mod calls;
mod commands;
mod environment;
mod flows;
mod imports;
mod strings;
mod value;
mod written;

use foldhash::{HashMap, HashSet};

use self::flows::{ImportStep, Input, Inputs};
use self::strings::{ANY_OWN_PATH, OWN_FILE};
use self::value::{Constant, Inferred, Memo};
use self::written::{FileRun, WrittenFile};
use super::graph::{Graph, Node, NodeId, VariableId, Word};
use super::links::{Inflow, Links};
use super::names::{Helper, NameId, Names, WordMeaning, WordRole};
use super::sign::{Sign, Use};
use super::uses::Program;
use crate::base::limits;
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
        opened_imports: Vec::new(),
        imported: Vec::new(),
        inputs: Vec::new(),
        passed: HashSet::default(),
        seeds: HashMap::default(),
        written: Vec::new(),
        file_runs: Vec::new(),
        specifiers: HashSet::default(),
        program: Program {
            uses: graph.marks.clone(),
            imports: graph.imports.clone(),
            ..Program::default()
        },
    };
    resolver.seed_parameters();
    resolver.infer_all();
    resolver.note_exports();
    resolver.note_runs_of_written_files();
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
    /// And the others, by their positions among the imported.
    opened_imports: Vec<u32>,
    imported: Vec<ImportStep>,
    inputs: Vec<Inputs<'a>>,
    /// Each input with the imported function, and the position and keyword, that it is passed to.
    passed: HashSet<(Input<'a>, u32, usize, Option<Word>)>,
    /// By variable, what a parameter gets from other files.
    seeds: HashMap<u32, Inferred>,
    written: Vec<WrittenFile>,
    file_runs: Vec<FileRun>,
    /// The literals that only name a module.
    specifiers: HashSet<u32>,
    program: Program,
}

impl Resolver<'_> {
    fn infer_all(&mut self) {
        let graph = self.graph;
        for &module in &graph.opened {
            let imported = self.infer(module).imported;
            self.opened_imports.extend(imported);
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
            match *node {
                // Its callers may be in other files.
                Node::Function { result, .. } => {
                    let result = self.infer(result);
                    self.hand_on(result);
                }
                node if node.may_be_use() => {
                    self.infer(NodeId(id));
                }
                _ => {}
            }
        }
    }

    fn into_program(self) -> Program {
        let mut program = self.program;
        // Of one use that was noted twice, the one that is fed stays.
        program
            .uses
            .sort_by_key(|found| (found.offset, found.sign, found.fed_by.is_none()));
        program.uses.dedup_by(|one, other| {
            (one.offset, one.sign, &one.name) == (other.offset, other.sign, &other.name)
        });
        program.own_paths.sort();
        program.own_paths.dedup();
        for (number, literal) in (0..).zip(&self.graph.literals) {
            if !self.specifiers.contains(&number) {
                let text = &self.graph.characters[widened(&literal.value)];
                program.strings.extend([text, "\n"]);
            }
        }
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
                let text = &graph.characters[widened(&literal.value)];
                self.constant(Constant::whole(text, widened(&literal.written)))
            }
            Node::Module { specifier, at } => {
                let known = self.infer(specifier);
                self.load(specifier, known, at)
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
            Node::Path(steps) => {
                let path = self.concat(graph.items(steps), "/");
                path.or(Inferred::named(self.infer(graph.items(steps)[0]).name))
            }
            Node::Either(choices) => self.either(graph.items(choices)),
            Node::Derived(sources) => self.consume_all(graph.items(sources)),
            Node::Function { .. } => Inferred {
                function: Some(id),
                ..Inferred::default()
            },
        }
    }

    fn either(&mut self, choices: &[NodeId]) -> Inferred {
        if let [only] = choices {
            return self.infer(*only);
        }
        let mut either = Inferred::default();
        for &choice in choices {
            let value = self.infer(choice);
            either = self.one_of(either, value);
        }
        either
    }

    /// Only one constant is kept for a value, so a path is not followed further.
    fn one_of(&mut self, known: Inferred, other: Inferred) -> Inferred {
        self.hand_on(other);
        Inferred {
            is_certain: false,
            ..self.merge(known, other)
        }
    }

    fn variable(&mut self, variable: VariableId) -> Inferred {
        if let Some(known) = self.variables.get(variable.0) {
            return known;
        }
        let is_fixed = self.links.is_fixed(variable);
        let mut value = self.seeds.get(&variable.0).copied().unwrap_or_default();
        for &inflow in self.links.inflows(variable) {
            // In `x = f(x)`, the second `x` is all that was assigned before.
            self.variables.set(variable.0, value);
            let given = match inflow {
                Inflow::Value(id) => self.infer(id),
                Inflow::Item(id) => self.infer(id).derived(),
                Inflow::Callback(call) => match self.infer(call) {
                    promised if promised.is_module => promised,
                    other => other.derived(),
                },
            };
            value = if is_fixed {
                given
            } else {
                self.one_of(value, given)
            };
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
        let mut value = self.known_string(name, at).unwrap_or(Inferred::named(name));
        for position in 0..self.opened_imports.len().min(limits::FLOW_INPUTS + 1) {
            let member = match position {
                limits::FLOW_INPUTS => self.unfollowed(),
                _ => self.imported_member(self.opened_imports[position], self.graph.spelling(word)),
            };
            value = self.merge(value, member);
        }
        value
    }

    /// For a name whose value is a path, as `__dirname` or `sys.executable`.
    fn known_string(&mut self, name: Option<NameId>, at: u32) -> Option<Inferred> {
        Some(match self.names.helper(name?)? {
            Helper::OwnFolder => self.own_location(".", at),
            Helper::OwnFile => self.own_location(OWN_FILE, at),
            Helper::Interpreter => self.constant(Constant::whole("node", at as usize..at as usize)),
            _ => return None,
        })
    }

    fn member(&mut self, object: Inferred, word: &str, meaning: WordMeaning, at: u32) -> Inferred {
        let names = self.names;
        let own = object.name.and_then(|outer| names.member(outer, word));
        if own.is_none() && self.is_environment(object) {
            self.note_variable(object, Some(word), at);
            return Inferred::default();
        }
        if own.is_none() && meaning.role == WordRole::SameMember {
            return object;
        }
        if let Some(path) = self.known_string(own, at) {
            return path;
        }
        let of_any_object = meaning.method_of_any_object;
        if of_any_object.and_then(|name| names.helper(name)) == Some(Helper::Resource) {
            return self.own_location(ANY_OWN_PATH, at);
        }
        let value = match (
            self.own_path(object).and(names.path_step(word)),
            object.imported,
        ) {
            (Some(step), _) => self.step_from(object, step),
            (None, Some(outer)) => self.imported_member(outer, word).or(object.derived()),
            (None, None) => {
                self.hand_on(object);
                object.derived()
            }
        };
        Inferred {
            name: own.or(of_any_object),
            file: object.file,
            ..value
        }
    }

    fn index(&mut self, object: Inferred, key: Inferred, at: u32) -> Inferred {
        if object.name.and_then(|name| self.names.helper(name)) == Some(Helper::Modules) {
            return Inferred::named(self.whole_text(key).and_then(|it| self.names.module(&it)));
        }
        if let Some(word) = self.whole_text(key) {
            return self.member(object, &word, self.names.word(&word), at);
        }
        if self.is_environment(object) {
            self.note_variable(object, None, at);
        }
        self.hand_on(object);
        object.derived()
    }

    /// For values that are handed on whole, as arguments or items.
    fn consume_all(&mut self, ids: &[NodeId]) -> Inferred {
        let mut derived = Inferred::default();
        for &id in ids {
            let value = self.read_whole(id);
            self.hand_on(value);
            derived = self.merge(derived, value.derived());
        }
        derived
    }

    /// If the value is the environment, that is a use.
    fn read_whole(&mut self, id: NodeId) -> Inferred {
        let value = self.infer(id);
        if self.is_environment(value)
            && let (Some(name), Some(at)) = (value.name, self.offset(id))
        {
            let name = self.names.written(name);
            self.note(Use::new(Sign::Environment, name, at as usize));
        }
        value
    }

    fn source_of(&self, value: Inferred) -> Option<Use> {
        self.program.uses.get(value.source? as usize).cloned()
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
