//! What an imported function lets a program do.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::code::program::Sign;

static SIGNS: LazyLock<HashMap<String, Sign>> = LazyLock::new(|| {
    let table: HashMap<Sign, Vec<String>> =
        toml::from_str(include_str!("../../../assets/names/native.toml"))
            .expect("the tests load every built-in table");
    let named =
        |(sign, names): (Sign, Vec<String>)| names.into_iter().map(move |name| (name, sign));
    table.into_iter().flat_map(named).collect()
});

/// Mach-O puts `_` before a name, WebAssembly its module, and Windows has an `A` and a `W` of most.
pub fn sign_of(import: &str) -> Option<Sign> {
    let name = import.rsplit('.').next()?.trim_start_matches('_');
    SIGNS
        .get(name)
        .or_else(|| SIGNS.get(name.strip_suffix(['A', 'W'])?))
        .copied()
}
