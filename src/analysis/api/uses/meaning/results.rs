//! What a call gives, as far as the package's types say.

use super::{Evaluator, Meaning, Reached};
use crate::code::syntax::{DeclaredKind, Step, Type};
use crate::index::namespaces::{Calling, ItemId, Target};

impl<'a> Evaluator<'a> {
    pub(super) fn instance(&mut self, class: Meaning<'a>) -> Meaning<'a> {
        match self.whole(class) {
            Meaning::Item(Reached { named, .. }) if self.all[named.item].is_untyped() => {
                Meaning::Opaque
            }
            Meaning::Item(Reached { named, .. }) => Meaning::Instance(self.all.called(named.item)),
            Meaning::Own(site) => Meaning::OwnInstance(site),
            Meaning::Absent {
                is_certain: false, ..
            } => Meaning::Opaque,
            Meaning::Foreign | Meaning::Absent { .. } => Meaning::Foreign,
            _ => Meaning::Unknown,
        }
    }

    pub(super) fn result(&mut self, callee: Meaning<'a>) -> Meaning<'a> {
        match self.whole(callee) {
            Meaning::Own(site) => match self.mention(site).map(|it| &it.step) {
                Some(Step::Function { result, .. }) => self.meaning(site.beside(*result)),
                _ => Meaning::OwnInstance(site),
            },
            Meaning::Item(Reached { named, owner, .. }) => {
                let id = self.all.called(named.item);
                match (self.all[id].kind, self.all[id].parent) {
                    (DeclaredKind::Class, _) => Meaning::Instance(id),
                    (DeclaredKind::Variant, Some(choices)) => Meaning::Instance(choices),
                    _ => self.declared_result(&self.all.calling(id), owner),
                }
            }
            Meaning::Instance(class) => {
                self.declared_result(&self.all.calling_of_object(class), Some(class))
            }
            _ => Meaning::Unknown,
        }
    }

    /// Overloads must agree on it.
    fn declared_result(&self, calling: &Calling, receiver: Option<ItemId>) -> Meaning<'a> {
        let Calling::Known { definition, .. } = *calling else {
            return Meaning::Opaque;
        };
        let signatures = self.all[definition].signatures.iter();
        let mut results = signatures.map(|it| self.typed(definition, &it.result, receiver));
        let first = results.next().unwrap_or(Meaning::Opaque);
        if results.all(|it| it == first) {
            first
        } else {
            Meaning::Opaque
        }
    }

    fn typed(&self, scope: ItemId, written: &'a Type, receiver: Option<ItemId>) -> Meaning<'a> {
        let mut choices = written.choices();
        choices.retain(|it| !matches!(it.name(), Some("None" | "void")));
        let of = match choices[..] {
            [] => return Meaning::Foreign,
            [only] => only,
            _ => return Meaning::Opaque,
        };
        let is_own_type = |it: &Type| {
            *it == Type::Receiver
                || matches!(it, Type::Named { arguments, .. } if matches!(it.name(), Some("&" | "&mut")) && arguments[..] == [Type::Receiver])
        };
        match (self.all.class_of(scope, of), receiver) {
            (_, Some(receiver))
                if is_own_type(of) && self.all[receiver].kind != DeclaredKind::Interface =>
            {
                Meaning::Instance(receiver)
            }
            (Target::Inside(class), _) => Meaning::Instance(class),
            (Target::Builtin, _) => Meaning::Wrapper {
                scope,
                of,
                receiver,
            },
            (Target::Outside, _) if of.name().is_some() => Meaning::Unknown,
            (Target::Outside, _) => Meaning::Opaque,
        }
    }

    /// `None` unless it is known to be one of these wrappers.
    pub fn held(&self, value: Meaning<'a>, wrappers: &[&str]) -> Option<Meaning<'a>> {
        let (scope, of, receiver) = match value {
            Meaning::Wrapper {
                scope,
                of,
                receiver,
            } => (scope, of, receiver),
            Meaning::Item(Reached { named, owner, .. }) => (
                named.item,
                *self.all[named.item].value_types.first()?,
                owner,
            ),
            _ => return None,
        };
        let Type::Named { arguments, .. } = of else {
            return None;
        };
        let is_wrapper = wrappers
            .iter()
            .any(|it| of.name().is_some_and(|name| name.ends_with(it)));
        is_wrapper.then(|| {
            arguments
                .first()
                .map_or(Meaning::Opaque, |it| self.typed(scope, it, receiver))
        })
    }
}
