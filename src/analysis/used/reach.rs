//! The definitions of one version that the project's uses lead to.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::definitions::{Entrance, FileDefinitions};
use crate::analysis::api::{ProjectLine, Usage};
use crate::code::Language;
use crate::index::namespaces::Dialect;
use crate::index::{FileId, Index, Link};

/// A file, and the position of one of its definitions.
pub type DefinitionId = (FileId, usize);

pub struct Reach<'a> {
    files: HashMap<FileId, FileDefinitions<'a>>,
    reached: HashMap<DefinitionId, Way>,
    /// For each definition that the project names, its lines that do.
    leads: HashMap<DefinitionId, Vec<ProjectLine>>,
}

#[derive(Clone, Copy)]
struct Way {
    start: DefinitionId,
    calls: usize,
}

pub struct Reached<'r> {
    pub name: &'r str,
    pub leads: &'r [ProjectLine],
    pub calls_away: usize,
}

#[derive(Default)]
struct InlineImports {
    all: HashSet<FileId>,
    with_globs: Vec<FileId>,
}

struct Search<'s, 'a> {
    index: Index<'a>,
    language: Language,
    files: &'s HashMap<FileId, FileDefinitions<'a>>,
    by_word: HashMap<&'s str, Vec<DefinitionId>>,
    /// The positions of those that their word alone leads to, by their file and that word.
    by_name: HashMap<(FileId, &'s str), Vec<usize>>,
    with_globs: HashSet<FileId>,
    children: HashMap<DefinitionId, Vec<usize>>,
    links: HashMap<FileId, Vec<Link>>,
    /// The words that stand after a dot in reached code.
    members: HashSet<&'s str>,
    /// Those that have been followed from a file.
    followed: HashSet<(FileId, &'s str)>,
    /// Those that have been sought in the whole package.
    sought: HashSet<&'s str>,
    reached: HashMap<DefinitionId, Way>,
    waiting: VecDeque<DefinitionId>,
}

impl<'a> Reach<'a> {
    pub fn find(index: Index<'a>, usage: &Usage) -> Self {
        let language = Dialect::of(index).map_or(Language::Other, Dialect::language);
        let code = index
            .all()
            .par_iter()
            .filter(|&&it| index.code_language(it) == Some(language));
        let files: Vec<_> = code
            .filter_map(|&it| Some((it, FileDefinitions::of(index, it, language)?)))
            .collect();
        let files = HashMap::from_iter(files);
        let mut leads: HashMap<DefinitionId, Vec<ProjectLine>> = HashMap::default();
        let mut search = Search::new(index, language, &files);
        search
            .members
            .extend(usage.members.iter().map(String::as_str));
        for used in usage
            .definitions
            .iter()
            .filter(|it| it.side == index.files.side)
        {
            let all = files
                .get(&used.file)
                .into_iter()
                .flat_map(|it| it.all.iter().enumerate());
            for (position, _) in all.filter(|(position, it)| {
                used.offset
                    .map_or(*position == 0, |at| *position > 0 && it.bytes.start == at)
            }) {
                let start = (used.file, position);
                search.enter(start, Way { start, calls: 0 });
                leads.entry(start).or_default().push(used.at.clone());
            }
        }
        let reached = search.finish();
        for lines in leads.values_mut() {
            lines.sort();
            lines.dedup();
        }
        Reach {
            files,
            reached,
            leads,
        }
    }

    /// For each line, the reached definition that it is in. `None` if the file was not searched.
    pub fn owners(&self, file: FileId) -> Option<Vec<Option<DefinitionId>>> {
        let owners = self
            .files
            .get(&file)?
            .owners(|it| self.reached.contains_key(&(file, it)));
        Some(owners.into_iter().map(|it| Some((file, it?))).collect())
    }

    pub fn reached(&self, id: DefinitionId) -> Reached<'_> {
        let way = self.reached[&id];
        Reached {
            name: Some(&self.files[&id.0].all[id.1])
                .filter(|it| it.target.is_none())
                .map_or("", |it| &it.name),
            leads: &self.leads[&way.start],
            calls_away: way.calls,
        }
    }
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(
        index: Index<'a>,
        language: Language,
        files: &'s HashMap<FileId, FileDefinitions<'a>>,
    ) -> Self {
        let mut by_word: HashMap<&str, Vec<DefinitionId>> = HashMap::default();
        let mut by_name: HashMap<(FileId, &str), Vec<usize>> = HashMap::default();
        let mut with_globs = HashSet::default();
        let mut children: HashMap<DefinitionId, Vec<usize>> = HashMap::default();
        for (file, own) in index
            .all()
            .iter()
            .filter_map(|it| Some((*it, files.get(it)?)))
        {
            for (position, definition) in own.all.iter().enumerate() {
                by_word
                    .entry(definition.word())
                    .or_default()
                    .push((file, position));
                if definition.entrance == Entrance::Name {
                    by_name
                        .entry((file, definition.word()))
                        .or_default()
                        .push(position);
                }
                if definition.is_glob && definition.parent == Some(0) {
                    with_globs.insert(file);
                }
                if let Some(parent) = definition.parent {
                    children.entry((file, parent)).or_default().push(position);
                }
            }
        }
        Search {
            index,
            language,
            files,
            by_word,
            by_name,
            with_globs,
            children,
            links: HashMap::default(),
            members: HashSet::default(),
            followed: HashSet::default(),
            sought: HashSet::default(),
            reached: HashMap::default(),
            waiting: VecDeque::new(),
        }
    }

    /// With all that lies around it.
    fn enter(&mut self, (file, position): DefinitionId, way: Way) {
        let Some(own) = self.files.get(&file) else {
            return;
        };
        for outer in std::iter::successors(Some(position), |&it| own.all[it].parent) {
            if self.reached.contains_key(&(file, outer)) {
                return;
            }
            self.reached.insert((file, outer), way);
            self.waiting.push_back((file, outer));
        }
    }

    fn finish(mut self) -> HashMap<DefinitionId, Way> {
        while let Some(id) = self.waiting.pop_front() {
            let way = self.reached[&id];
            let own = &self.files[&id.0];
            let children = self.children.get(&id).cloned().unwrap_or_default();
            for &child in &children {
                if own.all[child].entrance == Entrance::Nothing
                    || self.members.contains(own.all[child].word())
                {
                    self.enter((id.0, child), way);
                }
            }
            self.follow_target(id, way);
            self.follow_words(
                id,
                &children,
                Way {
                    calls: way.calls + 1,
                    ..way
                },
            );
        }
        self.reached
    }

    fn follow_target(&mut self, (file, position): DefinitionId, way: Way) {
        let own = &self.files[&file].all[position];
        let Some(target) = own.target else { return };
        let path = self.index.path(file);
        let resolve = |specifier: &str| self.index.resolve(path, self.language, specifier).module();
        let module = target.module.as_deref().and_then(resolve);
        // `from a import b` may name a module.
        let dot = |it: &String| if it.ends_with('.') { "" } else { "." };
        let inner = target
            .module
            .as_ref()
            .zip(target.path.first())
            .and_then(|(it, name)| resolve(&format!("{it}{}{name}", dot(it))));
        for module in module.into_iter().chain(inner) {
            self.enter((module, 0), way);
        }
        let words = match (&target.path[..], module) {
            _ if own.is_glob => return,
            ([], Some(_)) => vec!["exports", "default"],
            ([.., last], _) if last == "default" => vec!["exports", "default"],
            (path, _) => Vec::from_iter(path.last().map(String::as_str)),
        };
        for word in words {
            match module {
                Some(module) => self.follow_name(module, word, way),
                None if self.language == Language::Rust => self.seek(word, way),
                None => {}
            }
        }
    }

    /// Those outside its comments, and outside the definitions in it.
    fn follow_words(&mut self, (file, position): DefinitionId, children: &[usize], way: Way) {
        let own = &self.files[&file];
        let whole = &own.all[position].bytes;
        let inline = self.inline_imports((file, position), children, way);
        let mut words = HashSet::default();
        let mut start = whole.start;
        let holes = children.iter().map(|&it| own.all[it].bytes.clone());
        for hole in holes.chain(std::iter::once(whole.end..whole.end)) {
            let part = own.text.as_str().get(start..hole.start).unwrap_or_default();
            let is_letter = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
            for word in part.split(|it| !is_letter(it)).filter(|it| !it.is_empty()) {
                let offset = start + (word.as_ptr().addr() - part.as_ptr().addr());
                let before = &own.text.as_str()[..offset];
                // At the top of a Rust file, only a macro is more than an import or an attribute.
                let is_inert = position == 0
                    && self.language == Language::Rust
                    && !own.text.as_str()[offset + word.len()..].starts_with('!');
                if is_inert || own.text.regions().is_comment(offset) {
                    continue;
                }
                if before.ends_with("::") {
                    self.seek(word, way);
                }
                // A string may be the name of a member.
                if before.ends_with(['.', ':', '"', '\'']) {
                    self.follow_member(word, way);
                }
                if (!before.ends_with('.') || before.ends_with("..")) && words.insert(word) {
                    self.follow_name(file, word, way);
                    for holder in self.holders(&inline, word) {
                        self.follow_name(holder, word, way);
                    }
                }
            }
            start = start.max(hole.end);
        }
    }

    /// Enters the modules that a definition imports in the midst of its code. Its words may be their names.
    fn inline_imports(
        &mut self,
        (file, position): DefinitionId,
        children: &[usize],
        way: Way,
    ) -> InlineImports {
        let own = &self.files[&file];
        // The imports at the top of these are definitions, which count once they are named.
        if self.language == Language::Rust || (position == 0 && self.language == Language::Python) {
            return InlineImports::default();
        }
        let links = self
            .links
            .entry(file)
            .or_insert_with(|| self.index.links(file, self.language));
        let holds = |definition: usize, offset: usize| own.all[definition].bytes.contains(&offset);
        let is_own = |link: &&Link| {
            holds(position, link.offset) && !children.iter().any(|&it| holds(it, link.offset))
        };
        let is_declaration = |link: &&Link| {
            position == 0
                && own
                    .text
                    .line(own.text.line_at(link.offset))
                    .contains(" from ")
        };
        let modules = Vec::from_iter(
            links
                .iter()
                .filter(is_own)
                .filter(|it| !is_declaration(it))
                .map(|it| it.file),
        );
        for &module in &modules {
            self.enter((module, 0), way);
            for word in ["exports", "default"] {
                self.follow_name(module, word, way);
            }
        }
        let with_globs = modules.iter().filter(|it| self.with_globs.contains(it));
        InlineImports {
            with_globs: with_globs.copied().collect(),
            all: modules.into_iter().collect(),
        }
    }

    /// Those of the modules in which the word may mean something. An index of icons imports thousands.
    fn holders(&self, modules: &InlineImports, word: &str) -> Vec<FileId> {
        if modules.all.is_empty() {
            return Vec::new();
        }
        let naming = self.namesakes(word).iter().map(|(file, _)| *file);
        let naming = naming.filter(|it| modules.all.contains(it));
        naming.chain(modules.with_globs.iter().copied()).collect()
    }

    fn namesakes(&self, word: &str) -> &[DefinitionId] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    /// In this file, or else wherever its globs may lead.
    fn follow_name(&mut self, file: FileId, word: &'s str, way: Way) {
        if !self.files.contains_key(&file) || !self.followed.insert((file, word)) {
            return;
        }
        let found = self.by_name.remove(&(file, word)).unwrap_or_default();
        // A Rust type may have an `impl` in any file, and a macro needs no import.
        if self.language == Language::Rust
            && (!found.is_empty() || word.starts_with(char::is_uppercase) || self.is_macro(word))
            || (found.is_empty() && self.with_globs.contains(&file))
        {
            self.seek(word, way);
        }
        for position in found {
            self.enter((file, position), way);
        }
    }

    fn is_macro(&self, word: &str) -> bool {
        self.namesakes(word)
            .iter()
            .any(|it| self.files[&it.0].all[it.1].name.ends_with('!'))
    }

    /// At the top of any file.
    fn seek(&mut self, word: &'s str, way: Way) {
        if !self.sought.insert(word) {
            return;
        }
        for id in self.namesakes(word).to_vec() {
            let own = &self.files[&id.0].all[id.1];
            if own.entrance == Entrance::Name
                && (own.target.is_none() || self.reached.contains_key(&(id.0, 0)))
            {
                self.enter(id, way);
            }
        }
    }

    /// Of whatever has been reached, or will be.
    fn follow_member(&mut self, word: &'s str, way: Way) {
        if !self.members.insert(word) {
            return;
        }
        for id in self.namesakes(word).to_vec() {
            let parent = self.files[&id.0].all[id.1].parent;
            if parent.is_some_and(|it| self.reached.contains_key(&(id.0, it))) {
                self.enter(id, way);
            }
        }
    }
}
