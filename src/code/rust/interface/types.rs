//! Structs, enums, traits and `impl` blocks.

use ra_ap_syntax::ast::{self, AssocItem, HasGenericParams, HasTypeBounds};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T};

use super::ItemReader;
use super::attributes::Attributes;
use super::signatures::{TypeReader, bounds_on, generics, trait_paths};
use crate::code::rust::parse::tokens;
use crate::code::syntax::{
    Declared, DeclaredKind, GenericKind, Reference, Shape, Term, Type, Visible,
};

/// A trait that needs one of these needs `Sized`, or names `Self` in an argument.
const NEVER_DYN: [&str; 8] = [
    "Sized",
    "Clone",
    "Copy",
    "Default",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
];

impl ItemReader {
    /// Those of a tuple are named by their positions.
    pub(super) fn add_fields(self, declared: &mut Declared, owner: &SyntaxNode) {
        let list = owner.children().find_map(ast::FieldList::cast);
        declared.terms.push(Term::Shape(match list {
            None => Shape::Unit,
            Some(ast::FieldList::TupleFieldList(_)) => Shape::Tuple,
            Some(ast::FieldList::RecordFieldList(_)) => Shape::Record,
        }));
        let types = TypeReader::at(owner);
        let fields = list.iter().flat_map(|it| it.syntax().children());
        for (position, field) in fields.enumerate() {
            let mut member = self
                .named(&field)
                .unwrap_or_else(|| self.called(&position.to_string(), &field));
            member.name = Declared::field_name(&member.name);
            member.value_type = types.read(field.children().find_map(ast::Type::cast));
            if declared.kind == DeclaredKind::Variant {
                member.visible = Attributes::of(&field).visible();
            }
            declared.members.push(member);
        }
    }

    pub(super) fn add_variants(self, declared: &mut Declared, choices: &ast::Enum) {
        let variants = Vec::from_iter(
            choices
                .variant_list()
                .into_iter()
                .flat_map(|it| it.variants()),
        );
        let has_numbers = declared.terms.iter().any(|it| matches!(it, Term::Repr(_)))
            || variants.iter().all(|it| {
                it.field_list().is_none() && !Attributes::of(it.syntax()).has("non_exhaustive")
            });
        let mut next = Some(0);
        for variant in variants {
            let Some(mut member) = self.named(variant.syntax()) else {
                continue;
            };
            member.kind = DeclaredKind::Variant;
            member.visible = Attributes::of(variant.syntax()).visible();
            self.add_fields(&mut member, variant.syntax());
            let stated = variant.eq_token().and(variant.syntax().last_child());
            let number = stated.map_or(next, |it| integer(&it.to_string()));
            next = number.and_then(|it| it.checked_add(1));
            member
                .terms
                .extend(has_numbers.then_some(Term::Discriminant(number)));
            declared.members.push(member);
        }
    }

    pub(super) fn add_trait_items(self, declared: &mut Declared, contract: &ast::Trait) {
        declared
            .terms
            .extend(contract.unsafe_token().map(|_| Term::Unsafe));
        let mut is_dyn = true;
        for path in [
            trait_paths(contract.type_bound_list()),
            bounds_on(contract, "Self"),
        ]
        .concat()
        {
            is_dyn &= !path
                .last()
                .is_some_and(|it| NEVER_DYN.contains(&it.as_str()));
            declared
                .terms
                .extend(path.last().cloned().map(Term::Supertrait));
            declared.bases.push(Reference::local(path));
        }
        for item in contract
            .assoc_item_list()
            .into_iter()
            .flat_map(|it| it.assoc_items())
        {
            is_dyn &= allows_dyn(&item);
            let is_abstract = match &item {
                AssocItem::Fn(it) => it.body().is_none(),
                AssocItem::Const(it) => it.eq_token().is_none(),
                AssocItem::TypeAlias(it) => it.eq_token().is_none(),
                AssocItem::MacroCall(_) => false,
            };
            let visible = Attributes::of(item.syntax()).visible();
            for mut member in ast::Item::cast(item.syntax().clone())
                .iter()
                .flat_map(|it| self.item(it))
            {
                member.terms.extend(is_abstract.then_some(Term::Abstract));
                member.visible = if member.bytes.is_empty() {
                    member.visible
                } else {
                    visible
                };
                declared.members.push(member);
            }
        }
        declared
            .terms
            .extend((!is_dyn).then_some(Term::NotDynCompatible));
    }

