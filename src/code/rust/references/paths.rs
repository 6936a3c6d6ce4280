//! Paths and types.

use super::{PathUse, Reader};
use crate::code::rust::specifier::CRATE_ROOT;
use crate::code::rust::uses::words;
use crate::code::syntax::{Loader, MentionId, Step};
use ra_ap_syntax::ast::{self, HasGenericArgs};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};

/// A value of one of these has the methods of what it holds.
const POINTERS: [&str; 3] = ["Box", "Rc", "Arc"];

impl Reader {
    /// A value of this type.
    pub(super) fn of_type(&mut self, written: Option<ast::Type>) -> MentionId {
        let class = self.type_named_by(written);
        self.out.instance(class)
    }

    pub(super) fn type_named_by(&mut self, written: Option<ast::Type>) -> MentionId {
        let first_bound = |it: &SyntaxNode| it.descendants().skip(1).find_map(ast::Type::cast);
        match written {
            Some(ast::Type::RefType(it)) => self.type_named_by(it.ty()),
            Some(ast::Type::PathType(it)) => {
                let last = it.path().and_then(|it| it.segment());
                let is_pointer = last
                    .as_ref()
                    .and_then(ast::PathSegment::name_ref)
                    .is_some_and(|it| POINTERS.contains(&it.text()));
                match last
                    .and_then(|it| it.generic_arg_list())
                    .filter(|_| is_pointer)
                {
                    Some(held) => self.type_named_by(first_bound(held.syntax())),
                    None => self.path(it.path()),
                }
            }
            Some(it @ (ast::Type::DynTraitType(_) | ast::Type::ImplTraitType(_))) => {
                self.walk(it.syntax());
                self.type_named_by(first_bound(it.syntax()))
            }
            Some(other) => {
                self.walk(other.syntax());
                MentionId::UNKNOWN
            }
            None => MentionId::UNKNOWN,
        }
    }

    pub(super) fn path(&mut self, path: Option<ast::Path>) -> MentionId {
        let Some(path) = path else {
            return MentionId::UNKNOWN;
        };
        let parts = path.segments().flat_map(|it| it.syntax().children());
        for part in parts.filter(|it| it.kind() != SyntaxKind::NAME_REF) {
            self.walk(&part);
        }
        if path
            .first_segment()
            .is_some_and(|it| it.type_anchor().is_some())
        {
            return MentionId::UNKNOWN;
        }
        self.follow(&words(&path), self.offset(path.syntax()), PathUse::Value)
    }

    pub(super) fn follow(&mut self, words: &[String], offset: usize, used: PathUse) -> MentionId {
        let Some((first, rest)) = words.split_first() else {
            return MentionId::UNKNOWN;
        };
        let is_prefix = !rest.is_empty() || used == PathUse::Prefix;
        let local = self.locals.iter().rev().find(|(name, _)| name == first);
        let item = self
            .items
            .get(first)
            .filter(|it| !(is_prefix && it.is_named_as_crate));
        let start = match (first.as_str(), local, item) {
            (_, Some(&(_, value)), _) if !is_prefix => value,
            ("Self", ..) => self.own_type,
            ("self", ..) => return self.follow(rest, offset, used),
            ("crate", ..) => self.out.module(CRATE_ROOT, Loader::Import, offset),
            ("super", ..) => MentionId::UNKNOWN,
            (_, _, Some(item)) => item.value,
            _ => self.out.add(Step::Name(first.clone()), offset),
        };
        rest.iter()
            .fold(start, |object, word| self.out.member(object, word, offset))
    }
}
