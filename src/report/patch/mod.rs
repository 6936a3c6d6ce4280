//! A patch in git's format, made from the packages' own bytes, that `git apply` accepts.

mod binary;

use std::io::{self, Read, Write};

use bstr::ByteSlice;
use sha1::Sha1;

use super::batches;
use super::stop::Stop;
use super::upgrade::Report;
use crate::archive::{Entry, Mode};
use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::base::{checksum, text};
use crate::compare::{Fact, FileChange};
use crate::diff::{self, GitHeadings, SlotKind, Whitespace};
use crate::review::SelectedFile;

pub const NO_NEWLINE: &str = "\\ No newline at end of file";
const PREFIXES: Pair<&str> = Pair::new("a/", "b/");
const MARKERS: Pair<&str> = Pair::new("---", "+++");
/// The id of a side that has no file.
const NO_BLOB: &str = "0000000000000000000000000000000000000000";

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    for batch in batches::prepared(report, |file| render(report, file)) {
        for patch in batch? {
            out.write_all(&patch)?;
        }
    }
    Ok(())
}

fn render(report: &Report<'_>, file: &SelectedFile) -> Result<Vec<u8>, Error> {
    let change = report.change(file);
    let mut patch = Vec::new();
    write_file(change, report.options.context, &mut patch)
        .map_err(|error| Error::about(change.path(), error))?;
    if report.options.is_terminal {
        patch = escaped(&patch).into_bytes();
    }
    Ok(patch)
}

fn escaped(patch: &[u8]) -> String {
    let mut escaped = String::new();
    for line in patch.lines_with_terminator() {
        let line = text::with_stray_bytes(line.strip_suffix(b"\n").unwrap_or(line));
        escaped += &text::escape_code(&line);
        escaped.push('\n');
    }
    escaped
}

/// An unreadable file has no patch. The exit status and a message say so.
fn write_file(file: &FileChange, context: u32, out: &mut Vec<u8>) -> io::Result<()> {
    let entries = file.entries();
    // Git has no words for a change that leaves bytes, path and mode as they were. An aside tells of it.
    let is_same_to_git = file.has_same_bytes()
        && !entries
            .map(|entry| entry.map(|entry| (&entry.path, entry.mode)))
            .differs();
    if file.error().is_some() || is_same_to_git {
        return Ok(());
    }
    let is_link = |entry: &Entry| entry.mode == Mode::Symlink;
    // Git cannot turn a file into a link; it deletes one and adds the other.
    if entries
        .both()
        .is_some_and(|both| both.map(is_link).differs())
    {
        write_change(file, Pair::new(entries.old, None), context, out)?;
        write_change(file, Pair::new(None, entries.new), context, out)
    } else {
        write_change(file, entries, context, out)
    }
}

fn write_change(
    file: &FileChange,
    entries: Pair<Option<&Entry>>,
    context: u32,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    // A side that has no file goes by the other's path.
    let known_path = entries.newest().map_or(file.path(), |entry| &entry.path);
    let paths = entries.map(|entry| entry.map_or(known_path, |entry| &entry.path).bytes());
    let names = Pair::from_fn(|side| quoted(PREFIXES[side], paths[side]));
    let is_same = file.has_same_bytes() && entries.both().is_some();

    writeln!(out, "diff --git {} {}", names.old, names.new)?;
    write_modes(entries, out)?;
    if paths.differs() {
        write_rename(paths, is_same, out)?;
    }
    if is_same {
        return Ok(());
    }
    write_index(entries, out)?;
    let Some(contents) = text_contents(file, entries)? else {
        return binary::write(entries, out);
    };
    if contents.differs() {
        for side in Side::BOTH {
            let name = entries[side].map_or("/dev/null", |_| &names[side]);
            // The tab tells git where a name with a space ends.
            let end = if name.contains(' ') { "\t" } else { "" };
            writeln!(out, "{} {name}{end}", MARKERS[side])?;
        }
    }
    write_hunks(contents.as_ref().map(Vec::as_slice), context, out)
}

