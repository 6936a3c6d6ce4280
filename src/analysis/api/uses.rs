//! Where the user's own code uses what was removed or changed.

use std::collections::HashMap;

use rayon::prelude::*;

use super::change::{Api, ApiChange, ChangeKind, ProjectUse};
use super::loading::Dialect;
use crate::base::text::{counted, shortened};
use crate::code::syntax::References;
use crate::index::{Project, ProjectFile};

const LINE_CHARACTERS: usize = 200;
/// A member with a plain name this short, such as `get`, is only likely where its class is named too.
const COMMON_NAME_BYTES: usize = 10;

/// The changes that a use can touch, by their positions.
#[derive(Default)]
struct Targets<'a> {
    by_path: HashMap<&'a [String], Vec<usize>>,
    by_member: HashMap<&'a str, Vec<(&'a str, usize)>>,
}

pub fn find(project: &Project, api: &mut Api, dialect: Dialect, names: &[String]) {
    let files = project.files_naming(dialect.language(), names);
    let targets = Targets::of(&api.changes);
    let is_own = |path: &[String]| {
        path.first().is_some_and(|first| {
            names.iter().any(|name| {
                first
                    .strip_prefix(name.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            })
        })
    };
    let importing = files
        .par_iter()
        .filter_map(|file| Some((*file, file.references()?)))
        .filter(|(_, references)| references.paths.iter().any(|(path, _)| is_own(path)));
    let found: Vec<Vec<(usize, ProjectUse)>> = importing
        .map(|(file, references)| targets.touched(file, references))
        .collect();
    api.project_files = Some(found.len());
    for (change, found) in found.into_iter().flatten() {
        api.changes[change].uses.push(found);
    }
    for change in &mut api.changes {
        change.uses.sort_by(|one, other| {
            (&one.path, one.line, other.is_certain).cmp(&(&other.path, other.line, one.is_certain))
        });
        change
            .uses
            .dedup_by(|later, earlier| (&later.path, later.line) == (&earlier.path, earlier.line));
        change.uses.sort_by_key(|found| !found.is_certain);
    }
    let unparsed = files
        .iter()
        .filter(|file| file.references().is_none())
        .map(|file| &file.path);
    let missed: Vec<&String> = project.unread().iter().chain(unparsed).collect();
    api.unseen.extend(missed.first().map(|first| {
        format!(
            "{} of the project could not be searched, such as {first}",
            counted(missed.len(), "file")
        )
    }));
}

impl<'a> Targets<'a> {
    fn of(changes: &'a [ApiChange]) -> Self {
        let mut targets = Targets::default();
        for (position, change) in changes.iter().enumerate() {
            // A new option is of no concern to those who do without it.
            if change.kind == ChangeKind::Added
                || !(change.is_breaking || change.is_newly_deprecated)
            {
                continue;
            }
            for path in &change.paths {
                targets.by_path.entry(path).or_default().push(position);
            }
            if let Some([class, name]) = change.member.as_ref().filter(|_| !change.is_doubtful) {
                targets
                    .by_member
                    .entry(name)
                    .or_default()
                    .push((class, position));
            }
        }
        targets
    }

    fn touched(&self, file: &ProjectFile, references: &References) -> Vec<(usize, ProjectUse)> {
        let at = |offset: usize, is_certain| {
            let line = file.text.line_at(offset);
            ProjectUse {
                is_certain,
                path: file.path.clone(),
                line,
                text: shortened(file.text.line(line).trim(), LINE_CHARACTERS),
            }
        };
        let opened = references.opened.iter().flat_map(|module| {
            references.bare.iter().map(move |(name, offset)| {
                ([&module[..], std::slice::from_ref(name)].concat(), *offset)
            })
        });
        let mut found = Vec::new();
        for (path, offset) in references.paths.iter().cloned().chain(opened) {
            found.extend(
                self.reached_by(&path)
                    .into_iter()
                    .map(|change| (change, at(offset, true))),
            );
        }
        for (name, offset) in &references.members {
            let is_common = name.len() <= COMMON_NAME_BYTES && name.chars().all(char::is_lowercase);
            let namesakes = self.by_member.get(name.as_str()).into_iter().flatten();
            let names_class = |class: &str| {
                references
                    .paths
                    .iter()
                    .any(|(path, _)| path.iter().any(|word| word == class))
            };
            // Such as `os.environ.get`.
            let is_imported = || references.imported_members.binary_search(offset).is_ok();
            let likely =
                namesakes.filter(|(class, _)| !is_common || (!is_imported() && names_class(class)));
            found.extend(likely.map(|&(_, change)| (change, at(*offset, false))));
        }
        found
    }

    /// A use passes through every start of its path. A default import of CommonJS is the module itself.
    fn reached_by(&self, path: &[String]) -> Vec<usize> {
        let without_default: Vec<String> = path
            .iter()
            .filter(|word| *word != "default")
            .cloned()
            .collect();
        let starts = [path, &without_default]
            .into_iter()
            .flat_map(|path| (1..=path.len()).map(move |end| &path[..end]));
        starts
            .filter_map(|start| self.by_path.get(start))
            .flatten()
            .copied()
            .collect()
    }
}
