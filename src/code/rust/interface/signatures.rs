//! What a caller of a function, or a user of a generic item, must agree with.

use ra_ap_syntax::ast::{self, HasGenericArgs, HasGenericParams, HasName, HasTypeBounds};
use ra_ap_syntax::{AstNode, SyntaxNode};

use crate::code::rust::uses::words;
use crate::code::syntax::{
    Checking, Generic, GenericKind, Parameter, Passing, Signature, Term, Type, one_line,
};

/// What names mean in the types of one item.
pub struct TypeReader {
    /// Its own generic types, and those of the block around it.
    generics: Vec<String>,
}

impl TypeReader {
    pub fn at(item: &SyntaxNode) -> Self {
        let holders = item.ancestors().filter_map(ast::AnyHasGenericParams::cast);
        let generics = holders
            .flat_map(|it| generics(&it))
            .map(|it| it.name)
            .collect();
        TypeReader { generics }
    }

    pub fn signature(&self, function: &ast::Fn) -> Option<Signature> {
        let list = function.param_list()?;
        let parameter = |written: ast::Param| {
            let name = written.pat().map(|it| it.to_string()).unwrap_or_default();
            let passing = match written.dotdotdot_token() {
                Some(_) => Passing::MorePositions,
                None => Passing::ByPosition,
            };
            Parameter {
                demand: self.read(written.ty()),
                ..Parameter::new(&one_line(name.trim_start_matches("mut ")), passing)
            }
        };
        let result = function.ret_type().and_then(|result| result.ty());
        let arrow = result.as_ref().map(|it| format!(" -> {it}"));
        let future = result.as_ref().and_then(future_output);
        Some(Signature {
            type_counts: None,
            text: one_line(&format!("{list}{}", arrow.unwrap_or_default())),
            parameters: list.params().map(parameter).collect(),
            is_async: function.async_token().is_some() || future.is_some(),
            result: match future.or(result) {
                None => Type::named("()", Vec::new()),
                Some(ast::Type::ImplTraitType(opaque)) => {
                    Type::named("impl", self.traits(opaque.type_bound_list()))
                }
                named => self.read(named),
            },
            checking: Checking::Names,
        })
    }

    /// Without lifetimes.
    pub fn read(&self, written: Option<ast::Type>) -> Type {
        self.within(written, Type::MOST_LEVELS)
    }

    fn within(&self, written: Option<ast::Type>, levels: usize) -> Type {
        let (Some(written), Some(levels)) = (written, levels.checked_sub(1)) else {
            return Type::Unknown;
        };
        let around = |name: &str, inner| Type::named(name, vec![self.within(inner, levels)]);
        match written {
            ast::Type::PathType(named) => self.path(named.path(), levels).unwrap_or_default(),
            ast::Type::ParenType(it) => self.within(it.ty(), levels),
            ast::Type::RefType(it) => around(it.mut_token().map_or("&", |_| "&mut"), it.ty()),
            ast::Type::PtrType(it) => around(it.mut_token().map_or("*const", |_| "*mut"), it.ty()),
            ast::Type::SliceType(it) => around("[]", it.ty()),
            ast::Type::ArrayType(it) => around("[;]", it.ty()),
            ast::Type::TupleType(it) => Type::named(
                "()",
                it.fields()
                    .map(|it| self.within(Some(it), levels))
                    .collect(),
            ),
            ast::Type::DynTraitType(it) => {
                let first = it
                    .type_bound_list()
                    .and_then(|it| it.bounds().find_map(|it| it.ty()));
                self.within(first, levels)
            }
            _ => Type::Unknown,
        }
    }

    fn path(&self, path: Option<ast::Path>, levels: usize) -> Option<Type> {
        let path = path?;
        let words = words(&path);
        let first = path
            .first_segment()
            .filter(|it| it.type_anchor().is_none())?;
        if first.self_type_token().is_some() {
            return (words.len() == 1).then_some(Type::Receiver);
        }
        let listed = path.segment()?.generic_arg_list();
        let arguments = listed.iter().flat_map(ast::GenericArgList::generic_args);
        let arguments = arguments.filter_map(|it| match it {
            ast::GenericArg::TypeArg(it) => Some(self.within(it.ty(), levels)),
            ast::GenericArg::ConstArg(_) => Some(Type::Unknown),
            ast::GenericArg::LifetimeArg(_) | ast::GenericArg::AssocTypeArg(_) => None,
        });
        let arguments = arguments.collect();
        (!self.generics.contains(words.first()?)).then_some(Type::Named {
            path: words,
            arguments,
        })
    }

