use std::sync::LazyLock;

use super::program::{Frontend, Names, Unparsed};

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/rust.toml"))),
    stack_bytes: |_| Ok(0),
    lower: |_, _, _| Err(Unparsed::Invalid),
    locate: |_, _| Vec::new(),
};
