//! Who asks for what, in the lockfiles of Python's installers.

use std::collections::HashMap;

use serde_json::Value;

use crate::ecosystem::lockfile::tree::{KEY_SEPARATOR, items, members};
use crate::ecosystem::lockfile::{
    ByName, LockEntry, LockText, Locked, Lockfile, Needs, PackagePart, Purpose, Supplier,
};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::requirement::Requirement;

/// Where a `pyproject.toml` has one list of dependencies, and where it has a table of such lists.
const LISTS: [(&str, Purpose); 4] = [
    ("/project/dependencies", Purpose::Runtime),
    ("/tool/poetry/dependencies", Purpose::Runtime),
    ("/tool/poetry/dev-dependencies", Purpose::Development),
    ("/tool/uv/dev-dependencies", Purpose::Development),
];
const GROUPS: [(&str, Purpose); 4] = [
    ("/project/optional-dependencies", Purpose::Runtime),
    ("/dependency-groups", Purpose::Development),
    ("/tool/pdm/dev-dependencies", Purpose::Development),
    (POETRY_GROUPS, Purpose::Development),
];
const POETRY_GROUPS: &str = "/tool/poetry/group";
/// What poetry and pdm call the project's ordinary dependencies.
const RUNTIME_GROUPS: [&str; 2] = ["main", "default"];

/// The entries that a list asks for: of requirements, of tables with a name, or the keys of one table.
fn wanted<'a>(list: &Value, read: &'a Lockfile, by_name: &ByName) -> Vec<&'a Locked> {
    let listed = items(list).iter().filter_map(|item| {
        let name = item
            .as_str()
            .map(|line| Requirement::parse(line).name)
            .or(item["name"].as_str())?;
        Some((name, item["version"].as_str()))
    });
    let names = listed.chain(members(list).map(|(name, _)| (name, None)));
    names
        .flat_map(|(name, version)| by_name.get(PYPI.normal_name(name), version))
        .map(|&position| &read.entries[position].locked)
        .collect()
}

/// The same, with the extras that uv's lists ask for.
fn wanted_parts<'a>(list: &'a Value, read: &'a Lockfile, by_name: &ByName) -> Vec<PackagePart<'a>> {
    let mut parts = Vec::new();
    for item in items(list) {
        let extras = items(&item["extra"]).iter().chain(items(&item["extras"]));
        for locked in wanted(&Value::Array(vec![item.clone()]), read, by_name) {
            let extras = extras.clone().map(Value::as_str).chain([None]);
            parts.extend(extras.map(|extra| PackagePart { locked, extra }));
        }
    }
    parts
}

/// uv lists the project's own packages, with all that they ask for. A script, or a workspace with no package at its
/// top, has more in the file's `manifest`.
pub fn of_uv(read: &Lockfile, manifest: &Value) -> Needs {
    let by_name = ByName::new(&read.entries);
    let parts = |list| wanted_parts(list, read, &by_name);
    let mut needs = Needs::default();
    let mut direct = vec![(&manifest["requirements"], Purpose::Runtime)];
    let groups = |table| members(table).map(|(_, list)| (list, Purpose::Development));
    direct.extend(groups(&manifest["dependency-groups"]));
    needs.has_all_direct = direct.iter().any(|(list, _)| !list.is_null());
    for entry in &read.entries {
        let table = entry.table();
        let locked = &entry.locked;
        let extras = members(&table["optional-dependencies"]);
        let lists = extras.map(|(extra, list)| (Some(extra), list));
        let lists = lists.chain([(None, &table["dependencies"])]);
        if locked.supplier == Supplier::Workspace {
            needs.has_all_direct = true;
            direct.extend(lists.map(|(_, list)| (list, Purpose::Runtime)));
            direct.extend(groups(&table["dev-dependencies"]));
            continue;
        }
        for (extra, list) in lists {
            for wanted in parts(list) {
                needs.add(PackagePart { locked, extra }, wanted);
            }
        }
    }
    for (list, purpose) in direct {
        for wanted in parts(list) {
            needs.add_direct(wanted, purpose);
        }
    }
    needs
}

