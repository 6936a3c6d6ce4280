//! Chooses a file's view, and makes it. Nothing here may use the pool of workers, which may be waiting for the view.

use super::source_map::FilesBySize;
use super::{hex, source_map};
use crate::base::limits;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Rendering, Text};
use crate::code::binary::BinaryFormat;
use crate::code::{self, Kind, Language, SourceText, pretty};
use crate::compare::lens::View;
use crate::compare::origins::Origins;
use crate::compare::{Content, FileChange, Opacity, Status, Texts, Unread};

pub struct Viewed {
    pub view: View,
    pub file: FileChange,
    pub origins: Origins,
}

/// `Listing` stands for any binary, whose bytes decide.
pub fn choose(file: &FileChange) -> Option<View> {
    let has_kind = |kind| {
        file.types()
            .into_iter()
            .flatten()
            .any(|file_type| file_type.kind == kind)
    };
    match &file.content {
        Content::Opaque {
            why: Opacity::Binary,
            ..
        } if file.status != Status::Deleted && !file.is_opened() => Some(View::Listing),
        Content::Text(change) if change.is_shown == file.entries().map(|entry| entry.is_some()) => {
            match file.path().extension().as_str() {
                "map" => Some(View::SourceMap),
                "css" if has_kind(Kind::Minified) => Some(View::StyleSheet),
                "js" | "mjs" | "cjs" if has_kind(Kind::Minified) => Some(View::Script),
                "json" if change.has_one_line_side => Some(View::Json),
                _ => None,
            }
        }
        _ => None,
    }
}

/// An error completes "because …".
pub fn make<'a>(
    file: &FileChange,
    view: View,
    files_by_size: impl FnOnce() -> Pair<&'a FilesBySize>,
) -> Result<Viewed, String> {
    let limit = match view {
        View::Script | View::StyleSheet | View::Json => limits::VIEW_TEXT_BYTES,
        View::SourceMap | View::Listing | View::Hex => limits::VIEW_FILE_BYTES,
    };
    if file
        .entries()
        .into_iter()
        .flatten()
        .any(|entry| entry.size > limit)
    {
        return Err(format!("it is larger than {}", text::size(limit)));
    }
    if view == View::Listing {
        let (view, renderings) = of_binary(file)?;
        let nothing = Text::default();
        return Ok(viewed(
            file,
            view,
            renderings,
            Pair::new(&nothing, &nothing),
        ));
    }
    let raw = file.read_here().map_err(explain)?;
    let texts = raw.plain().map(Text::as_str);
    let renderings = match view {
        View::Script => {
            let paths = file.paths().map(|path| path.unwrap_or(file.path()));
            code::format_minified(texts, paths).map_err(|reason| reason.to_string())?
        }
        View::StyleSheet => texts.map(pretty::css),
        View::Json => texts
            .map(pretty::json)
            .transpose()
            .map_err(|error| format!("it is not valid JSON: {error}"))?,
        _ => source_map::render(texts, files_by_size())
            .map_err(|error| format!("it is not a source map: {error}"))?,
    };
    Ok(viewed(file, view, renderings, raw.plain()))
}

fn explain(unread: Unread) -> String {
    match unread {
        Unread::Failed(reason) => reason,
        Unread::Opaque(_) | Unread::Embedded => "it is not text".to_owned(),
    }
}

/// A listing needs both sides to be of a format that has one.
fn of_binary(file: &FileChange) -> Result<(View, Pair<Rendering>), String> {
    let bytes = Pair::from_fn(|side| file.bytes(side)).transpose()?;
    let present = bytes.as_ref().map(Option::as_deref);
    if present
        .into_iter()
        .flatten()
        .any(|bytes| BinaryFormat::of(bytes).is_none())
    {
        return Ok((
            View::Hex,
            hex::render(present.map(Option::unwrap_or_default)),
        ));
    }
    let list = |side: Side| {
        let Some((format, bytes)) =
            present[side].and_then(|bytes| Some((BinaryFormat::of(bytes)?, bytes)))
        else {
            return Ok(Rendering::default());
        };
        let listing = format
            .list(bytes)
            .map_err(|reason| format!("{reason}, in the {side} version"))?;
        Ok::<_, String>(listing.rendering())
    };
    Ok((View::Listing, Pair::from_fn(list).transpose()?))
}

fn viewed(file: &FileChange, view: View, renderings: Pair<Rendering>, raw: Pair<&Text>) -> Viewed {
    let Pair { old, new } = renderings.map(Rendering::finish);
    let language = matches!(view, View::Script | View::SourceMap).then_some(Language::JavaScript);
    let texts = Pair::new(old.text, new.text).map(|text| SourceText::new(text, language));
    Viewed {
        view,
        file: file.standing_for(
            Texts::new(texts),
            Pair::new(&old.margins, &new.margins),
            view,
        ),
        origins: Origins::new(Pair::new(old.origins, new.origins), raw),
    }
}
