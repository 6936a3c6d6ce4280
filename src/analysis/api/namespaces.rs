//! All that one version of a package declares, as one graph in the same terms for every language.

use std::collections::BTreeMap;

use crate::base::side::Side;
use crate::base::text::Text;
use crate::code::syntax::{Declared, DeclaredKind, Signature, Visible};
use crate::compare::{FileId, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(usize);

#[derive(Default)]
pub struct Namespaces {
    items: Vec<ApiItem>,
    /// The modules that users import, each under its path.
    pub roots: BTreeMap<Vec<String>, ItemId>,
    /// The files that could not be read or parsed.
    pub unread: Vec<String>,
    /// Any other limit on what was seen, as a sentence.
    pub caveat: Option<String>,
}

#[derive(Default)]
pub struct ApiItem {
    pub kind: DeclaredKind,
    pub visible: Visible,
    pub is_deprecated: bool,
    pub is_open: bool,
    pub signature: Option<Signature>,
    pub place: Option<Place>,
    /// For an alias, what it stands for.
    pub route: Option<NameRoute>,
    pub members: BTreeMap<String, ItemId>,
    /// Apart from the members, since a function may have the name of the module that defines it.
    pub modules: BTreeMap<String, ItemId>,
    pub globs: Vec<(NameRoute, Visible)>,
    pub bases: Vec<NameRoute>,
}

/// Names to look up in turn.
#[derive(Clone, Default)]
pub struct NameRoute {
    /// The first of these that has the first name is taken. There is none for another package.
    pub starts: Vec<ItemId>,
    pub names: Vec<String>,
}

/// The file that declarations come from.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    pub file: FileId,
    pub side: Side,
    pub text: &'a Text,
}

impl Namespaces {
    pub fn add(&mut self, item: ApiItem) -> ItemId {
        self.items.push(item);
        ItemId(self.items.len() - 1)
    }

    /// Adds it to `owner`, without its members and routes. Declarations of one name are merged, unless the later `replaces` the earlier.
    pub fn declare(
        &mut self,
        owner: ItemId,
        declared: &Declared,
        home: Home<'_>,
        replaces: bool,
    ) -> ItemId {
        let item = ApiItem::of(declared, home);
        let is_hint = declared.bytes.is_empty() && declared.name != Declared::LOCALS;
        match self[owner].members.get(&declared.name).copied() {
            Some(known) if is_hint => known,
            Some(known)
                if !replaces
                    && self[known].place.is_some()
                    && self[known].kind != DeclaredKind::Value =>
            {
                self[known].merge(item);
                known
            }
            Some(known) if !replaces && item.visible < self[known].visible => self.add(item),
            known => {
                // Members are added to a value of which nothing else is known.
                let extends_value = !replaces
                    && item.kind == DeclaredKind::Module
                    && known.is_some_and(|known| self[known].is_declared());
                let id = self.add(ApiItem {
                    is_open: item.is_open || extends_value,
                    ..item
                });
                self[owner].members.insert(declared.name.clone(), id);
                id
            }
        }
    }
}

impl ApiItem {
    pub fn of(declared: &Declared, home: Home<'_>) -> Self {
        ApiItem {
            kind: declared.kind,
            visible: declared.visible,
            is_deprecated: declared.is_deprecated,
            is_open: declared.is_open,
            signature: declared.signature.clone(),
            place: (!declared.bytes.is_empty()).then(|| Place {
                file: home.file,
                side: home.side,
                line: home.text.line_at(declared.bytes.start),
            }),
            ..ApiItem::default()
        }
    }

    /// False for a word that only may be the name of something.
    pub fn is_declared(&self) -> bool {
        self.place.is_some() || self.kind == DeclaredKind::Module
    }

    /// Of which nothing is known.
    pub fn opaque() -> Self {
        ApiItem {
            is_open: true,
            ..ApiItem::default()
        }
    }

    /// A call need only fit one of several signatures, so their parameters are not compared.
    fn merge(&mut self, other: ApiItem) {
        self.visible = self.visible.max(other.visible);
        self.is_open |= other.is_open;
        match (&mut self.signature, other.signature) {
            (Some(own), Some(other)) if *own != other => {
                own.text =
                    crate::base::text::shortened(&format!("{}; {}", own.text, other.text), 400);
                own.parameters = None;
                own.result = None;
                self.is_deprecated = false;
            }
            (own @ None, other) => *own = other,
            _ => {}
        }
    }
}

impl NameRoute {
    pub fn from(start: Option<ItemId>, names: &[String]) -> Self {
        NameRoute {
            starts: Vec::from_iter(start),
            names: names.to_vec(),
        }
    }
}

impl std::ops::Index<ItemId> for Namespaces {
    type Output = ApiItem;

    fn index(&self, id: ItemId) -> &ApiItem {
        &self.items[id.0]
    }
}

impl std::ops::IndexMut<ItemId> for Namespaces {
    fn index_mut(&mut self, id: ItemId) -> &mut ApiItem {
        &mut self.items[id.0]
    }
}
