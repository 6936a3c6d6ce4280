//! Reads keys and the mouse, and the terminal's answer about its background.

use std::sync::mpsc::Sender;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Rect;

use super::jobs::Message;
use crate::view::Background;

/// The answer is picked out of the keys, whenever it comes. Waiting for it would delay the first
/// frame on a terminal that never answers, and swallow what is typed meanwhile.
pub const BACKGROUND_QUESTION: &str = "\x1b]11;?\x1b\\";

pub fn watch(messages: Sender<Message>, mut expects_answer: bool) {
    std::thread::spawn(move || {
        loop {
            let message = match event::read() {
                Ok(Event::Key(key))
                    if expects_answer
                        && key == KeyEvent::new(KeyCode::Char(']'), KeyModifiers::ALT) =>
                {
                    expects_answer = false;
                    Message::Background(background(&read_answer()))
                }
                Ok(Event::Key(key)) if key.kind == KeyEventKind::Release => continue,
                // An Enter that was typed before the interface opened has been turned into a line feed.
                Ok(Event::Key(key))
                    if key == KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL) =>
                {
                    Message::Input(Event::Key(KeyCode::Enter.into()))
                }
                // A key that follows Esc at once is the same bytes as that key with Alt, which has no use here.
                Ok(Event::Key(key)) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
                    messages
                        .send(Message::Input(Event::Key(KeyCode::Esc.into())))
                        .ok();
                    Message::Input(Event::Key(key.code.into()))
                }
                Ok(Event::Resize(width, height)) => {
                    Message::Resized(Rect::new(0, 0, width, height))
                }
                Ok(event) => Message::Input(event),
                Err(_) => Message::TerminalGone,
            };
            if matches!(message, Message::TerminalGone) | messages.send(message).is_err() {
                return;
            }
        }
    });
}

/// Up to the terminator, which arrives as a key with a modifier.
fn read_answer() -> String {
    let next = || match event::read() {
        Ok(Event::Key(key)) if (key.modifiers - KeyModifiers::SHIFT).is_empty() => {
            key.code.as_char()
        }
        _ => None,
    };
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
