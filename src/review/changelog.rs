//! What a release adds to its own changelog.

use super::{Identity, Review, Wanted};
use crate::archive::Container;
use crate::base::path::EntryPath;
use crate::base::text;
use crate::compare::{FileId, Unread};
use crate::diff::Whitespace;
use crate::ecosystem::registry::Release;

const STEMS: [&str; 6] = [
    "changelog",
    "changes",
    "history",
    "news",
    "releases",
    "release-notes",
];
const EXTENSIONS: [&str; 7] = ["", "md", "markdown", "rst", "txt", "adoc", "rdoc"];
/// A Markdown link, whose words are captured, or an image. Their addresses would bury the words.
const MARKUP: &str = r#"\[([^\]\[]*)\]\((?:"[^"]*"|[^)])*\)|<img [^>]*> ?"#;
const MOST_LINE_CHARACTERS: usize = 1000;

pub struct Changelog {
    pub file: FileId,
    /// The added lines that are not blank, with their numbers.
    pub lines: Vec<(u32, String)>,
    /// Those of them that name something which the project uses, then those that warn of a break, without bullets.
    pub notable: Vec<(u32, String)>,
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

    /// From the changed changelog that is nearest the root. This reads and diffs it.
    pub fn changelog(&self) -> Option<Changelog> {
        let (id, file) = self
            .comparison
            .changed()
            .filter(|(_, file)| !file.is_inner() && file.paths().new.is_some_and(is_changelog))
            .min_by_key(|(_, file)| file.path().depth())?;
        let texts = match file.read() {
            Ok(texts) => texts,
            Err(Unread::Opaque(_) | Unread::Embedded) => return None,
            Err(Unread::Failed(reason)) => {
                return Some(Changelog {
                    file: id,
                    lines: vec![(0, format!("Not shown, because {reason}."))],
                    notable: Vec::new(),
                });
            }
        };
        let markup = text::pattern(MARKUP);
        let words = |line| {
            let line = text::shortened(texts.new.line(line).trim_end(), MOST_LINE_CHARACTERS);
            String::from_utf8_lossy(&markup.replace_all(line.as_bytes(), b"$1")).into_owned()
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
            file: id,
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

fn is_changelog(path: &EntryPath) -> bool {
    let name = String::from_utf8_lossy(path.file_name())
        .to_ascii_lowercase()
        .replace('_', "-");
    let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
    STEMS.contains(&stem) && EXTENSIONS.contains(&extension)
}

fn without_bullet(line: &str) -> &str {
    let text = line.trim_start();
    let mut rests = ["* ", "- ", "+ "]
        .iter()
        .filter_map(|it| text.strip_prefix(it));
    rests.next().unwrap_or(text)
}
