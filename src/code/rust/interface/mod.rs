//! What a Rust file declares. Macros are not expanded, but the items that are written in their arguments are read.

mod attributes;
mod signatures;

use std::ops::Range;

use ra_ap_syntax::ast::{self, HasName, HasVisibility, Item};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};

use self::attributes::Attributes;
use super::parse::{self, tokens};
use super::uses::{leaves, words};
use crate::code::syntax::{Declared, DeclaredKind, Reference, Visible};

/// Each level parses its text again.
const MOST_MACRO_LEVELS: usize = 3;
const MOST_MODULE_LEVELS: usize = 40;

pub fn of(tree: &SyntaxNode) -> Declared {
    let reader = ItemReader {
        shift: 0,
        macro_levels: 0,
        module_levels: 0,
    };
    let mut module = Declared::new("", DeclaredKind::Module, tree.text_range().into());
    module.members = reader.items(tree);
    module
}

#[derive(Clone, Copy)]
struct ItemReader {
    /// Where the text of this tree starts in the file.
    shift: usize,
    macro_levels: usize,
    module_levels: usize,
}

impl ItemReader {
    fn items(self, list: &SyntaxNode) -> Vec<Declared> {
        let items = list.children().filter_map(Item::cast);
        items.flat_map(|item| self.item(&item)).collect()
    }

    fn item(self, item: &Item) -> Vec<Declared> {
        let node = item.syntax();
        let attributes = Attributes::of(node);
        match item {
            _ if attributes.is_for_tests() => Vec::new(),
            Item::Use(import) => self.imports(import),
            Item::ExternCrate(import) => {
                let name = import
                    .rename()
                    .and_then(|rename| rename.name())
                    .map(|name| name.to_string())
                    .or(import.name_ref().map(|name| name.to_string()));
                Vec::from_iter(name.map(|name| {
                    Declared::new(&name, DeclaredKind::Value, self.bytes(node))
                        .seen(visibility(node))
                }))
            }
            Item::ExternBlock(block) => block
                .extern_item_list()
                .map(|list| self.items(list.syntax()))
                .unwrap_or_default(),
            Item::MacroCall(call) if let Some(file) = included_file(call) => vec![Declared {
                target: Some(Reference::imported(&file, None)),
                ..Declared::new("", DeclaredKind::Inclusion, 0..0)
            }],
            Item::MacroCall(call) => call
                .token_tree()
                .map(|arguments| self.in_macro(arguments.syntax()))
                .unwrap_or_default(),
            Item::MacroRules(rules) => {
                let visible = if attributes.has("macro_export") {
                    attributes.visible()
                } else {
                    Visible::Inside
                };
                let mut declared = Vec::from_iter(rules.name().map(|name| {
                    Declared::new(
                        &format!("{name}!"),
                        DeclaredKind::Function,
                        self.bytes(node),
                    )
                    .seen(visible)
                }));
                declared.extend(mentioned(node));
                declared
            }
            Item::Impl(block) => Vec::from_iter(self.implementation(block)),
            _ => Vec::from_iter(
                self.named(node)
                    .map(|declared| self.completed(declared, item)),
            ),
        }
    }

    fn bytes(self, node: &SyntaxNode) -> Range<usize> {
        let bytes: Range<usize> = node.text_range().into();
        self.shift + bytes.start..self.shift + bytes.end
    }

    fn named(self, node: &SyntaxNode) -> Option<Declared> {
        let name = node.children().find_map(ast::Name::cast)?;
        Some(Declared {
            visible: visibility(node),
            is_deprecated: Attributes::of(node).has("deprecated"),
            ..Declared::new(
                name.text().trim_start_matches("r#"),
                DeclaredKind::Value,
                self.bytes(node),
            )
        })
    }

    fn completed(self, mut declared: Declared, item: &Item) -> Declared {
        let public = |member: Declared| {
            if member.bytes.is_empty() {
                member
            } else {
                member.seen(Visible::Public)
            }
        };
        match item {
            Item::Fn(function) => signatures::complete(&mut declared, function),
            Item::Module(module) => self.module(&mut declared, module),
            Item::Struct(record) => {
                declared.kind = DeclaredKind::Class;
                let fields = record
                    .field_list()
                    .into_iter()
                    .flat_map(|list| list.syntax().children());
                declared.members = fields.filter_map(|field| self.named(&field)).collect();
            }
            Item::Enum(choices) => {
                declared.kind = DeclaredKind::Class;
                for variant in choices
                    .variant_list()
                    .into_iter()
                    .flat_map(|list| list.variants())
                {
                    declared.members.extend(
                        self.named(variant.syntax())
                            .map(|member| member.seen(Attributes::of(variant.syntax()).visible())),
                    );
                }
            }
            Item::Trait(contract) => {
                declared.kind = DeclaredKind::Class;
                let members = contract
                    .assoc_item_list()
                    .map(|list| self.items(list.syntax()));
                declared.members = members.into_iter().flatten().map(public).collect();
            }
            Item::TypeAlias(alias)
                if let Some(target) = alias.ty().and_then(|written| type_name(&written)) =>
            {
                declared.kind = DeclaredKind::Alias;
                declared.target = Some(target);
            }
            _ => {}
        }
        // A variant or a field that the parser could not make out may still be there.
        declared.is_open |= declared.kind == DeclaredKind::Class
            && item
                .syntax()
                .descendants()
                .any(|node| node.kind() == SyntaxKind::ERROR);
        declared
    }

