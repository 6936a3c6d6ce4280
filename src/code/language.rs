//! Which language a file is in, as far as comments and strings go.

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
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "py" | "pyi" | "pyw" | "pyx" | "pxd" | "pth" | "gyp" | "gypi" => Language::Python,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Language::JavaScript,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "hh" | "m" | "mm" | "cu" | "cs" | "java"
            | "kt" | "scala" | "groovy" | "gradle" | "swift" | "dart" | "php" | "zig" | "sol" => {
                Language::CLike
            }
            "rb" | "rake" | "gemspec" | "pl" | "pm" | "sh" | "bash" | "zsh" | "ksh" | "csh"
            | "command" | "fish" | "ps1" | "psm1" | "r" | "ex" | "exs" | "jl" | "cmake" | "mk" => {
                Language::HashCommented
            }
            "vue" | "svelte" | "lua" | "bat" | "cmd" | "vbs" | "hs" | "erl" | "f" | "f90" | "s"
            | "asm" | "start" => Language::Other,
            _ => return None,
        })
    }

    pub(super) fn of_shebang(shebang: &str) -> Self {
        if shebang.contains("python") {
            Language::Python
        } else if shebang.contains("node") {
            Language::JavaScript
        } else {
            Language::HashCommented
        }
    }
}
