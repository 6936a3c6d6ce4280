//! What a JavaScript module, or a file of declarations, exports. Its other names are the members of `Declared::LOCALS`.

mod common_js;
mod declarations;
mod type_reader;
mod types;
mod utilities;
mod values;

use oxc_ast::ast::{
    Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind, ExportSpecifier,
    Expression, ImportDeclaration, ImportDeclarationSpecifier, ImportOrExportKind, Program,
    Statement,
};
use oxc_span::{GetSpan, Span};

pub use values::is_interop_helper;

use self::utilities::Utilities;
use crate::base::ranges::widened;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term, Visible};

/// Of namespaces and objects. What lies deeper counts as not seen.
const MOST_LEVELS: usize = 8;
const DEFAULT: &str = "default";

pub fn of(program: &Program<'_>) -> Declared {
    let reader = ExportReader {
        program,
        utilities: &utilities::of(program),
        depth: 0,
    };
    let mut module = Declared::new("", DeclaredKind::Module, bytes(program.span));
    reader.read(
        &program.body,
        program.source_type.is_typescript_definition(),
        &mut module,
    );
    for member in &mut module.members {
        member.is_kept_from_globs = member.name == DEFAULT;
    }
    module.members.extend(referenced_files(program));
    module
}

/// `/// <reference path="…" />`
fn referenced_files(program: &Program<'_>) -> Vec<Declared> {
    let file = |span: Span| {
        let text = span.source_text(program.source_text).strip_prefix("///")?;
        let rest = text.trim_start().strip_prefix("<reference path")?;
        let path = rest.split(['"', '\'']).nth(1)?;
        Some(Declared {
            target: Some(Reference::imported(&format!("./{path}"), None)),
            ..Declared::new("", DeclaredKind::Inclusion, 0..0)
        })
    };
    program
        .comments
        .iter()
        .filter_map(|it| file(it.span))
        .collect()
}

fn bytes(span: Span) -> std::ops::Range<usize> {
    widened(&(span.start..span.end))
}

#[derive(Clone, Copy)]
struct ExportReader<'p, 'a> {
    program: &'p Program<'a>,
    utilities: &'p Utilities<'p, 'a>,
    depth: usize,
}

