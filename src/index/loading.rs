//! Which files can be loaded: the public ones, and all that they lead to.

use rayon::prelude::*;

use super::files::{FileId, Index, Loading, Reach, cached};
use super::links::{Link, LinkKind};
use super::mentions::Wording;
use super::resolve::{Resolution, python_module_name};
use super::roles::Role;
use crate::archive::Mode;
use crate::base::path::EntryPath;
use crate::code::Language;
use crate::ecosystem::manifest::Section;

/// Files that are followed at once. Each may lead to every other.
const BATCH: usize = 64;

impl<'a> Index<'a> {
    /// For a private file, this parses all of the package that can be loaded.
    pub fn reach(self, file: FileId) -> Reach {
        match self.files.path(file) {
            None => Reach::default(),
            Some(_) if self.role(file) == Role::Public => self.of_public(file),
            Some(_) => cached(&self.cache.loadings, || self.follow_all())[file.0],
        }
    }

    pub fn loading(self, file: FileId) -> Loading {
        self.reach(file).loading
    }

    /// The private files that a file leads to, and how they are reached if it is loaded.
    pub fn leads_to(self, file: FileId, runs_as: Option<Language>) -> Vec<(FileId, Reach)> {
        let mut mentioned = self.mentions(file, runs_as);
        mentioned.retain(|&it| self.is_private(it));
        let run = runs_as.map(|language| self.runs_directly(file, language));
        let mentioned = mentioned.into_iter().map(|it| self.as_mentioned(it));
        run.into_iter().flatten().chain(mentioned).collect()
    }

    /// The same, of those that it imports or starts.
    pub fn runs_directly(self, file: FileId, language: Language) -> Vec<(FileId, Reach)> {
        let reached = |link: Link| {
            let loading = match link.kind {
                LinkKind::Written => Loading::Loaded,
                LinkKind::Computed => Loading::Maybe,
            };
            let runs_as = Some(link.language);
            (link.file, Reach { loading, runs_as })
        };
        let links = self.links(file, language).into_iter();
        links
            .filter(|link| self.is_private(link.file))
            .map(reached)
            .collect()
    }

    fn of_public(self, file: FileId) -> Reach {
        Reach {
            loading: Loading::Loaded,
            runs_as: self.files.language(file),
        }
    }

    /// Code that is named may be run.
    fn as_mentioned(self, file: FileId) -> (FileId, Reach) {
        let loading = Loading::Maybe;
        let runs_as = self.code_language(file);
        (file, Reach { loading, runs_as })
    }

    /// By file. A file is followed again whenever it turns out to be reached further.
    fn follow_all(self) -> Vec<Reach> {
        let mut reaches = vec![Reach::default(); self.files.both.count()];
        let mut waiting = self.all().to_vec();
        waiting.retain(|&file| !self.is_private(file));
        for &file in &waiting {
            reaches[file.0] = self.of_public(file);
        }
        let mut found = self.reached_from_outside();
        loop {
            for (file, reach) in found {
                let known = reaches[file.0];
                reaches[file.0] = Reach {
                    loading: known.loading.max(reach.loading),
                    runs_as: known.runs_as.or(reach.runs_as),
                };
                if reaches[file.0] != known {
                    waiting.push(file);
                }
            }
            if waiting.is_empty() {
                return reaches;
            }
            // A mention can add nothing once every file may be loaded.
            let is_reached = |file: &FileId| reaches[file.0].loading != Loading::NotLoaded;
            let is_all_reached = self.private_files().iter().all(is_reached);
            let follow = |&file: &FileId| {
                let own = reaches[file.0];
                let mut next = match own.runs_as {
                    _ if !is_all_reached => self.leads_to(file, own.runs_as),
                    Some(language) => self.runs_directly(file, language),
                    None => Vec::new(),
                };
                for (_, reach) in &mut next {
                    reach.loading = reach.loading.min(own.loading);
                }
                next
            };
            let batch = waiting.split_off(waiting.len().saturating_sub(BATCH));
            found = batch.par_iter().flat_map_iter(follow).collect();
        }
    }

    /// What a hook's command names, what a symbolic link gives a second name, and what the user's project imports.
    pub fn reached_from_outside(self) -> Vec<(FileId, Reach)> {
        let hooks = [Section::Hook, Section::HookStep].map(|it| self.manifest.section(it));
        let commands = hooks.into_iter().flatten().flat_map(|(_, it)| it.iter());
        let named = commands.flat_map(|command| self.mentioned_in(command, Wording::Commands));
        let mut found: Vec<(FileId, Reach)> = named
            .chain(self.link_targets())
            .map(|it| self.as_mentioned(it))
            .collect();
        let (Some(project), Some(language)) = (self.project, self.manifest.ecosystem.language())
        else {
            return found;
        };
        let reach = Reach {
            loading: Loading::Loaded,
            runs_as: Some(language),
        };
        for specifier in project.specifiers(language, &self.import_names(language)) {
            if let Resolution::Modules(files) =
                self.resolve(&EntryPath::default(), language, &specifier)
            {
                found.extend(files.into_iter().map(|file| (file, reach)));
            }
        }
        found
    }

    fn link_targets(self) -> Vec<FileId> {
        let links = self
            .package
            .entries
            .iter()
            .filter(|entry| entry.mode == Mode::Symlink);
        let targets = links.filter_map(|link| {
            let target = self.files.text(self.find(&link.path)?).ok()?;
            Some(self.at_path(link.path.folder(), target.as_str().trim_end()))
        });
        targets
            .flatten()
            .filter(|&file| self.is_private(file))
            .collect()
    }

    /// The files whose written imports lead to this one. This parses all of the package.
    pub fn importers(self, file: FileId) -> &'a [FileId] {
        let all = cached(&self.cache.importers, || {
            let of_file = |&importer: &FileId| {
                let links = self
                    .code_language(importer)
                    .map(|it| self.links(importer, it));
                let written = links
                    .into_iter()
                    .flatten()
                    .filter(move |it| it.kind == LinkKind::Written && it.file != importer);
                written.map(move |link| (link.file, importer))
            };
            let mut importers = vec![Vec::new(); self.files.both.count()];
            for (file, importer) in Vec::from_par_iter(self.all().par_iter().flat_map_iter(of_file))
            {
                importers[file.0].push(importer);
            }
            importers
        });
        &all[file.0]
    }

    /// The words by which a project can import one of the files by its path.
    fn import_names(self, language: Language) -> Vec<String> {
        let top_name = |&file: &FileId| {
            python_module_name(self, &self.path(file).text())?
                .into_iter()
                .next()
        };
        let mut names: Vec<String> = match language {
            Language::JavaScript => Vec::from_iter(self.manifest.name.clone()),
            Language::Python => self.private_files().iter().filter_map(top_name).collect(),
            _ => Vec::new(),
        };
        names.sort();
        names.dedup();
        names
    }
}
