//! One language's table of what names mean, from `assets/names`. `assets/names/README.md` describes its keys.

mod table;

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use regex::bytes::Regex;
use serde::Deserialize;

use self::table::NamesFile;
use super::sign::Sign;
use crate::base::text::pattern;

const CALL: &str = "()";
const ANY_MEMBER: &str = "*";
const ANY_OBJECT: &str = "?";
/// How a report writes that.
const SOMETHING: &str = "(…)";

/// Names that are no use themselves, but lead to one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Helper {
    /// The environment as an object.
    Environment,
    /// Returns the module that its first argument names.
    Loader,
    /// Holds the modules that are loaded already, by name.
    Modules,
    /// Runs that module on another thread.
    Worker,
    /// Returns the member of its first argument that its second names.
    Getter,
    /// Returns its first argument, or something that does the same.
    Wrapper,
    /// Calls one of its arguments with the others, perhaps on another thread.
    Runner,
    /// A method that returns its object.
    Builder,
    /// The same, and gives its arguments to the command that the object starts.
    Argument,
    /// Joins its arguments with slashes.
    PathJoin,
    /// Returns the folder of its argument.
    Parent,
    /// Returns its first argument as an address, from the folder of its second.
    Address,
    /// Returns the content of a file, which goes by the file's name. So what is read and run counts as imported.
    Reader,
    /// Takes in a file, from the folder of this one.
    Includer,
    /// The file's own folder, as a string.
    OwnFolder,
    /// The file's own path.
    OwnFile,
    /// Is, or returns, some path in a package.
    Resource,
    /// Returns the path of the module that its argument names.
    Locator,
    /// Finds modules by itself, and imports them.
    Scanner,
    /// The path of the running interpreter.
    Interpreter,
    /// A network call that writes to the path in its second argument.
    Download,
    /// A method that writes to the path which is its object.
    PathMethod,
}

/// Calling it is a use, if any constant argument fits the pattern or there is no pattern.
#[derive(Clone)]
pub struct TellingCall {
    pub sign: Sign,
    pub argument: Option<Arc<LazyPattern>>,
}

/// Most runs never need it, and are spared compiling it.
pub struct LazyPattern {
    source: String,
    compiled: OnceLock<Regex>,
}

impl LazyPattern {
    fn new(source: String) -> Self {
        LazyPattern {
            source,
            compiled: OnceLock::new(),
        }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled
            .get_or_init(|| pattern(&self.source))
            .is_match(text.as_bytes())
    }
}

/// What an identifier may mean, wherever it stands.
#[derive(Clone, Copy, Default)]
pub struct WordMeaning {
    pub global: Option<NameId>,
    pub method_of_any_object: Option<NameId>,
    pub role: WordRole,
}

/// As a member of any object.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum WordRole {
    #[default]
    Ordinary,
    /// `module.default`
    SameMember,
    /// `function.bind(…)`, `result.unwrap()`
    SameMethod,
    /// `list.push(…)`
    Collector,
}

/// A place in the tree of known names, such as `httpx.Client().post`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NameId(u16);

#[derive(Default)]
struct KnownName {
    written: String,
    call: Option<TellingCall>,
    helper: Option<Helper>,
    children: HashMap<String, NameId>,
}

pub struct Names {
    tree: Vec<KnownName>,
    file: NamesFile,
    native_modules: Option<LazyPattern>,
    words: HashMap<String, WordMeaning>,
}

impl Names {
    pub const GLOBALS: NameId = NameId(0);

    fn methods_of_any_object(&self) -> impl Iterator<Item = (&String, &NameId)> {
        self.global(ANY_OBJECT)
            .into_iter()
            .flat_map(|any| &self.known(any).children)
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
            .is_some_and(|native| native.is_match(specifier))
    }

    /// What a member of a path adds to it, as `parent` adds `..`. A method then adds its arguments.
    pub fn path_step(&self, member: &str) -> Option<&str> {
        self.file.path_members.get(member).map(String::as_str)
    }

    pub fn member(&self, outer: NameId, word: &str) -> Option<NameId> {
        self.child(outer, word)
            .or_else(|| self.child(outer, ANY_MEMBER))
    }

    pub fn word(&self, word: &str) -> WordMeaning {
        self.words.get(word).copied().unwrap_or_default()
    }

    pub fn result(&self, callee: NameId) -> Option<NameId> {
        self.child(callee, CALL)
    }

    pub fn call(&self, name: NameId) -> Option<&TellingCall> {
        self.known(name).call.as_ref()
    }

    pub fn helper(&self, name: NameId) -> Option<Helper> {
        self.known(name).helper
    }

    pub fn written(&self, name: NameId) -> &str {
        &self.known(name).written
    }
}
