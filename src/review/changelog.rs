//! What a release adds to its changelog, in the package or else in its repository.

use std::sync::Arc;

use super::{Identity, Review, Wanted, assembly};
use crate::archive::Container;
use crate::base::text;
use crate::code::Kind;
use crate::compare::{Comparison, FileId, Unread};
use crate::diff::Whitespace;
use crate::ecosystem::registry::Release;
use crate::evidence::repository::COMMITS_FILE;

/// Code, which stays; a Markdown link, whose words stay; or an image. Their addresses would bury the words.
const MARKUP: &str = r#"(`[^`]*`)|\[([^\]\[]*)\]\((?:"[^"]*"|[^)])*\)|<img [^>]*> ?"#;
const MOST_LINE_CHARACTERS: usize = 1000;

#[derive(Clone)]
pub struct Changelog {
    /// Where it is from.
    pub title: String,
    /// `None` if it is the repository's.
    pub file: Option<FileId>,
    /// The added lines that are not blank, with their numbers.
    pub lines: Vec<(u32, String)>,
    /// Those of them that name something which the project uses, then those that warn of a break, without bullets.
    pub notable: Vec<(u32, String)>,
}

impl Changelog {
    fn unread(title: &str, file: Option<FileId>, reason: &str) -> Self {
        Changelog {
            title: title.to_owned(),
            file,
            lines: vec![(0, format!("Not shown, because {reason}."))],
            notable: Vec::new(),
        }
    }
}

impl Review {
    /// What to open for the changelog that a wheel leaves out. `None` for any other package, and without versions.
    pub fn sources_wanted(&self) -> Option<Wanted> {
        let ecosystem = self.comparison.manifests.new.ecosystem;
        let is_built = self.comparison.packages.new.container == Container::Zip
            && ecosystem.registry()?.has_several_files();
        let release = |identity: &Option<Identity>| {
            let Identity { name, version, .. } = identity.as_ref()?;
            Release::new(ecosystem, name, version.as_ref()?).ok()
        };
        let releases = self.identities.as_ref().map(release);
        (is_built && releases.new.is_some()).then_some(Wanted::Sources(releases))
    }

    /// What to open for the notes that the repository has. `None` until its commit is known, and for a new package.
    pub fn notes_wanted(&self) -> Option<Wanted> {
        let check = self.ready_gathered()?.repository.as_ref()?;
        check.compared().and(self.identities.old.as_ref())?;
        Some(Wanted::ReleaseNotes(Arc::clone(check)))
    }

    /// Fetches them on first use, unless the package has a changelog of its own.
    pub fn repository_notes(&self) -> Option<&Changelog> {
        let read = || {
            let check = self.gathered().repository.as_ref()?;
            self.notes_wanted()
                .filter(|_| self.own_changelog().is_none())?;
            let notes = match assembly::of_release_notes(check) {
                Ok(notes) => notes,
                Err(error) => {
                    return Some(Changelog::unread("the repository", None, &error.message));
                }
            };
            let commits = notes.comparison.find(&COMMITS_FILE.into());
            let file = notes.changelog_file().or(commits)?;
            let changelog = self.added_lines(&notes.comparison, file)?;
            Some(Changelog {
                title: format!("the repository's {}", changelog.title),
                file: None,
                ..changelog
            })
        };
        self.repository_notes.get_or_init(read).as_ref()
    }

    pub fn has_sought_notes(&self) -> bool {
        !self.checks().repository || self.repository_notes.get().is_some()
    }

    /// The package's own, else its repository's if that was read. This reads and diffs it.
    pub fn changelog(&self) -> Option<Changelog> {
        self.own_changelog()
            .or_else(|| self.repository_notes.get()?.clone())
    }

    fn own_changelog(&self) -> Option<Changelog> {
        self.added_lines(&self.comparison, self.changelog_file()?)
    }

    /// The changed one that is nearest the root.
    pub fn changelog_file(&self) -> Option<FileId> {
        let changed = self.comparison.changed();
        changed
            .filter(|(_, file)| {
                !file.is_inner() && file.paths().new.is_some_and(Kind::is_changelog)
            })
            .min_by_key(|(_, file)| file.path().depth())
            .map(|(id, _)| id)
    }

    /// Why there are no notes to show.
    pub fn lack_of_notes(&self) -> String {
        let mut files = self.comparison.packages.new.entries.iter();
        let lack = if files.any(|entry| Kind::is_changelog(&entry.path)) {
            "This release adds nothing to its changelog"
        } else {
            "This package ships no changelog"
        };
        match self.repository_address() {
            Some(address) => format!("{lack}. Its repository is {address}"),
            None => lack.to_owned(),
        }
    }

    fn added_lines(&self, comparison: &Comparison, id: FileId) -> Option<Changelog> {
        let file = &comparison[id];
        let title = file.path().to_string();
        let texts = match file.read() {
            Ok(texts) => texts,
            Err(Unread::Opaque(_) | Unread::Embedded) => return None,
            Err(Unread::Failed(reason)) => {
                return Some(Changelog::unread(&title, Some(id), &reason));
            }
        };
        let markup = text::pattern(MARKUP);
        let words = |line| {
            let line = text::shortened(texts.new.line(line).trim_end(), MOST_LINE_CHARACTERS);
            String::from_utf8_lossy(&markup.replace_all(line.as_bytes(), b"$1$2")).into_owned()
        };
        let lines: Vec<_> = file
            .edits(Whitespace::IgnoreCrAtEol)
            .iter()
            .flat_map(|edit| edit.new.clone())
            .map(|line| (line, words(line)))
            .filter(|(_, words)| !words.is_empty())
            .collect();
        let notable = self.notable(&lines);
        (!lines.is_empty()).then_some(Changelog {
            title,
            file: Some(id),
            lines,
            notable,
        })
    }

    /// A name that is an ordinary word only counts where it is written as code.
    fn notable(&self, lines: &[(u32, String)]) -> Vec<(u32, String)> {
        let names = self.ready_api().map(|api| &api.usage.names);
        let word = text::pattern(r"[`.]?\b[\w$]+\(?");
        let is_used = |written: &str| {
            let name = written.trim_matches(['`', '.', '(']);
            let is_code = name != written
                || name.contains('_')
                || name.chars().skip(1).any(char::is_uppercase);
            is_code && names.is_some_and(|it| it.contains(name))
        };
        let names_used = |line: &str| {
            word.find_iter(line.as_bytes())
                .any(|it| is_used(&line[it.range()]))
        };
        let warning = text::pattern(r"(?i)\b(breaking|remov(e[ds]?|al)|deprecat)");
        let is_heading = |line: &str| line.starts_with('#') || !line.trim().contains(' ');
        let mut notable = lines.to_vec();
        notable.retain(|(_, line)| {
            !is_heading(line) && (names_used(line) || warning.is_match(line.as_bytes()))
        });
        notable.sort_by_cached_key(|(_, line)| !names_used(line));
        for (_, line) in &mut notable {
            *line = without_bullet(line).to_owned();
        }
        notable
    }
}

fn without_bullet(line: &str) -> &str {
    let text = line.trim_start();
    let mut rests = ["* ", "- ", "+ "]
        .iter()
        .filter_map(|it| text.strip_prefix(it));
    rests.next().unwrap_or(text)
}
