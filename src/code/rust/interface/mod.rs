//! What a Rust file declares.

mod attributes;
mod condition;
mod macros;
mod signatures;
mod types;

use std::ops::Range;

use ra_ap_syntax::ast::{self, HasName, HasVisibility, Item};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T};

pub use self::signatures::TypeReader;

use self::attributes::Attributes;
use super::uses::leaves;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term, Type, Visible};

const MOST_MODULE_LEVELS: usize = 40;

pub fn of(tree: &SyntaxNode) -> Declared {
    let reader = ItemReader {
        shift: 0,
        macro_levels: 0,
        module_levels: 0,
    };
    let mut module = Declared::new("", DeclaredKind::Module, tree.text_range().into());
    module.members = reader.items(tree);
    module.terms = Attributes::of(tree).conditions();
    module.visible = Attributes::of(tree).visible();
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
        let declared = match item {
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
            Item::ExternBlock(block) => self.foreign_items(block),
            Item::MacroCall(call) if let Some(file) = macros::included_file(call) => {
                vec![Declared {
                    target: Some(Reference::imported(&file, None)),
                    ..Declared::new("", DeclaredKind::Inclusion, 0..0)
                }]
            }
            Item::MacroCall(call) => self.macro_call(call),
            Item::MacroRules(rules) => self.macro_rules(rules, &attributes),
            Item::Impl(block) => Vec::from_iter(self.implementation(block)),
            _ => Vec::from_iter(
                self.named(node)
                    .map(|declared| self.completed(declared, item)),
            ),
        };
        under(&attributes.conditions(), declared)
    }

    /// They are unsafe to use, unless they are marked as safe.
    fn foreign_items(self, block: &ast::ExternBlock) -> Vec<Declared> {
        let items = block
            .extern_item_list()
            .into_iter()
            .flat_map(|it| it.syntax().children());
        let is_rewritten = Attributes::of(block.syntax()).has_macro();
        let declare = |item: Item| {
            let is_safe = is_rewritten
                || item
                    .syntax()
                    .children_with_tokens()
                    .any(|it| it.kind() == T![safe]);
            let declared = under(
                Some(Term::Unsafe).filter(|_| !is_safe).as_slice(),
                self.item(&item),
            );
            declared
                .into_iter()
                .map(move |it| if is_rewritten { as_bound(it) } else { it })
        };
        items.filter_map(Item::cast).flat_map(declare).collect()
    }

    fn bytes(self, node: &SyntaxNode) -> Range<usize> {
        let bytes: Range<usize> = node.text_range().into();
        self.shift + bytes.start..self.shift + bytes.end
    }

    fn named(self, node: &SyntaxNode) -> Option<Declared> {
        let name = node.children().find_map(ast::Name::cast)?;
        Some(self.called(name.text().trim_start_matches("r#"), node))
    }

    fn called(self, name: &str, node: &SyntaxNode) -> Declared {
        let attributes = Attributes::of(node);
        let mut terms = attributes.terms();
        let symbol = attributes
            .value("export_name")
            .or(attributes.has("no_mangle").then_some(name));
        terms.extend(symbol.map(|it| Term::Symbol(it.to_owned())));
        terms.extend(signatures::generic_terms(node));
        Declared {
            visible: visibility(node),
            is_deprecated: attributes.has("deprecated"),
            terms,
            ..Declared::new(name, DeclaredKind::Value, self.bytes(node))
        }
    }

    fn completed(self, mut declared: Declared, item: &Item) -> Declared {
        let node = item.syntax();
        let types = TypeReader::at(node);
        declared.kind = match item {
            Item::Fn(_) => DeclaredKind::Function,
            Item::Struct(_) => DeclaredKind::Class,
            Item::Union(_) => DeclaredKind::Union,
            Item::Enum(_) => DeclaredKind::Enum,
            Item::Trait(_) => DeclaredKind::Interface,
            _ => DeclaredKind::Value,
        };
        match item {
            Item::Fn(function) => complete_function(&mut declared, function),
            Item::Module(module) => self.module(&mut declared, module),
            Item::Struct(_) | Item::Union(_) => self.add_fields(&mut declared, node),
            Item::Enum(choices) => self.add_variants(&mut declared, choices),
            Item::Trait(contract) => self.add_trait_items(&mut declared, contract),
            Item::Const(constant) => {
                declared.value_type = types.read(constant.ty());
                declared.terms.push(Term::Const);
            }
            Item::Static(variable) => {
                declared.value_type = types.read(variable.ty());
                declared
                    .terms
                    .extend(variable.mut_token().map(|_| Term::Mutable));
            }
            Item::TypeAlias(alias) => {
                declared.value_type = types.read(alias.ty());
                if let Type::Named { path, .. } = &declared.value_type {
                    declared.kind = DeclaredKind::Alias;
                    declared.target = Some(Reference::local(path));
                }
            }
            _ => {}
        }
        // A variant or a field that the parser could not make out may still be there.
        declared.is_open |= declared.kind.is_type()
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
                    .value("path")
                    .map(|path| Reference::imported(path, None));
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
            Declared {
                terms: Attributes::of(import.syntax()).terms(),
                ..declared.seen(visibility(import.syntax()))
            }
        };
        leaves(import)
            .into_iter()
            .map(declare)
            .filter(|declared| declared.name != "_")
            .collect()
    }
}

/// A macro that binds another language makes a method of a function that takes `this`. What it makes of another
/// function is not known.
fn as_bound(mut declared: Declared) -> Declared {
    let Some(signature) = declared.signatures.first_mut() else {
        return Declared {
            is_open: true,
            ..declared
        };
    };
    let object = signature.parameters.first().filter(|it| it.name == "this");
    let Some(Type::Named { arguments, .. }) = object.map(|it| it.demand.clone()) else {
        return Declared::hint(&declared.name);
    };
    let [Type::Named { path, .. }] = &arguments[..] else {
        return Declared::hint(&declared.name);
    };
    signature.parameters.remove(0);
    declared.terms.push(Term::Receiver("&self".to_owned()));
    let mut block = Declared::new(
        &path.concat(),
        DeclaredKind::Implementation,
        declared.bytes.clone(),
    );
    block.target = Some(Reference::local(path));
    block.members.push(declared);
    block
}

fn complete_function(declared: &mut Declared, function: &ast::Fn) {
    let attributes = Attributes::of(function.syntax());
    if let Some(derived) = attributes.derived() {
        derived.clone_into(&mut declared.name);
    } else if attributes.has("proc_macro") {
        declared.name.push('!');
    } else if !attributes.has("proc_macro_attribute") {
        declared
            .signatures
            .extend(TypeReader::at(function.syntax()).signature(function));
        declared.terms.extend(signatures::function_terms(function));
    }
}

/// Gives each what the code around it says.
fn under(terms: &[Term], mut all: Vec<Declared>) -> Vec<Declared> {
    for declared in &mut all {
        let new = Vec::from_iter(
            terms
                .iter()
                .filter(|it| !declared.terms.contains(it))
                .cloned(),
        );
        declared.terms.extend(new);
    }
    all
}

fn visibility(node: &SyntaxNode) -> Visible {
    let written = ast::AnyHasVisibility::cast(node.clone()).and_then(|item| item.visibility());
    if written.is_some_and(|written| written.syntax().text() == "pub") {
        Attributes::of(node).visible()
    } else {
        Visible::Inside
    }
}
