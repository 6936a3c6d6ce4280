//! The lockfiles in TOML: `Cargo.lock`, `uv.lock`, `poetry.lock` and `pylock.toml`.

use toml::{Table, Value};

use super::{Locked, Supplier};
use crate::ecosystem::manifest::Ecosystem;

pub fn parse(text: &str) -> Result<Vec<Locked>, String> {
    let root = Value::Table(text.parse::<Table>().map_err(|error| {
        let line = error.span().map_or(0, |span| {
            text.as_bytes()
                .iter()
                .take(span.start)
                .filter(|&&byte| byte == b'\n')
                .count()
        });
        format!("line {} is not valid TOML: {}", line + 1, error.message())
    })?);
    let packages = || list(&root, "package").chain(list(&root, "packages"));
    if root.get("package").is_some_and(Value::is_table)
        || root.get("project").is_some()
        || root
            .get("tool")
            .is_some_and(|_| root.get("lock-version").is_none())
    {
        return Err("this is a project's manifest, not its lockfile".to_owned());
    }
    let is_poetry = root.get("metadata").is_some_and(|metadata| {
        ["content-hash", "lock-version"]
            .iter()
            .any(|key| metadata.get(key).is_some())
    });
    let read: fn(&Value, &Value) -> Locked = match () {
        () if root.get("lock-version").is_some() => pylock,
        () if is_poetry || packages().any(|package| package.get("python-versions").is_some()) => {
            poetry
        }
        () if packages().any(|package| package.get("source").is_some_and(Value::is_table)) => uv,
        () => cargo,
    };
    if packages().any(|package| text_at(package, &["name"]).is_none()) {
        return Err("a package in it has no name".to_owned());
    }
    Ok(packages().map(|package| read(package, &root)).collect())
}

fn list<'a>(table: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    table
        .get(key)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
}

fn text_at<'a>(table: &'a Value, path: &[&str]) -> Option<&'a str> {
    path.iter()
        .try_fold(table, |table, key| table.get(key))?
        .as_str()
}

fn named(ecosystem: Ecosystem, package: &Value) -> Locked {
    let [name, version] =
        ["name", "version"].map(|key| text_at(package, &[key]).unwrap_or_default());
    Locked::new(ecosystem, name, version)
}

fn cargo(package: &Value, root: &Value) -> Locked {
    let locked = named(Ecosystem::Cargo, package);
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
    named(Ecosystem::Pypi, package)
        .located(
            source,
            with_file_hosts(address.and_then(Value::as_str), package).as_deref(),
        )
        .hashed(hashes)
}

/// The index, and the hosts that the files are said to lie on.
fn with_file_hosts(index: Option<&str>, package: &Value) -> Option<String> {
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
    (!places.is_empty()).then(|| places.join(" "))
}

fn poetry(package: &Value, root: &Value) -> Locked {
    let locked = named(Ecosystem::Pypi, package);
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
    let locked = named(Ecosystem::Pypi, package);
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
    let address = with_file_hosts(text_at(package, &["index"]), package);
    locked
        .located(Supplier::Registry, address.as_deref())
        .hashed(hashes.iter().map(String::as_str))
}
