//! One language's table of what names mean, from `assets/names`. `assets/names/README.md` describes its keys.

mod prefilter;

use std::collections::BTreeMap;

use foldhash::HashMap;
use regex::bytes::Regex;
use serde::Deserialize;

use self::prefilter::FirstWords;
use super::uses::Sign;
use crate::base::text::pattern;

const CALL: &str = "()";
const ANY_MEMBER: &str = "*";
const ANY_OBJECT: &str = "?";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct NamesFile {
    separator: String,
    module_prefix: String,
    native_modules: Option<String>,
    parse_if: Vec<String>,
    common_methods: Vec<String>,
    same_members: Vec<String>,
    same_methods: Vec<String>,
    collectors: Vec<String>,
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

/// Names that are no use themselves, but lead to one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Helper {
    /// The environment as an object.
    Environment,
    /// Returns the module that its first argument names.
    Loader,
    /// Returns the member of its first argument that its second names.
    Getter,
    /// Returns its first argument, or something that does the same.
    Wrapper,
    /// Joins its arguments with slashes.
    PathJoin,
    /// The file's own folder, as a string.
    OwnFolder,
}

pub enum Meaning {
    /// Calling it is a use, if any constant argument fits the pattern or there is no pattern.
    Call(Sign, Option<Regex>),
    Helper(Helper),
}

/// A place in the tree of known names, such as `httpx.Client().post`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NameId(u16);

#[derive(Default)]
struct KnownName {
    written: String,
    meaning: Option<Meaning>,
    children: HashMap<String, NameId>,
}

pub struct Names {
    tree: Vec<KnownName>,
    file: NamesFile,
    native_modules: Option<Regex>,
    first_words: FirstWords,
    parse_if: Vec<Regex>,
}

impl Names {
    pub const GLOBALS: NameId = NameId(0);

    pub fn load(table: &str) -> Self {
        let mut file: NamesFile =
            toml::from_str(table).expect("the tests load every built-in table");
        let calls = std::mem::take(&mut file.calls);
        let calls_with = std::mem::take(&mut file.calls_with);
        let helpers = std::mem::take(&mut file.helpers);
        let aliases = std::mem::take(&mut file.aliases);
        let mut names = Names {
            tree: vec![KnownName::default()],
            native_modules: file.native_modules.as_deref().map(pattern),
            first_words: FirstWords::default(),
            parse_if: file.parse_if.iter().map(|source| pattern(source)).collect(),
            file,
        };
        for (sign, paths) in calls {
            names.define(&paths, || Meaning::Call(sign, None));
        }
        for CallsWith {
            sign,
            names: paths,
            argument,
        } in calls_with
        {
            let argument = pattern(&argument);
            names.define(&paths, || Meaning::Call(sign, Some(argument.clone())));
        }
        for (helper, paths) in helpers {
            names.define(&paths, || Meaning::Helper(helper));
        }
        for (aliases, target) in aliases {
            for alias in expanded(&aliases) {
                names.alias(&alias, &target);
            }
        }
        names.first_words = names.first_words();
        names
    }

    fn define(&mut self, paths: &[String], meaning: impl Fn() -> Meaning) {
        for path in paths.iter().flat_map(|path| expanded(path)) {
            let name = self.insert(&steps(&path));
            self.tree[usize::from(name.0)].meaning = Some(meaning());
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
                let written = format!("{}{separator}{step}", outer.written);

                self.tree.push(KnownName {
                    written,
                    ..KnownName::default()
                });
            }
        }
        name
    }

    fn known(&self, name: NameId) -> &KnownName {
        &self.tree[usize::from(name.0)]
    }

    fn child(&self, outer: NameId, step: &str) -> Option<NameId> {
        self.known(outer).children.get(step).copied()
    }

    pub fn global(&self, word: &str) -> Option<NameId> {
        self.child(Names::GLOBALS, word)
    }

    /// `node:fs/promises`, `os.path`
    pub fn module(&self, specifier: &str) -> Option<NameId> {
        let specifier = specifier
            .strip_prefix(&self.file.module_prefix)
            .unwrap_or(specifier);
        self.global(specifier).or_else(|| {
            specifier
                .split(['.', '/'])
                .try_fold(Names::GLOBALS, |outer, step| self.child(outer, step))
        })
    }

    pub fn is_native_module(&self, specifier: &str) -> bool {
        self.native_modules
            .as_ref()
            .is_some_and(|native| native.is_match(specifier.as_bytes()))
    }

    pub fn member(&self, outer: NameId, word: &str) -> Option<NameId> {
        self.child(outer, word)
            .or_else(|| self.child(outer, ANY_MEMBER))
    }

    pub fn method_of_any_object(&self, word: &str) -> Option<NameId> {
        self.child(self.global(ANY_OBJECT)?, word)
    }

    pub fn result(&self, callee: NameId) -> Option<NameId> {
        self.child(callee, CALL)
    }

    pub fn meaning(&self, name: NameId) -> Option<&Meaning> {
        self.known(name).meaning.as_ref()
    }

    pub fn helper(&self, name: NameId) -> Option<Helper> {
        match self.meaning(name)? {
            Meaning::Helper(helper) => Some(*helper),
            Meaning::Call(..) => None,
        }
    }

    pub fn written(&self, name: NameId) -> &str {
        self.known(name).written.trim_start_matches(ANY_OBJECT)
    }

    /// `module.default`, `function.call`
    pub fn is_same_member(&self, word: &str) -> bool {
        self.file.same_members.iter().any(|same| same == word)
    }

    /// `function.bind(…)`, `result.unwrap()`
    pub fn is_same_method(&self, word: &str) -> bool {
        self.file.same_methods.iter().any(|same| same == word)
    }

    /// `list.push(…)`
    pub fn is_collector(&self, word: &str) -> bool {
        self.file
            .collectors
            .iter()
            .any(|collector| collector == word)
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
