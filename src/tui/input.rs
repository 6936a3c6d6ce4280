//! Reads keys and the mouse, and the terminal's answer about its background.

use std::sync::mpsc::{SendError, Sender};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Rect;

use super::messages::Message;
use crate::view::Background;

/// The answer is picked out of the keys, whenever it comes. Waiting for it would delay the first
/// frame on a terminal that never answers, and swallow what is typed meanwhile.
pub const BACKGROUND_QUESTION: &str = "\x1b]11;?\x1b\\";

/// How the start of the answer, `ESC ]`, is read.
const ANSWER_START: KeyEvent = KeyEvent::new(KeyCode::Char(']'), KeyModifiers::ALT);
/// An Enter that was typed before the interface opened has been turned into this.
const LINE_FEED: KeyEvent = KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL);

/// Nobody types this fast. A terminal that does not mark its pastes does.
const BURST_GAP: Duration = Duration::from_millis(1);
const BURST_BYTES: usize = 1 << 14;

pub fn watch(messages: Sender<Message>, expects_answer: bool) {
    std::thread::spawn(move || forward(&messages, expects_answer));
}

/// Until the terminal or the interface is gone.
fn forward(messages: &Sender<Message>, mut expects_answer: bool) -> Result<(), SendError<Message>> {
    let pressed = |code: KeyCode| Message::Input(Event::Key(code.into()));
    let mut after_burst = None;
    while let Some(event) = after_burst.take().or_else(|| event::read().ok()) {
        match event {
            Event::Key(_) if character_of(&event).is_some() => {
                messages.send(Message::Input(event))?;
                let (burst, next) = read_burst();
                after_burst = next;
                if !burst.is_empty() {
                    messages.send(Message::Burst(burst))?;
                }
            }
            Event::Key(key) if expects_answer && key == ANSWER_START => {
                expects_answer = false;
                messages.send(Message::Background(background(&read_answer())))?;
            }
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) if key == LINE_FEED => messages.send(pressed(KeyCode::Enter))?,
            // A key that follows Esc at once is the same bytes as that key with Alt, which only Enter has a use for.
            Event::Key(key)
                if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT
                    && key.code != KeyCode::Enter =>
            {
                messages.send(pressed(KeyCode::Esc))?;
                messages.send(pressed(key.code))?;
            }
            Event::Resize(width, height) => {
                messages.send(Message::Resized(Rect::new(0, 0, width, height)))?;
            }
            event => messages.send(Message::Input(event))?,
        }
    }
    messages.send(Message::Interrupted)
}

/// The characters that follow at once, and the other event that ended them, if one did.
fn read_burst() -> (String, Option<Event>) {
    let mut burst = String::new();
    // An error comes again at the next read.
    while burst.len() < BURST_BYTES
        && matches!(event::poll(BURST_GAP), Ok(true))
        && let Ok(event) = event::read()
    {
        match character_of(&event) {
            Some(character) => burst.push(character),
            None => return (burst, Some(event)),
        }
    }
    (burst, None)
}

/// Of a key that is pressed alone or with Shift.
fn character_of(event: &Event) -> Option<char> {
    let key = event.as_key_press_event()?;
    key.code
        .as_char()
        .filter(|_| (key.modifiers - KeyModifiers::SHIFT).is_empty())
}

/// Up to the terminator, which arrives as a key with a modifier.
fn read_answer() -> String {
    let next = || character_of(&event::read().ok()?);
    std::iter::from_fn(next).take(64).collect()
}

/// `11;rgb:1e1e/1e1e/2e2e`
fn background(answer: &str) -> Option<Background> {
    let channels = answer.split_once(':')?.1.split('/').map(|digits| {
        let most = 16_f32.powi(digits.len() as i32) - 1.0;
        Some(f32::from(u16::from_str_radix(digits, 16).ok()?) / most)
    });
    let brightness: f32 = channels
        .zip([0.299, 0.587, 0.114])
        .map(|(level, weight)| Some(level? * weight))
        .sum::<Option<f32>>()?;
    Some(if brightness > 0.5 {
        Background::Light
    } else {
        Background::Dark
    })
}
