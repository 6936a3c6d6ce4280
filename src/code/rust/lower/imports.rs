//! `use`, `extern crate` and `mod`. The first two are read from tokens, as they also stand in a macro's input.

use ra_ap_syntax::ast::{self, HasAttrs, HasName};
use ra_ap_syntax::{AstNode, NodeOrToken, SyntaxElement, SyntaxKind, SyntaxToken, T};

use super::{RustLowering, is_name, spelling, start, string, token_of};
use crate::code::program::{NodeId, Visibility};
use crate::code::rust::specifier::{CRATE_ROOT, IN_MODULE};

/// As much of a path as has been read.
#[derive(Clone, Default)]
struct UsedPath {
    root: Option<SyntaxToken>,
    last: Option<SyntaxToken>,
    value: Option<NodeId>,
}

impl RustLowering<'_> {
    /// `tree` is what follows `use` or `extern crate`.
    pub(super) fn use_tree(&mut self, tree: impl Iterator<Item = SyntaxElement>) {
        let mut prefixes: Vec<UsedPath> = Vec::new();
        let mut path = UsedPath::default();
        let mut tokens = tree
            .flat_map(tokens_in)
            .filter(|token| !token.kind().is_trivia());
        while let Some(token) = tokens.next() {
            match token.kind() {
                T!['{'] => prefixes.push(path.clone()),
                T![,] | T!['}'] => {
                    self.bind_used(&path);
                    if token.kind() == T!['}'] {
                        prefixes.pop();
                    }
                    path = UsedPath {
                        last: None,
                        ..prefixes.last().cloned().unwrap_or_default()
                    };
                }
                T![*] => {
                    self.graph
                        .open_module(path.value.unwrap_or(NodeId::UNKNOWN));
                    path.last = None;
                }
                T![as] => path.last = tokens.next(),
                T![self] => path.last = prefixes.last().and_then(|prefix| prefix.last.clone()),
                _ if is_name(&token) => self.extend_used(&mut path, token),
                _ => {}
            }
        }
        self.bind_used(&path);
    }

    fn extend_used(&mut self, path: &mut UsedPath, step: SyntaxToken) {
        path.value = Some(match path.value {
            Some(outer) => self.graph.member(outer, spelling(&step), start(&step)),
            None => self.path_root(&step),
        });
        path.root.get_or_insert_with(|| step.clone());
        path.last = Some(step);
    }

    /// A crate is not hidden by its own name, as in `use a::{self, b}`.
    fn bind_used(&mut self, path: &UsedPath) {
        if let (Some(root), Some(name), Some(value)) = (&path.root, &path.last, path.value)
            && spelling(root) != spelling(name)
        {
            self.define(name, value);
        }
    }

    pub(super) fn define(&mut self, name: &SyntaxToken, value: NodeId) {
        self.graph.declare(spelling(name), Visibility::Block);
        let item = self.graph.name(spelling(name), start(name));
        self.graph.assign(item, value);
        self.graph.export(spelling(name), item);
    }

    pub(super) fn module(&mut self, module: &ast::Module) {
        let Some(name) = token_of(module.name()) else {
            return;
        };
        let paths: Vec<String> = module
            .attrs()
            .flat_map(|attribute| stated_paths(&attribute))
            .collect();
        if module.item_list().is_none() {
            self.module_file(&name);
            for path in paths {
                self.import_in_module(&path, start(&name));
            }
            return;
        }
        let outer = self.module_folder.len();
        self.module_folder
            .extend([paths.first().map_or(spelling(&name), String::as_str), "/"]);
        self.scoped(|lowering| lowering.walk(module.syntax()));
        self.module_folder.truncate(outer);
    }

    /// The name is not declared, so that it keeps any meaning which the table of names gives it.
    pub(super) fn module_file(&mut self, name: &SyntaxToken) {
        let module = self.import_in_module(spelling(name), start(name));
        let item = self.graph.name(spelling(name), start(name));
        self.graph.assign(item, module);
        self.graph.export(spelling(name), module);
    }

    pub(super) fn import_in_module(&mut self, path: &str, at: u32) -> NodeId {
        /// Not every system takes a longer path, and each import would copy it.
        const LONGEST_FOLDER: usize = 1024;
        if self.module_folder.len() > LONGEST_FOLDER {
            return self.graph.module(NodeId::UNKNOWN, at);
        }
        let specifier = [IN_MODULE, &self.module_folder, path].concat();
        let specifier = self.graph.literal(&specifier, at..at);
        self.graph.module(specifier, at)
    }

    /// The first step of a path.
    pub(super) fn path_root(&mut self, step: &SyntaxToken) -> NodeId {
        let at = start(step);
        if step.kind() != T![crate] {
            return self.graph.name(spelling(step), at);
        }
        *self.crate_root.get_or_insert_with(|| {
            let specifier = self.graph.literal(CRATE_ROOT, at..at);
            self.graph.module(specifier, at)
        })
    }
}

fn tokens_in(element: SyntaxElement) -> Vec<SyntaxToken> {
    match element {
        NodeOrToken::Token(token) => vec![token],
        NodeOrToken::Node(node) => node
            .descendants_with_tokens()
            .filter_map(NodeOrToken::into_token)
            .collect(),
    }
}

/// Those of `#[path = "…"]`, also inside `cfg_attr`.
fn stated_paths(attribute: &ast::Attr) -> Vec<String> {
    let settings = attribute
        .syntax()
        .descendants()
        .filter(|node| node.kind() == SyntaxKind::KEY_VALUE_META);
    settings
        .filter(|setting| {
            setting
                .first_token()
                .is_some_and(|key| key.text() == "path")
        })
        .filter_map(|setting| string(&setting.last_token()?))
        .collect()
}
