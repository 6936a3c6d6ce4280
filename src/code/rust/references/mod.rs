//! What a Rust file does with the names of other crates, in the arguments of macros too. All of its modules and
//! functions share one scope for items.

mod expressions;
mod macros;
mod paths;
mod patterns;

use foldhash::HashMap;
use ra_ap_syntax::ast::{self, HasName, Item};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};

use super::interface::TypeReader;
use super::specifier::IN_MODULE;
use super::uses::leaves;
use crate::code::syntax::{Declared, Loader, MentionId, References, Step};

pub fn of(tree: &SyntaxNode) -> References {
    let mut reader = Reader::default();
    reader.declare_items(tree);
    reader.walk(tree);
    let items = reader.items.into_iter();
    reader.out.exports = items.map(|(name, item)| (name, item.value)).collect();
    reader.out
}

#[derive(Default)]
struct Reader {
    out: References,
    items: HashMap<String, NamedItem>,
    /// The variables in scope, the innermost last.
    locals: Vec<(String, MentionId)>,
    /// What `Self` stands for.
    own_type: MentionId,
    /// Where the text of the current tree starts in the file.
    shift: usize,
    macro_levels: usize,
}

#[derive(Clone, Copy)]
struct NamedItem {
    value: MentionId,
    /// As in `use a::a`, after which `a::b` still starts at the crate.
    is_named_as_crate: bool,
}

impl Reader {
    fn offset(&self, node: &SyntaxNode) -> usize {
        self.shift.wrapping_add(node.text_range().start().into())
    }

    /// Before anything is read, since an item may be used above its place.
    fn declare_items(&mut self, tree: &SyntaxNode) {
        for item in tree.descendants().filter_map(Item::cast) {
            let is_member = item
                .syntax()
                .parent()
                .is_some_and(|it| it.kind() == SyntaxKind::ASSOC_ITEM_LIST);
            let offset = self.offset(item.syntax());
            let name = item.syntax().children().find_map(ast::Name::cast);
            let (name, value) = match (&item, name) {
                (Item::Use(import), _) => {
                    for leaf in leaves(import) {
                        let is_named_as_crate = leaf.local.as_ref() == leaf.path.first();
                        let value = self.out.variable();
                        self.items
                            .entry(leaf.local.unwrap_or_default())
                            .or_insert(NamedItem {
                                value,
                                is_named_as_crate,
                            });
                    }
                    continue;
                }
                (Item::ExternCrate(import), _) => {
                    self.import_crate(import);
                    continue;
                }
                (_, None) => continue,
                _ if is_member => continue,
                (Item::Module(it), Some(name)) if it.item_list().is_none() => {
                    let module =
                        self.out
                            .module(&format!("{IN_MODULE}{name}"), Loader::Import, offset);
                    (name, module)
                }
                (Item::Struct(_) | Item::Enum(_), Some(name)) => {
                    (name, self.out.class(Vec::new(), offset))
                }
                (_, Some(name)) => (name, self.out.variable()),
            };
            let is_named_as_crate = !matches!(
                item,
                Item::Module(_)
                    | Item::Struct(_)
                    | Item::Enum(_)
                    | Item::Trait(_)
                    | Item::TypeAlias(_)
            );
            self.items.insert(
                name.to_string(),
                NamedItem {
                    value,
                    is_named_as_crate,
                },
            );
        }
    }

    fn walk(&mut self, node: &SyntaxNode) {
        for child in node.children() {
            self.visit(&child);
        }
    }

    fn visit(&mut self, node: &SyntaxNode) {
        if let Some(expression) = ast::Expr::cast(node.clone()) {
            self.value(Some(expression));
        } else if let Some(item) = Item::cast(node.clone()) {
            self.item(&item);
        } else if let Some(statement) = ast::LetStmt::cast(node.clone()) {
            self.declare_variable(&statement);
        } else if let Some(pattern) = ast::Pat::cast(node.clone()) {
            self.pattern(Some(pattern), MentionId::UNKNOWN);
        } else if let Some(parameter) = ast::Param::cast(node.clone()) {
            let value = self.of_type(parameter.ty());
            self.pattern(parameter.pat(), value);
        } else if let Some(path) = ast::Path::cast(node.clone()) {
            self.path(Some(path));
        } else if let Some(list) = ast::TokenTree::cast(node.clone()) {
            // The names in a `derive`.
            if node.prev_sibling().is_some_and(|it| it.text() == "derive") {
                self.in_macro(&list);
            }
        } else if node.kind() != SyntaxKind::VISIBILITY {
            self.walk(node);
        }
    }

