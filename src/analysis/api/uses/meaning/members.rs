//! What a member of the package's modules, classes and objects is.

use super::{Evaluator, Meaning, Owner, Reached, Site};
use crate::analysis::api::differences::Named;
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Step};
use crate::index::FileId;
use crate::index::namespaces::{ItemId, NameLookup, NamedAs};

impl<'a> Evaluator<'a> {
    /// A Rust method may also be that of a trait which the file imports.
    pub(super) fn member_in(
        &mut self,
        file: FileId,
        object: Meaning<'a>,
        name: &str,
    ) -> Meaning<'a> {
        let member = self.member(object, name);
        let is_module = matches!(object, Meaning::Item(it) if self.all[it.named.item].kind == DeclaredKind::Module);
        let is_settled = member.weight() == 3 && !matches!(member, Meaning::Absent { .. });
        if self.all.language != Language::Rust
            || is_settled
            || is_module
            || matches!(object, Meaning::OwnModule(_))
        {
            return member;
        }
        let is_type = matches!(object, Meaning::Item(it) if self.all[it.named.item].kind.is_type());
        let traits = self.traits_in(file);
        let mut provided = traits
            .iter()
            .map(|&it| self.member_of_item(it, name, !is_type));
        provided
            .find(|it| matches!(it, Meaning::Item(_)))
            .unwrap_or(member)
    }

    pub fn traits_in(&mut self, file: FileId) -> Vec<ItemId> {
        if let Some(known) = self.traits.get(&file) {
            return known.clone();
        }
        self.traits.insert(file, Vec::new());
        let Some(references) = self.references(file) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let imports = references
            .exports
            .iter()
            .flat_map(|(_, it)| match &references[*it].step {
                Step::Variable(values) => &values[..],
                _ => &[],
            });
        for &mention in imports.chain(&references.opened) {
            let Meaning::Item(Reached { named, .. }) = self.meaning(Site { file, mention }) else {
                continue;
            };
            found.push(named.item);
            if references.opened.contains(&mention) {
                let members = self
                    .all
                    .public_names(named.item)
                    .into_iter()
                    .map(|it| self.all.find(named.item, it));
                found.extend(members.filter_map(NameLookup::meant));
            }
        }
        found.retain(|&it| self.all[it].kind == DeclaredKind::Interface);
        self.traits.insert(file, found.clone());
        found
    }

    pub fn member(&mut self, object: Meaning<'a>, name: &str) -> Meaning<'a> {
        match object {
            Meaning::Item(module)
                if name == "default"
                    && module.is_own_default
                    && self.all.find(module.named.item, name).meant().is_none() =>
            {
                Meaning::Item(Reached {
                    is_own_default: false,
                    ..module
                })
            }
            Meaning::Item(Reached { named, .. }) => {
                let item = &self.all[named.item];
                let is_object = !item.kind.is_type() && item.kind != DeclaredKind::Module;
                match item.parent {
                    _ if name == "prototype" && self.all.language == Language::JavaScript => {
                        self.instance(object)
                    }
                    Some(choices) if item.kind == DeclaredKind::Variant => {
                        self.member_of_item(choices, name, true)
                    }
                    _ => {
                        let holder = self.all.holder(named.item, NamedAs::Value, name);
                        self.member_of_item(holder, name, is_object)
                    }
                }
            }
            Meaning::Instance(class) => {
                self.member_of_item(self.all.holder(class, NamedAs::Type, name), name, true)
            }
            Meaning::OwnModule(file) => self.member_of_own(Owner::Module(file), name),
            Meaning::Own(site) | Meaning::OwnInstance(site) => {
                let own = self.own_member(site, name);
                own.unwrap_or_else(|| {
                    self.member_of_own(
                        Owner::BasesOf(site, object == Meaning::OwnInstance(site)),
                        name,
                    )
                })
            }
            Meaning::OwnSuper(site) => self.member_of_own(Owner::BasesOf(site, true), name),
            Meaning::Unknown | Meaning::Opaque => Meaning::Unknown,
            Meaning::Foreign
            | Meaning::Literal(_)
            | Meaning::Absent { .. }
            | Meaning::Wrapper { .. } => Meaning::Foreign,
        }
    }

    pub(super) fn member_of_item(&self, owner: ItemId, name: &str, is_bound: bool) -> Meaning<'a> {
        let item = &self.all[owner];
        let reached = |named: Named, has_receiver: bool| {
            let is_unbound = has_receiver && !is_bound && item.kind.is_type();
            Meaning::Item(Reached {
                named,
                owner: Some(owner),
                is_unbound,
                is_own_default: false,
            })
        };
        if name == "__init__" && item.kind == DeclaredKind::Class {
            return reached(Named::plainly(owner), true);
        }
        match self.all.find(owner, name) {
            NameLookup::Found { named, meant } => reached(
                Named {
                    alias: named,
                    item: meant,
                },
                self.all[meant].has_receiver(),
            ),
            NameLookup::Uncertain if item.is_untyped() => Meaning::Unknown,
            NameLookup::Uncertain => Meaning::Absent {
                owner: Some(owner),
                is_certain: false,
            },
            NameLookup::Builtin if self.all.language != Language::Rust => Meaning::Foreign,
            NameLookup::Builtin | NameLookup::Missing => Meaning::Absent {
                owner: Some(owner),
                is_certain: true,
            },
        }
    }
}