/// For poetry, pdm and `pylock.toml`, which leave the project out.
pub fn with_pyproject(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let manifest = lockfile.manifest("pyproject.toml").unwrap_or_default();
    let by_name = ByName::new(&read.entries);
    let mut needs = Needs::default();
    let at = |pointer| manifest.pointer(pointer).unwrap_or(&Value::Null);
    let mut purposes = HashMap::from(RUNTIME_GROUPS.map(|name| (name, Purpose::Runtime)));
    let mut lists = LISTS
        .map(|(pointer, purpose)| (at(pointer), purpose))
        .to_vec();
    for (pointer, purpose) in GROUPS {
        for (name, group) in members(at(pointer)) {
            let is_main = pointer == POETRY_GROUPS && name == RUNTIME_GROUPS[0];
            let purpose = if is_main { Purpose::Runtime } else { purpose };
            purposes.entry(name).or_insert(purpose);
            lists.push((group.get("dependencies").unwrap_or(group), purpose));
        }
    }
    for (list, purpose) in lists {
        for wanted in wanted(list, read, &by_name) {
            needs.add_direct(wanted, purpose);
            needs.has_all_direct = true;
        }
    }
    for entry in &read.entries {
        // So that one which nothing names is still known not to be direct.
        needs.add(&entry.locked, &entry.locked);
        for wanted in wanted(&entry.table()["dependencies"], read, &by_name) {
            needs.add(&entry.locked, wanted);
        }
        // The tool worked these out with extras in mind.
        let groups = items(&entry.table()["groups"]).iter();
        let stated: Option<Vec<&Purpose>> = groups.map(|it| purposes.get(it.as_str()?)).collect();
        for &purpose in stated.into_iter().flatten() {
            needs.state(&entry.locked, purpose);
        }
    }
    needs
}

/// Its `dependencies` are optional, and uv writes none.
pub fn of_pylock(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let mut needs = with_pyproject(lockfile, read);
    let mut tables = read.entries.iter().map(LockEntry::table);
    needs.lacks_edges = tables.all(|table| table.get("dependencies").is_none());
    needs
}

/// It has groups, and does not say which package needs which.
pub fn of_pipenv(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let manifest = lockfile.manifest("Pipfile").unwrap_or_default();
    let by_name = ByName::new(&read.entries);
    let mut needs = Needs::default();
    needs.has_all_direct = manifest.is_object();
    for (_, list) in members(&manifest) {
        for wanted in wanted(list, read, &by_name) {
            needs.add_direct(wanted, Purpose::Unknown);
        }
    }
    for entry in &read.entries {
        let purpose = match entry
            .passages
            .first()
            .and_then(|it| it.key.split(KEY_SEPARATOR).next())
        {
            Some("default") => Purpose::Runtime,
            Some("develop") => Purpose::Development,
            _ => Purpose::Unknown,
        };
        needs.state(&entry.locked, purpose);
    }
    needs
}

/// From the `# via` comments that pip-compile and uv write. What is no pinned package there is the project.
pub fn of_requirements(text: &str, read: &Lockfile) -> Needs {
    let by_name = ByName::new(&read.entries);
    let named = |line: &str| {
        by_name
            .get(PYPI.normal_name(Requirement::parse(line).name), None)
            .first()
            .map(|&position| &read.entries[position].locked)
    };
    let mut needs = Needs::default();
    let mut current = None;
    let mut is_in_list = false;
    for line in text.lines() {
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        if !code.is_empty() && !code.starts_with(' ') {
            current = named(code);
        }
        let users = match comment.strip_prefix(" via") {
            Some(users) => users,
            None if is_in_list && comment.starts_with("  ") => comment,
            None => {
                is_in_list = false;
                continue;
            }
        };
        is_in_list = true;
        needs.has_all_direct = true;
        let users = users
            .split(',')
            .map(str::trim)
            .filter(|user| !user.is_empty() && !user.starts_with("-c "));
        for (user, wanted) in users.filter_map(|user| Some((user, current?))) {
            match named(user).filter(|_| !user.contains(' ')) {
                Some(user) => needs.add(user, wanted),
                None => needs.add_direct(wanted, Purpose::Unknown),
            }
        }
    }
    needs
}
