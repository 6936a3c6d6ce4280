//! A file's utility types: the aliases that, like `Omit`, have the members of a type that they are given.

use foldhash::HashMap;
use oxc_ast::ast::{Declaration, Program, Statement, TSType, TSTypeParameter};
use oxc_span::GetSpan;

/// A body is read again at each use. A longer one stays an ordinary alias.
const MOST_BODY_BYTES: u32 = 400;
const WRAPPERS: [&str; 6] = [
    "Omit",
    "Pick",
    "Partial",
    "Required",
    "Readonly",
    "NonNullable",
];

pub type Utilities<'p, 'a> = HashMap<&'a str, Utility<'p, 'a>>;

pub struct Utility<'p, 'a> {
    pub parameters: &'p [TSTypeParameter<'a>],
    pub body: &'p TSType<'a>,
}

pub fn of<'p, 'a>(program: &'p Program<'a>) -> Utilities<'p, 'a> {
    let utility = |statement: &'p Statement<'a>| {
        let declaration = match statement {
            Statement::ExportDeclaration(export) => &export.declaration,
            _ => statement.as_declaration()?,
        };
        let Declaration::TSTypeAliasDeclaration(alias) = declaration else {
            return None;
        };
        let utility = Utility {
            parameters: &alias.type_parameters.as_ref()?.params,
            body: &alias.type_annotation,
        };
        let is_short = utility.body.span().size() <= MOST_BODY_BYTES;
        (is_short && utility.passes_on(utility.body)).then_some((alias.id.name.as_str(), utility))
    };
    program.body.iter().filter_map(utility).collect()
}

impl Utility<'_, '_> {
    /// Whether this part of the body has the members of a parameter.
    fn passes_on(&self, part: &TSType<'_>) -> bool {
        match part {
            TSType::TSIntersectionType(all) => all.types.iter().any(|it| self.passes_on(it)),
            TSType::TSConstructorType(it) => self.passes_on(&it.return_type.type_annotation),
            TSType::TSMappedType(it) if let TSType::TSTypeOperatorType(keys) = &it.constraint => {
                self.passes_on(&keys.type_annotation)
            }
            TSType::TSTypeReference(reference) => {
                let name = reference.type_name.to_string();
                let first = reference
                    .type_arguments
                    .as_ref()
                    .and_then(|it| it.params.first());
                match first {
                    Some(first) => WRAPPERS.contains(&name.as_str()) && self.passes_on(first),
                    None => self
                        .parameters
                        .iter()
                        .any(|it| it.name.name == name.as_str()),
                }
            }
            _ => false,
        }
    }
}
