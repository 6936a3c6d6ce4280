//! The project's own modules, classes and objects, through which a value of the package may pass.

use super::{Evaluator, Meaning, Owner, Site};
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, FieldStyle, Members, Step, Term};
use crate::index::FileId;
use crate::index::namespaces::{Calling, ItemId};

impl<'a> Evaluator<'a> {
    /// Each is worked out once, and reads as unknown meanwhile, since globs and bases can make rings.
    pub(super) fn member_of_own(&mut self, owner: Owner, name: &str) -> Meaning<'a> {
        let key = (owner, name.to_owned());
        if let Some(&known) = self.own_members.get(&key) {
            return known;
        }
        self.own_members.insert(key.clone(), Meaning::Unknown);
        let member = match owner {
            Owner::Module(file) => self.export(file, name),
            Owner::BasesOf(class, is_bound) => self.inherited(class, name, is_bound),
        };
        self.own_members.insert(key, member);
        member
    }

    fn export(&mut self, file: FileId, name: &str) -> Meaning<'a> {
        let Some(references) = self.references(file) else {
            return Meaning::Unknown;
        };
        if let Some(own) = self.among(file, &references.exports, name) {
            return own;
        }
        match self.among(file, &references.exports, Declared::WHOLE) {
            Some(whole) if name == "default" => return whole,
            Some(whole) => return self.deeper(|it| it.member(whole, name)),
            None => {}
        }
        let is_package = self.index.path(file).file_name() == b"__init__.py";
        let inner = is_package.then(|| {
            self.index
                .resolve(self.index.path(file), Language::Python, &format!(".{name}"))
                .module()
        });
        let inner = inner
            .flatten()
            .filter(|&it| it != file)
            .map(Meaning::OwnModule);
        inner
            .or_else(|| self.opened_name(file, name))
            .unwrap_or(Meaning::Unknown)
    }

    fn among(&mut self, file: FileId, members: &'a Members, name: &str) -> Option<Meaning<'a>> {
        let namesakes = members.iter().rev().filter(|(own, _)| own == name);
        namesakes
            .map(|&(_, mention)| self.meaning(Site { file, mention }))
            .max_by_key(|it| it.weight())
    }

    pub fn own_member(&mut self, site: Site, name: &str) -> Option<Meaning<'a>> {
        match &self.mention(site)?.step {
            Step::Object(members) | Step::Class { members, .. } => {
                self.among(site.file, members, name)
            }
            _ => None,
        }
    }

    pub fn bases(&mut self, class: Site) -> Vec<Meaning<'a>> {
        let Some(Step::Class { bases, .. }) = self.mention(class).map(|it| &it.step) else {
            return Vec::new();
        };
        bases
            .iter()
            .map(|&it| self.meaning(class.beside(it)))
            .collect()
    }

    /// What the package's class lacks, another base may have.
    fn inherited(&mut self, class: Site, name: &str, is_bound: bool) -> Meaning<'a> {
        let mut absent = None;
        let mut has_unseen_base = false;
        for base in self.bases(class) {
            let object = if is_bound { self.instance(base) } else { base };
            has_unseen_base |= base.weight() < 3;
            match self.deeper(|it| it.member(object, name)) {
                Meaning::Absent { owner, is_certain } => absent = Some((owner, is_certain)),
                found if found.weight() == 3 => return found,
                _ => {}
            }
        }
        absent.map_or(Meaning::Unknown, |(owner, is_certain)| Meaning::Absent {
            owner,
            is_certain: is_certain && !has_unseen_base,
        })
    }

    /// A module that is called is whatever it exports as a whole.
    pub fn whole(&mut self, value: Meaning<'a>) -> Meaning<'a> {
        let Meaning::OwnModule(file) = value else {
            return value;
        };
        let exports = self.references(file).map(|it| &it.exports);
        exports
            .and_then(|it| self.among(file, it, Declared::WHOLE))
            .unwrap_or(value)
    }

    fn is_record(&self, class: ItemId) -> bool {
        let is_made =
            |it: &Term| matches!(it, Term::Fields(FieldStyle::Positional | FieldStyle::Model));
        matches!(self.all.calling(class), Calling::Known { definition, .. } if self.all[definition].kind == DeclaredKind::Class)
            && std::iter::once(class)
                .chain(self.all.all_sources(class))
                .any(|it| self.all[it].terms.iter().any(is_made))
    }

    /// A class of the project without a constructor has that of its base.
    pub fn callee(&mut self, value: Meaning<'a>) -> Meaning<'a> {
        let class = match self.whole(value) {
            Meaning::Own(class)
                if ["__init__", "constructor"]
                    .iter()
                    .all(|it| self.own_member(class, it).is_none()) =>
            {
                class
            }
            Meaning::OwnSuper(class) => class,
            other => return other,
        };
        match self.bases(class)[..] {
            // A record of the project adds its own fields to those of its base.
            [Meaning::Item(base), ..] if self.is_record(base.named.item) => Meaning::Foreign,
            [base, ..] => self.deeper(|it| it.callee(base)),
            [] => Meaning::Foreign,
        }
    }
}
