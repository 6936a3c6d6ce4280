//! pip's `requirements.txt`, with the files that it includes.

mod lines;
mod options;
mod package;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use self::options::PipOption;
use super::files::add_file;
use super::{needs, scope};
use crate::ecosystem::lockfile::{
    Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Marker, Passage, ProjectFiles, Supplier,
};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::forms::FormRules;
use crate::ecosystem::pypi::requirement::Requirement;
use crate::ecosystem::registry::Form;

pub const FORMAT: LockFormat = LockFormat {
    names: &["requirements.txt", "constraints.txt"],
    fit: |lockfile| Fit::possible_if(!lockfile.looks_like_toml() && !lockfile.looks_like_json()),
    read,
};

/// Links can make a ring of files whose paths never repeat.
const MOST_FILES: usize = 200;
const INDEX_OPTIONS: [&str; 3] = ["--index-url", "--extra-index-url", "--find-links"];

struct Gathering<'a> {
    project: &'a dyn ProjectFiles,
    lockfile: Lockfile,
    requirements: Vec<(LockEntry, Marker)>,
    /// The values of each option, in the order given.
    settings: BTreeMap<String, Vec<String>>,
    forms: FormRules,
    included: HashSet<(PathBuf, Inclusion)>,
}

/// What the lines of a file do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Inclusion {
    Requires,
    Constrains,
}

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut gathering = Gathering {
        project: lockfile.project,
        lockfile: Lockfile::default(),
        requirements: Vec::new(),
        settings: BTreeMap::new(),
        forms: FormRules::default(),
        included: HashSet::new(),
    };
    gathering.add_file(&lockfile.text, Path::new(""), Inclusion::Requires)?;
    Ok(gathering
        .finish()
        .with_needs(|read| needs::of_requirements(&lockfile.text, read)))
}

