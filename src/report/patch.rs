//! A patch in git's format, made from the packages' own bytes, that `git apply` accepts.

use std::io::{self, Write};

use bstr::ByteSlice;
use sha1::Sha1;

use super::{Report, Stop};
use crate::archive::{Entry, Mode};
use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::compare::{Content, FileChange};
use crate::diff::{self, GitHeadings, SlotKind, Whitespace};

type Entries<'a> = Pair<Option<&'a Entry>>;

const PREFIXES: Pair<&str> = Pair::new("a/", "b/");

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let render = |id| {
        let file = report.file(id);
        let mut patch = Vec::new();
        write_file(file, report.options.context, &mut patch)
            .map_err(|error| Error::about(file.path(), error))?;
        if report.options.is_terminal {
            let lines = patch
                .lines_with_terminator()
                .map(|line| text::with_stray_bytes(line.strip_suffix(b"\n").unwrap_or(line)));
            patch = lines
                .map(|line| format!("{}\n", text::escape_code(&line)))
                .collect::<String>()
                .into_bytes();
        }
        Ok(patch)
    };
    report.in_batches(render, |patches| {
        Ok(patches.iter().try_for_each(|patch| out.write_all(patch))?)
    })
}

/// An unreadable file has no patch. The exit status and a message say so.
fn write_file(file: &FileChange, context: u32, out: &mut Vec<u8>) -> io::Result<()> {
    let entries = file.entries();
    let is_link = entries.map(|entry| entry.map(|entry| entry.mode == Mode::Symlink));
    match () {
        () if file.error().is_some() => Ok(()),
        // Git cannot turn a file into a link; it deletes one and adds the other.
        () if is_link.both().is_some_and(|both| both.differs()) => {
            write_change(file, Pair::new(entries.old, None), context, out)?;
            write_change(file, Pair::new(None, entries.new), context, out)
        }
        () => write_change(file, entries, context, out),
    }
}

fn write_change(
    file: &FileChange,
    entries: Entries<'_>,
    context: u32,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let paths = entries.map(|entry| entry.map_or(file.path(), |entry| &entry.path).bytes());
    let paths = if entries.new.is_none() {
        Pair::new(paths.old, paths.old)
    } else {
        paths
    };
    let names = Pair::from_fn(|side| quoted(PREFIXES[side], paths[side]));
    writeln!(out, "diff --git {} {}", names.old, names.new)?;
    let modes = entries.map(|entry| entry.map(|entry| entry.mode));
    match (modes.old, modes.new) {
        (None, Some(mode)) => writeln!(out, "new file mode {mode}")?,
        (Some(mode), None) => writeln!(out, "deleted file mode {mode}")?,
        (Some(old), Some(new)) if old != new => writeln!(out, "old mode {old}\nnew mode {new}")?,
        _ => {}
    }
    let is_same = matches!(file.content, Content::Same) && entries.both().is_some();
    if paths.differs() {
        let similarity = if is_same {
            "similarity index 100%\n"
        } else {
            ""
        };
        writeln!(
            out,
            "{similarity}rename from {}\nrename to {}",
            quoted("", paths.old),
            quoted("", paths.new)
        )?;
    }
    if is_same {
        return Ok(());
    }
    let ids = entries
        .map(|entry| entry.map_or(Ok("0".repeat(40)), blob_id))
        .transpose()?;
    let kept_mode = modes
        .both()
        .filter(|both| !both.differs())
        .map(|both| format!(" {}", both.new))
        .unwrap_or_default();
    writeln!(out, "index {}..{}{kept_mode}", ids.old, ids.new)?;
    if matches!(file.content, Content::Opaque { .. } | Content::Recompressed) {
        return write_binary(entries, out);
    }
    let contents = entries
        .map(|entry| entry.map_or(Ok(Vec::new()), Entry::read))
        .transpose()?;
    if contents
        .as_ref()
        .into_iter()
        .any(|content| content.contains(&0))
    {
        return write_binary(entries, out);
    }
    if contents.differs() {
        for (side, marker) in [(Side::Old, "---"), (Side::New, "+++")] {
            let name = if entries[side].is_some() {
                &names[side]
            } else {
                "/dev/null"
            };
            writeln!(
                out,
                "{marker} {name}{}",
                if name.contains(' ') { "\t" } else { "" }
            )?;
        }
    }
    write_hunks(contents.as_ref().map(Vec::as_slice), context, out)
}

fn write_hunks(contents: Pair<&[u8]>, context: u32, out: &mut Vec<u8>) -> io::Result<()> {
    let lines = contents.map(|content| content.lines_with_terminator().collect::<Vec<_>>());
    let edits = diff::line_diff(
        lines.as_ref().map(|lines| lines.iter().copied()),
        Whitespace::Exact,
    )
    .edits;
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
                out.extend_from_slice(b"\n\\ No newline at end of file\n");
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

/// The new content, then the old, which lets the patch be reversed.
fn write_binary(entries: Entries<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    const DIGITS: &[u8; 85] =
        b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
    const LINE_BYTES: usize = 52;
    writeln!(out, "GIT binary patch")?;
    for entry in [entries.new, entries.old] {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        let size = entry.map_or(Ok(0), |entry| io::copy(&mut entry.open()?, &mut packer))?;
        writeln!(out, "literal {size}")?;
        for line in packer.finish()?.chunks(LINE_BYTES) {
            // The letters give the line's length: A is 1 and z is 52.
            out.push(DIGITS[9 + line.len()]);
            for group in line.chunks(4) {
                let number = (0..4).fold(0, |number, index| {
                    number << 8 | u32::from(group.get(index).copied().unwrap_or(0))
                });
                out.extend(
                    (0..5)
                        .rev()
                        .map(|place| DIGITS[(number / 85_u32.pow(place) % 85) as usize]),
                );
            }
            out.push(b'\n');
        }
        out.push(b'\n');
    }
    Ok(())
}

fn blob_id(entry: &Entry) -> io::Result<String> {
    let header = format!("blob {}\0", entry.size);
    let id =
        crate::base::checksum::hash::<Sha1>(io::Read::chain(header.as_bytes(), entry.open()?))?;
    Ok(text::hex(&id))
}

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
