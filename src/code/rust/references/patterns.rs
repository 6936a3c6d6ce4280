//! Patterns, which bind variables and name variants and fields.

use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasName, Pat};

use super::{PathUse, Reader};
use crate::code::syntax::{Declared, MentionId, Step};

impl Reader {
    pub(super) fn choose(&mut self, choice: &ast::MatchExpr) -> MentionId {
        let value = self.value(choice.expr());
        let mut variants = Some(Vec::new());
        for arm in choice.match_arm_list().into_iter().flat_map(|it| it.arms()) {
            let outer = self.locals.len();
            let named = self.pattern(arm.pat(), value);
            if named.is_empty() && arm.guard().is_none() {
                variants = None;
            }
            if let Some(all) = &mut variants {
                all.extend(named);
            }
            self.value(arm.guard().and_then(|it| it.condition()));
            self.value(arm.expr());
            self.locals.truncate(outer);
        }
        if let Some(variants) = variants {
            self.out
                .add(Step::Match(variants), self.offset(choice.syntax()));
        }
        MentionId::UNKNOWN
    }

    /// Gives the variants that it names at its top.
    pub(super) fn pattern(&mut self, pattern: Option<Pat>, value: MentionId) -> Vec<MentionId> {
        let Some(pattern) = pattern else {
            return Vec::new();
        };
        let offset = self.offset(pattern.syntax());
        match pattern {
            Pat::IdentPat(it) => {
                let name = it.name().map(|it| it.to_string()).unwrap_or_default();
                if name.starts_with(char::is_uppercase) {
                    return vec![self.follow(&[name], offset, PathUse::Value)];
                }
                self.locals.push((name, value));
                self.pattern(it.pat(), value)
            }
            Pat::PathPat(it) => vec![self.path(it.path())],
            Pat::RefPat(it) => self.pattern(it.pat(), value),
            Pat::OrPat(it) => it
                .pats()
                .flat_map(|it| self.pattern(Some(it), value))
                .collect(),
            Pat::TupleStructPat(it) => vec![self.tuple(&it, value)],
            Pat::RecordPat(it) => vec![self.record_pattern(&it)],
            other => {
                self.walk(other.syntax());
                Vec::new()
            }
        }
    }

    fn tuple(&mut self, tuple: &ast::TupleStructPat, value: MentionId) -> MentionId {
        let of = self.path(tuple.path());
        let offset = self.offset(tuple.syntax());
        let is_wrapper = tuple
            .path()
            .is_some_and(|it| matches!(&*it.to_string(), "Some" | "Ok"));
        let inner = if is_wrapper {
            self.out.add(Step::Unwrapped(value), offset)
        } else {
            MentionId::UNKNOWN
        };
        let mut names = Vec::new();
        let mut is_complete = true;
        for field in tuple.fields() {
            is_complete &= !matches!(field, Pat::RestPat(_));
            names.extend(is_complete.then(|| Declared::field_name(names.len())));
            self.pattern(Some(field), inner);
        }
        self.out.add(
            Step::Fields {
                of,
                names,
                is_complete,
            },
            offset,
        );
        of
    }

    fn record_pattern(&mut self, record: &ast::RecordPat) -> MentionId {
        let of = self.path(record.path());
        let list = record.record_pat_field_list();
        let mut names = Vec::new();
        for field in list.iter().flat_map(ast::RecordPatFieldList::fields) {
            names.extend(field.field_name().map(Declared::field_name));
            self.pattern(field.pat(), MentionId::UNKNOWN);
        }
        let is_complete = list.is_some_and(|it| it.rest_pat().is_none());
        self.out.add(
            Step::Fields {
                of,
                names,
                is_complete,
            },
            self.offset(record.syntax()),
        );
        of
    }
}
