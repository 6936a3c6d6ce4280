//! What changed about a file besides its lines.

use std::fmt;

use super::lens::View;
use super::unread::Opacity;
use crate::archive::{Digest, Entry, Mode, Privileges};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Encoding, LineEnds, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Mode(Pair<Mode>),
    NewExecutable,
    /// An added file's, or both sides'.
    Privileges(Pair<Option<Privileges>>),
    /// What was data, a test or another language is now code that may run.
    NewCode,
    /// Only one side has lines.
    HalfText {
        opacities: Pair<Option<Opacity>>,
        sizes: Pair<Option<u64>>,
    },
    /// How many control bytes a script has that would otherwise count as binary.
    OddBytes(usize),
    Symlink,
    Empty,
    /// With the sides that are gzipped, if only one is.
    Gzipped(Option<Pair<bool>>),
    Recompressed,
    /// An added or deleted file's, or both sides'.
    Encoding {
        of: Pair<Option<Encoding>>,
        is_alone: bool,
    },
    LineEnds {
        of: Pair<LineEnds>,
        is_alone: bool,
    },
    Coarse,
    /// Lines that differ only in the white space that is being ignored.
    IgnoredWhitespace {
        lines: usize,
        is_alone: bool,
    },
    Opaque {
        why: Opacity,
        sizes: Pair<Option<u64>>,
    },
    Hash(Box<Pair<Option<Digest>>>),
    Unreadable(String),
    View(View),
    /// The view shows no change.
    EqualIn(View),
    /// The deleted file whose view is the old side of this one's.
    ComparedWith(EntryPath),
    /// Completes "because …".
    NoView(String),
    Archive(Box<Unpacked>),
    /// An archive. It completes "because …".
    Unopened(String),
}

/// What came of opening an inner archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unpacked {
    pub members: usize,
    pub changed: usize,
    /// The old archive that it was compared with, if that has another name.
    pub sibling: Option<EntryPath>,
    /// A sentence, if its root folder changed by more than a version.
    pub root_change: Option<String>,
}

impl Fact {
    pub(super) fn about_permissions(entries: Pair<Option<&Entry>>) -> Vec<Fact> {
        let mut facts = Vec::new();
        let modes = entries.map(|entry| Some(entry?.mode));
        facts.extend(modes.both().filter(Pair::differs).map(Fact::Mode));
        if modes == Pair::new(None, Some(Mode::Executable)) {
            facts.push(Fact::NewExecutable);
        }
        let privileges = entries.map(|entry| Some(entry?.privileges));
        if privileges
            .new
            .is_some_and(|new| new != privileges.old.unwrap_or_default())
        {
            facts.push(Fact::Privileges(privileges));
        }
        if modes.into_iter().any(|mode| mode == Some(Mode::Symlink)) {
            facts.push(Fact::Symlink);
        }
        facts
    }

    pub(super) fn about_texts(
        texts: Pair<&Text>,
        present: Pair<bool>,
    ) -> impl Iterator<Item = Fact> {
        [
            Fact::about_encodings(texts, present),
            Fact::about_line_ends(texts),
        ]
        .into_iter()
        .flatten()
    }

    fn about_encodings(texts: Pair<&Text>, present: Pair<bool>) -> Option<Fact> {
        let encodings = Pair::from_fn(|side| present[side].then_some(texts[side].encoding));
        let is_notable = match encodings.both() {
            Some(both) => both.differs(),
            None => encodings.newest() != Some(Encoding::Utf8),
        };
        is_notable.then(|| Fact::Encoding {
            of: encodings,
            is_alone: present.old && present.new && texts.old.as_str() == texts.new.as_str(),
        })
    }

    fn about_line_ends(texts: Pair<&Text>) -> Option<Fact> {
        let line_ends = texts
            .map(|text| text.line_ends)
            .both()
            .filter(Pair::differs)?;
        let Pair { old, new } = texts.map(Text::as_str);
        Some(Fact::LineEnds {
            of: line_ends,
            is_alone: old.ends_with('\n') == new.ends_with('\n') && old.lines().eq(new.lines()),
        })
    }

    /// Whether a patch or a list of names would give no hint of it.
    pub fn needs_saying(&self) -> bool {
        matches!(
            self,
            Fact::Privileges(_) | Fact::NewCode | Fact::IgnoredWhitespace { .. }
        )
    }

    /// Whether it only says how the file's lines are shown, and is no change of its own.
    pub fn is_about_display(&self) -> bool {
        matches!(
            self,
            Fact::Gzipped(None)
                | Fact::Recompressed
                | Fact::Coarse
                | Fact::View(_)
                | Fact::EqualIn(_)
                | Fact::NoView(_)
        )
    }
}

