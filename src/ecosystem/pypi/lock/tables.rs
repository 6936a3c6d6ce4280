//! `uv.lock`, `poetry.lock` and `pylock.toml`

use toml::Value;

use crate::ecosystem::lockfile::tables::{list, named, packages, text_at};
use crate::ecosystem::lockfile::{Fit, LockFormat, LockText, Locked, Supplier};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    fit: |lockfile| {
        Fit::certain_if(
            lockfile.looks_like_toml()
                && lockfile
                    .toml()
                    .is_ok_and(|root| entry_reader(root).is_some()),
        )
    },
    read,
};

fn read(lockfile: &LockText) -> Result<Vec<Locked>, String> {
    let root = lockfile.toml()?;
    let read_entry = entry_reader(root).ok_or("this is no Python lockfile")?;
    Ok(packages(root)
        .map(|package| read_entry(package, root))
        .collect())
}

/// Takes a package's table and the whole file.
type EntryReader = fn(&Value, &Value) -> Locked;

fn entry_reader(root: &Value) -> Option<EntryReader> {
    let has_metadata = |key| {
        root.get("metadata")
            .is_some_and(|metadata| metadata.get(key).is_some())
    };
    if root.get("lock-version").is_some() {
        Some(pylock)
    } else if has_metadata("content-hash")
        || has_metadata("lock-version")
        || packages(root).any(|package| package.get("python-versions").is_some())
    {
        Some(poetry)
    } else if packages(root).any(|package| package.get("source").is_some_and(Value::is_table)) {
        Some(uv)
    } else {
        None
    }
}

fn archives(package: &Value) -> impl Iterator<Item = &Value> {
    package
        .get("sdist")
        .into_iter()
        .chain(list(package, "wheels"))
}

fn uv(package: &Value, _: &Value) -> Locked {
    let (kind, address) = package
        .get("source")
        .and_then(Value::as_table)
        .and_then(|source| source.iter().next())
        .unzip();
    let source = match kind.map(String::as_str) {
        Some("registry") => Supplier::Registry,
        Some("git") => Supplier::Git,
        Some("url" | "subdirectory") => Supplier::Url,
        _ => Supplier::Path,
    };
    let hashes = archives(package).filter_map(|archive| text_at(archive, &["hash"]));
    let addresses = with_file_hosts(address.and_then(Value::as_str), package);
    Locked {
        source,
        addresses,
        ..named(PYPI, package)
    }
    .hashed(hashes)
}

/// The index, and the hosts that the files are said to lie on.
fn with_file_hosts(index: Option<&str>, package: &Value) -> Vec<String> {
    let origin = |archive| {
        Some(
            url::Url::parse(text_at(archive, &["url"])?)
                .ok()?
                .origin()
                .ascii_serialization(),
        )
    };
    let mut places: Vec<String> = index
        .map(str::to_owned)
        .into_iter()
        .chain(archives(package).filter_map(origin))
        .collect();
    places.dedup();
    places
}

fn poetry(package: &Value, root: &Value) -> Locked {
    let locked = named(PYPI, package);
    let source = match text_at(package, &["source", "type"]) {
        None | Some("legacy") => Supplier::Registry,
        Some("git") => Supplier::Git,
        Some("url") => Supplier::Url,
        Some(_) => Supplier::Path,
    };
    let address = text_at(package, &["source", "resolved_reference"])
        .or(text_at(package, &["source", "url"]));
    let in_first_format = root
        .get("metadata")
        .and_then(|metadata| metadata.get("files"))
        .map(|files| list(files, &locked.name));
    let hashes = list(package, "files")
        .chain(in_first_format.into_iter().flatten())
        .filter_map(|file| text_at(file, &["hash"]));
    locked.located(source, address).hashed(hashes)
}

fn pylock(package: &Value, _: &Value) -> Locked {
    let locked = named(PYPI, package);
    for (table, source) in [
        ("vcs", Supplier::Git),
        ("directory", Supplier::Path),
        ("archive", Supplier::Url),
    ] {
        if package.get(table).is_some() {
            return locked.located(
                source,
                ["commit-id", "url", "path"]
                    .into_iter()
                    .find_map(|key| text_at(package, &[table, key])),
            );
        }
    }
    let tables = archives(package)
        .filter_map(|archive| archive.get("hashes")?.as_table())
        .flatten();
    let hashes: Vec<String> = tables
        .filter_map(|(name, digest)| Some(format!("{name}:{}", digest.as_str()?)))
        .collect();
    let addresses = with_file_hosts(text_at(package, &["index"]), package);
    Locked {
        addresses,
        ..locked
    }
    .hashed(hashes.iter().map(String::as_str))
}
