//! The interface. `App` is the model: it updates without I/O and draws only what is visible.
//! Slow work is a `Job` on another thread, and everything reports back on one channel.

mod app;
mod canvas;
mod context;
mod help;
mod input;
mod jobs;
mod keys;
mod mouse;
mod review;
mod scroll;
mod table;
mod terminal;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub use context::{Look, Preferences};
pub use jobs::Opening;

use self::app::App;
use self::jobs::{Job, Message, Runner};
use self::terminal::Terminal;
use crate::base::error::{Error, Result};
use crate::ecosystem::lockfile::Bump;
use crate::review::Opener;

/// What opens faster than this, or fails, never shows a waiting screen.
const PATIENCE: Duration = Duration::from_millis(200);
/// How long a frame waits for the quick jobs that it started, so that it need not be drawn twice.
const FRAME_GRACE: Duration = Duration::from_millis(4);
/// How long the first frame waits to learn the terminal's background.
const BACKGROUND_GRACE: Duration = Duration::from_millis(25);
const SPINNER_STEP: Duration = Duration::from_millis(100);

pub enum Start {
    Review(Opening),
    /// The bumps of a lockfile, and perhaps one of them to open at once.
    Table(Vec<Bump>, Option<(usize, Opening)>),
}

/// An error is returned after the terminal is restored, also for a review that was incomplete.
pub fn run(opener: Arc<Opener>, start: Start, preferences: Preferences, look: Look) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let mut app = App::new(start, preferences, look, opener.progress.clone());
    let mut runner = Runner::new(opener, sender.clone());
    app.take_jobs()
        .into_iter()
        .for_each(|job| runner.start(job));
    if app.is_opening() {
        messages
            .recv_timeout(PATIENCE)
            .into_iter()
            .for_each(|message| app.update(message));
    }
    if !app.is_finished() {
        let broken = |error| {
            Error::about("the terminal", error)
                .with_hint("To print instead, pipe the output or add --format plain")
        };
        let mut terminal =
            Terminal::enter(app.preferences().has_mouse, app.wants_background(), &sender)
                .map_err(broken)?;
        let outcome = show(&mut app, &mut terminal, &mut runner, &messages);
        drop(terminal);
        app.take_jobs()
            .into_iter()
            .filter(Job::is_save)
            .for_each(|job| runner.start(job));
        runner.finish_saving();
        outcome.map_err(broken)?;
    }
    app.outcome(messages.try_iter())
}

fn show(
    app: &mut App,
    terminal: &mut Terminal,
    runner: &mut Runner,
    messages: &Receiver<Message>,
) -> std::io::Result<()> {
    app.update(Message::Resized(terminal.size()?));
    let mut draw_at = Instant::now()
        + if app.wants_background() {
            BACKGROUND_GRACE
        } else {
            FRAME_GRACE
        };
    while !app.is_finished() {
        for job in app.take_jobs() {
            match job {
                Job::Copy(text) => terminal.copy(&text)?,
                Job::Suspend => terminal.suspend()?,
                job => runner.start(job),
            }
        }
        let grace = draw_at.checked_duration_since(Instant::now());
        let early = grace.and_then(|grace| {
            messages
                .recv_timeout(if app.expects_more() {
                    grace
                } else {
                    Duration::ZERO
                })
                .ok()
        });
        if let Some(message) = early {
            app.update(message);
            continue;
        }
        terminal.draw(app.theme(), |canvas| app.draw(canvas))?;
        // Only the waiting screen moves by itself. Otherwise the program sleeps until something happens.
        let message = if app.is_opening() {
            messages.recv_timeout(SPINNER_STEP).ok()
        } else {
            messages.recv().ok()
        };
        draw_at = Instant::now() + FRAME_GRACE;
        app.update(message.unwrap_or(Message::Tick));
    }
    Ok(())
}

pub fn terminal_width() -> Option<u16> {
    crossterm::terminal::size().ok().map(|(columns, _)| columns)
}
