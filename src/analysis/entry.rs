//! Holds what a lockfile's entry says against the archive, and lists all of it that an approval must cover.

use std::collections::BTreeMap;
use std::fmt;

use super::findings::{Finding, Rule, Severity};
use crate::base::side::Pair;
use crate::base::text;
use crate::compare::Comparison;
use crate::ecosystem::lockfile::tree::nested_key;
use crate::ecosystem::lockfile::{
    BUNDLED, Bump, Consequence, Field, FieldChange, FieldEffect, Fields,
};
use crate::ecosystem::loose_name;
use crate::ecosystem::manifest::{Manifest, Section, Values, names_a_place};
use crate::fetch::without_secrets;

const QUOTED_CHARACTERS: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct EntryCheck {
    /// By key and new value.
    clauses: BTreeMap<(String, Option<String>), Clause>,
    pub findings: Vec<Finding>,
    /// Whether the entry changed in a way that may install or run something more.
    pub alters_install: bool,
}

/// One thing about an entry that its archive does not settle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clause {
    pub weight: ClauseWeight,
    pub key: String,
    pub values: Pair<Option<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClauseWeight {
    /// It is to be read, since reading the archive does not tell of it.
    Notable,
    /// It installs nothing beyond the archive.
    Minor,
}

impl EntryCheck {
    /// `comparison` is `None` for a package that was not read.
    pub fn of(bump: &Bump, comparison: Option<&Comparison>) -> Self {
        let packed = comparison.and_then(|comparison| {
            bump.ecosystem
                .entry_fields(&comparison.packages.new, &comparison.manifests.new)
        });
        let manifests = comparison.map(|comparison| comparison.manifests.as_ref());
        let mut check = EntryCheck::default();
        for change in &bump.changes {
            check.add_change(bump, change, packed.as_ref(), manifests);
        }
        for fields in &bump.fields {
            if let Some(packed) = &packed {
                check.compare_copies(fields, packed);
            }
        }
        if let Some(manifests) = manifests {
            check.add_unpinned(bump, manifests);
        }
        check
    }

    fn add(&mut self, weight: ClauseWeight, key: &str, values: Pair<Option<String>>) {
        let clause = Clause {
            weight,
            key: key.to_owned(),
            values,
        };
        let same = (clause.key.clone(), clause.values.new.clone());
        let known = self.clauses.entry(same).or_insert(clause);
        known.weight = known.weight.min(weight);
    }

    fn add_change(
        &mut self,
        bump: &Bump,
        change: &FieldChange,
        packed: Option<&Fields>,
        manifests: Option<Pair<&Manifest>>,
    ) {
        let in_archive = packed.map(|packed| packed.get(&change.key).map(|field| &field.text));
        let is_true = change.values.new.is_some() && in_archive == Some(change.values.new.as_ref());
        let hook = hook(change, manifests);
        let is_checked_as_copy = change.is_copied && packed.is_some() && !bump.is_in_place();
        self.alters_install |= match change.consequence {
            Consequence::Harmless => false,
            Consequence::HarmlessIfTrue => !is_true,
            Consequence::Widens | Consequence::Unknown | Consequence::RunsCode => true,
        };
        let is_minor = match change.consequence {
            Consequence::Harmless => true,
            Consequence::HarmlessIfTrue => is_true || !bump.is_in_place(),
            Consequence::Widens => bump.locked.old.is_none(),
            Consequence::Unknown | Consequence::RunsCode => is_true && !bump.is_in_place(),
        };
        let weight = if is_minor && hook.is_none() {
            ClauseWeight::Minor
        } else {
            ClauseWeight::Notable
        };
        if hook.is_some() || !is_checked_as_copy {
            self.add(weight, &change.key, change.values.clone());
        }
        self.findings.extend(hook);
    }

    /// What the entry leaves out installs less, but is covered so that it cannot be put back unseen.
    fn compare_copies(&mut self, fields: &Fields, packed: &Fields) {
        for (key, field) in fields.iter().filter(|(_, field)| fields.copies(field)) {
            let in_archive = packed.get(key);
            let agrees = match in_archive {
                Some(own) => own.text == field.text || field.effect == FieldEffect::MetRange,
                // The flag alone runs nothing that the archive lacks.
                None => field.effect == FieldEffect::Hook,
            };
            if !agrees {
                self.add(
                    ClauseWeight::Notable,
                    key,
                    Pair::new(None, Some(field.text.clone())),
                );
                self.findings.extend(mismatch(key, field, in_archive));
            }
        }
        for (key, field) in packed.iter() {
            if fields.copies(field) && fields.get(key).is_none() {
                let text = Some("left out of the entry".to_owned());
                self.add(ClauseWeight::Minor, key, Pair::new(None, text));
            }
        }
        for name in fields.named.difference(&packed.named) {
            let message = format!(
                "The lockfile's entry depends on {}, which the archive's manifest does not name.",
                quoted(name)
            );
            self.findings
                .push(Finding::new(Rule::EntryMismatch, Severity::Medium, message));
        }
    }

