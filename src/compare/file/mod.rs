//! One file of a comparison.

mod later_reads;
mod stand_ins;

use std::sync::{Arc, OnceLock};

use super::budget::Budget;
use super::content::{self, Content, Versions};
use super::fact::Fact;
use super::lens::Presentation;
use super::pairing::Counterparts;
use super::status::Status;
use super::text_change::RelaxedDiff;
use super::unread::Unread;
use crate::archive::Entry;
use crate::base::path::{EntryPath, rename_notation};
use crate::base::side::{Pair, Side};
use crate::code::{FileType, Kind};
use crate::diff::{Edit, LineDiff, Precision, Whitespace};
use crate::ecosystem::manifest::Manifest;
use crate::index::Module;

const PAST_UNPACK_LIMIT: &str =
    "the package's gzipped members unpack to more than the limit, which --max-unpacked SIZE raises";

pub struct FileChange {
    pub status: Status,
    pub content: Content,
    /// The new entry, or the old one of a deleted file.
    newest: Arc<Entry>,
    /// The old entry of a file that is on both sides.
    earlier: Option<Arc<Entry>>,
    /// Whether the manifest runs it, as an entry point or from a hook.
    pub(super) is_run: Pair<bool>,
    is_entry_point: bool,
    /// Whether users import it, though it is named for tests or docs.
    pub(super) is_public: bool,
    is_gzipped: Pair<bool>,
    has_same_bytes: bool,
    /// Whether it is a member of an inner archive.
    pub(super) is_inner: bool,
    pub(super) content_facts: Vec<Fact>,
    /// A file that needed no diff is only typed when that is asked for.
    types: OnceLock<Box<Pair<Option<FileType>>>>,
    modules: OnceLock<Box<Pair<Module>>>,
    /// Why a later read failed. Whoever asked, the comparison is incomplete from then on.
    late_failure: OnceLock<String>,
}

impl FileChange {
    pub(super) fn new(
        counterparts: Counterparts,
        manifests: Pair<&Manifest>,
        budget: &Budget,
    ) -> Self {
        let status = counterparts.status();
        let has_same_bytes = counterparts.is_identical();
        let (newest, earlier) = match counterparts {
            Counterparts::Added(entry) | Counterparts::Deleted(entry) => (entry, None),
            Counterparts::Both { entries, .. } => (entries.new, Some(entries.old)),
        };
        let mut file = FileChange {
            status,
            content: Content::Same,
            newest,
            earlier,
            is_run: Pair::default(),
            is_entry_point: false,
            is_public: false,
            is_gzipped: Pair::default(),
            has_same_bytes,
            is_inner: false,
            content_facts: Vec::new(),
            types: OnceLock::new(),
            modules: OnceLock::new(),
            late_failure: OnceLock::new(),
        };
        file.is_entry_point = file
            .paths()
            .new
            .is_some_and(|path| manifests.new.is_entry_point(path));
        file.is_run =
            Pair::from_fn(|side| file.paths()[side].is_some_and(|path| manifests[side].runs(path)));
        if !has_same_bytes || file.same_bytes_became_code() {
            file.examine(budget);
            file.keep_within(budget);
        }
        file
    }

    fn same_bytes_became_code(&self) -> bool {
        let has_new_use = self.paths().differs() || self.is_run.differs();
        has_new_use && self.newest.size > 0 && content::is_new_code(self.types())
    }

    fn examine(&mut self, budget: &Budget) {
        if self.status == Status::Unchanged {
            self.status = Status::Changed;
        }
        let versions = Versions {
            entries: self.entries(),
            is_entry_point: self.is_run,
            has_same_bytes: self.has_same_bytes,
        };
        match content::examine(versions, budget) {
            Ok(examined) => {
                self.content = examined.content;
                self.content_facts = examined.facts;
                self.is_gzipped = examined.is_gzipped;
                self.types = OnceLock::from(Box::new(examined.types));
            }
            Err(reason) => self.content = Content::Unreadable(reason),
        }
    }

    /// Gives up what the budget, as it now stands, has no room for.
    pub(super) fn keep_within(&mut self, budget: &Budget) {
        if Side::BOTH
            .into_iter()
            .any(|side| self.is_gzipped[side] && budget.members[side].is_exceeded())
        {
            self.content = Content::Unreadable(PAST_UNPACK_LIMIT.to_owned());
            self.content_facts.clear();
            self.types = OnceLock::new();
        }
        if let Content::Text(change) = &mut self.content {
            change.keep_within(budget);
        }
    }

    pub fn entries(&self) -> Pair<Option<&Entry>> {
        match self.status {
            Status::Deleted => Pair::new(Some(&self.newest), None),
            _ => Pair::new(self.earlier.as_deref(), Some(&self.newest)),
        }
    }

    pub fn paths(&self) -> Pair<Option<&EntryPath>> {
        self.entries().map(|entry| entry.map(|entry| &entry.path))
    }

    /// The new path, or the old one of a deleted file.
    pub fn path(&self) -> &EntryPath {
        &self.newest.path
    }

    /// The path, in `{old → new}` notation if it changed. Not yet escaped.
    pub fn title(&self) -> String {
        self.paths()
            .both()
            .filter(Pair::differs)
            .map_or_else(|| self.path().to_string(), rename_notation)
    }

    /// Whether the new manifest names it as something that runs.
    pub fn is_entry_point(&self) -> bool {
        self.is_entry_point
    }

