//! Builds the tree of names from its file.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;

use super::{
    ANY_OBJECT, CALL, Helper, KnownName, LazyPattern, NameId, Names, SOMETHING, TellingCall,
    WordMeaning, WordRole,
};
use crate::code::program::sign::Sign;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct NamesFile {
    separator: String,
    pub module_prefix: String,
    native_modules: Option<String>,
    same_members: Vec<String>,
    same_methods: Vec<String>,
    collectors: Vec<String>,
    pub path_members: BTreeMap<String, String>,
    calls: BTreeMap<Sign, Vec<String>>,
    calls_with: Vec<CallsWith>,
    helpers: BTreeMap<Helper, Vec<String>>,
    aliases: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CallsWith {
    sign: Sign,
    names: Vec<String>,
    argument: String,
}

impl Names {
    pub fn load(table: &str) -> Self {
        let mut file: NamesFile =
            toml::from_str(table).expect("the tests load every built-in table");
        let calls = std::mem::take(&mut file.calls);
        let calls_with = std::mem::take(&mut file.calls_with);
        let helpers = std::mem::take(&mut file.helpers);
        let aliases = std::mem::take(&mut file.aliases);
        let mut names = Names {
            tree: vec![KnownName::default()],
            native_modules: file.native_modules.take().map(LazyPattern::new),
            words: HashMap::default(),
            file,
        };
        for (sign, paths) in calls {
            names.define(&paths, |known| {
                known.call = Some(TellingCall {
                    sign,
                    argument: None,
                });
            });
        }
        for CallsWith {
            sign,
            names: paths,
            argument,
        } in calls_with
        {
            let call = TellingCall {
                sign,
                argument: Some(Arc::new(LazyPattern::new(argument))),
            };
            names.define(&paths, |known| known.call = Some(call.clone()));
        }
        for (helper, paths) in helpers {
            names.define(&paths, |known| known.helper = Some(helper));
        }
        for (aliases, target) in aliases {
            for alias in expanded(&aliases) {
                names.alias(&alias, &target);
            }
        }
        names.words = names.word_meanings();
        names
    }

    fn word_meanings(&self) -> HashMap<String, WordMeaning> {
        let mut words: HashMap<String, WordMeaning> = HashMap::default();
        for (word, &name) in &self.known(Names::GLOBALS).children {
            words.entry(word.clone()).or_default().global = Some(name);
        }
        for (word, &name) in self.methods_of_any_object() {
            words.entry(word.clone()).or_default().method_of_any_object = Some(name);
        }
        for (role, listed) in [
            (WordRole::SameMember, &self.file.same_members),
            (WordRole::SameMethod, &self.file.same_methods),
            (WordRole::Collector, &self.file.collectors),
        ] {
            for word in listed {
                words.entry(word.clone()).or_default().role = role;
            }
        }
        words
    }

    fn define(&mut self, paths: &[String], set: impl Fn(&mut KnownName)) {
        for path in paths.iter().flat_map(|path| expanded(path)) {
            let name = self.insert(&steps(&path));
            set(&mut self.tree[usize::from(name.0)]);
        }
    }

    fn alias(&mut self, alias: &str, target: &str) {
        let target = self.insert(&steps(target));
        if let Some((last, outer)) = steps(alias).split_last() {
            let outer = self.insert(outer);
            self.tree[usize::from(outer.0)]
                .children
                .insert((*last).to_owned(), target);
        }
    }

    fn insert(&mut self, steps: &[&str]) -> NameId {
        let mut name = Names::GLOBALS;
        for &step in steps {
            let fresh = NameId(self.tree.len() as u16);
            let outer = &mut self.tree[usize::from(name.0)];
            name = *outer.children.entry(step.to_owned()).or_insert(fresh);
            if name == fresh {
                let separator = if step == CALL || outer.written.is_empty() {
                    ""
                } else {
                    &self.file.separator
                };
                let step = if step == ANY_OBJECT { SOMETHING } else { step };
                let written = format!("{}{separator}{step}", outer.written);

                self.tree.push(KnownName {
                    written,
                    ..KnownName::default()
                });
            }
        }
        name
    }
}

/// `a.b().c` as `a`, `b`, `()` and `c`.
fn steps(path: &str) -> Vec<&str> {
    let parts = path
        .split('.')
        .flat_map(|part| match part.strip_suffix(CALL) {
            Some(called) => [called, CALL],
            None => [part, ""],
        });
    parts.filter(|step| !step.is_empty()).collect()
}

/// `{a,b}.c` as `a.c` and `b.c`.
fn expanded(path: &str) -> Vec<String> {
    let Some((before, (choices, after))) = path
        .split_once('{')
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![path.to_owned()];
    };
    choices
        .split(',')
        .flat_map(|choice| expanded(&format!("{before}{}{after}", choice.trim())))
        .collect()
}
