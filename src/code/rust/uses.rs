//! Paths, and the leaves of a `use`.

use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasName};

/// No written path or group of imports is deeper.
const MOST_LEVELS: usize = 40;

pub struct UseLeaf {
    pub path: Vec<String>,
    /// `None` for a `*`.
    pub local: Option<String>,
    pub offset: usize,
}

/// Without its generic arguments.
pub fn words(path: &ast::Path) -> Vec<String> {
    let mut words: Vec<String> = std::iter::successors(Some(path.clone()), ast::Path::qualifier)
        .take(MOST_LEVELS)
        .filter_map(|part| {
            Some(
                part.segment()?
                    .name_ref()?
                    .text()
                    .trim_start_matches("r#")
                    .to_owned(),
            )
        })
        .collect();
    words.reverse();
    words
}

pub fn leaves(import: &ast::Use) -> Vec<UseLeaf> {
    let mut leaves = Vec::new();
    let mut waiting = Vec::from_iter(import.use_tree().map(|tree| (tree, Vec::new())));
    while let Some((tree, mut path)) = waiting.pop() {
        path.extend(tree.path().as_ref().map(words).unwrap_or_default());
        if let Some(list) = tree.use_tree_list() {
            waiting.extend(
                list.use_trees()
                    .filter(|_| path.len() < MOST_LEVELS)
                    .map(|inner| (inner, path.clone())),
            );
            continue;
        }
        if path.len() > 1 {
            path.pop_if(|last| last == "self");
        }
        let local = match tree.rename() {
            _ if tree.star_token().is_some() => None,
            Some(rename) => Some(
                rename
                    .name()
                    .map_or("_".to_owned(), |name| name.text().to_string()),
            ),
            None => path.last().cloned(),
        };
        leaves.push(UseLeaf {
            path,
            local,
            offset: tree.syntax().text_range().start().into(),
        });
    }
    leaves
}