    /// Whether the old version could not run as the new one can, and so vouches for none of it.
    pub fn is_new_code(&self) -> bool {
        self.content_facts.contains(&Fact::NewCode)
    }

    pub fn has_lines(&self) -> bool {
        !matches!(self.content, Content::Opaque { .. })
    }

    pub fn is_inner(&self) -> bool {
        self.is_inner
    }

    pub fn is_listed_in(&self, presentation: Presentation) -> bool {
        !self.is_inner || presentation == Presentation::Readable
    }

    /// Whether it is an archive whose members are compared.
    pub fn is_opened(&self) -> bool {
        self.content_facts
            .iter()
            .any(|fact| matches!(fact, Fact::Archive(_)))
    }

    pub fn why_unopened(&self) -> Option<&str> {
        self.content_facts.iter().find_map(|fact| match fact {
            Fact::Unopened(reason) => Some(reason.as_str()),
            _ => None,
        })
    }

    pub fn is_gzipped(&self) -> Pair<bool> {
        self.is_gzipped
    }

    pub fn has_same_bytes(&self) -> bool {
        self.has_same_bytes
    }

    /// Whether it holds what it held, however that is packed.
    pub fn has_same_content(&self) -> bool {
        matches!(self.content, Content::Same | Content::Recompressed)
    }

    /// How many bytes both versions take once they are read, whatever they were packed to.
    pub fn weight(&self) -> u64 {
        match &self.content {
            Content::Text(change) => change.memory_bytes as u64,
            _ => self
                .entries()
                .into_iter()
                .flatten()
                .map(|entry| entry.size)
                .fold(0, u64::saturating_add),
        }
    }

    /// May read the start of a file whose content is the same on both sides.
    pub fn types(&self) -> Pair<Option<&FileType>> {
        let types = self
            .types
            .get_or_init(|| Box::new(Pair::from_fn(|side| self.sniff(side))));
        Pair::new(types.old.as_ref(), types.new.as_ref())
    }

    /// What the parsers have said of one version.
    pub fn module(&self, side: Side) -> &Module {
        let modules = self.modules.get_or_init(Box::default);
        &modules[if self.status == Status::Unchanged {
            Side::New
        } else {
            side
        }]
    }

    /// The newest version's.
    pub fn kind(&self) -> Kind {
        match self.types().newest() {
            Some(code) if self.is_public && code.language.is_some() => Kind::Source,
            Some(file_type) => file_type.kind,
            None => Kind::Data,
        }
    }

    /// Why it could not be read, at first or at any time since.
    pub fn error(&self) -> Option<&str> {
        match &self.content {
            Content::Unreadable(reason) => Some(reason),
            _ => self.late_failure.get().map(String::as_str),
        }
    }

    /// `None` if all that is new in it was read.
    pub fn unread(&self) -> Option<Unread> {
        if let Some(reason) = self.error() {
            return Some(Unread::Failed(reason.to_owned()));
        }
        match &self.content {
            Content::Opaque { why, .. } if self.status != Status::Deleted && !self.is_opened() => {
                Some(Unread::Opaque(*why))
            }
            Content::Text(change) => change.unread.clone(),
            _ => None,
        }
    }

    /// The exact ones are at hand. Any others are worked out on first use, which takes time.
    pub fn edits(&self, whitespace: Whitespace) -> &[Edit] {
        self.diff(whitespace).map_or(&[], |diff| &diff.edits)
    }

    /// Removed and added lines.
    pub fn counts(&self, whitespace: Whitespace) -> Pair<usize> {
        self.diff(whitespace)
            .map(LineDiff::counts)
            .unwrap_or_default()
    }

    fn diff(&self, whitespace: Whitespace) -> Option<&LineDiff> {
        let Content::Text(change) = &self.content else {
            return None;
        };
        Some(
            self.relaxed(whitespace)
                .map_or(&change.exact, |relaxed| &relaxed.diff),
        )
    }

    fn relaxed(&self, whitespace: Whitespace) -> Option<&RelaxedDiff> {
        let Content::Text(change) = &self.content else {
            return None;
        };
        change.relaxed(whitespace, || self.read())
    }

    pub fn facts(&self, whitespace: Whitespace) -> Vec<Fact> {
        let entries = self.entries();
        let mut facts = Fact::about_permissions(entries);
        facts.extend(self.content_facts.iter().cloned());
        match &self.content {
            Content::Recompressed => facts.push(Fact::Recompressed),
            Content::Text(_) if self.earlier.is_none() && self.newest.size == 0 => {
                facts.push(Fact::Empty);
            }
            Content::Text(_)
                if self
                    .diff(whitespace)
                    .is_some_and(|diff| diff.precision == Precision::Coarse) =>
            {
                facts.push(Fact::Coarse);
            }
            Content::Opaque { why, digests, .. } => {
                facts.push(Fact::Opaque {
                    why: *why,
                    sizes: entries.map(|entry| entry.map(|entry| entry.size)),
                });
                facts.push(Fact::Hash(digests.clone()));
            }
            Content::Same | Content::Text(_) | Content::Unreadable(_) => {}
        }
        if let Some(relaxed) = self.relaxed(whitespace)
            && relaxed.ignored_lines > 0
        {
            facts.push(Fact::IgnoredWhitespace {
                lines: relaxed.ignored_lines,
                is_alone: relaxed.diff.edits.is_empty(),
            });
        }
        facts.extend(
            self.error()
                .map(|reason| Fact::Unreadable(reason.to_owned())),
        );
        facts
    }
}
