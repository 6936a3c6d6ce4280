//! The title bar and the status line.

use super::areas::Focus;
use super::known::Known;
use super::pane::Pane;
use super::search::Search;
use super::viewer::Viewer;
use crate::base::text::{counted, shortened};
use crate::compare::Presentation;
use crate::diff::Whitespace;
use crate::review::Verdict;
use crate::tui::context::{Context, KeyHint};
use crate::view::{Role, Strip, labels};

const OVERVIEW_HINTS: &[KeyHint] = &[
    ("Enter", "open"),
    ("}", "next file"),
    ("A", "approve"),
    ("/", "search"),
    ("f", "find file"),
    ("z", "fold repeats"),
    ("Z", "code only"),
    ("o", "outline"),
    ("Tab", "tree"),
];
const TREE_HINTS: &[KeyHint] = &[
    ("Enter", "open"),
    ("space", "reviewed"),
    ("/", "search"),
    ("f", "find file"),
    ("a", "all files"),
    ("Tab", "diff"),
];
const FILE_HINTS: &[KeyHint] = &[
    ("/", "search"),
    ("]", "next hunk"),
    ("}", "next file"),
    ("space", "reviewed"),
    ("z", "fold repeats"),
    ("c", "note"),
    ("Esc", "overview"),
    ("Z", "code only"),
    ("o", "outline"),
];
const VIEW_HINTS: &[KeyHint] = &[
    ("r", "readable or raw"),
    ("/", "search"),
    ("]", "next hunk"),
    ("}", "next file"),
    ("space", "reviewed"),
    ("c", "note"),
    ("Esc", "overview"),
];
const RANGE_HINTS: &[KeyHint] = &[
    ("j k", "select lines"),
    ("c", "note on them"),
    ("Esc", "cancel"),
];
const KIND_HINTS: &[KeyHint] = &[
    ("Enter", "list its files"),
    ("space", "all reviewed"),
    ("x", "hide or show it"),
];
const SEARCH_HINTS: &[KeyHint] = &[
    ("n", "next match"),
    ("N", "previous"),
    ("L", "list"),
    ("Esc", "end search"),
];

pub fn title(known: &Known, context: &Context) -> Strip {
    let width = usize::from(context.screen.width);
    let totals = known.selection.totals;
    let title = Strip::of(&format!(" {}", known.review.title()), Role::Strong);
    let files = format!("  {}  ", counted(totals.files, "file"));
    let counts = Strip::of(&files, Role::Text).then(&labels::counts(totals.lines, '−'));
    let approved = if known.selection.approval.is_some() {
        "✓ approved  "
    } else {
        ""
    };
    let verdict = Strip::of("   ", Role::Text)
        .and(approved, Role::Added)
        .then(&verdict(known.selection.verdict));
    // On a narrow screen the progress goes first, then the counts.
    let choices = [
        counts.clone().then(&progress(known)).then(&verdict),
        counts.then(&verdict),
    ];
    let fits = |end: &Strip| title.width().min(width / 2) + end.width() <= width;
    let end = choices.into_iter().find(fits).unwrap_or(verdict);
    title.spread(&end, width).on(Role::Bar)
}

fn progress(known: &Known) -> Strip {
    let coverage = known.coverage();
    if coverage.reviewed == 0 {
        return Strip::default();
    }
    Strip::of(
        &format!("   ✓ {}/{}", coverage.reviewed, coverage.total),
        Role::Added,
    )
}

fn verdict(verdict: Option<Verdict>) -> Strip {
    let Some(verdict) = verdict else {
        return Strip::of("checking… ", Role::Dim);
    };
    match verdict.banner() {
        Some(banner) => Strip::of(&format!(" {banner} "), Role::Banner),
        None => labels::findings_tally(verdict).and(" ", Role::Text),
    }
}

pub fn status(
    known: &Known,
    viewer: &Viewer,
    search: Option<&Search>,
    focus: Focus,
    context: &Context,
) -> Strip {
    let mut end = modes(known, viewer, context);
    if let Some(search) = search {
        end.push(
            &format!("/{}", shortened(&search.terms.typed, 24)),
            Role::Dim,
        );
        end.append(&search.tally());
    }
    let hints = if viewer.pane().is_some_and(Pane::has_range) {
        RANGE_HINTS
    } else if search.is_some() {
        SEARCH_HINTS
    } else if focus == Focus::Tree {
        TREE_HINTS
    } else if viewer
        .file()
        .is_some_and(|file| known.review.comparison.has_view(file))
    {
        VIEW_HINTS
    } else if viewer.file().is_some() {
        FILE_HINTS
    } else if viewer.selected_kind().is_some() {
        KIND_HINTS
    } else {
        OVERVIEW_HINTS
    };
    context.status(hints, &end)
}

/// Whatever leaves something out of view is named for as long as it is on.
fn modes(known: &Known, viewer: &Viewer, context: &Context) -> Strip {
    let mut modes = Vec::new();
    if known.selection.folding().is_some() {
        modes.push("repeats folded");
    } else if context.preferences.is_folding {
        modes.push("folding…");
    }
    let scope = &known.selection.scope;
    if known.selection.set_aside.is_some() {
        modes.extend(scope.is_code_only.then_some("code only"));
        modes.extend(scope.is_used_only.then_some("only what you use"));
    } else if context.preferences.is_code_only || scope.is_used_only {
        modes.push("setting aside…");
    }
    match context.preferences.lens.whitespace {
        Whitespace::Exact => {}
        Whitespace::IgnoreAll => modes.push("white space ignored"),
        Whitespace::IgnoreCrAtEol => modes.push("line ends ignored"),
    }
    if context.preferences.lens.presentation == Presentation::Raw {
        modes.push("raw");
    }
    let hidden = &known.overview.hidden_kinds;
    let kinds = format!(
        "{} hidden",
        Vec::from_iter(hidden.keys().map(|kind| kind.label())).join(", ")
    );
    if !hidden.is_empty() {
        modes.push(&kinds);
    }
    if known.selection.excluded > hidden.values().map(Vec::len).sum::<usize>() {
        modes.push("filtered");
    }
    if viewer.shows_whole_files {
        modes.push("whole file");
    }
    let mut line = Strip::default();
    for mode in modes {
        line.push(&format!("[{mode}] "), Role::Changed);
    }
    line
}
