//! `Cargo.lock`

use toml::Value;

use super::CARGO;
use crate::ecosystem::lockfile::tables::{named, packages, text_at};
use crate::ecosystem::lockfile::{Fit, LockFormat, LockText, Locked, Supplier};

pub const CARGO_LOCK: LockFormat = LockFormat {
    fit: |lockfile| {
        if lockfile.looks_like_toml() {
            Fit::Possible
        } else {
            Fit::No
        }
    },
    read,
};

fn read(lockfile: &LockText) -> Result<Vec<Locked>, String> {
    let root = lockfile.toml()?;
    Ok(packages(root).map(|package| entry(package, root)).collect())
}

fn entry(package: &Value, root: &Value) -> Locked {
    let locked = named(CARGO, package);
    let address = text_at(package, &["source"]);
    let source = match address {
        None => Supplier::Path,
        Some(address) if address.starts_with("git+") => Supplier::Git,
        Some(_) => Supplier::Registry,
    };
    let in_first_format = || {
        text_at(
            root,
            &[
                "metadata",
                &format!("checksum {} {} ({})", locked.name, locked.version, address?),
            ],
        )
    };
    let hash = text_at(package, &["checksum"])
        .or_else(in_first_format)
        .map(|hash| format!("sha256:{hash}"));
    locked.located(source, address).hashed(hash.as_deref())
}
