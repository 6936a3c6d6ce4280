//! What only TypeScript's declarations tell: the props of an element, and the type of a property.

use super::Judge;
use crate::analysis::api::change::Outcome;
use crate::analysis::api::uses::calls::{Call, Given};
use crate::analysis::api::uses::meaning::{Meaning, Site};
use crate::analysis::api::uses::values::gives_other_values;
use crate::analysis::api::uses::verdict::{Subject, Verdict};
use crate::analysis::api::versions::Written;
use crate::base::side::{Pair, Side};
use crate::code::syntax::{Arguments, DeclaredKind, Step, Term, Type};
use crate::index::namespaces::{Calling, ItemId, Layer, Namespaces, Target};

impl Judge<'_> {
    /// Whether this judge reads declarations, and TypeScript holds the step against them.
    fn checks_types_of(&self, site: Site) -> bool {
        self.layer == Layer::Declarations && self.is_checked(site.file)
    }

    pub(super) fn of_element(&mut self, tag: Site, props: Site) -> Option<Verdict> {
        let named = self
            .items(tag)
            .filter(|_| self.layer == Layer::Declarations)?;
        let Given::Object(keys) = self.given(props) else {
            return None;
        };
        let ids = Pair::from_fn(|side| self.versions.side(side).called(named[side].item));
        let Some(types) = Pair::from_fn(|side| self.props(side, ids[side])).both() else {
            let name = self.sides.old.all.full_name(ids.old);
            let why = format!("the props of {name} are not known");
            return (!keys.is_empty()).then(|| Verdict::unseen(why));
        };
        let call = Call {
            versions: self.versions,
            lost_keywords: &self.listing.lost_keywords,
            definitions: ids,
            arguments: Arguments::default(),
            given: Vec::new(),
            is_checked: self.is_checked(tag.file),
            key_noun: "prop",
        };
        let demands = types
            .as_ref()
            .map(|(scope, of)| vec![Written { scope: *scope, of }]);
        let fit = call.of_object("", &keys, &demands);
        Some(Verdict::new(fit.outcome, Subject::Kept(named), fit.why))
    }

    /// The `P` of `Component<P>` or `FC<P>`, or else the first parameter. It comes with the item that writes it.
    fn props(&self, side: Side, component: ItemId) -> Option<(ItemId, Type)> {
        let all = self.versions.side(side);
        let of_wrapper = |scope: ItemId| {
            let item = &all[scope];
            let of_base = item.terms.iter().find_map(|term| match term {
                Term::BaseArgument(props) => Some(props),
                _ => None,
            });
            let mut types = item.value_types.iter().flat_map(|it| it.choices());
            let given = types.find_map(|written| match written {
                Type::Named { arguments, .. } => arguments.first(),
                _ => None,
            });
            match of_base.or(given)? {
                Type::Callback(parameters) => Some((scope, parameters.first()?.clone())),
                props => Some((scope, props.clone())),
            }
        };
        let of_function = || match all.calling(component) {
            Calling::Known {
                definition,
                signatures,
            } => {
                let firsts = signatures.iter().map(|it| match it.parameters.first() {
                    Some(first) => first.demand.clone(),
                    None => Type::Keys(Vec::new()),
                });
                Some((definition, Type::any_of(firsts.collect())))
            }
            Calling::Unknown | Calling::Impossible => None,
        };
        let mut holders = [component].into_iter().chain(all.all_sources(component));
        match all[component].kind {
            DeclaredKind::Function => of_function(),
            _ => holders.find_map(of_wrapper).or_else(of_function),
        }
    }

    /// A member that is read, and may now hold other values.
    pub(super) fn of_property(&mut self, member: Site) -> Option<Verdict> {
        if !self.checks_types_of(member) {
            return None;
        }
        let named = self.items(member)?;
        let ids = named.map(|it| it.item);
        let items = self.versions.items(ids);
        if items.into_iter().any(|it| it.kind != DeclaredKind::Value) {
            return None;
        }
        let types = Pair::from_fn(|side| {
            let mut choices = vec![self.versions.side(side).whole_type(ids[side])];
            if items[side].has(&Term::Optional) {
                choices.push(Type::named("void", Vec::new()));
            }
            Type::any_of(choices)
        });
        let written = Pair::from_fn(|side| Written {
            scope: ids[side],
            of: &types[side],
        });
        gives_other_values(self.versions, written).then(|| {
            Verdict::new(
                Outcome::CannotTell,
                Subject::Kept(named),
                "it has another type",
            )
        })
    }

    /// A member that only an index signature declares, as `request.params.id` is.
    pub(super) fn of_indexed(&mut self, object: Site) -> Option<Verdict> {
        if !self.checks_types_of(object) {
            return None;
        }
        let named = self.items(object)?;
        let types = Pair::from_fn(|side| indexed(self.versions.side(side), named[side].item));
        gives_other_values(self.versions, types.both()?).then(|| {
            let why = "its members have another type";
            Verdict::new(Outcome::CannotTell, Subject::Kept(named), why)
        })
    }

    /// The class that a function makes is not followed, so any change to that function's result may matter.
    pub(super) fn of_made_base(&mut self, base: Site) -> Option<Verdict> {
        let Step::Call { callee, .. } = self.sides.old.mention(base)?.step else {
            return None;
        };
        let named = self.items(base.beside(callee))?;
        let makers = self.versions.items(named.map(|it| it.item));
        (self.checks_types_of(base) && makers.map(|it| &it.signatures).differs()).then(|| {
            let why = "the class that it makes has another type";
            Verdict::new(Outcome::CannotTell, Subject::Kept(named), why)
        })
    }

    /// TypeScript's older resolution ignores a map of exports, and Node never sees an import of types.
    pub fn may_pass_the_map(&self, module: Site, specifier: &str) -> bool {
        let new = &self.sides.new;
        let own = new.importers.own_specifier(specifier);
        let references = new.importers.project.file(module.file).references();
        own.is_some_and(|it| new.all.unmapped_types.contains(&it))
            && references.is_some_and(|it| it.type_imports.contains(&module.mention))
    }

    /// Types that come with only one version were in another package, such as `@types`, for the other.
    pub fn of_moved_types(&mut self, module: Site) -> Option<Verdict> {
        let is_own = self
            .meanings(module)
            .into_iter()
            .any(|it| matches!(it, Meaning::Item(_)));
        if !is_own || !self.checks_types_of(module) {
            return None;
        }
        let has_types = Pair::from_fn(|side| {
            let entries = self.versions.side(side).entries.values();
            let mut layers = entries.flat_map(|it| it.modules.keys());
            layers.any(|(layer, _)| *layer == Layer::Declarations)
        });
        let why = match has_types {
            Pair {
                old: false,
                new: true,
            } => "it now has types of its own, which replace any from @types",
            Pair {
                old: true,
                new: false,
            } => "it no longer has types of its own",
            _ => return None,
        };
        Some(Verdict::unseen(why.to_owned()))
    }
}

/// What the index signature of a property's type gives. A type parameter is taken for its default.
fn indexed<'t>(all: &'t Namespaces<'_>, property: ItemId) -> Option<Written<'t>> {
    let written = all[property].value_types.first()?;
    let mut parameters = all[all[property].parent?].generics().into_iter().flatten();
    let parameter = parameters.find(|it| written.name() == Some(&it.name));
    let meant = parameter.map_or(Some(*written), |it| it.default.as_ref())?;
    let Target::Inside(scope) = all.class_of(property, meant) else {
        return None;
    };
    all[scope].terms.iter().find_map(|term| match term {
        Term::Indexed(of) => Some(Written { scope, of }),
        _ => None,
    })
}