    /// A trait's methods can be called on the type, but are the trait's to change.
    pub(super) fn implementation(self, block: &ast::Impl) -> Option<Declared> {
        let types = TypeReader::at(block.syntax());
        let Type::Named { path, .. } = types.read(block.self_ty()) else {
            return None;
        };
        let attributes = Attributes::of(block.syntax());
        let mut declared = Declared::new(
            path.last()?,
            DeclaredKind::Implementation,
            self.bytes(block.syntax()),
        );
        declared.target = Some(Reference::local(path));
        declared.terms = attributes.conditions();
        declared.members = self.items(block.assoc_item_list()?.syntax());
        let contract = block.trait_().map(|it| types.read(Some(it)));
        for member in &mut declared.members {
            member.visible = match contract {
                Some(_) => Visible::Unlisted,
                None => member.visible.min(attributes.visible()),
            };
            member.terms.extend(
                (contract.is_none() && attributes.visible() == Visible::Unlisted)
                    .then_some(Term::Hidden),
            );
        }
        if let Some(contract) = contract.filter(|_| block.excl_token().is_none()) {
            if contract.name() == Some("Deref") {
                let target = declared.members.iter().find(|it| it.name == "Target");
                declared.value_type = target.map_or(Type::Unknown, |it| it.value_type.clone());
                declared.is_open = declared.value_type == Type::Unknown;
            }
            declared.terms.push(Term::Implements(contract));
        }
        Some(declared)
    }
}

/// As the reference's section on dyn compatibility has it.
fn allows_dyn(item: &AssocItem) -> bool {
    fn is_left_out(item: &impl HasGenericParams) -> bool {
        bounds_on(item, "Self")
            .iter()
            .any(|it| it.last().is_some_and(|it| it == "Sized"))
    }
    let names_self = |part: SyntaxNode| {
        let is_alone = |it: &ra_ap_syntax::SyntaxToken| {
            it.next_token().is_none_or(|next| next.kind() != T![::])
        };
        tokens(&part).any(|it| {
            it.kind() == T![impl] || (it.kind() == SyntaxKind::SELF_TYPE_KW && is_alone(&it))
        })
    };
    match item {
        AssocItem::Const(_) => false,
        AssocItem::MacroCall(_) => true,
        AssocItem::TypeAlias(it) => is_left_out(it) || generics(it).is_empty(),
        AssocItem::Fn(it) if is_left_out(it) => true,
        AssocItem::Fn(it) => {
            let list = it.param_list();
            let parameters = list
                .iter()
                .flat_map(ast::ParamList::params)
                .map(|it| it.syntax().clone());
            list.as_ref().is_some_and(|it| it.self_param().is_some())
                && it.async_token().is_none()
                && generics(it)
                    .iter()
                    .all(|it| it.kind == GenericKind::Lifetime)
                && !parameters
                    .chain(it.ret_type().map(|it| it.syntax().clone()))
                    .any(names_self)
        }
    }
}

fn integer(written: &str) -> Option<i128> {
    let digits = written.replace(['_', ' '], "");
    let digits = digits.split(['u', 'i']).next()?;
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => i128::from_str_radix(rest, 16).ok(),
        Some(("0o", rest)) => i128::from_str_radix(rest, 8).ok(),
        Some(("0b", rest)) => i128::from_str_radix(rest, 2).ok(),
        _ => digits.parse().ok(),
    }
}
