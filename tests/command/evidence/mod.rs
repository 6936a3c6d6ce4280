//! A release against its repository and against advisories. Both are local, or on loopback.

mod advisories;
mod repository;

use serde_json::{Value, json};

use crate::support::registry::Registry;
use crate::support::*;

const SIDES: &str = "./old.tgz ./new.tgz";

fn release(sandbox: &Sandbox, side: &str, fields: &str, files: Files) {
    let version = if side == "old" { "1.0.0" } else { "1.1.0" };
    sandbox.write(
        &format!("{side}.tgz"),
        npm_tarball("demo", version, fields, files),
    );
}
