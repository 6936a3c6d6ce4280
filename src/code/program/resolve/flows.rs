//! The values that come from other files or go to them.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Resolver;
use super::value::Inferred;
use crate::base::limits;
use crate::code::program::flow::{ArgumentSlot, Flow, FlowEnd, FlowStart, Imported};
use crate::code::program::graph::{Node, NodeId, Word};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input<'a> {
    /// By its position among the imported.
    Import(u32),
    /// Of the function that is exported under this name.
    Parameter(&'a str, usize, Option<Word>),
    /// Stands for those past the bound.
    Unfollowed,
}

pub type Inputs<'a> = SmallVec<[Input<'a>; 2]>;

/// One step of an imported name: the module's specifier, or a member of `outer`.
pub struct ImportStep {
    word: String,
    outer: Option<u32>,
    depth: usize,
    members: HashMap<String, Inferred>,
}

impl<'a> Resolver<'a> {
    pub(super) fn imported_module(&mut self, specifier: &str) -> Inferred {
        self.add_step(None, specifier, 0)
    }

    pub(super) fn imported_member(&mut self, outer: u32, word: &str) -> Inferred {
        let step = &self.imported[outer as usize];
        if let Some(&known) = step.members.get(word) {
            return known;
        }
        if step.depth == limits::FLOW_INPUTS {
            return self.unfollowed();
        }
        let member = self.add_step(Some(outer), word, step.depth + 1);
        self.imported[outer as usize]
            .members
            .insert(word.to_owned(), member);
        member
    }

    fn add_step(&mut self, outer: Option<u32>, word: &str, depth: usize) -> Inferred {
        let own = self.imported.len() as u32;
        self.imported.push(ImportStep {
            word: word.to_owned(),
            outer,
            depth,
            members: HashMap::default(),
        });
        Inferred {
            imported: Some(own),
            ..self.made_from(Inputs::from_iter([Input::Import(own)]))
        }
    }

    pub(super) fn unfollowed(&mut self) -> Inferred {
        self.made_from(Inputs::from_iter([Input::Unfollowed]))
    }

    fn made_from(&mut self, inputs: Inputs<'a>) -> Inferred {
        self.inputs.push(inputs);
        Inferred {
            inputs: Some(self.inputs.len() as u32 - 1),
            ..Inferred::default()
        }
    }

    /// A value that is, or is made from, either of two.
    pub(super) fn merge(&mut self, one: Inferred, other: Inferred) -> Inferred {
        let merged = one.or(other);
        let Some((own, more)) = one.inputs.zip(other.inputs).filter(|(a, b)| a != b) else {
            return merged;
        };
        let mut all = self.inputs[own as usize].clone();
        for input in &self.inputs[more as usize] {
            let has_room = all.len() < limits::FLOW_INPUTS || all.contains(input);
            let input = if has_room { *input } else { Input::Unfollowed };
            if !all.contains(&input) {
                all.push(input);
            }
        }
        self.made_from(all).or(merged)
    }

    /// Before anything is inferred: the parameters of exported functions get their values from other files.
    pub(super) fn seed_parameters(&mut self) {
        let graph = self.graph;
        for &(name, value) in &graph.exports {
            let parameters = self.links.parameters_of(graph, value);
            for (position, &parameter) in parameters.iter().enumerate() {
                let Some(variable) = self.links.variable(graph.node(parameter)) else {
                    continue;
                };
                let input =
                    Input::Parameter(graph.spelling(name), position, graph.keyword(parameter));
                let own = self.made_from(Inputs::from_iter([input]));
                let known = self.seeds.get(&variable.0).copied().unwrap_or_default();
                let all = self.merge(known, own);
                self.seeds.insert(variable.0, all);
            }
        }
    }

    /// A function is exported with what it returns.
    pub(super) fn note_exports(&mut self) {
        let graph = self.graph;
        for &(name, id) in &graph.exports {
            let name = graph.spelling(name).to_owned();
            let value = self.infer(id);
            self.hand_on(value);
            let result = match value.function.map(|function| graph.node(function)) {
                Some(Node::Function { result, .. }) => self.infer(result),
                _ => value,
            };
            match value.imported {
                Some(imported) => self.program.flows.push(Flow {
                    from: FlowStart::Import(self.spelled(imported)),
                    to: FlowEnd::Alias(name),
                }),
                None => self.note_flows(result, &FlowEnd::Export(name)),
            }
        }
    }

    pub(super) fn note_arguments(&mut self, callee: Inferred, arguments: &[NodeId], at: u32) {
        let Some(callee) = callee.imported else {
            return;
        };
        for (position, &id) in arguments.iter().enumerate() {
            let value = self.infer(id);
            let keyword = self.graph.keyword(id);
            // A function that is given the same import again is told of once.
            let mut is_new = false;
            for &input in value
                .inputs
                .iter()
                .flat_map(|&at| &self.inputs[at as usize])
            {
                is_new |= self.passed.insert((input, callee, position, keyword));
            }
            if is_new || value.source.is_some() {
                let argument = FlowEnd::Argument {
                    callee: self.spelled(callee),
                    slot: keyword.map_or(ArgumentSlot::Position(position), |word| {
                        ArgumentSlot::Keyword(self.graph.spelling(word).to_owned())
                    }),
                    offset: at as usize,
                };
                self.note_flows(value, &argument);
            }
        }
    }

    pub(super) fn note_flows(&mut self, value: Inferred, to: &FlowEnd) {
        let source = self.source_of(value).map(FlowStart::Source);
        let inputs = value
            .inputs
            .iter()
            .flat_map(|&at| &self.inputs[at as usize]);
        let inputs = inputs.map(|input| match *input {
            Input::Import(imported) => FlowStart::Import(self.spelled(imported)),
            Input::Parameter(function, position, keyword) => FlowStart::Parameter {
                function: function.to_owned(),
                position,
                keyword: keyword.map(|word| self.graph.spelling(word).to_owned()),
            },
            Input::Unfollowed => FlowStart::Unfollowed,
        });
        let starts: Vec<FlowStart> = source.into_iter().chain(inputs).collect();
        for from in starts {
            let to = to.clone();
            self.program.flows.push(Flow { from, to });
        }
    }

    fn spelled(&self, imported: u32) -> Imported {
        let step = |at: u32| &self.imported[at as usize];
        let steps = std::iter::successors(Some(step(imported)), |it| it.outer.map(step));
        let mut names: Vec<String> = steps.map(|it| it.word.clone()).collect();
        let specifier = names.pop().unwrap_or_default();
        names.reverse();
        Imported { specifier, names }
    }
}
