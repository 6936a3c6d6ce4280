//! What a new process is given to run.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Resolver;
use super::value::Inferred;
use crate::base::text::pattern;
use crate::code::program::flow::FlowEnd;
use crate::code::program::graph::{Node, NodeId};
use crate::code::program::sign::{Sign, Use};

impl Resolver<'_> {
    /// A command that is still being built is known by the name of its program, which `result` then carries.
    pub(super) fn start_command(
        &mut self,
        found: Use,
        arguments: &[NodeId],
        result: Inferred,
    ) -> Inferred {
        let (code, data) = arguments.split_at(self.arguments_that_run(arguments));
        let started = self.words_that_start(arguments);
        self.note_file_run(&found, &started);
        self.note_run(found, code);
        self.note_scripts(data);
        let program = arguments.first().filter(|_| result.name.is_some());
        Inferred {
            constant: program.and_then(|&program| self.infer(program).constant),
            ..result
        }
    }

    /// The command is a use already, so its arguments are only one if an interpreter gets something decoded or downloaded.
    pub(super) fn extend_command(
        &mut self,
        method: NodeId,
        arguments: &[NodeId],
        at: u32,
    ) -> Inferred {
        let command = self.object_of(method);
        let given = self.consume_all(arguments);
        let is_run = self
            .whole_text(command)
            .is_some_and(|program| is_interpreter(&program));
        self.note_scripts(arguments);
        if let Some(name) = self.infer(method).name.filter(|_| is_run) {
            let found = Use::new(Sign::Process, self.names.written(name), at as usize);
            self.note_file_run(&found, arguments);
            match given.source {
                Some(_) => self.note_run(found, arguments),
                None => self.note_flows(given, &FlowEnd::Run(found)),
            }
        }
        command.or(given)
    }

    /// The words of a command that may name the file which it starts: the program, and an interpreter's arguments.
    /// A program that is not known may be an interpreter with its script.
    fn words_that_start(&mut self, arguments: &[NodeId]) -> Vec<NodeId> {
        let graph = self.graph;
        let in_list = |id: &NodeId| match graph.node(*id) {
            Node::Derived(items) => graph.items(items).to_vec(),
            _ => vec![*id],
        };
        let mut words: Vec<NodeId> = arguments.iter().take(2).flat_map(in_list).collect();
        let program = words.first().map(|&first| self.infer(first));
        let known = program.and_then(|program| self.constant_of(program));
        match known.map(|program| program.start.trim_start()) {
            Some(command) if is_interpreter(command) => {}
            // A line such as `tar xf FILE` only hands its file to a program.
            Some(line) if line.contains(' ') && !line.contains("./") => words.clear(),
            Some(program) if !program.is_empty() => words.truncate(1),
            _ => words.truncate(2),
        }
        words
    }

    /// An interpreter runs what follows its name. Any other program that is named outright is only given data.
    fn arguments_that_run(&mut self, arguments: &[NodeId]) -> usize {
        let Some(&command) = arguments.first() else {
            return 0;
        };
        let first_word = match self.graph.node(command) {
            Node::Derived(words) => self.graph.items(words).first().copied(),
            _ => Some(command),
        };
        let program = first_word
            .map(|word| self.infer(word))
            .filter(|program| program.source.is_none());
        match program.and_then(|program| self.whole_text(program)) {
            Some(program) if is_interpreter(&program) => arguments.len().min(2),
            Some(_) => 0,
            None => 1,
        }
    }
}

/// Or a program that starts another.
fn is_interpreter(program: &str) -> bool {
    static INTERPRETER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(^|[/\\])((ba|z|da|k|c|fi|pw)?sh|cmd|powershell|[cw]script|osascript|node|deno|bun|npx|py(thon|py)?[0-9.]*w?|perl|ruby|php|awk|env|sudo|nohup|xargs|timeout|ssh)(\.exe)?( |$)",
        )
    });
    INTERPRETER.is_match(&program.as_bytes().to_ascii_lowercase())
}
