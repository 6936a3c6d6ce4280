//! The tables from keys to commands. The help screen is made from them.

use crossterm::event::KeyCode::{
    self, BackTab, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
};
use crossterm::event::{Event, KeyModifiers};

use self::Direction::{Backward, Forward};
use self::Keystroke::{Control, Plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Line,
    HalfPage,
    Page,
    End,
    /// Three lines, moving the view rather than the cursor.
    Wheel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Move(Motion, Direction),
    Sideways(Direction),
    Hunk(Direction),
    File(Direction),
    NextFinding,
    Place(Direction),
    Search,
    Match(Direction),
    ListMatches,
    FindFile,
    Open,
    SwitchPane,
    ToggleTree,
    TreeWidth(Direction),
    HideKind,
    ShowKinds,
    ToggleLayout,
    ToggleWrap,
    ToggleWhitespace,
    Context(Direction),
    ToggleWholeFile,
    ToggleFolding,
    ToggleCodeOnly,
    ToggleUsedOnly,
    Outline,
    Changelog,
    TogglePresentation,
    ToggleUnchanged,
    MarkReviewed,
    WriteNote,
    SelectRange,
    CopyPlace,
    Approve,
    ApproveAndGoOn,
    ApproveRoutine,
    ApproveShown,
    Filter,
    Sort,
    Dependencies,
    CheckRepository,
    CheckAdvisories,
    Help,
    Back,
    Quit,
    Suspend,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keystroke {
    Plain(KeyCode),
    Control(char),
}

pub struct Binding {
    pub label: &'static str,
    pub meaning: &'static str,
    keys: &'static [(Keystroke, Command)],
}

const fn letter(letter: char) -> Keystroke {
    Plain(Char(letter))
}

const fn bind(
    label: &'static str,
    meaning: &'static str,
    keys: &'static [(Keystroke, Command)],
) -> Binding {
    Binding {
        label,
        meaning,
        keys,
    }
}

/// A heading, and its keys.
pub type KeyGroup = (&'static str, &'static [Binding]);

#[rustfmt::skip]
const LINES: Binding = bind("j k ↓ ↑", "line down, up", &[
    (letter('j'), Command::Move(Motion::Line, Forward)),
    (Plain(Down), Command::Move(Motion::Line, Forward)),
    (letter('k'), Command::Move(Motion::Line, Backward)),
    (Plain(Up), Command::Move(Motion::Line, Backward)),
]);
#[rustfmt::skip]
const PAGES: Binding = bind("PgDn PgUp", "page down, up", &[
    (Plain(PageDown), Command::Move(Motion::Page, Forward)),
    (Control('f'), Command::Move(Motion::Page, Forward)),
    (Plain(PageUp), Command::Move(Motion::Page, Backward)),
    (Control('b'), Command::Move(Motion::Page, Backward)),
]);
#[rustfmt::skip]
const HALF_PAGES: Binding = bind("Ctrl-d Ctrl-u", "half a page", &[
    (Control('d'), Command::Move(Motion::HalfPage, Forward)),
    (Control('u'), Command::Move(Motion::HalfPage, Backward)),
]);
#[rustfmt::skip]
const ENDS: Binding = bind("g G", "top, bottom", &[
    (letter('g'), Command::Move(Motion::End, Backward)),
    (Plain(Home), Command::Move(Motion::End, Backward)),
    (letter('G'), Command::Move(Motion::End, Forward)),
    (Plain(End), Command::Move(Motion::End, Forward)),
]);
#[rustfmt::skip]
const ROWS: Binding = bind("} {", "next, previous row", &[
    (letter('}'), Command::Move(Motion::Line, Forward)),
    (letter('{'), Command::Move(Motion::Line, Backward)),
]);
#[rustfmt::skip]
const GENERAL: KeyGroup = ("General", &[
    bind("S V", "repository, advisories", &[(letter('S'), Command::CheckRepository), (letter('V'), Command::CheckAdvisories)]),
    bind("?", "this help", &[(letter('?'), Command::Help)]),
    bind("Esc", "back", &[(Plain(Esc), Command::Back)]),
    bind("q Ctrl-c", "quit", &[(letter('q'), Command::Quit), (Control('c'), Command::Quit)]),
    bind("Ctrl-z", "suspend", &[(Control('z'), Command::Suspend)]),
]);

#[rustfmt::skip]
pub const REVIEW_KEYS: [KeyGroup; 4] = [
    ("Move", &[
        LINES, PAGES, HALF_PAGES, ENDS,
        bind("h l ← →", "scroll sideways", &[
            (letter('h'), Command::Sideways(Backward)), (Plain(Left), Command::Sideways(Backward)),
            (letter('l'), Command::Sideways(Forward)), (Plain(Right), Command::Sideways(Forward)),
        ]),
        bind("] [", "next, previous hunk", &[
            (letter(']'), Command::Hunk(Forward)),
            (letter('['), Command::Hunk(Backward)),
        ]),
        bind("} {", "next, previous file", &[
            (letter('}'), Command::File(Forward)),
            (letter('{'), Command::File(Backward)),
        ]),
        bind("!", "next finding", &[(letter('!'), Command::NextFinding)]),
        bind("Enter", "open a file or gap", &[(Plain(Enter), Command::Open)]),
        bind("Tab", "switch pane", &[
            (Plain(Tab), Command::SwitchPane),
            (Plain(BackTab), Command::SwitchPane),
        ]),
    ]),
    ("Find and review", &[
        bind("/", "search the changed files", &[(letter('/'), Command::Search)]),
        bind("n N", "next, previous match", &[
            (letter('n'), Command::Match(Forward)),
            (letter('N'), Command::Match(Backward)),
        ]),
        bind("L", "list the matches", &[(letter('L'), Command::ListMatches)]),
        bind("f", "find a file", &[(letter('f'), Command::FindFile)]),
        bind("o", "outline", &[(letter('o'), Command::Outline)]),
        bind("C", "changelog", &[(letter('C'), Command::Changelog)]),
        bind("Space", "mark reviewed, go on", &[(letter(' '), Command::MarkReviewed)]),
        bind("c", "write a note", &[(letter('c'), Command::WriteNote)]),
        bind("v", "select lines to note", &[(letter('v'), Command::SelectRange)]),
        bind("A", "approve the package", &[(letter('A'), Command::Approve)]),
        bind("y", "copy path:line", &[(letter('y'), Command::CopyPlace)]),
    ]),
    ("View", &[
        bind("z", "fold repeated edits", &[(letter('z'), Command::ToggleFolding)]),
        bind("Z", "code only", &[(letter('Z'), Command::ToggleCodeOnly)]),
        bind("u", "only what you use", &[(letter('u'), Command::ToggleUsedOnly)]),
        bind("r", "readable or raw", &[(letter('r'), Command::TogglePresentation)]),
        bind("s", "split or unified", &[(letter('s'), Command::ToggleLayout)]),
        bind("w", "wrap long lines", &[(letter('w'), Command::ToggleWrap)]),
        bind("W", "ignore white space", &[(letter('W'), Command::ToggleWhitespace)]),
        bind("+ -", "more, less context", &[
            (letter('+'), Command::Context(Forward)),
            (letter('='), Command::Context(Forward)),
            (letter('-'), Command::Context(Backward)),
        ]),
        bind("e", "whole file", &[(letter('e'), Command::ToggleWholeFile)]),
        bind("a", "list unchanged files", &[(letter('a'), Command::ToggleUnchanged)]),
        bind("x X", "hide a kind, show all", &[(letter('x'), Command::HideKind), (letter('X'), Command::ShowKinds)]),
        bind("t < >", "hide, resize the tree", &[
            (letter('t'), Command::ToggleTree),
            (letter('<'), Command::TreeWidth(Backward)),
            (letter('>'), Command::TreeWidth(Forward)),
        ]),
    ]),
    GENERAL,
];

#[rustfmt::skip]
pub const QUEUE_KEYS: [KeyGroup; 4] = [
    ("Move", &[
        bind("n N", "next, previous place", &[
            (letter('n'), Command::Place(Forward)),
            (letter('!'), Command::Place(Forward)),
            (letter('N'), Command::Place(Backward)),
        ]),
        LINES, PAGES, HALF_PAGES, ENDS, ROWS,
    ]),
    ("Read", &[
        bind("Enter", "open the package there", &[(Plain(Enter), Command::Open)]),
        bind("Tab", "table of all packages", &[(Plain(Tab), Command::SwitchPane)]),
    ]),
    ("Approve", &[
        bind("a", "this row, and go on", &[(letter('a'), Command::ApproveAndGoOn)]),
        bind("A", "this row, with a reason", &[(letter('A'), Command::Approve)]),
        bind("R", "all that is routine", &[(letter('R'), Command::ApproveRoutine)]),
        bind("Ctrl-a", "every package", &[(Control('a'), Command::ApproveShown)]),
    ]),
    GENERAL,
];

#[rustfmt::skip]
pub const TABLE_KEYS: [KeyGroup; 4] = [
    ("Move", &[
        LINES, PAGES, HALF_PAGES, ENDS,
        ROWS,
        bind("!", "next with a finding", &[(letter('!'), Command::NextFinding)]),
        bind("Enter", "open a package", &[(Plain(Enter), Command::Open)]),
        bind("Tab", "back to the queue", &[(Plain(Tab), Command::SwitchPane)]),
        bind("l h → ←", "open, close variants", &[
            (letter('l'), Command::Sideways(Forward)), (Plain(Right), Command::Sideways(Forward)),
            (letter('h'), Command::Sideways(Backward)), (Plain(Left), Command::Sideways(Backward)),
        ]),
    ]),
    ("Approve", &[
        bind("A", "this row", &[(letter('A'), Command::Approve)]),
        bind("Ctrl-a", "every row shown", &[(Control('a'), Command::ApproveShown)]),
    ]),
    ("Find", &[
        bind("/", "search", &[(letter('/'), Command::Search)]),
        bind("f", "next filter", &[(letter('f'), Command::Filter)]),
        bind("s", "next order", &[(letter('s'), Command::Sort)]),
        bind("d", "what this pulls in", &[(letter('d'), Command::Dependencies)]),
    ]),
    GENERAL,
];

/// In a review. The general keys are the same everywhere.
pub fn command_for(event: &Event) -> Option<Command> {
    command_among(&REVIEW_KEYS, event)
}

pub fn command_among(groups: &[KeyGroup], event: &Event) -> Option<Command> {
    let event = event.as_key_event()?;
    let pressed = match (event.code, event.modifiers - KeyModifiers::SHIFT) {
        (Char(letter), KeyModifiers::CONTROL) => Control(letter),
        // On Windows, a character typed with AltGr arrives with Control and Alt.
        (code, _) => Plain(code),
    };
    let mut keys = groups
        .iter()
        .flat_map(|(_, bindings)| *bindings)
        .flat_map(|binding| binding.keys);
    keys.find(|(key, _)| *key == pressed)
        .map(|(_, command)| *command)
}

impl Binding {
    /// Whether it has nothing to act on while the overview is shown.
    pub fn needs_a_file(&self) -> bool {
        self.keys
            .iter()
            .all(|(_, command)| matches!(command, Command::CopyPlace | Command::SelectRange))
    }
}

impl Direction {
    pub fn times(self, count: usize) -> isize {
        match self {
            Forward => count as isize,
            Backward => -(count as isize),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_key() {
        for (groups, manual) in [
            (REVIEW_KEYS, include_str!("../../docs/usage.md")),
            (QUEUE_KEYS, include_str!("../../docs/lockfiles.md")),
            (TABLE_KEYS, include_str!("../../docs/lockfiles.md")),
        ] {
            let own = groups
                .iter()
                .flat_map(|(_, bindings)| *bindings)
                .flat_map(|binding| binding.label.split(' '));
            for key in own.map(|key| format!("`{key}`")) {
                assert!(
                    manual.contains(&key) || include_str!("../../docs/usage.md").contains(&key),
                    "{key}"
                );
            }
        }
    }
}
