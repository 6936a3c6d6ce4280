//! What differs between two versions of one function.

use super::change::{ApiChange, ChangeKind};
use super::namespaces::ApiItem;
use crate::base::side::Pair;
use crate::base::text::shortened;
use crate::code::syntax::{Parameter, Passing, Signature};

const DEFAULT_CHARACTERS: usize = 40;
/// Each is compared with each.
const MOST_PARAMETERS: usize = 1000;

#[derive(Default)]
struct Details {
    breaking: Vec<String>,
    harmless: Vec<String>,
}

/// Still without a name.
pub fn change(items: Pair<&ApiItem>) -> Option<ApiChange> {
    let mut details = Details::default();
    let signatures = items.map(|item| item.signature.as_ref());
    if let Some(signatures) = signatures.both() {
        details.compare(signatures);
    }
    let is_told = !details.breaking.is_empty() || !details.harmless.is_empty();
    let is_newly_deprecated = items.new.is_deprecated && !items.old.is_deprecated;
    if is_newly_deprecated {
        details.harmless.push("deprecated".to_owned());
    }
    let is_breaking = !details.breaking.is_empty();
    let detail = [details.breaking, details.harmless].concat().join("; ");
    (!detail.is_empty()).then(|| ApiChange {
        is_breaking,
        is_newly_deprecated,
        signatures: signatures.map(|signature| Some(signature.filter(|_| is_told)?.text.clone())),
        place: items.new.place,
        ..ApiChange::new(ChangeKind::Changed, String::new(), detail)
    })
}

fn is_positional(parameter: &&Parameter) -> bool {
    matches!(parameter.passing, Passing::ByPosition | Passing::EitherWay)
}

/// By its name where callers can use that, or where it moved. Else by its position.
fn successor<'a>(old: &Parameter, lists: Pair<&'a [Parameter]>) -> Option<&'a Parameter> {
    let has_name = |list: &[Parameter], name: &str| list.iter().any(|other| other.name == name);
    let mut news = lists.new.iter();
    match old.passing {
        Passing::MorePositions | Passing::MoreNames => news.find(|new| new.passing == old.passing),
        Passing::ByPosition
            if !has_name(lists.new, &old.name) || !old.name.starts_with(char::is_alphabetic) =>
        {
            let position = lists
                .old
                .iter()
                .filter(is_positional)
                .position(|other| std::ptr::eq(other, old))?;
            news.filter(is_positional)
                .nth(position)
                .filter(|new| new.name == old.name || !has_name(lists.old, &new.name))
        }
        _ => news.find(|new| new.name == old.name),
    }
}

impl Details {
    fn add(&mut self, is_breaking: bool, detail: String) {
        if is_breaking {
            &mut self.breaking
        } else {
            &mut self.harmless
        }
        .push(detail);
    }

    fn compare(&mut self, signatures: Pair<&Signature>) {
        if signatures.map(|signature| signature.is_async).differs() {
            self.add(
                true,
                if signatures.new.is_async {
                    "now async"
                } else {
                    "no longer async"
                }
                .to_owned(),
            );
        }
        let results = signatures.map(|signature| signature.result.as_ref()).both();
        // A named type may have the trait that was promised.
        let is_named_now = |results: Pair<&String>| {
            results.old.starts_with("impl ") && !results.new.starts_with("impl ")
        };
        if results.is_some_and(|results| results.differs() && !is_named_now(results)) {
            self.add(true, "returns another type".to_owned());
        }
        let lists = signatures.map(|signature| {
            signature
                .parameters
                .as_deref()
                .filter(|list| list.len() <= MOST_PARAMETERS)
        });
        if let Some(lists) = lists.both() {
            self.compare_lists(lists);
        }
    }

    fn compare_lists(&mut self, lists: Pair<&[Parameter]>) {
        let takes =
            |list: &[Parameter], passing| list.iter().any(|parameter| parameter.passing == passing);
        let position = |list: &[Parameter], own: &Parameter| {
            list.iter()
                .filter(is_positional)
                .position(|other| std::ptr::eq(other, own))
        };
        let mut successors: Vec<&Parameter> = Vec::new();
        let mut moved = Vec::new();
        for old in lists.old {
            let Some(new) = successor(old, lists) else {
                let is_caught = (old.passing == Passing::ByPosition
                    || takes(lists.new, Passing::MoreNames))
                    && (old.passing == Passing::ByName || takes(lists.new, Passing::MorePositions));
                self.add(!is_caught, format!("parameter {} removed", old.name));
                continue;
            };
            successors.push(new);
            self.compare_one(Pair::new(old, new));
            if let (Some(from), Some(to)) = (position(lists.old, old), position(lists.new, new))
                && from != to
            {
                moved.push(new.name.as_str());
            }
        }
        if !moved.is_empty() {
            self.add(
                true,
                format!(
                    "{} moved",
                    shortened(&moved.join(", "), 2 * DEFAULT_CHARACTERS)
                ),
            );
        }
        for new in lists
            .new
            .iter()
            .filter(|new| !successors.iter().any(|known| std::ptr::eq(*known, *new)))
        {
            let required = if new.is_required { "required " } else { "" };
            let was_caught =
                takes(lists.old, Passing::MorePositions) && new.passing != Passing::ByName;
            self.add(
                new.is_required && !was_caught,
                format!("{required}parameter {} added", new.name),
            );
        }
    }

    fn compare_one(&mut self, parameter: Pair<&Parameter>) {
        let Pair { old, new } = parameter;
        let name = &new.name;
        match (old.passing, new.passing) {
            (Passing::ByPosition | Passing::EitherWay, Passing::ByName) => {
                self.add(true, format!("{name} is now keyword-only"));
            }
            (Passing::ByName | Passing::EitherWay, Passing::ByPosition) => {
                self.add(true, format!("{name} is now positional-only"));
            }
            _ => {}
        }
        if new.is_required && !old.is_required {
            self.add(true, format!("{name} is now required"));
        }
        if let Some(defaults) = parameter
            .map(|own| own.default.as_deref())
            .both()
            .filter(|defaults| defaults.map(|text| text.replace(' ', "")).differs())
        {
            let Pair { old, new } = defaults.map(|text| shortened(text, DEFAULT_CHARACTERS));
            // A private name stands for "not given", whatever it is called.
            let is_sentinel = |text: &str| {
                text.starts_with('_')
                    && text
                        .chars()
                        .all(|letter| letter.is_alphanumeric() || letter == '_')
            };
            self.add(
                !defaults.into_iter().all(is_sentinel),
                format!("default of {name}: {old} → {new}"),
            );
        }
        if parameter
            .map(|own| own.demand.as_ref())
            .both()
            .is_some_and(|demands| demands.differs())
        {
            self.add(true, format!("{name} has another type"));
        }
    }
}