impl Gathering<'_> {
    /// `path` is empty for the lockfile itself.
    fn add_file(&mut self, text: &str, path: &Path, inclusion: Inclusion) -> Result<(), String> {
        if let Some(name) = lines::strange_encoding(text) {
            return Err(format!(
                "it declares the encoding {name}, in which pip would read other lines than these"
            ));
        }
        for line in lines::logical_lines(text) {
            let invalid = || {
                format!(
                    "this is no lockfile of a known kind: line {} is not a requirement",
                    line.number
                )
            };
            let (requirement, options) = options::split(&line.text).ok_or_else(invalid)?;
            if requirement.is_empty() {
                for option in options {
                    self.add_option(option, path);
                }
            } else {
                let mut locked = package::of_requirement(requirement).ok_or_else(invalid)?;
                locked.is_constraint = inclusion == Inclusion::Constrains;
                self.add_requirement(locked, requirement, options, path);
            }
        }
        Ok(())
    }

    fn add_requirement(
        &mut self,
        mut locked: Locked,
        written: &str,
        options: Vec<PipOption>,
        path: &Path,
    ) {
        let mut hashes = Vec::new();
        for PipOption { name, value } in options {
            if name == "--hash" {
                hashes.push(value);
            } else {
                self.settings
                    .entry(format!("{name} of {}", locked.name))
                    .or_default()
                    .push(value);
            }
        }
        hashes.sort();
        for hash in &hashes {
            add_file(&mut locked, None, None, [hash.as_str()]);
        }
        let about = json!({ "requirement": written.split_whitespace().collect::<Vec<_>>().join(" "), "hashes": hashes });
        let passage = passage(path, &PYPI.normal_name(&locked.name), about);
        let Requirement { extras, marker, .. } = Requirement::parse(written);
        let mut entry = LockEntry::new(locked, passage);
        scope::add_extras(&mut entry.fields, &extras);
        self.requirements.push((entry, Marker::parse(marker)));
    }

    fn add_option(&mut self, option: PipOption, path: &Path) {
        let PipOption { name, value } = option;
        match name.as_str() {
            "--no-binary" => self.forms.add(Form::Source, &value),
            "--only-binary" => self.forms.add(Form::Built, &value),
            _ => {}
        }
        match name.as_str() {
            "--editable" => self.add_requirement(
                package::of_location(&value),
                &format!("{name} {value}"),
                Vec::new(),
                path,
            ),
            "--requirement" | "--constraint" => {
                self.lockfile
                    .rest
                    .push(passage(path, &format!("{name} {value}"), true.into()));
                let inclusion = if name == "--constraint" {
                    Inclusion::Constrains
                } else {
                    Inclusion::Requires
                };
                if let Err(cause) = self.include(&value, path, inclusion) {
                    let unread = Locked::new(PYPI, &value, "").supplied_by(
                        Supplier::Include,
                        &format!("this included file cannot be read: {cause}"),
                    );
                    self.add_without_passage(unread);
                }
            }
            _ => self.settings.entry(name).or_default().push(value),
        }
    }

    fn include(
        &mut self,
        written: &str,
        including: &Path,
        inclusion: Inclusion,
    ) -> Result<(), String> {
        if written.contains("://") {
            return Err("it is at an address, which is never contacted".to_owned());
        }
        let path = normalised(&including.parent().unwrap_or(including).join(written));
        if self.included.contains(&(path.clone(), inclusion)) {
            return Ok(());
        }
        if self.included.len() == MOST_FILES {
            return Err(format!("more than {MOST_FILES} files are included"));
        }
        self.included.insert((path.clone(), inclusion));
        self.add_file(
            &LockText::decode(self.project.read(&path)?)?,
            &path,
            inclusion,
        )
    }

    fn add_without_passage(&mut self, locked: Locked) {
        self.lockfile
            .entries
            .push(LockEntry::without_passage(locked));
    }

    /// A constraint on a package that another line asks for is as good as a requirement.
    fn apply_constraints(&mut self) {
        let all = self.requirements.iter().map(|(entry, _)| &entry.locked);
        let required: HashSet<String> = all
            .filter(|locked| !locked.is_constraint)
            .map(|locked| PYPI.normal_name(&locked.name))
            .collect();
        for (entry, _) in &mut self.requirements {
            entry.locked.is_constraint = !required.contains(&PYPI.normal_name(&entry.locked.name));
        }
    }

    /// Where other lines pin a package, a range adds only its extras to them.
    fn settle_ranges(&mut self) {
        let name = |entry: &LockEntry| PYPI.normal_name(&entry.locked.name);
        let is_pin = |entry: &LockEntry| entry.locked.supplier == Supplier::Registry;
        let mut pinned: HashMap<String, Marker> = HashMap::new();
        for (entry, marker) in self.requirements.iter().filter(|(entry, _)| is_pin(entry)) {
            let known = pinned.entry(name(entry)).or_insert(Marker::NEVER);
            *known = known.or(marker).unwrap_or_else(|| marker.clone());
        }
        let is_settled = |(entry, marker): &mut (LockEntry, Marker)| {
            entry.locked.supplier == Supplier::Unpinned
                && pinned
                    .get(&name(entry))
                    .is_some_and(|it| marker.implies(it))
        };
        let mut extras: HashMap<String, Vec<String>> = HashMap::new();
        for (range, _) in self.requirements.extract_if(.., is_settled) {
            let line =
                Requirement::parse(range.table()["requirement"].as_str().unwrap_or_default());
            extras.entry(name(&range)).or_default().extend(line.extras);
            self.lockfile.rest.extend(range.passages);
        }
        for (pin, _) in &mut self.requirements {
            let extras = extras.get(&name(pin)).map_or(&[][..], Vec::as_slice);
            scope::add_extras(&mut pin.fields, extras);
        }
    }

    fn finish(mut self) -> Lockfile {
        self.apply_constraints();
        self.settle_ranges();
        let indexes: Vec<String> = INDEX_OPTIONS
            .iter()
            .filter_map(|name| self.settings.get(*name))
            .flatten()
            .cloned()
            .collect();
        for (mut entry, marker) in std::mem::take(&mut self.requirements) {
            if entry.locked.supplier == Supplier::Registry {
                entry.locked.indexes.clone_from(&indexes);
                entry.locked.demands.form = self.forms.form_of(&entry.locked.name);
            }
            let position = self.lockfile.entries.len();
            self.lockfile.entries.push(entry);
            scope::install(&mut self.lockfile, position, "", [(None, marker)].into());
        }
        // Any hash makes pip insist on all, but not uv.
        self.lockfile.is_open = !self.settings.contains_key("--require-hashes");
        for (name, values) in std::mem::take(&mut self.settings) {
            self.add_without_passage(
                Locked::new(PYPI, &name, "")
                    .supplied_by(Supplier::Setting, values.join(" ").trim()),
            );
        }
        self.lockfile
    }
}

fn passage(path: &Path, key: &str, value: Value) -> Passage {
    if path.as_os_str().is_empty() {
        Passage {
            key: key.to_owned(),
            value,
        }
    } else {
        Passage::new(&path.to_string_lossy(), key, value)
    }
}

/// Without `.`, so that one file has one path. `..` stays, since what is before it may be a link.
fn normalised(path: &Path) -> PathBuf {
    path.components()
        .filter(|component| *component != Component::CurDir)
        .collect()
}
