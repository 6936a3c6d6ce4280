//! Follows decoded and downloaded values from one file to the eval or the process in another.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::files::{FileId, Index};
use crate::code::Language;
use crate::code::program::{ArgumentSlot, Flow, FlowEnd, FlowStart, Imported, Use};

#[derive(Clone, Copy)]
pub struct FileUse<'a> {
    pub file: FileId,
    pub found: &'a Use,
}

#[derive(Clone, Copy)]
pub enum FlowSource<'a> {
    Found(FileUse<'a>),
    /// The value has more inputs than are followed, and any of the rest may be one.
    Unfollowed,
}

pub struct CrossFileRun<'a> {
    pub source: FlowSource<'a>,
    pub run: FileUse<'a>,
    /// The file, and the offset in it, at which the two meet.
    pub joint: (FileId, usize),
}

/// An exported name. An empty one is the module as a whole.
type Export = (FileId, String);

/// What a search has tried is not tried again, so rings and diamonds take linear time.
struct FlowSearch<'a> {
    index: Index<'a>,
    language: Language,
    modules: HashMap<(FileId, String), Option<FileId>>,
    runs: HashMap<(FileId, &'a Imported, &'a ArgumentSlot), Option<FileUse<'a>>>,
    without_source: HashSet<Export>,
    without_run: HashSet<(Export, &'a ArgumentSlot)>,
}

impl<'a> Index<'a> {
    /// Those whose source and run meet in one of `files`.
    pub fn cross_file_runs(self, files: &[FileId], language: Language) -> Vec<CrossFileRun<'a>> {
        let start = || FlowSearch {
            index: self,
            language,
            modules: HashMap::default(),
            runs: HashMap::default(),
            without_source: HashSet::default(),
            without_run: HashSet::default(),
        };
        let in_file = |search: &mut FlowSearch<'a>, &file: &FileId| {
            let flows = search.flows(file).iter();
            Vec::from_iter(flows.filter_map(|it| search.meeting(file, it)))
        };
        files
            .par_iter()
            .map_init(start, in_file)
            .flatten_iter()
            .collect()
    }
}

impl<'a> FlowSearch<'a> {
    fn flows(&self, file: FileId) -> &'a [Flow] {
        match self.index.program(file, self.language) {
            Some(Ok(program)) => &program.flows,
            _ => &[],
        }
    }

    fn meeting(&mut self, file: FileId, flow: &'a Flow) -> Option<CrossFileRun<'a>> {
        let (run, offset) = match (&flow.from, &flow.to) {
            (FlowStart::Parameter { .. }, _) | (_, FlowEnd::Export(_) | FlowEnd::Alias(_)) => {
                return None;
            }
            (_, FlowEnd::Run(found)) => (FileUse { file, found }, found.offset),
            (
                _,
                FlowEnd::Argument {
                    callee,
                    slot,
                    offset,
                },
            ) => (self.known_run_of(file, callee, slot)?, *offset),
        };
        let source = match &flow.from {
            FlowStart::Source(found) => FlowSource::Found(FileUse { file, found }),
            FlowStart::Unfollowed => FlowSource::Unfollowed,
            FlowStart::Import(imported) => self.source_of(file, imported)?,
            FlowStart::Parameter { .. } => return None,
        };
        Some(CrossFileRun {
            source,
            run,
            joint: (file, offset),
        })
    }

    /// The decode or download that an imported name holds or returns.
    fn source_of(&mut self, file: FileId, imported: &Imported) -> Option<FlowSource<'a>> {
        let mut unfollowed = None;
        let mut waiting = self.definitions(file, imported);
        let mut tried = HashSet::default();
        while let Some(export) = waiting.pop() {
            if self.without_source.contains(&export) || !tried.insert(export.clone()) {
                continue;
            }
            let (file, name) = export;
            let flows = self.flows(file).iter();
            for flow in flows.filter(|it| matches!(&it.to, FlowEnd::Export(own) if *own == name)) {
                match &flow.from {
                    FlowStart::Source(found) => {
                        return Some(FlowSource::Found(FileUse { file, found }));
                    }
                    FlowStart::Unfollowed => unfollowed = Some(FlowSource::Unfollowed),
                    FlowStart::Import(inner) => waiting.extend(self.definitions(file, inner)),
                    FlowStart::Parameter { .. } => {}
                }
            }
        }
        if unfollowed.is_none() {
            self.without_source.extend(tried);
        }
        unfollowed
    }

    fn known_run_of(
        &mut self,
        file: FileId,
        callee: &'a Imported,
        slot: &'a ArgumentSlot,
    ) -> Option<FileUse<'a>> {
        if let Some(&known) = self.runs.get(&(file, callee, slot)) {
            return known;
        }
        let run = self.run_of(file, callee, slot);
        self.runs.insert((file, callee, slot), run);
        run
    }

    /// The eval or process to which an imported function hands one of its arguments.
    fn run_of(
        &mut self,
        file: FileId,
        callee: &Imported,
        slot: &'a ArgumentSlot,
    ) -> Option<FileUse<'a>> {
        let at = |exports: Vec<Export>, slot: &'a ArgumentSlot| {
            exports.into_iter().map(move |it| (it, slot))
        };
        let mut waiting = Vec::from_iter(at(self.definitions(file, callee), slot));
        let mut tried = HashSet::default();
        while let Some(parameter) = waiting.pop() {
            if self.without_run.contains(&parameter) || !tried.insert(parameter.clone()) {
                continue;
            }
            let ((file, name), wanted) = parameter;
            let is_given = |flow: &&Flow| flow.from.is_filled_by(&name, wanted);
            for flow in self.flows(file).iter().filter(is_given) {
                match &flow.to {
                    FlowEnd::Run(found) => return Some(FileUse { file, found }),
                    FlowEnd::Argument { callee, slot, .. } => {
                        waiting.extend(at(self.definitions(file, callee), slot));
                    }
                    FlowEnd::Export(_) | FlowEnd::Alias(_) => {}
                }
            }
        }
        self.without_run.extend(tried);
        None
    }

    /// The exports that an imported name may stand for, through re-exports and submodules.
    fn definitions(&mut self, importer: FileId, imported: &Imported) -> Vec<Export> {
        let mut waiting = vec![(importer, imported.clone())];
        let mut found = Vec::new();
        let mut tried = HashSet::default();
        while let Some((importer, Imported { specifier, names })) = waiting.pop() {
            let (name, rest) = names
                .split_first()
                .map_or(("", &[][..]), |(name, rest)| (name, rest));
            if self.language == Language::Python && !name.is_empty() {
                let dot = if specifier.ends_with('.') { "" } else { "." };
                let specifier = format!("{specifier}{dot}{name}");
                waiting.push((
                    importer,
                    Imported {
                        specifier,
                        names: rest.to_vec(),
                    },
                ));
            }
            let module = self
                .modules
                .entry((importer, specifier))
                .or_insert_with_key(|(_, specifier)| {
                    self.index
                        .resolve(self.index.path(importer), self.language, specifier)
                        .module()
                });
            let Some(file) = module.filter(|&it| tried.insert((it, name.to_owned()))) else {
                continue;
            };
            found.extend([(file, String::new()), (file, name.to_owned())]);
            for flow in self.flows(file) {
                if let (FlowStart::Import(target), FlowEnd::Alias(alias)) = (&flow.from, &flow.to)
                    && (alias == name || alias.is_empty())
                {
                    let mut target = target.clone();
                    target
                        .names
                        .extend_from_slice(if alias == name { rest } else { &names });
                    waiting.push((file, target));
                }
            }
        }
        found
    }
}
