//! `use`, `extern crate` and `mod`. The first two are read from tokens, as they also stand in a macro's input.

use ra_ap_syntax::ast::{self, HasAttrs, HasName};
use ra_ap_syntax::{AstNode, NodeOrToken, SyntaxElement, SyntaxKind, SyntaxToken, T};

use super::{RustLowering, is_name, spelling, start, string, token_of};
use crate::code::program::{NodeId, Visibility};
use crate::code::rust::locate::IN_MODULE;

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
            None => self.graph.name(spelling(&step), start(&step)),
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
                self.import_in_module(&path);
            }
            return;
        }
        let outer = self.module_folder.len();
        self.module_folder
            .extend([paths.first().map_or(spelling(&name), String::as_str), "/"]);
        self.scoped(|lowering| lowering.walk(module.syntax()));
        self.module_folder.truncate(outer);
    }

    pub(super) fn module_file(&mut self, name: &SyntaxToken) {
        for ending in [".rs", "/mod.rs"] {
            self.import_in_module(&[spelling(name), ending].concat());
        }
    }

    pub(super) fn import_in_module(&mut self, path: &str) {
        /// Not every system takes a longer path, and each import would copy it.
        const LONGEST_FOLDER: usize = 1024;
        if self.module_folder.len() <= LONGEST_FOLDER {
            self.graph
                .import([IN_MODULE, &self.module_folder, path].concat());
        }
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
