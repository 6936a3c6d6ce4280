//! The ways to look at a file.

use std::fmt;

use crate::diff::Whitespace;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presentation {
    #[default]
    Raw,
    /// Each file in its view, and the members of inner archives as files.
    Readable,
}

/// All that decides which lines a file has, and which of them count as changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lens {
    pub whitespace: Whitespace,
    pub presentation: Presentation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Script,
    StyleSheet,
    Json,
    SourceMap,
    Listing,
    Hex,
}

impl View {
    /// As JSON and a file's heading have it.
    pub fn name(self) -> &'static str {
        match self {
            View::Script | View::StyleSheet | View::Json => "formatted",
            View::SourceMap => "sources",
            View::Listing => "listing",
            View::Hex => "hex",
        }
    }

    /// The extension whose grammar colours it.
    pub fn grammar(self) -> &'static str {
        match self {
            View::Script | View::SourceMap => "js",
            View::StyleSheet => "css",
            View::Json => "json",
            View::Listing | View::Hex => "txt",
        }
    }

    /// For when it shows no change, though the bytes differ.
    pub fn when_equal(self) -> &'static str {
        match self {
            View::Script => "only local names and layout changed",
            View::StyleSheet | View::Json | View::SourceMap => "only the layout changed",
            View::Listing => "the listing is the same; what changed is not in it",
            View::Hex => "what it holds is the same",
        }
    }
}

/// What a reader must know of it.
impl fmt::Display for View {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            View::Script => "minified; local names are those of the newer version",
            View::StyleSheet => "minified; laid out one declaration a line",
            View::Json => "written on one line; laid out one value a line",
            View::SourceMap => "source map; the sources that it embeds are shown",
            View::Listing => "its tables and strings are listed, which is not its code",
            View::Hex => "the bytes around the differences are shown",
        })
    }
}
