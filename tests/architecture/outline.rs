//! Reads Rust source into the facts that the architecture tests judge.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Item, Pat, UseTree};

/// These join the rows together, or test them all, and stand outside every rule.
const OUTSIDE: [&str; 3] = ["lib", "main", "fuzz"];

/// From the crate's root, without `crate`.
pub type ModulePath = Vec<String>;

/// A path that some module imports or writes out.
pub struct Mention {
    pub module: ModulePath,
    /// Begins with `crate` if it leads into this crate, however it was written.
    pub path: Vec<String>,
}

impl Mention {
    pub fn in_this_crate(&self) -> Option<&[String]> {
        (self.path[0] == "crate").then(|| &self.path[1..])
    }
}

#[derive(Default)]
pub struct Outline {
    /// One for each file.
    pub modules: BTreeSet<ModulePath>,
    pub mentions: Vec<Mention>,
    pub tricks: BTreeSet<String>,
    test_modules: Vec<ModulePath>,
    /// Where each name that a `use` brings into a module comes from, both as paths from the root.
    imported: BTreeMap<Vec<String>, Vec<String>>,
}

impl Outline {
    pub fn of_src() -> Self {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut files = Vec::new();
        for path in rust_files(&src) {
            let source = fs::read_to_string(&path).unwrap();
            files.push((path.strip_prefix(&src).unwrap().to_owned(), source));
        }
        let outline = Outline::of(&files);
        assert!(!outline.mentions.is_empty(), "no source was read");
        outline
    }

    /// Takes each file's path under `src/`, and its source.
    pub fn of(files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> Self {
        let sources: BTreeMap<ModulePath, &str> = files
            .iter()
            .map(|(path, source)| (module_of(path.as_ref()), source.as_ref()))
            .filter(|(module, _)| !OUTSIDE.contains(&module[0].as_str()))
            .collect();
        let mut outline = Outline {
            modules: sources.keys().cloned().collect(),
            ..Outline::default()
        };
        for (module, source) in sources {
            let file =
                syn::parse_file(source).unwrap_or_else(|error| panic!("{module:?}: {error}"));
            Reader {
                outline: &mut outline,
                module,
                function: String::new(),
            }
            .visit_file(&file);
        }
        outline
    }

    pub fn is_in_tests(&self, module: &[String]) -> bool {
        self.test_modules
            .iter()
            .any(|tests| module.starts_with(tests))
    }

    /// The file that defines what `path` names, through any re-exports.
    pub fn home_of(&self, path: &[String]) -> ModulePath {
        let depth = (1..=path.len())
            .take_while(|&depth| self.modules.contains(&path[..depth]))
            .count();
        match path.get(..=depth).and_then(|name| self.imported.get(name)) {
            Some(origin) => self.home_of(&[origin, &path[depth + 1..]].concat()),
            None => path[..depth].to_vec(),
        }
    }
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

fn module_of(file: &Path) -> ModulePath {
    let stem = file.with_extension("");
    let names = stem.iter().map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| name != "mod").collect()
}

/// Walks one file.
struct Reader<'a> {
    outline: &'a mut Outline,
    module: ModulePath,
    /// The last one that began, to say where a trick is.
    function: String,
}

