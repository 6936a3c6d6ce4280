//! The definitions of one file as a flat list, each with the words that it holds.

use std::ops::Range;

use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Reference, Term};
use crate::index::{FileId, FileText, Index};

pub struct FileDefinitions<'a> {
    pub text: FileText,
    /// Each before those in it. The first is the file itself.
    pub all: Vec<Definition<'a>>,
}

pub struct Definition<'a> {
    /// With those of what lies around it.
    pub name: String,
    pub bytes: Range<usize>,
    pub parent: Option<usize>,
    pub entrance: Entrance,
    /// What it imports, or is another name for.
    pub target: Option<&'a Reference>,
    pub is_glob: bool,
}

/// What it takes for a definition to be reached, once what lies around it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    /// As for a constructor, an operator, or a function inside another.
    Nothing,
    /// Reached code names it, alone in its own file or after a dot.
    Name,
    /// Reached code names it after a dot.
    Member,
}

impl<'a> FileDefinitions<'a> {
    /// `None` if it does not parse.
    pub fn of(index: Index<'a>, file: FileId, language: Language) -> Option<Self> {
        let text = index.files.text(file).ok()?;
        let mut declared = Vec::new();
        flatten(index.interface(file, language)?.ok()?, &mut declared);
        if language == Language::JavaScript {
            flatten(index.outline(file, language)?.ok()?, &mut declared);
        }
        declared.sort_by_key(|it| (it.bytes.start, std::cmp::Reverse(it.bytes.end)));
        let whole = Definition {
            name: String::new(),
            bytes: 0..text.as_str().len(),
            parent: None,
            entrance: Entrance::Nothing,
            target: None,
            is_glob: false,
        };
        let mut all = vec![whole];
        let mut open: Vec<(usize, &Declared)> = Vec::new();
        for own in declared {
            let is_outside = |(_, outer): &mut (usize, &Declared)| {
                outer.bytes.end < own.bytes.end || outer.bytes == own.bytes
            };
            while open.pop_if(is_outside).is_some() {}
            let outer = open.last().map(|&(position, it)| (&all[position].name, it));
            let is_named_twice = outer.is_some_and(|(_, it)| it.name == own.name);
            all.push(Definition {
                name: match outer {
                    Some((name, _)) if is_named_twice => name.clone(),
                    Some((name, _)) => {
                        format!("{name}.{}", own.name.trim_start_matches(Declared::FIELD))
                    }
                    None => own.name.clone(),
                },
                bytes: own.bytes.clone(),
                parent: Some(open.last().map_or(0, |&(position, _)| position)),
                entrance: if is_named_twice {
                    Entrance::Nothing
                } else {
                    entrance(own, outer.map(|(_, it)| it))
                },
                target: own
                    .target
                    .as_ref()
                    .filter(|_| own.kind != DeclaredKind::Implementation),
                is_glob: own.kind == DeclaredKind::Glob,
            });
            open.push((all.len() - 1, own));
        }
        Some(FileDefinitions { text, all })
    }

    /// For each line, the innermost definition there that `counts`.
    pub fn owners(&self, counts: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.text.line_count() as usize];
        let lines = |own: &Definition<'_>| {
            [own.bytes.start, own.bytes.end - 1].map(|it| self.text.line_at(it) as usize)
        };
        let all = || {
            self.all
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.bytes.is_empty())
        };
        for (position, own) in all() {
            let [first, last] = lines(own);
            if let Some(own_lines) = owners.get_mut(first..=last) {
                own_lines.fill(counts(position).then_some(position));
            }
        }
        // Of several that share a line, any that counts keeps it.
        for (position, own) in all().skip(1).filter(|&(position, _)| counts(position)) {
            let is_innermost = self
                .all
                .get(position + 1)
                .is_none_or(|next| next.parent != Some(position));
            for line in lines(own).into_iter().take(1 + usize::from(is_innermost)) {
                if let Some(owner @ None) = owners.get_mut(line) {
                    *owner = Some(position);
                }
            }
        }
        owners
    }
}

impl Definition<'_> {
    /// `b`, of `a.b`. A macro goes by its name without the `!`.
    pub fn word(&self) -> &str {
        let last = self.name.rsplit('.').next().unwrap_or_default();
        last.trim_end_matches('!')
    }
}

fn flatten<'a>(outer: &'a Declared, all: &mut Vec<&'a Declared>) {
    for member in &outer.members {
        // JavaScript's additions to a local only repeat the span of their member, and a macro's call defines nothing.
        let is_addition = (member.kind == DeclaredKind::Implementation && member.target.is_none())
            || member.kind == DeclaredKind::Expansion;
        all.extend((!member.bytes.is_empty() && !is_addition).then_some(member));
        // The items of a Rust macro are parts of its text.
        if !member.name.ends_with('!') {
            flatten(member, all);
        }
    }
}

fn entrance(own: &Declared, outer: Option<&Declared>) -> Entrance {
    let Some(outer) = outer else {
        return if own.kind == DeclaredKind::Glob {
            Entrance::Nothing
        } else {
            Entrance::Name
        };
    };
    let is_special = own.name.starts_with("__") || own.name == "constructor";
    let is_of_trait = outer.kind == DeclaredKind::Implementation
        && outer
            .terms
            .iter()
            .any(|it| matches!(it, Term::Implements(_)));
    let is_function = matches!(
        own.kind,
        DeclaredKind::Function | DeclaredKind::Property | DeclaredKind::Alias
    );
    match outer.kind {
        DeclaredKind::Function => Entrance::Nothing,
        DeclaredKind::Module if !is_special => Entrance::Name,
        _ if is_special || is_of_trait || !is_function => Entrance::Nothing,
        _ => Entrance::Member,
    }
}