    fn traits(&self, bounds: Option<ast::TypeBoundList>) -> Vec<Type> {
        let all = bounds.iter().flat_map(ast::TypeBoundList::bounds);
        all.filter_map(|it| it.ty())
            .map(|it| self.read(Some(it)))
            .collect()
    }
}

/// The `T` of `impl Future<Output = T>`, which is what an `async fn` would return.
fn future_output(result: &ast::Type) -> Option<ast::Type> {
    let ast::Type::ImplTraitType(opaque) = result else {
        return None;
    };
    let mut segments = opaque
        .syntax()
        .descendants()
        .filter_map(ast::PathSegment::cast);
    let future = segments.find(|it| it.name_ref().is_some_and(|it| it.text() == "Future"))?;
    future
        .syntax()
        .descendants()
        .find_map(ast::AssocTypeArg::cast)?
        .ty()
}

pub fn function_terms(function: &ast::Fn) -> Vec<Term> {
    let mut terms = Vec::new();
    terms.extend(function.const_token().map(|_| Term::Const));
    terms.extend(function.unsafe_token().map(|_| Term::Unsafe));
    let abi = function.abi().map(|it| it.to_string());
    let abi = abi.as_deref().map(|it| it.split('"').nth(1).unwrap_or("C"));
    terms.extend(
        abi.filter(|it| *it != "Rust")
            .map(|it| Term::Abi(it.to_owned())),
    );
    let receiver = function.param_list().and_then(|it| it.self_param());
    terms.extend(receiver.map(|own| {
        let written = own.ty().map(|it| it.to_string());
        Term::Receiver(match (written, own.amp_token(), own.mut_token()) {
            (Some(written), ..) => one_line(&written).replace("Self", "self"),
            (None, None, _) => "self".to_owned(),
            (None, Some(_), None) => "&self".to_owned(),
            (None, Some(_), Some(_)) => "&mut self".to_owned(),
        })
    }));
    terms
}

/// Its generic parameters, and the traits that they must have.
pub fn generic_terms(item: &SyntaxNode) -> Vec<Term> {
    let Some(item) = ast::AnyHasGenericParams::cast(item.clone()) else {
        return Vec::new();
    };
    let all = generics(&item);
    let mut terms = Vec::new();
    let types = all.iter().filter(|it| it.kind == GenericKind::Type);
    for (position, generic) in types.enumerate() {
        let bounds = bounds_on(&item, &generic.name).into_iter();
        terms.extend(bounds.filter_map(|mut path| Some(Term::Bound(position, path.pop()?))));
    }
    terms.push(Term::Generics(all));
    terms
}

/// The traits that follow a name and a colon, in the item's generics or after `where`.
pub fn bounds_on(item: &impl HasGenericParams, name: &str) -> Vec<Vec<String>> {
    let listed = item
        .generic_param_list()
        .into_iter()
        .flat_map(|it| it.syntax().children());
    let own = listed
        .filter_map(ast::TypeParam::cast)
        .filter(|it| it.name().is_some_and(|it| it.text() == name));
    let clauses = item
        .where_clause()
        .into_iter()
        .flat_map(|it| it.predicates());
    let clauses = clauses.filter(|it| it.ty().is_some_and(|it| it.syntax().text() == name));
    let lists = own
        .map(|it| it.type_bound_list())
        .chain(clauses.map(|it| it.type_bound_list()));
    lists.flat_map(trait_paths).collect()
}

pub fn trait_paths(bounds: Option<ast::TypeBoundList>) -> Vec<Vec<String>> {
    let all = bounds.iter().flat_map(ast::TypeBoundList::bounds);
    let required = all.filter(|it| it.question_mark_token().is_none());
    let paths = required.filter_map(|it| it.syntax().descendants().find_map(ast::Path::cast));
    paths.map(|it| words(&it)).collect()
}

pub fn generics(item: &impl HasGenericParams) -> Vec<Generic> {
    let listed = item
        .generic_param_list()
        .into_iter()
        .flat_map(|it| it.generic_params());
    let generic = |written: ast::GenericParam| {
        let (kind, name, has_default) = match written {
            ast::GenericParam::LifetimeParam(it) => {
                (GenericKind::Lifetime, it.lifetime()?.to_string(), false)
            }
            ast::GenericParam::TypeParam(it) => (
                GenericKind::Type,
                it.name()?.to_string(),
                it.eq_token().is_some(),
            ),
            ast::GenericParam::ConstParam(it) => (
                GenericKind::Const,
                it.name()?.to_string(),
                it.eq_token().is_some(),
            ),
        };
        Some(Generic {
            name,
            kind,
            default: has_default.then_some(Type::Unknown),
        })
    };
    listed.filter_map(generic).collect()
}