    /// What the archive requires and an open lockfile does not pin, unless that was so before.
    fn add_unpinned(&mut self, bump: &Bump, manifests: Pair<&Manifest>) {
        let Some(pins) = &bump.pins else { return };
        let extras: Vec<&str> = bump.fields.iter().flat_map(Fields::extras).collect();
        let is_new = |extra: &&str| bump.changes.iter().any(|it| it.adds_extra(extra));
        let old_extras: Vec<&str> = extras.iter().copied().filter(|it| !is_new(it)).collect();
        let before = required(manifests.old, &old_extras);
        for (name, requirement) in required(manifests.new, &extras) {
            let was_pinned = pins.old.contains(name);
            if pins.new.contains(name) || (before.contains_key(name) && !was_pinned) {
                continue;
            }
            // A file that was resolved for one system leaves out what only others need.
            let is_for_some = requirement
                .iter()
                .all(|it| it.contains(';') && !it.contains("extra"));
            let weight = if is_for_some && !was_pinned {
                ClauseWeight::Minor
            } else {
                ClauseWeight::Notable
            };
            let values = Pair::new(None, Some(requirement.to_string()));
            self.add(weight, &nested_key("not pinned", name), values);
        }
    }

    /// Whether an approval of the archive alone covers the entry.
    pub fn is_plain(&self) -> bool {
        self.notable().next().is_none()
    }

    /// In order of key.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.values()
    }

    pub fn notable(&self) -> impl Iterator<Item = &Clause> {
        self.clauses()
            .filter(|clause| clause.weight == ClauseWeight::Notable)
    }
}

/// By name, what a Python package needs with these extras.
fn required<'a>(manifest: &'a Manifest, extras: &[&str]) -> BTreeMap<&'a str, &'a Values> {
    let is_asked_for = |requirement: &str| {
        let mut names = requirement.split('"').skip(1).step_by(2);
        names.any(|name| extras.contains(&loose_name(name).as_str()))
    };
    let optional = manifest.section(Section::OptionalDependency);
    let asked_for = optional.filter(|(_, values)| values.iter().any(is_asked_for));
    asked_for
        .chain(manifest.section(Section::Dependency))
        .collect()
}

/// A copied flag only lets the archive's own scripts run. Those that are new there have a finding already.
fn hook(change: &FieldChange, manifests: Option<Pair<&Manifest>>) -> Option<Finding> {
    if change.consequence != Consequence::RunsCode {
        return None;
    }
    let has_hook = |manifest: &Manifest| manifest.section(Section::Hook).next().is_some();
    let key = quoted(&change.key);
    let message = match manifests {
        _ if !change.is_copied => format!(
            "The lockfile's entry has a script of its own ({key}), which runs at install: {}",
            quoted(change.values.new.as_ref()?)
        ),
        Some(manifests) if manifests.into_iter().all(has_hook) => {
            format!("The lockfile's entry now lets the package's install script run ({key}).")
        }
        Some(_) => return None,
        None => {
            format!("The lockfile's entry says that the package has an install script ({key}).")
        }
    };
    Some(Finding::new(Rule::InstallHook, Severity::High, message))
}

/// `None` where both name a repository, since publishing respells its address.
fn mismatch(key: &str, field: &Field, in_archive: Option<&Field>) -> Option<Finding> {
    let key = quoted(key);
    let written = quoted(&field.text);
    let (severity, message) = match in_archive {
        Some(own)
            if own.effect == FieldEffect::Grant
                && names_a_place(&own.text)
                && names_a_place(&field.text) =>
        {
            return None;
        }
        Some(own) => (
            Severity::Medium,
            format!(
                "For {key} the lockfile's entry has \"{written}\", but the archive has \"{}\".",
                quoted(&own.text)
            ),
        ),
        None if field.kind == BUNDLED && field.effect == FieldEffect::Grant => (
            Severity::High,
            format!(
                "The archive lacks a package that the lockfile says it bundles ({key} {written}). npm downloads that one, and no rule checked it."
            ),
        ),
        None => (
            Severity::Medium,
            format!("For {key} the lockfile's entry has \"{written}\", and the archive nothing."),
        ),
    };
    Some(Finding::new(Rule::EntryMismatch, severity, message))
}

fn quoted(text: &str) -> String {
    text::shortened(&without_secrets(text), QUOTED_CHARACTERS)
}

/// `key: old → new`, without logins.
impl fmt::Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = match (&self.values.old, &self.values.new) {
            (Some(old), Some(new)) => format!("{old} → {new}"),
            (Some(old), None) => format!("no longer {old}"),
            (None, new) => new.clone().unwrap_or_default(),
        };
        out.write_str(&without_secrets(&format!("{}: {values}", self.key)))
    }
}