impl Reader<'_> {
    fn child(&self, name: &str) -> ModulePath {
        [&self.module[..], &[name.to_owned()]].concat()
    }

    fn mention(&self, written: &[String]) -> Mention {
        let is_relative = matches!(written[0].as_str(), "self" | "super")
            || self.outline.modules.contains(&self.child(&written[0]));
        let mut path = Vec::new();
        if is_relative {
            path.push("crate".to_owned());
            path.extend_from_slice(&self.module);
        }
        for name in written.iter().filter(|name| *name != "self") {
            if name == "super" {
                path.pop();
            } else {
                path.push(name.clone());
            }
        }
        Mention {
            module: self.module.clone(),
            path,
        }
    }

    /// A single name is local, or was counted where it was imported.
    fn note_path(&mut self, written: &[String]) {
        if written.len() > 1 {
            self.outline.mentions.push(self.mention(written));
        }
    }

    fn note_import(&mut self, written: &[String], alias: Option<String>) {
        let mention = self.mention(written);
        if let Some(origin @ [.., name]) = mention.in_this_crate() {
            let name = self.child(alias.as_ref().unwrap_or(name));
            self.outline.imported.insert(name, origin.to_vec());
        }
        self.outline.mentions.push(mention);
    }

    fn note_imports(&mut self, before: &[String], tree: &UseTree) {
        let and = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_imports(&and(&path.ident), &path.tree),
            UseTree::Name(name) => self.note_import(&and(&name.ident), None),
            UseTree::Rename(name) => {
                self.note_import(&and(&name.ident), Some(name.rename.to_string()));
            }
            UseTree::Glob(_) => self.outline.mentions.push(self.mention(before)),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.note_imports(before, tree);
                }
            }
        }
    }

    /// The arguments of macros and attributes have no syntax tree, so their paths are found token by token.
    fn note_paths_among(&mut self, mut tokens: Cursor<'_>) {
        let mut written = Vec::new();
        while let Some((_, rest)) = tokens.token_tree() {
            if let Some((inside, ..)) = tokens.any_group() {
                self.note_paths_among(inside);
            }
            written.extend(tokens.ident().map(|(name, _)| name.to_string()));
            let separator = after_colon(rest).and_then(after_colon);
            if separator.is_none() {
                self.note_path(&std::mem::take(&mut written));
            }
            tokens = separator.unwrap_or(rest);
        }
    }

    fn note_trick(&mut self, trick: &str) {
        let place = self.child(&self.function).join("::");
        self.outline.tricks.insert(format!("{place} has `{trick}`"));
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        if let Item::Use(item) = item {
            self.note_imports(&[], &item.tree);
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        if item.attrs.iter().any(is_cfg_test) {
            self.outline.test_modules.push(self.module.clone());
        }
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    /// `pub(in crate::x)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.function = signature.ident.to_string();
        visit::visit_signature(self, signature);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|part| part.ident.to_string());
        self.note_path(&names.collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.note_paths_among(TokenBuffer::new2(call.tokens.clone()).begin());
        visit::visit_macro(self, call);
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.note_paths_among(TokenBuffer::new2(list.tokens.clone()).begin());
        visit::visit_meta_list(self, list);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Match(choice) if matches!(&*choice.expr, Expr::Tuple(unit) if unit.elems.is_empty()) =>
            {
                self.note_trick("match ()");
            }
            Expr::Return(exit) if exit.expr.as_deref().is_some_and(is_assignment) => {
                self.note_trick("return x = y");
            }
            Expr::Assign(assignment)
                if is_tuple(&assignment.left) && is_tuple(&assignment.right) =>
            {
                self.note_trick("(a, b) = (x, y)");
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let pattern = match &local.pat {
            Pat::Type(typed) => &typed.pat,
            untyped => untyped,
        };
        // With an `else`, it tests several values at once, which is no trick.
        if let (Pat::Tuple(_), Some(value)) = (pattern, &local.init)
            && is_tuple(&value.expr)
            && value.diverge.is_none()
        {
            self.note_trick("let (a, b) = (x, y)");
        }
        visit::visit_local(self, local);
    }
}

fn after_colon(tokens: Cursor<'_>) -> Option<Cursor<'_>> {
    let (mark, rest) = tokens.punct()?;
    (mark.as_char() == ':').then_some(rest)
}

fn is_cfg_test(attribute: &syn::Attribute) -> bool {
    let condition = attribute.parse_args::<syn::Ident>();
    attribute.path().is_ident("cfg") && condition.is_ok_and(|condition| condition == "test")
}

fn is_tuple(expression: &Expr) -> bool {
    matches!(expression, Expr::Tuple(_))
}

fn is_assignment(expression: &Expr) -> bool {
    match expression {
        Expr::Assign(_) => true,
        Expr::Binary(binary) => matches!(
            binary.op,
            BinOp::AddAssign(_)
                | BinOp::SubAssign(_)
                | BinOp::MulAssign(_)
                | BinOp::DivAssign(_)
                | BinOp::RemAssign(_)
                | BinOp::BitAndAssign(_)
                | BinOp::BitOrAssign(_)
                | BinOp::BitXorAssign(_)
                | BinOp::ShlAssign(_)
                | BinOp::ShrAssign(_)
        ),
        _ => false,
    }
}