    fn module(self, declared: &mut Declared, module: &ast::Module) {
        declared.kind = DeclaredKind::Module;
        match module.item_list() {
            Some(_) if self.module_levels == MOST_MODULE_LEVELS => declared.is_open = true,
            Some(list) => {
                declared.members = ItemReader {
                    module_levels: self.module_levels + 1,
                    ..self
                }
                .items(list.syntax());
            }
            None => {
                declared.kind = DeclaredKind::OuterModule;
                declared.target = Attributes::of(module.syntax())
                    .path()
                    .map(|path| Reference::imported(&path, None));
            }
        }
    }

    fn imports(self, import: &ast::Use) -> Vec<Declared> {
        let declare = |leaf: super::uses::UseLeaf| {
            let bytes = self.shift + leaf.offset..self.shift + leaf.offset + 1;
            let target = Reference::local(leaf.path);
            let declared = match leaf.local {
                Some(local) => Declared::alias(&local, target, bytes),
                None => Declared::glob(target, bytes),
            };
            declared.seen(visibility(import.syntax()))
        };
        leaves(import)
            .into_iter()
            .map(declare)
            .filter(|declared| declared.name != "_")
            .collect()
    }

    /// A trait's methods can be called on the type, but are the trait's to change.
    fn implementation(self, block: &ast::Impl) -> Option<Declared> {
        let target = type_name(&block.self_ty()?)?;
        let mut declared = Declared::new(
            target.path.last()?,
            DeclaredKind::Implementation,
            self.bytes(block.syntax()),
        );
        declared.target = Some(target);
        declared.members = self.items(block.assoc_item_list()?.syntax());
        if let Some(contract) = block.trait_() {
            declared.is_open = type_name(&contract)
                .is_some_and(|name| name.path.last().is_some_and(|last| last == "Deref"));
            for member in &mut declared.members {
                member.visible = Visible::Unlisted;
            }
        }
        Some(declared)
    }

    /// The items in a macro's arguments, or in their braces. Any other word there may name something that it makes.
    fn in_macro(self, arguments: &SyntaxNode) -> Vec<Declared> {
        let text = arguments.to_string();
        let inner = ItemReader {
            shift: self.bytes(arguments).start + 1,
            macro_levels: self.macro_levels + 1,
            ..self
        };
        let inside = text
            .get(1..text.len().saturating_sub(1))
            .filter(|_| self.macro_levels < MOST_MACRO_LEVELS);
        let mut declared = inside
            .and_then(|inside| parse::loose_tree(inside).ok())
            .map(|tree| inner.items(&tree))
            .unwrap_or_default();
        if inside.is_some_and(|inside| inside.trim_start().starts_with("if ")) {
            let branches = ItemReader {
                macro_levels: inner.macro_levels,
                ..self
            };
            declared.extend(
                arguments
                    .children()
                    .flat_map(|branch| branches.in_macro(&branch)),
            );
        }
        if declared.is_empty() {
            mentioned(arguments)
        } else {
            declared
        }
    }
}

/// For `include!("a.rs")`. A path that is put together names no file that can be found.
fn included_file(call: &ast::MacroCall) -> Option<String> {
    let arguments = call
        .token_tree()
        .filter(|_| {
            call.path()
                .is_some_and(|path| words(&path).last().is_some_and(|name| name == "include"))
        })?
        .to_string();
    Some(
        arguments
            .get(1..arguments.len() - 1)?
            .trim()
            .trim_matches('"')
            .to_owned(),
    )
}

/// The words of a macro that may be the names of what it makes.
fn mentioned(node: &SyntaxNode) -> Vec<Declared> {
    let names = tokens(node).filter(|token| token.kind() == SyntaxKind::IDENT);
    names
        .map(|name| Declared::new(name.text(), DeclaredKind::Value, 0..0).seen(Visible::Unlisted))
        .collect()
}

fn visibility(node: &SyntaxNode) -> Visible {
    let written = ast::AnyHasVisibility::cast(node.clone()).and_then(|item| item.visibility());
    if written.is_some_and(|written| written.syntax().text() == "pub") {
        Attributes::of(node).visible()
    } else {
        Visible::Inside
    }
}

fn type_name(written: &ast::Type) -> Option<Reference> {
    match written {
        ast::Type::PathType(named) => Some(Reference::local(words(&named.path()?))),
        _ => None,
    }
}