fn write_modes(entries: Pair<Option<&Entry>>, out: &mut Vec<u8>) -> io::Result<()> {
    let modes = entries.map(|entry| entry.map(|entry| entry.mode));
    match (modes.old, modes.new) {
        (None, Some(mode)) => writeln!(out, "new file mode {mode}"),
        (Some(mode), None) => writeln!(out, "deleted file mode {mode}"),
        (Some(old), Some(new)) if old != new => writeln!(out, "old mode {old}\nnew mode {new}"),
        _ => Ok(()),
    }
}

fn write_rename(paths: Pair<&[u8]>, is_same: bool, out: &mut Vec<u8>) -> io::Result<()> {
    if is_same {
        writeln!(out, "similarity index 100%")?;
    }
    writeln!(out, "rename from {}", quoted("", paths.old))?;
    writeln!(out, "rename to {}", quoted("", paths.new))
}

fn write_index(entries: Pair<Option<&Entry>>, out: &mut Vec<u8>) -> io::Result<()> {
    let ids = entries.map(blob_id).transpose()?;
    write!(out, "index {}..{}", ids.old, ids.new)?;
    if let Some(both) = entries.both()
        && both.old.mode == both.new.mode
    {
        write!(out, " {}", both.new.mode)?;
    }
    writeln!(out)
}

/// Both sides' bytes, or `None` if they take a binary patch.
fn text_contents(
    file: &FileChange,
    entries: Pair<Option<&Entry>>,
) -> io::Result<Option<Pair<Vec<u8>>>> {
    let facts = file.facts(Whitespace::Exact);
    if facts.iter().any(|fact| {
        matches!(
            fact,
            Fact::Opaque { .. } | Fact::HalfText { .. } | Fact::Recompressed
        )
    }) {
        return Ok(None);
    }
    let contents = entries
        .map(|entry| entry.map_or(Ok(Vec::new()), Entry::read))
        .transpose()?;
    let has_nul = contents.old.contains(&0) || contents.new.contains(&0);
    // Git applies lines that hold NULs too, and a script must not hide behind one.
    let is_script = file
        .types()
        .newest()
        .is_some_and(|newest| newest.language.is_some());
    let is_packed = facts.iter().any(|fact| matches!(fact, Fact::Gzipped(_)));
    Ok((!has_nul || (is_script && !is_packed)).then_some(contents))
}

fn write_hunks(contents: Pair<&[u8]>, context: u32, out: &mut Vec<u8>) -> io::Result<()> {
    let lines = contents.map(|content| content.lines_with_terminator().collect::<Vec<_>>());
    let sides = lines.as_ref().map(|lines| lines.iter().copied());
    let edits = diff::line_diff(sides, Whitespace::Exact).edits;
    let slots = diff::stacked_slots(&edits, lines.old.len() as u32);
    let mut sections = GitHeadings::new(|line| lines.old[line as usize]);
    for hunk in diff::hunks(&slots, context) {
        let section = sections.of(hunk);
        write!(out, "{hunk}{}", if section.is_empty() { "" } else { " " })?;
        out.extend([section, b"\n"].concat());
        for slot in hunk.slots {
            let (sign, side) = sign_and_side(slot.kind);
            let line = lines[side][slot.at[side] as usize];
            out.push(sign as u8);
            out.extend_from_slice(line);
            if !line.ends_with(b"\n") {
                writeln!(out, "\n{NO_NEWLINE}")?;
            }
        }
    }
    Ok(())
}

/// For stacked slots, which have one line each.
pub fn sign_and_side(kind: SlotKind) -> (char, Side) {
    match kind {
        SlotKind::Same => (' ', Side::New),
        SlotKind::Removed => ('-', Side::Old),
        SlotKind::Added | SlotKind::Replaced => ('+', Side::New),
    }
}

fn blob_id(entry: Option<&Entry>) -> io::Result<String> {
    let Some(entry) = entry else {
        return Ok(NO_BLOB.to_owned());
    };
    let header = format!("blob {}\0", entry.size);
    let id = checksum::hash::<Sha1>(Read::chain(header.as_bytes(), entry.open()?))?;
    Ok(text::hex(&id))
}

/// In quotes, with C's escapes, if the path has anything but printable ASCII.
fn quoted(prefix: &str, path: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'\t' => "\\t".to_owned(),
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let escaped: String = path.iter().map(escape).collect();
    if escaped.len() == path.len() {
        format!("{prefix}{escaped}")
    } else {
        format!("\"{prefix}{escaped}\"")
    }
}
