//! What a JavaScript module, or a file of declarations, exports. Its own names are the members of `Declared::LOCALS`.

mod common_js;
mod declarations;
mod values;

use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, Expression, ImportDeclaration,
    ImportDeclarationSpecifier, Program, Statement, TSModuleReference,
};
use oxc_span::{GetSpan, Span};

pub use values::required;

use crate::base::ranges::widened;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Visible};

/// Of namespaces and objects. What lies deeper counts as not seen.
const MOST_LEVELS: usize = 8;
const DEFAULT: &str = "default";

pub fn of(program: &Program<'_>) -> Declared {
    let reader = ExportReader { program, depth: 0 };
    let mut module = Declared::new("", DeclaredKind::Module, bytes(program.span));
    reader.read(
        &program.body,
        program.source_type.is_typescript_definition(),
        &mut module,
    );
    module
}

fn bytes(span: Span) -> std::ops::Range<usize> {
    widened(&(span.start..span.end))
}

#[derive(Clone, Copy)]
struct ExportReader<'p, 'a> {
    program: &'p Program<'a>,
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
                Statement::ExportNamedDeclaration(_)
                    | Statement::TSExportAssignment(_)
                    | Statement::ExportDefaultDeclaration(_)
            )
        };
        let exports_all = is_ambient && !body.iter().any(is_explicit);
        let mut locals =
            Declared::new(Declared::LOCALS, DeclaredKind::Module, 0..0).seen(Visible::Inside);
        for statement in body {
            match statement {
                Statement::ImportDeclaration(import) => locals.members.extend(imported(import)),
                Statement::TSImportEqualsDeclaration(import)
                    if let TSModuleReference::ExternalModuleReference(other) =
                        &import.module_reference =>
                {
                    locals.members.push(Declared::alias(
                        &import.id.name,
                        Reference::imported(&other.expression.value, None),
                        bytes(import.span),
                    ));
                }
                Statement::ExportDeclaration(export) => {
                    self.declare(&export.declaration, export.span, Some(module), &mut locals);
                }
                Statement::ExpressionStatement(alone) => {
                    self.follow_common_js(&alone.expression, module, &mut locals);
                }
                _ if let Some(declaration) = statement.as_declaration() => {
                    self.follow_initial_values(declaration, module, &mut locals);
                    self.declare(
                        declaration,
                        statement.span(),
                        exports_all.then_some(module),
                        &mut locals,
                    );
                }
                _ => self.export(statement, module, &mut locals),
            }
        }
        module.members.push(locals);
    }

    fn declare(
        self,
        declaration: &Declaration<'a>,
        span: Span,
        exporter: Option<&mut Declared>,
        locals: &mut Declared,
    ) {
        let declared = self.declarations(declaration, span);
        if let Some(module) = exporter {
            module.members.extend(declared.iter().map(|local| {
                Declared::alias(&local.name, Reference::local([&local.name]), bytes(span))
            }));
        }
        locals.members.extend(declared);
    }

    fn export(self, statement: &Statement<'a>, module: &mut Declared, locals: &mut Declared) {
        let whole = bytes(statement.span());
        match statement {
            Statement::ExportNamedDeclaration(export) => {
                let named = export.specifiers.iter();
                module.members.extend(named.map(|name| {
                    Declared::alias(
                        &name.exported.name(),
                        Reference::local([name.local.name().as_str()]),
                        bytes(name.span),
                    )
                }));
            }
            Statement::ExportFromDeclaration(export) => {
                let target = |name: &str| Reference::imported(&export.source.value, Some(name));
                module.members.extend(export.specifiers.iter().map(|name| {
                    Declared::alias(
                        &name.exported.name(),
                        target(&name.local.name()),
                        bytes(name.span),
                    )
                }));
            }
            Statement::ExportAllDeclaration(export) => {
                let target = Reference::imported(&export.source.value, None);
                module.members.push(match &export.exported {
                    Some(name) => Declared::alias(&name.name(), target, whole),
                    None => Declared::glob(target, whole),
                });
            }
            Statement::ExportDefaultDeclaration(export) => {
                module.members.push(match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                        self.function(DEFAULT, function, export.span)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                        self.class(DEFAULT, class, export.span)
                    }
                    other => self.value(DEFAULT, other.as_expression(), export.span),
                });
            }
            Statement::TSExportAssignment(export) => {
                self.export_whole(&export.expression, export.span, module, locals);
            }
            // It may be the wrapper that exports everything.
            Statement::IfStatement(branch) => {
                module.is_open |= self.mentions_exports(branch.span);
                // Builds for development and for production are chosen so.
                for block in [Some(&branch.consequent), branch.alternate.as_ref()]
                    .into_iter()
                    .flatten()
                {
                    if let Statement::BlockStatement(block) = block
                        && let [Statement::ExpressionStatement(alone)] = &block.body[..]
                    {
                        self.follow_common_js(&alone.expression, module, locals);
                    }
                }
            }
            _ => {}
        }
    }

    /// `module.exports = value`, `export = value`
    fn export_whole(
        self,
        value: &Expression<'a>,
        span: Span,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let whole = self.value("module.exports", Some(value), span);
        let target = Reference::local([&whole.name]);
        module.is_open |= whole.kind == DeclaredKind::Value;
        if !matches!(value, Expression::ObjectExpression(_)) && required(value).is_none() {
            module
                .members
                .push(Declared::alias(DEFAULT, target.clone(), bytes(span)));
        }
        module.members.push(Declared::glob(target, bytes(span)));
        locals.members.push(whole);
    }

    fn mentions_exports(self, span: Span) -> bool {
        span.source_text(self.program.source_text)
            .contains("exports")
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