/// `old → new`, or the one that there is.
fn change(values: Pair<Option<impl fmt::Display>>) -> String {
    values
        .into_iter()
        .flatten()
        .map(|value| value.to_string())
        .collect::<Vec<_>>()
        .join(" → ")
}

fn grouped_change(sizes: Pair<Option<u64>>) -> String {
    change(sizes.map(|size| size.map(text::grouped)))
}

fn form(opacity: Option<Opacity>) -> String {
    match opacity {
        None => "text".to_owned(),
        Some(Opacity::Binary) => "binary".to_owned(),
        Some(Opacity::TooLarge) => format!(
            "too large to diff (the limit is {} or {} lines)",
            text::size(limits::TEXT_BYTES),
            text::grouped(limits::TEXT_LINES)
        ),
    }
}

fn half_text(opacities: Pair<Option<Opacity>>, sizes: Pair<Option<u64>>) -> String {
    let shown = if opacities.new.is_none() {
        Side::New
    } else {
        Side::Old
    };
    format!(
        "{}, {} bytes; only the {shown} side is shown",
        change(opacities.map(|why| Some(form(why)))),
        grouped_change(sizes)
    )
}

fn ignored(lines: usize, is_alone: bool) -> String {
    let (only, noun) = if is_alone {
        ("only ", "line")
    } else {
        ("", "more line")
    };
    format!(
        "{only}white space changed, which is being ignored, in {}",
        text::counted(lines, noun)
    )
}

fn if_alone(is_alone: bool) -> &'static str {
    if is_alone {
        "; the text is otherwise the same"
    } else {
        ""
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fact::Mode(modes) => write!(out, "mode {} → {}", modes.old, modes.new),
            Fact::NewExecutable => write!(out, "mode {}", Mode::Executable),
            Fact::Privileges(privileges) => write!(out, "permissions {}", change(*privileges)),
            Fact::NewCode => out.write_str(
                "it can run in a way that it could not before, so all of it counts as new",
            ),
            Fact::HalfText { opacities, sizes } => out.write_str(&half_text(*opacities, *sizes)),
            Fact::OddBytes(count) => write!(
                out,
                "{}; shown as text, because it can run",
                text::counted(*count, "control byte")
            ),
            Fact::Symlink => out.write_str("symlink; its target is shown, and not followed"),
            Fact::Empty => out.write_str("empty file"),
            Fact::Gzipped(None) => out.write_str("gzip; what it holds is shown"),
            Fact::Gzipped(Some(sides)) => {
                let forms = sides.map(|is_gzipped| Some(if is_gzipped { "gzip" } else { "plain" }));
                write!(out, "{}; what it holds is shown", change(forms))
            }
            Fact::Recompressed => {
                out.write_str("gzip; only recompressed, what it holds is the same")
            }
            Fact::Encoding { of, is_alone } => {
                write!(out, "encoding {}{}", change(*of), if_alone(*is_alone))
            }
            Fact::LineEnds { of, is_alone } => write!(
                out,
                "line ends {} → {}{}",
                of.old,
                of.new,
                if_alone(*is_alone)
            ),
            Fact::Coarse => out.write_str(
                "coarse diff: an exact one would take too long, \
                 so unchanged lines may show as changed",
            ),
            Fact::IgnoredWhitespace { lines, is_alone } => {
                out.write_str(&ignored(*lines, *is_alone))
            }
            Fact::Opaque { why, sizes } => write!(
                out,
                "{}, {} bytes",
                form(Some(*why)),
                grouped_change(*sizes)
            ),
            Fact::Hash(digests) => write!(
                out,
                "sha256 {}",
                change(digests.map(|digest| Some(text::hex(&digest?))))
            ),
            Fact::Unreadable(reason) => write!(out, "unreadable: {reason}"),
            Fact::View(view) => view.fmt(out),
            Fact::EqualIn(view) => out.write_str(view.when_equal()),
            Fact::ComparedWith(path) => write!(out, "compared with {path}, which was deleted"),
            Fact::NoView(reason) => write!(out, "shown raw, because {reason}"),
            Fact::Archive(unpacked) => unpacked.fmt(out),
            Fact::Unopened(reason) => write!(out, "archive; not opened, because {reason}"),
        }
    }
}

impl fmt::Display for Unpacked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = text::counted(self.members, "member");
        match (self.changed, &self.sibling) {
            (0, None) => write!(out, "archive; only repacked, with the same {members}"),
            (0, Some(sibling)) => {
                write!(out, "archive; {sibling} repacked, with the same {members}")
            }
            (changed, None) => write!(
                out,
                "archive; {} of {members} changed",
                text::grouped(changed)
            ),
            (changed, Some(sibling)) => write!(
                out,
                "archive; {} of {members} changed since {sibling}",
                text::grouped(changed)
            ),
        }?;
        self.root_change
            .iter()
            .try_for_each(|sentence| write!(out, ". {sentence}"))
    }
}
