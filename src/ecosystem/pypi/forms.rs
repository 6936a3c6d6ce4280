//! `--no-binary` and `--only-binary`, which pip and uv take from their settings and from a requirements file.

use std::collections::HashSet;

use super::PYPI;
use crate::ecosystem::registry::Form;

pub const ALL_PACKAGES: &str = ":all:";
const NO_PACKAGES: &str = ":none:";

/// The packages that must come in each form.
#[derive(Debug, Default)]
pub struct FormRules {
    source: HashSet<String>,
    built: HashSet<String>,
    /// Whether `--no-binary :none:` has undone what the installer's settings say.
    is_reset: bool,
}

impl FormRules {
    /// As in pip, a later value overrides an earlier one, and only commas part the names.
    pub fn add(&mut self, form: Form, value: &str) {
        let (own, other) = match form {
            Form::Source => (&mut self.source, &mut self.built),
            Form::Built => (&mut self.built, &mut self.source),
            Form::Either => return,
        };
        for name in value.split(',').filter(|name| !name.is_empty()) {
            if name == NO_PACKAGES {
                own.clear();
                self.is_reset |= form == Form::Source;
            } else if name == ALL_PACKAGES {
                other.clear();
                *own = HashSet::from([ALL_PACKAGES.to_owned()]);
            } else {
                let name = PYPI.normal_name(name);
                other.remove(&name);
                own.insert(name);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.source.is_empty() && self.built.is_empty()
    }

    /// A rule for the name outranks one for all.
    pub fn form_of(&self, name: &str) -> Option<Form> {
        let ruled = [&PYPI.normal_name(name), ALL_PACKAGES]
            .into_iter()
            .find_map(|listed| {
                if self.built.contains(listed) {
                    Some(Form::Built)
                } else {
                    self.source.contains(listed).then_some(Form::Source)
                }
            });
        ruled.or(self.is_reset.then_some(Form::Either))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Form::{Built, Source};

    #[test]
    fn later_rules_and_names_win() {
        for (rules, form) in [
            (&[(Source, "a,My_Pkg")][..], Some(Source)),
            (&[(Source, "a my-pkg")], None),
            (&[(Source, ":all:"), (Built, "my-pkg")], Some(Built)),
            (&[(Built, ":all:"), (Source, "my-pkg")], Some(Source)),
            (&[(Source, "my-pkg"), (Built, ":all:")], Some(Built)),
            (&[(Source, ":all:,:none:")], Some(Form::Either)),
        ] {
            let mut all = FormRules::default();
            for &(form, value) in rules {
                all.add(form, value);
            }
            assert_eq!(all.form_of("my.pkg"), form, "{rules:?}");
        }
    }
}
