//! The one table from keys to commands. The help screen is made from it.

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
    Search,
    Match(Direction),
    FindFile,
    Open,
    SwitchPane,
    ToggleTree,
    ToggleLayout,
    ToggleWrap,
    ToggleWhitespace,
    Context(Direction),
    ToggleWholeFile,
    ToggleFolding,
    ToggleCodeOnly,
    Outline,
    Changelog,
    TogglePresentation,
    ToggleUnchanged,
    MarkReviewed,
    WriteNote,
    CopyPlace,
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

#[rustfmt::skip]
pub const GROUPS: [(&str, &[Binding]); 4] = [
    ("Move", &[
        bind("j k ↓ ↑", "line down, up", &[
            (letter('j'), Command::Move(Motion::Line, Forward)),
            (Plain(Down), Command::Move(Motion::Line, Forward)),
            (letter('k'), Command::Move(Motion::Line, Backward)),
            (Plain(Up), Command::Move(Motion::Line, Backward)),
        ]),
        bind("PgDn PgUp", "page down, up", &[
            (Plain(PageDown), Command::Move(Motion::Page, Forward)),
            (Control('f'), Command::Move(Motion::Page, Forward)),
            (Plain(PageUp), Command::Move(Motion::Page, Backward)),
            (Control('b'), Command::Move(Motion::Page, Backward)),
        ]),
        bind("Ctrl-d Ctrl-u", "half a page", &[
            (Control('d'), Command::Move(Motion::HalfPage, Forward)),
            (Control('u'), Command::Move(Motion::HalfPage, Backward)),
        ]),
        bind("g G", "top, bottom", &[
            (letter('g'), Command::Move(Motion::End, Backward)),
            (Plain(Home), Command::Move(Motion::End, Backward)),
            (letter('G'), Command::Move(Motion::End, Forward)),
            (Plain(End), Command::Move(Motion::End, Forward)),
        ]),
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
        bind("/", "search all changes", &[(letter('/'), Command::Search)]),
        bind("n N", "next, previous match", &[
            (letter('n'), Command::Match(Forward)),
            (letter('N'), Command::Match(Backward)),
        ]),
        bind("f", "find a file", &[(letter('f'), Command::FindFile)]),
        bind("o", "outline", &[(letter('o'), Command::Outline)]),
        bind("C", "changelog", &[(letter('C'), Command::Changelog)]),
        bind("Space", "mark reviewed, go on", &[(letter(' '), Command::MarkReviewed)]),
        bind("c", "write a note", &[(letter('c'), Command::WriteNote)]),
        bind("y", "copy path:line", &[(letter('y'), Command::CopyPlace)]),
    ]),
    ("View", &[
        bind("z", "fold repeated edits", &[(letter('z'), Command::ToggleFolding)]),
        bind("Z", "code only", &[(letter('Z'), Command::ToggleCodeOnly)]),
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
        bind("t", "hide or show the tree", &[(letter('t'), Command::ToggleTree)]),
    ]),
    ("General", &[
        bind("?", "this help", &[(letter('?'), Command::Help)]),
        bind("Esc", "back", &[(Plain(Esc), Command::Back)]),
        bind("q Ctrl-c", "quit", &[(letter('q'), Command::Quit), (Control('c'), Command::Quit)]),
        bind("Ctrl-z", "suspend", &[(Control('z'), Command::Suspend)]),
    ]),
];

pub fn command_for(event: &Event) -> Option<Command> {
    let event = event.as_key_event()?;
    let pressed = match (event.code, event.modifiers - KeyModifiers::SHIFT) {
        (Char(letter), KeyModifiers::CONTROL) => Control(letter),
        // On Windows, a character typed with AltGr arrives with Control and Alt.
        (code, _) => Plain(code),
    };
    let mut keys = GROUPS
        .iter()
        .flat_map(|(_, bindings)| *bindings)
        .flat_map(|binding| binding.keys);
    keys.find(|(key, _)| *key == pressed)
        .map(|(_, command)| *command)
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
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/usage.md")).unwrap();
        for key in GROUPS
            .iter()
            .flat_map(|(_, bindings)| *bindings)
            .flat_map(|binding| binding.label.split(' '))
        {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
        }
    }
}
