//! The one table from keys to commands. The help screen is made from it.

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{KeyEvent, KeyModifiers};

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
enum Key {
    Plain(KeyCode),
    Control(char),
}

pub struct Binding {
    pub label: &'static str,
    pub meaning: &'static str,
    keys: &'static [(Key, Command)],
}

use Command::*;
use Direction::*;
use Key::{Control, Plain};

const fn letter(letter: char) -> Key {
    Plain(Char(letter))
}

const fn bind(
    label: &'static str,
    meaning: &'static str,
    keys: &'static [(Key, Command)],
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
            (letter('j'), Move(Motion::Line, Forward)), (Plain(Down), Move(Motion::Line, Forward)),
            (letter('k'), Move(Motion::Line, Backward)), (Plain(Up), Move(Motion::Line, Backward)),
        ]),
        bind("PgDn PgUp", "page down, up", &[
            (Plain(PageDown), Move(Motion::Page, Forward)), (Control('f'), Move(Motion::Page, Forward)),
            (Plain(PageUp), Move(Motion::Page, Backward)), (Control('b'), Move(Motion::Page, Backward)),
        ]),
        bind("Ctrl-d Ctrl-u", "half a page", &[
            (Control('d'), Move(Motion::HalfPage, Forward)), (Control('u'), Move(Motion::HalfPage, Backward)),
        ]),
        bind("g G", "top, bottom", &[
            (letter('g'), Move(Motion::End, Backward)), (Plain(Home), Move(Motion::End, Backward)),
            (letter('G'), Move(Motion::End, Forward)), (Plain(End), Move(Motion::End, Forward)),
        ]),
        bind("h l ← →", "scroll sideways", &[
            (letter('h'), Sideways(Backward)), (Plain(Left), Sideways(Backward)),
            (letter('l'), Sideways(Forward)), (Plain(Right), Sideways(Forward)),
        ]),
        bind("] [", "next, previous hunk", &[(letter(']'), Hunk(Forward)), (letter('['), Hunk(Backward))]),
        bind("} {", "next, previous file", &[(letter('}'), File(Forward)), (letter('{'), File(Backward))]),
        bind("!", "next finding", &[(letter('!'), NextFinding)]),
        bind("Enter", "open a file or gap", &[(Plain(Enter), Open)]),
        bind("Tab", "switch pane", &[(Plain(Tab), SwitchPane), (Plain(BackTab), SwitchPane)]),
    ]),
    ("Find and review", &[
        bind("/", "search all changes", &[(letter('/'), Search)]),
        bind("n N", "next, previous match", &[(letter('n'), Match(Forward)), (letter('N'), Match(Backward))]),
        bind("f", "find a file", &[(letter('f'), FindFile)]),
        bind("Space", "mark reviewed, go on", &[(letter(' '), MarkReviewed)]),
        bind("c", "write a note", &[(letter('c'), WriteNote)]),
        bind("y", "copy path:line", &[(letter('y'), CopyPlace)]),
    ]),
    ("View", &[
        bind("z", "fold repeated edits", &[(letter('z'), ToggleFolding)]),
        bind("s", "split or unified", &[(letter('s'), ToggleLayout)]),
        bind("w", "wrap long lines", &[(letter('w'), ToggleWrap)]),
        bind("W", "ignore white space", &[(letter('W'), ToggleWhitespace)]),
        bind("+ -", "more, less context", &[
            (letter('+'), Context(Forward)), (letter('='), Context(Forward)), (letter('-'), Context(Backward)),
        ]),
        bind("e", "whole file", &[(letter('e'), ToggleWholeFile)]),
        bind("a", "list unchanged files", &[(letter('a'), ToggleUnchanged)]),
        bind("t", "hide or show the tree", &[(letter('t'), ToggleTree)]),
    ]),
    ("General", &[
        bind("?", "this help", &[(letter('?'), Help)]),
        bind("Esc", "back", &[(Plain(Esc), Back)]),
        bind("q Ctrl-c", "quit", &[(letter('q'), Quit), (Control('c'), Quit)]),
        bind("Ctrl-z", "suspend", &[(Control('z'), Suspend)]),
    ]),
];

pub fn command_for(event: KeyEvent) -> Option<Command> {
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
        if self == Forward {
            count as isize
        } else {
            -(count as isize)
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
