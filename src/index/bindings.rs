//! What a name at the top of a file stands for.

use foldhash::HashSet;

use super::files::{FileId, Index};
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Reference};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    /// The file does not bind it, though the modules whose names it all imports may.
    Unbound {
        globs: Vec<Binding>,
    },
    /// It comes from another package.
    Outside(Reference),
    Defined {
        file: FileId,
        name: String,
    },
    /// A path that starts in this module, and was not followed.
    Inside {
        file: FileId,
        path: Vec<String>,
    },
}

impl<'a> Index<'a> {
    /// Follows imports to the definition. `None` if that cannot be told.
    pub fn binding(self, mut file: FileId, mut name: &'a str) -> Option<Binding> {
        let mut tried = HashSet::default();
        loop {
            tried.insert(file);
            let language = self.files.language(file)?;
            let module = self.interface(file, language)?.ok()?;
            let members = || top_level(module).filter(|it| !it.bytes.is_empty());
            let own: Vec<&Declared> = members().filter(|it| it.name == name).collect();
            let target = match own[..] {
                [] => {
                    let globs = members().filter(|it| it.kind == DeclaredKind::Glob);
                    let globs =
                        globs.filter_map(|it| Some(self.outside(file, it.target.as_ref()?)));
                    return Some(Binding::Unbound {
                        globs: globs.collect(),
                    });
                }
                [only] if is_import(only, language) => only.target.as_ref()?,
                _ => {
                    return Some(Binding::Defined {
                        file,
                        name: name.to_owned(),
                    });
                }
            };
            match (self.imported_module(file, target), &target.path[..]) {
                (Some(next), [member]) if !tried.contains(&next) => {
                    file = next;
                    name = member;
                }
                _ => return Some(self.outside(file, target)),
            }
        }
    }

    fn imported_module(self, file: FileId, target: &Reference) -> Option<FileId> {
        let language = self.files.language(file)?;
        self.resolve(self.path(file), language, target.module.as_ref()?)
            .module()
    }

    /// In a form that means the same in every file.
    fn outside(self, file: FileId, target: &Reference) -> Binding {
        let is_relative = match &target.module {
            Some(specifier) => specifier.starts_with('.'),
            None => target
                .path
                .first()
                .is_some_and(|it| it == "self" || it == "super"),
        };
        let path = target.path.clone();
        match self.imported_module(file, target) {
            Some(file) => Binding::Inside { file, path },
            None if is_relative => Binding::Inside { file, path },
            None => Binding::Outside(target.clone()),
        }
    }
}

/// With a JavaScript module's locals, and without the exports that only name one of those.
fn top_level(module: &Declared) -> impl Iterator<Item = &Declared> {
    let locals = module
        .members
        .iter()
        .find(|it| it.name == Declared::LOCALS && it.kind == DeclaredKind::Module);
    let names_local = move |it: &Declared| {
        locals.is_some() && it.target.as_ref().is_some_and(|it| it.module.is_none())
    };
    let own = module.members.iter().filter(move |it| !names_local(it));
    let locals = locals.into_iter().flat_map(|it| &it.members);
    own.chain(locals.filter(|it| it.kind != DeclaredKind::Implementation))
}

fn is_import(declared: &Declared, language: Language) -> bool {
    let names_module = declared
        .target
        .as_ref()
        .is_some_and(|it| it.module.is_some());
    declared.kind == DeclaredKind::Alias && (names_module || language == Language::Rust)
}
