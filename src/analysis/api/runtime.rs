//! What a manifest newly asks of those who load the package.

use super::change::{ApiChange, ChangeKind};
use super::loading::{Dialect, EntryPoints};
use crate::base::side::{Pair, Side};
use crate::code::syntax::References;
use crate::compare::{Comparison, Place};
use crate::ecosystem::manifest::{self, Section};

pub fn changes(comparison: &Comparison, dialect: Dialect) -> Vec<ApiChange> {
    let manifests = comparison.manifests.as_ref();
    let (Some(name), Some(_)) = (&manifests.new.name, &manifests.old.path) else {
        return Vec::new();
    };
    let file = manifests
        .new
        .path
        .as_ref()
        .and_then(|path| comparison.find(path));
    let change = |detail: String| ApiChange {
        place: file.map(|file| Place {
            file,
            side: Side::New,
            line: 0,
        }),
        ..ApiChange::new(ChangeKind::Changed, name.clone(), detail)
    };
    let mut changes = Vec::new();
    for runtime in manifest::changes(manifests)
        .iter()
        .filter(|change| change.section == Section::Runtime)
    {
        let ranges = runtime
            .values
            .as_ref()
            .map(|range| range.as_ref().map(ToString::to_string));
        if let Pair {
            old,
            new: Some(new),
        } = &ranges
            && minimum(new) > minimum(old.as_deref().unwrap_or_default())
        {
            changes.push(change(format!(
                "needs {} {new}, where it was {}",
                runtime.key,
                old.as_deref().unwrap_or("not stated")
            )));
        }
    }
    if dialect == Dialect::JavaScript {
        let entries = Pair::from_fn(|side| EntryPoints::of(comparison.index(side)));
        if entries.old.can_be_required() && !entries.new.can_be_required() {
            let paths = vec![vec![name.clone(), References::REQUIRED.to_owned()]];
            changes.push(ApiChange {
                paths,
                ..change(
                    "now only an ES module, which older versions of Node cannot require".to_owned(),
                )
            });
        }
        if !entries.old.has_map() && entries.new.has_map() {
            changes.push(change(
                "now has an exports map, so files that it does not list cannot be imported"
                    .to_owned(),
            ));
        }
    }
    changes
}

/// The lowest version that a range allows, as numbers without the last zeros.
fn minimum(range: &str) -> Vec<u64> {
    let bounds = |choice: &str| {
        let parts = choice.replace("< ", "<").replace("<= ", "<=");
        let lower = parts
            .split([',', ' '])
            .filter(|part| !part.starts_with(['<', '!']));
        let numbers = |part: &str| {
            Vec::from_iter(
                part.trim_start_matches(['>', '=', '^', '~', 'v'])
                    .split('.')
                    .map_while(|number| number.parse().ok()),
            )
        };
        lower.map(numbers).max().unwrap_or_default()
    };
    let mut lowest = range.split("||").map(bounds).min().unwrap_or_default();
    while lowest.pop_if(|last| *last == 0).is_some() {}
    lowest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_minimum_is_the_lowest_choice_of_the_highest_bounds() {
        assert_eq!(minimum(">=2.7, !=3.0.*, <4"), [2, 7]);
        assert_eq!(minimum("^18.18.0 || >= 20"), [18, 18]);
        assert_eq!(minimum("1.60.0"), minimum("1.60"));
        assert!(minimum("< 9").is_empty() && minimum(">=3.10") > minimum(">=3.8"));
    }
}
