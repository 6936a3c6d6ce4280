//! Data that is written to a file, and run from there.

use foldhash::{HashMap, HashSet};

use super::Resolver;
use super::value::Inferred;
use crate::code::program::flow::FlowEnd;
use crate::code::program::graph::{Node, NodeId};
use crate::code::program::links::Inflow;
use crate::code::program::sign::Use;
use crate::code::program::uses::HOLE;

pub struct WrittenFile {
    path: NodeId,
    content: Inferred,
}

/// A use that runs any file which `paths` name.
pub struct FileRun {
    pub run: Use,
    pub paths: Vec<NodeId>,
}

/// Two paths are taken for one file if they share one of these.
#[derive(PartialEq, Eq, Hash)]
enum PathKey {
    Variable(u32),
    FileName(String),
}

impl Resolver<'_> {
    /// The file at `path`, as a value that more can be written to.
    pub(super) fn open_file(&mut self, path: NodeId, content: Inferred) -> Inferred {
        self.written.push(WrittenFile { path, content });
        Inferred {
            file: Some(self.written.len() as u32 - 1),
            ..Inferred::default()
        }
    }

    /// A call that has an open file for its object or as an argument may write all its other values to it.
    pub(super) fn note_writes(&mut self, callee: Inferred, arguments: &[NodeId], given: Inferred) {
        let file = callee
            .file
            .or_else(|| arguments.iter().find_map(|&id| self.infer(id).file));
        if let Some(file) = file {
            let known = self.written[file as usize].content;
            self.written[file as usize].content = self.merge(known, given);
        }
    }

    /// Once all is inferred, since the order of statements is not kept.
    pub(super) fn note_runs_of_written_files(&mut self) {
        let mut contents: HashMap<PathKey, Inferred> = HashMap::default();
        for WrittenFile { path, content } in std::mem::take(&mut self.written) {
            if content.source.is_some() || content.inputs.is_some() {
                for key in self.keys(path) {
                    let known = contents.entry(key).or_default();
                    *known = self.merge(*known, content);
                }
            }
        }
        if contents.is_empty() {
            return;
        }
        let mut found = HashMap::default();
        for FileRun { run, paths } in std::mem::take(&mut self.file_runs) {
            let named = |&path: &NodeId| self.content_named(path, &contents, &mut found);
            let Some(content) = paths.iter().find_map(named) else {
                continue;
            };
            self.note_flows(
                Inferred {
                    source: None,
                    ..content
                },
                &FlowEnd::Run(run.clone()),
            );
            if let Some(source) = self.source_of(content) {
                let fed_by = Some(Box::new(source));
                self.note(Use { fed_by, ..run });
            }
        }
    }

    /// The content of a written file whose path is this value, or a part of it.
    fn content_named(
        &mut self,
        id: NodeId,
        contents: &HashMap<PathKey, Inferred>,
        found: &mut HashMap<u32, Option<Inferred>>,
    ) -> Option<Inferred> {
        if let Some(&known) = found.get(&id.0) {
            return known;
        }
        found.insert(id.0, None);
        let own = self
            .keys(id)
            .iter()
            .find_map(|key| contents.get(key).copied());
        let content = own.or_else(|| {
            let mut parts = self.parts(id).into_iter();
            parts.find_map(|part| self.content_named(part, contents, found))
        });
        found.insert(id.0, content);
        content
    }

    fn parts(&self, id: NodeId) -> Vec<NodeId> {
        let graph = self.graph;
        match graph.node(id) {
            Node::Concat(parts)
            | Node::Either(parts)
            | Node::Derived(parts)
            | Node::Path(parts) => graph.items(parts).to_vec(),
            Node::Call {
                callee, arguments, ..
            } => [&[callee], graph.items(arguments)].concat(),
            Node::Member { object, .. } => vec![object],
            node => match self.links.variable(node).map(|it| self.links.inflows(it)) {
                Some([Inflow::Value(value)]) => vec![*value],
                _ => Vec::new(),
            },
        }
    }

    fn keys(&mut self, id: NodeId) -> HashSet<PathKey> {
        let node = self.graph.node(self.graph.unwrapped(id));
        let variable = self.links.variable(node);
        let mut keys = HashSet::from_iter(variable.map(|it| PathKey::Variable(it.0)));
        let value = self.infer(id);
        let words = self.constant_of(value).map_or("", |it| &it.pattern);
        for word in words.split([' ', '"', '\'', ';', '&']) {
            let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
            if !name.contains(HOLE) && name.contains(char::is_alphanumeric) {
                // An import leaves these out.
                let name = name.trim_end_matches(".js").trim_end_matches(".py");
                keys.insert(PathKey::FileName(name.to_owned()));
            }
        }
        keys
    }
}
