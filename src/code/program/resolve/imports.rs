//! What loading a module imports, and what it gives.

use super::Resolver;
use super::value::Inferred;
use super::written::FileRun;
use crate::code::program::graph::{Node, NodeId};
use crate::code::program::sign::{Sign, Use};
use crate::code::program::uses::{HOLE, Import};

impl Resolver<'_> {
    /// `specifier` is what is known of the node `id`.
    pub(super) fn load(&mut self, id: NodeId, specifier: Inferred, at: u32) -> Inferred {
        let mut module = Inferred {
            is_module: true,
            ..Inferred::default()
        };
        self.note_inline_module(specifier, at);
        self.file_runs.push(FileRun {
            run: Use::new(
                Sign::Eval,
                "a module that was written to a file",
                at as usize,
            ),
            paths: vec![id],
        });
        let certain = self.constant_of(specifier).filter(|_| specifier.is_certain);
        let pattern = certain.map_or(HOLE.to_string(), |it| it.pattern.to_string());
        if let Some(name) = self.whole_text(specifier) {
            if self.names.is_native_module(&name) {
                self.note(Use::new(Sign::Native, &*name, at as usize));
            }
            module.name = self.names.module(&name);
            if module.name.is_none() {
                module = module.or(self.imported_module(&name));
            }
            self.note_import(name.into_owned(), at);
        }
        self.note_import(pattern, at);
        if let Node::Literal(number) = self.graph.node(id) {
            self.specifiers.insert(number);
        }
        module
    }

    fn note_import(&mut self, specifier: String, at: u32) {
        let offset = at as usize;
        self.program.imports.push(Import { specifier, offset });
    }

    /// A `data:` address, or a worker's source, is code and not the name of a file.
    fn note_inline_module(&mut self, specifier: Inferred, at: u32) {
        let address = self
            .constant_of(specifier)
            .map(|constant| &*constant.start)
            .filter(|start| start.starts_with("data:"));
        let decode = self
            .source_of(specifier)
            .filter(|source| source.sign == Sign::Decode)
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
}
