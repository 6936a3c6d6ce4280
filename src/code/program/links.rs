//! What flows into each variable: assignments, arguments, and what a callback is called with.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::graph::{Graph, Node, NodeId, VariableId, Word};
use super::names::{WordMeaning, WordRole};

#[derive(Clone, Copy)]
pub enum Inflow {
    Value(NodeId),
    /// It is put into the variable, as by `push`.
    Item(NodeId),
    /// The variable is a parameter of a function that was handed to this call.
    Callback(NodeId),
}

pub struct Links {
    inflows: Vec<SmallVec<[Inflow; 2]>>,
    /// By word, for the names that are assigned to, but declared nowhere.
    undeclared: Vec<Option<VariableId>>,
    parameters: HashSet<u32>,
}

/// A call of a function that is written in this file.
struct LocalCall<'a> {
    function: NodeId,
    arguments: &'a [NodeId],
}

impl Links {
    /// `meanings` has one for each word.
    pub fn of(graph: &Graph, meanings: &[WordMeaning]) -> Self {
        let mut links = Links {
            inflows: vec![SmallVec::new(); graph.variable_count as usize],
            undeclared: vec![None; meanings.len()],
            parameters: HashSet::default(),
        };
        let functions = (0..graph.nodes.len() as u32).map(NodeId);
        for &parameter in functions.flat_map(|id| parameters(graph, id)) {
            let variable = links.variable(graph.node(parameter));
            links.parameters.extend(variable.map(|it| it.0));
        }
        for &(target, value) in &graph.assignments {
            links.add(graph, target, Inflow::Value(value));
        }
        let mut factories = HashSet::default();
        for (id, callee, arguments) in calls(graph) {
            match graph.node(callee) {
                Node::Function { .. } => {
                    factories.extend(arguments.iter().map(|argument| argument.0));
                    links.pass(
                        graph,
                        &LocalCall {
                            function: callee,
                            arguments,
                        },
                    );
                }
                Node::Member { object, word, .. }
                    if meanings[word.0 as usize].role == WordRole::Collector =>
                {
                    for &argument in arguments {
                        links.add(graph, object, Inflow::Item(argument));
                    }
                }
                _ => links.call_back(graph, id, arguments),
            }
        }
        links.pass_to_named_functions(graph, &factories);
        links
    }

    pub fn inflows(&self, variable: VariableId) -> &[Inflow] {
        &self.inflows[variable.0 as usize]
    }

    pub fn variable_count(&self) -> usize {
        self.inflows.len()
    }

    /// What the file assigns to the global of this name.
    pub fn undeclared(&self, word: Word) -> Option<VariableId> {
        self.undeclared[word.0 as usize]
    }

    /// Whether it only ever holds the one value that is assigned to it.
    pub fn is_fixed(&self, variable: VariableId) -> bool {
        self.inflows(variable).len() == 1 && !self.parameters.contains(&variable.0)
    }

    /// Those of the function that a node is, or names.
    pub fn parameters_of<'g>(&self, graph: &'g Graph, value: NodeId) -> &'g [NodeId] {
        parameters(graph, self.only_function(graph, value).unwrap_or(value))
    }

    pub fn variable(&self, node: Node) -> Option<VariableId> {
        match node {
            Node::Temporary(variable) | Node::Declared { variable, .. } => Some(variable),
            Node::Name { word, .. } => self.undeclared(word),
            _ => None,
        }
    }

    fn add(&mut self, graph: &Graph, target: NodeId, inflow: Inflow) {
        let target = graph.node(target);
        if let (None, Node::Name { word, .. }) = (self.variable(target), target) {
            self.undeclared[word.0 as usize] = Some(VariableId(self.inflows.len() as u32));
            self.inflows.push(SmallVec::new());
        }
        if let Some(variable) = self.variable(target) {
            self.inflows[variable.0 as usize].push(inflow);
        }
    }

    fn pass(&mut self, graph: &Graph, call: &LocalCall<'_>) {
        let parameters = parameters(graph, call.function);
        let keyed = |&it: &NodeId| Some((graph.keyword(it)?, it));
        let by_keyword: HashMap<Word, NodeId> = parameters.iter().filter_map(keyed).collect();
        for (position, &argument) in call.arguments.iter().enumerate() {
            let parameter = match graph.keyword(argument) {
                // One that names no parameter goes to `**kwargs`, which stands last.
                Some(word) => by_keyword.get(&word).or(parameters.last()),
                None => parameters.get(position),
            };
            if let Some(&parameter) = parameter {
                self.add(graph, parameter, Inflow::Value(argument));
            }
        }
    }

    fn call_back(&mut self, graph: &Graph, call: NodeId, arguments: &[NodeId]) {
        for &parameter in arguments
            .iter()
            .flat_map(|&argument| parameters(graph, argument))
        {
            self.add(graph, parameter, Inflow::Callback(call));
        }
    }

    /// A parameter is one variable for all calls, so it is only followed where that mixes nothing up: if there is
    /// one call, or if the function is the factory that a module wrapper calls once for each module system.
    fn pass_to_named_functions(&mut self, graph: &Graph, factories: &HashSet<u32>) {
        let named = calls(graph).filter_map(|(_, callee, arguments)| {
            Some(LocalCall {
                function: self.only_function(graph, callee)?,
                arguments,
            })
        });
        let mut named: Vec<LocalCall<'_>> = named.collect();
        named.sort_by_key(|call| call.function.0);
        for of_function in named.chunk_by(|one, other| one.function == other.function) {
            if of_function.len() == 1 || factories.contains(&of_function[0].function.0) {
                for call in of_function {
                    self.pass(graph, call);
                }
            }
        }
    }

    /// The one function that a name stands for, perhaps through a parameter.
    fn only_function(&self, graph: &Graph, name: NodeId) -> Option<NodeId> {
        let only_value = |name| match self.inflows(self.variable(graph.node(name))?) {
            [Inflow::Value(value)] => Some(*value),
            _ => None,
        };
        let is_function = |value: &NodeId| matches!(graph.node(*value), Node::Function { .. });
        let value = only_value(name)?;
        Some(value)
            .filter(is_function)
            .or_else(|| only_value(value).filter(is_function))
    }
}

/// Each call, with its callee and its arguments.
fn calls(graph: &Graph) -> impl Iterator<Item = (NodeId, NodeId, &[NodeId])> {
    (0..)
        .zip(&graph.nodes)
        .filter_map(|(id, node)| match *node {
            Node::Call {
                callee, arguments, ..
            } => Some((NodeId(id), callee, graph.items(arguments))),
            _ => None,
        })
}

/// None if the node is no function.
fn parameters(graph: &Graph, function: NodeId) -> &[NodeId] {
    match graph.node(function) {
        Node::Function { parameters, .. } => graph.items(parameters),
        _ => &[],
    }
}
