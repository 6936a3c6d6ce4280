//! Which language a file is in, as far as comments and strings go.

use crate::base::path::EntryPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Rust,
    Go,
    /// Any other with `//` and `/* */`.
    CLike,
    /// Any other with `#`: Ruby, Perl, the shells.
    HashCommented,
    /// Code whose comments are not known.
    Other,
}

impl Language {
    /// `None` if the file is not code.
    pub fn of(path: &EntryPath, first_line: &str) -> Option<Self> {
        Some(match path.extension().as_str() {
            "py" | "pyi" | "pyw" | "pyx" | "pxd" | "pth" | "gyp" => Language::Python,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Language::JavaScript,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "hh" | "m" | "mm" | "cu" | "cs" | "java"
            | "kt" | "scala" | "groovy" | "gradle" | "swift" | "dart" | "php" | "zig" | "sol" => {
                Language::CLike
            }
            "rb" | "rake" | "gemspec" | "pl" | "pm" | "sh" | "bash" | "zsh" | "fish" | "ps1"
            | "psm1" | "r" | "ex" | "exs" | "jl" | "cmake" | "mk" => Language::HashCommented,
            "vue" | "svelte" | "lua" | "bat" | "cmd" | "vbs" | "hs" | "erl" | "f" | "f90" | "s"
            | "asm" => Language::Other,
            _ => match first_line.strip_prefix("#!")? {
                command if command.contains("python") => Language::Python,
                command if command.contains("node") => Language::JavaScript,
                _ => Language::HashCommented,
            },
        })
    }
}
