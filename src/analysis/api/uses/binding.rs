//! Binds the arguments of a call to the parameters of a signature, as Python does. The other languages need less.

use crate::base::text::counted;
use crate::code::syntax::{Arguments, Checking, Parameter, Passing, Signature, Type};

pub struct Binding<'s> {
    pub signature: &'s Signature,
    /// For each argument. `None` if only a rest parameter takes it, or nothing does.
    pub positional: Vec<Option<&'s Parameter>>,
    pub named: Vec<Option<&'s Parameter>>,
}

/// An error says what does not fit. A spread is taken to bring whatever is missing.
pub fn bind<'s>(arguments: &Arguments, signature: &'s Signature) -> Result<Binding<'s>, String> {
    let mut parameters = signature.positional();
    let positional: Vec<_> = arguments
        .positional
        .iter()
        .map(|_| parameters.next())
        .collect();
    let by_name = |name: &String| {
        signature
            .parameters
            .iter()
            .find(|it| it.has_keyword() && it.name == *name)
    };
    let binding = Binding {
        signature,
        positional,
        named: arguments.named.iter().map(by_name).collect(),
    };
    if signature.checking == Checking::Nothing {
        return Ok(binding);
    }
    if let (Some(count), Some(counts)) = (arguments.type_count, &signature.type_counts)
        && !counts.contains(&count)
    {
        return Err(format!("it is given {}", counted(count, "type argument")));
    }
    if binding.positional.contains(&None) && !signature.takes(Passing::MorePositions) {
        let most = counted(signature.positional().count(), "argument");
        return Err(format!(
            "it takes {most} by position, and is given {}",
            arguments.positional.len()
        ));
    }
    for (name, parameter) in arguments.named.iter().zip(&binding.named) {
        match parameter {
            None if !signature.takes(Passing::MoreNames) => {
                return Err(format!("it takes no {name}="));
            }
            Some(_) if binding.positional.contains(parameter) => {
                return Err(format!("{name} is given twice"));
            }
            _ => {}
        }
    }
    let may_be_spread = |it: &Parameter| {
        (arguments.has_spread && it.has_position())
            || (arguments.has_named_spread && it.has_keyword())
    };
    let missing = binding
        .omitted()
        .find(|it| it.is_required && !may_be_spread(it));
    missing.map_or(Ok(()), |it| Err(format!("{} is not given", it.name)))?;
    Ok(binding)
}

impl<'s> Binding<'s> {
    /// The type that the argument at this position must have.
    pub fn demand(&self, position: usize) -> Option<&'s Type> {
        let own = self.positional[position].map(|it| &it.demand);
        own.or_else(|| self.signature.rest_element())
    }

    pub fn omitted(&self) -> impl Iterator<Item = &'s Parameter> {
        let is_given = |it: &Parameter| {
            self.positional
                .iter()
                .chain(&self.named)
                .flatten()
                .any(|own| std::ptr::eq(*own, it))
        };
        self.signature
            .parameters
            .iter()
            .filter(move |it| !is_given(it))
    }
}