impl<'a> ExportReader<'_, 'a> {
    fn inner(self) -> Option<Self> {
        (self.depth < MOST_LEVELS).then_some(ExportReader {
            depth: self.depth + 1,
            ..self
        })
    }

    /// Among declarations, everything is exported unless something says what is.
    fn read(self, body: &[Statement<'a>], is_ambient: bool, module: &mut Declared) {
        let is_explicit = |statement: &Statement<'_>| {
            matches!(
                statement,
                Statement::ExportNamedDeclaration(_) | Statement::TSExportAssignment(_)
            ) || matches!(statement, Statement::ExportDefaultDeclaration(it) if it.declaration.is_expression())
        };
        let exports_all = is_ambient && !body.iter().any(is_explicit);
        let mut locals =
            Declared::new(Declared::LOCALS, DeclaredKind::Module, 0..0).seen(Visible::Inside);
        self.read_statements(body, exports_all, module, &mut locals);
        module.members.push(locals);
    }

    fn read_statements(
        self,
        body: &[Statement<'a>],
        exports_all: bool,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        for statement in body {
            match statement {
                Statement::ImportDeclaration(import) => locals.members.extend(imported(import)),
                Statement::TSImportEqualsDeclaration(_)
                    if let Some(import) = statement.as_declaration() =>
                {
                    locals
                        .members
                        .extend(self.declarations(import, statement.span()));
                }
                Statement::ExportDeclaration(export) => {
                    module
                        .members
                        .extend(self.declarations(&export.declaration, export.span));
                }
                Statement::ExpressionStatement(alone) => {
                    self.follow_common_js(&alone.expression, module, locals);
                }
                _ if let Some(declaration) = statement.as_declaration() => {
                    self.follow_initial_values(declaration, module, locals);
                    let is_shared = exports_all
                        || matches!(declaration, Declaration::TSExternalModuleDeclaration(_));
                    let owner = if is_shared {
                        &mut *module
                    } else {
                        &mut *locals
                    };
                    owner
                        .members
                        .extend(self.declarations(declaration, statement.span()));
                }
                _ => self.export(statement, module, locals),
            }
        }
    }

    fn export(self, statement: &Statement<'a>, module: &mut Declared, locals: &mut Declared) {
        let whole = bytes(statement.span());
        match statement {
            Statement::ExportNamedDeclaration(export) => {
                let named = export.specifiers.iter();
                module.members.extend(named.map(|name| {
                    exported(
                        Reference::local([name.local.name().as_str()]),
                        name,
                        export.export_kind,
                    )
                }));
            }
            Statement::ExportFromDeclaration(export) => {
                let target = |name: &str| Reference::imported(&export.source.value, Some(name));
                module.members.extend(
                    export
                        .specifiers
                        .iter()
                        .map(|name| exported(target(&name.local.name()), name, export.export_kind)),
                );
            }
            Statement::ExportAllDeclaration(export) => {
                let target = Reference::imported(&export.source.value, None);
                module.members.push(match &export.exported {
                    Some(name) => Declared::alias(&name.name(), target, whole),
                    None => Declared::glob(target, whole),
                });
            }
            Statement::ExportDefaultDeclaration(export) => {
                self.export_default(export, module, locals);
            }
            Statement::TSExportAssignment(export) => {
                self.export_whole(&export.expression, export.span, module, locals);
            }
            // Builds for development and for production are chosen so.
            Statement::IfStatement(branch) if let Some(inner) = self.inner() => {
                for block in [Some(&branch.consequent), branch.alternate.as_ref()]
                    .into_iter()
                    .flatten()
                {
                    inner.read_statements(std::slice::from_ref(block), false, module, locals);
                }
            }
            Statement::BlockStatement(block) if let Some(inner) = self.inner() => {
                inner.read_statements(&block.body, false, module, locals);
            }
            _ => self.note_unfollowed(statement.span(), module, locals),
        }
    }

    /// One with a name of its own is a local too.
    fn export_default(
        self,
        export: &ExportDefaultDeclaration<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let (own_name, declared) = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                (it.id.as_ref(), self.function(DEFAULT, it, export.span))
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                (it.id.as_ref(), self.class(DEFAULT, it, export.span))
            }
            other => (
                None,
                self.value(DEFAULT, other.as_expression(), export.span),
            ),
        };
        let Some(name) = own_name.map(|it| it.name.to_string()) else {
            return module.members.push(declared);
        };
        module.members.push(Declared::alias(
            DEFAULT,
            Reference::local([&name]),
            bytes(export.span),
        ));
        locals.members.push(Declared { name, ..declared });
    }

    /// `module.exports = value`, `export = value`
    fn export_whole(
        self,
        value: &Expression<'a>,
        span: Span,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let whole = self.value(Declared::WHOLE, Some(value), span);
        let target = Reference::local([&whole.name]);
        module.members.push(Declared::glob(target, bytes(span)));
        locals.members.push(whole);
    }
}

fn imported(import: &ImportDeclaration<'_>) -> Vec<Declared> {
    let declare = |specifier: &ImportDeclarationSpecifier<'_>| {
        let name = match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) => {
                Some(named.imported.name().as_str())
            }
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some(DEFAULT),
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
        };
        Declared::alias(
            &specifier.local().name,
            Reference::imported(&import.source.value, name),
            bytes(specifier.span()),
        )
    };
    import.specifiers.iter().flatten().map(declare).collect()
}

/// `kind` is that of the whole statement.
fn exported(target: Reference, name: &ExportSpecifier<'_>, kind: ImportOrExportKind) -> Declared {
    let mut terms = vec![Term::ExportOnly];
    terms.extend((kind.is_type() || name.export_kind.is_type()).then_some(Term::TypeOnly));
    Declared {
        terms,
        ..Declared::alias(&name.exported.name(), target, bytes(name.span))
    }
}
