//! Who asks for what, in the lockfiles of Python's installers.

use serde_json::Value;

use crate::ecosystem::lockfile::tree::{KEY_SEPARATOR, items, members};
use crate::ecosystem::lockfile::{ByName, LockText, Locked, Lockfile, Needs, Purpose, Supplier};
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
    ("/tool/poetry/group", Purpose::Development),
];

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

fn groups(table: &Value) -> impl Iterator<Item = &Value> {
    members(table).map(|(_, group)| group.get("dependencies").unwrap_or(group))
}

/// uv lists the project's own packages, with all that they ask for.
pub fn of_uv(read: &Lockfile) -> Needs {
    let by_name = ByName::new(&read.entries);
    let mut needs = Needs::default();
    for entry in &read.entries {
        let table = entry.table();
        let is_own = entry.locked.supplier == Supplier::Workspace;
        needs.has_all_direct |= is_own;
        let runtime = groups(&table["optional-dependencies"])
            .chain([&table["dependencies"]])
            .map(|list| (list, Purpose::Runtime));
        for (list, purpose) in runtime
            .chain(groups(&table["dev-dependencies"]).map(|list| (list, Purpose::Development)))
        {
            for wanted in wanted(list, read, &by_name) {
                if is_own {
                    needs.add_direct(wanted, purpose);
                } else {
                    needs.add(&entry.locked, wanted);
                }
            }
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
    let grouped = GROUPS
        .into_iter()
        .flat_map(|(pointer, purpose)| groups(at(pointer)).map(move |list| (list, purpose)));
    for (list, purpose) in grouped.chain(LISTS.map(|(pointer, purpose)| (at(pointer), purpose))) {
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
    }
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
