//! What a shell command may name. It errs towards more.

use std::collections::BTreeSet;

use super::modules;
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::ecosystem::manifest::resolved;

/// Each is followed by a folder to work in.
const FOLDER_CHANGERS: [&str; 5] = ["cd", "pushd", "-C", "--prefix", "--cwd"];
/// Every change of folder may double them.
const MOST_FOLDERS: usize = 64;

/// Any word may be a file, in `start` or in any folder that the command goes to.
pub fn named_files(command: &str, start: &str, package: &Package) -> BTreeSet<EntryPath> {
    let outer = arguments(command);
    // An argument may be a command itself, as after `sh -c`.
    let inner = outer.iter().flat_map(|argument| arguments(argument));
    let mut names: Vec<String> = outer.iter().cloned().chain(inner).collect();
    names.extend(words(command).map(str::to_owned));
    let folders = working_folders(&names, start);
    let mut files = BTreeSet::new();
    for name in BTreeSet::from_iter(names) {
        let find = |folder| modules::find(&format!("{folder}/{name}"), package);
        files.extend(folders.iter().filter_map(find));
    }
    files
}

/// A change of folder may fail or end with its subshell, so the earlier folders stay.
fn working_folders(names: &[String], start: &str) -> BTreeSet<String> {
    let mut folders = BTreeSet::from([start.to_owned()]);
    let mut names = names.iter();
    while folders.len() < MOST_FOLDERS
        && names.any(|name| FOLDER_CHANGERS.contains(&name.as_str()))
        && let Some(step) = names.find(|name| !name.starts_with('-'))
    {
        let enter = |folder| resolved(&format!("{folder}/{step}")).text().into_owned();
        let entered: Vec<String> = folders.iter().map(enter).collect();
        folders.extend(entered);
    }
    folders
}

/// Split at quotes too, so that it finds the names in `node -e "require('./a')"`.
pub fn words(command: &str) -> impl Iterator<Item = &str> {
    command
        .split(|character| is_separator(character) || "\"'".contains(character))
        .filter(|word| !word.is_empty())
}

/// As a shell splits them, without their quotes and backslashes.
fn arguments(command: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut current = String::new();
    let mut quote = None;
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            (_, Some(open)) if character == open => quote = None,
            ('\\', None | Some('"')) => current.extend(characters.next()),
            ('"' | '\'', None) => quote = Some(character),
            (_, None) if is_separator(character) => arguments.push(std::mem::take(&mut current)),
            _ => current.push(character),
        }
    }
    arguments.push(current);
    arguments.retain(|argument| !argument.is_empty());
    arguments
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ";&|()<>=`".contains(character)
}