    fn item(&mut self, item: &Item) {
        let name = item.syntax().children().find_map(ast::Name::cast);
        let own = name
            .and_then(|it| self.items.get(it.text()))
            .map(|it| it.value)
            .unwrap_or_default();
        let value = match item {
            Item::Use(import) => return self.import(import),
            Item::ExternCrate(_) => return,
            Item::Impl(block) => return self.implementation(block),
            Item::MacroCall(call) => return self.macro_call(call),
            Item::MacroRules(rules) => {
                return self.in_rules(rules);
            }
            Item::Struct(record) => return self.fields(record, own),
            Item::Fn(function) => self.function(function),
            Item::Const(it) => self.typed(it.ty(), it.body()),
            Item::Static(it) => self.typed(it.ty(), it.body()),
            Item::TypeAlias(it) => self.type_named_by(it.ty()),
            _ => return self.walk(item.syntax()),
        };
        self.out.assign(own, value);
    }

    fn import(&mut self, import: &ast::Use) {
        for leaf in leaves(import) {
            let value = self.follow(
                &leaf.path,
                self.shift.wrapping_add(leaf.offset),
                PathUse::Prefix,
            );
            match leaf.local.and_then(|it| self.items.get(&it)) {
                Some(item) => self.out.assign(item.value, value),
                None => self.out.opened.push(value),
            }
        }
    }

    fn import_crate(&mut self, import: &ast::ExternCrate) {
        let name = import
            .name_ref()
            .map(|it| it.to_string())
            .unwrap_or_default();
        let local = import
            .rename()
            .and_then(|it| it.name())
            .map_or(name.clone(), |it| it.to_string());
        let value = self.out.add(Step::Name(name), self.offset(import.syntax()));
        let is_named_as_crate = false;
        self.items.insert(
            local,
            NamedItem {
                value,
                is_named_as_crate,
            },
        );
    }

    fn fields(&mut self, record: &ast::Struct, own: MentionId) {
        let Some(list) = record.field_list() else {
            return self.walk(record.syntax());
        };
        for other in record.syntax().children().filter(|it| it != list.syntax()) {
            self.visit(&other);
        }
        for (position, field) in list.syntax().children().enumerate() {
            let name = field.children().find_map(ast::Name::cast);
            let value = self.of_type(field.children().find_map(ast::Type::cast));
            self.out.define(
                own,
                &name.map_or(Declared::field_name(position), Declared::field_name),
                value,
            );
        }
    }

    /// The methods of a trait belong to the block, and the others to the type.
    fn implementation(&mut self, block: &ast::Impl) {
        let own_type = self.type_named_by(block.self_ty());
        let outer = std::mem::replace(&mut self.own_type, own_type);
        let contract = block.trait_().map(|it| self.type_named_by(Some(it)));
        let owner = contract.map_or(own_type, |it| {
            self.out.class(vec![it], self.offset(block.syntax()))
        });
        for part in block.syntax().children() {
            if matches!(
                part.kind(),
                SyntaxKind::GENERIC_PARAM_LIST | SyntaxKind::WHERE_CLAUSE | SyntaxKind::ATTR
            ) {
                self.visit(&part);
            }
        }
        for item in block
            .assoc_item_list()
            .into_iter()
            .flat_map(|it| it.assoc_items())
        {
            let value = match &item {
                ast::AssocItem::Fn(function) => self.function(function),
                other => {
                    self.walk(other.syntax());
                    MentionId::UNKNOWN
                }
            };
            // A macro among the items has no name, and may define any.
            let name = item.syntax().children().find_map(ast::Name::cast);
            self.out.define(
                owner,
                &name.map(|it| it.to_string()).unwrap_or_default(),
                value,
            );
        }
        self.own_type = outer;
    }

    fn function(&mut self, function: &ast::Fn) -> MentionId {
        let outer = std::mem::take(&mut self.locals);
        let own = self.out.instance(self.own_type);
        self.locals.push(("self".to_owned(), own));
        let mut result = MentionId::UNKNOWN;
        for part in function.syntax().children() {
            match ast::RetType::cast(part.clone()) {
                Some(declared) => result = self.of_type(declared.ty()),
                None => self.visit(&part),
            }
        }
        self.locals = outer;
        let signature = TypeReader::at(function.syntax())
            .signature(function)
            .map(Box::new);
        let name = function
            .name()
            .map_or(function.syntax().clone(), |it| it.syntax().clone());
        self.out
            .add(Step::Function { signature, result }, self.offset(&name))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PathUse {
    Value,
    /// Its first word is a crate or a module, even if it is the only one.
    Prefix,
}
