//! Minified JavaScript, one statement a line, with the old version's local names replaced by the new one's.
//!
//! The output is the file's own tokens and comments, in order. Renaming never changes what a name refers to, so each
//! text is the same program as its file, and a diff of the two hides nothing that a diff of the files would show.

mod bindings;
mod breaks;
mod bundle;
mod lines;
mod matching;
mod naming;
mod spacing;
#[cfg(test)]
mod tests;

use self::bundle::Bundle;
use super::parse;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::base::text::Rendering;
use crate::code::program::Unparsed;

/// Each bundle is what `read` gave for that text.
pub fn format<'a>(texts: Pair<&'a str>, mut bundles: Pair<Bundle<'a>>) -> Pair<Rendering> {
    bundles.old.text = texts.old;
    bundles.new.text = texts.new;
    let partners = matching::partners(bundles.as_ref());
    let names = naming::names(bundles.as_ref(), &partners);
    Pair::from_fn(|side| bundles[side].print(&names[side]))
}

pub fn read<'a>(text: &'a str, path: &EntryPath) -> Result<Bundle<'a>, Unparsed> {
    parse::with_tokens(text, path, |program, tokens| {
        let (scopes, locals) = bindings::find(program, text);
        let bundle = lines::lay_out(text, tokens, breaks::find(program, tokens), &locals);
        Bundle { scopes, ..bundle }
    })
}
