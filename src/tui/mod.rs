//! The interface. `App` is the model: it updates without I/O and draws only what is visible.
//! Slow work is a `Job` that the `Runner` does on another thread, and everything reports back as a
//! `Message` on one channel.

mod app;
mod canvas;
mod context;
mod help;
mod input;
mod jobs;
mod keys;
mod messages;
mod mouse;
mod review;
mod runner;
mod scroll;
mod start;
mod table;
mod terminal;
mod work;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub use context::{Look, Preferences};
pub use start::{Opening, Start};

use self::app::App;
use self::jobs::Job;
use self::messages::Message;
use self::runner::Runner;
use self::terminal::Terminal;
use crate::base::error::{Error, Result};

use crate::base::text;
use crate::review::Opener;

/// What opens faster than this, or fails, never shows a waiting screen.
const PATIENCE: Duration = Duration::from_millis(200);
/// How long a frame waits for the quick jobs that it started, so that it need not be drawn twice.
const FRAME_GRACE: Duration = Duration::from_millis(4);
/// How long the first frame waits to learn the terminal's background.
const BACKGROUND_GRACE: Duration = Duration::from_millis(25);
const SPINNER_STEP: Duration = Duration::from_millis(100);

/// An error is returned after the terminal is restored, also for a review that was incomplete.
pub fn run(opener: Arc<Opener>, start: Start, preferences: Preferences, look: Look) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let mut app = App::new(start, preferences, look, opener.progress.clone());
    let runner = Runner::new(opener, sender.clone());
    for job in app.take_jobs() {
        runner.start(job);
    }
    if app.is_opening()
        && let Ok(message) = messages.recv_timeout(PATIENCE)
    {
        app.update(message);
    }
    if !app.is_finished() {
        let broken = |error| {
            Error::about("the terminal", error)
                .with_hint("To print instead, pipe the output or add --format plain")
        };
        let mut terminal =
            Terminal::enter(app.preferences().has_mouse, app.wants_background(), &sender)
                .map_err(broken)?;
        let outcome = show(&mut app, &mut terminal, &runner, &messages);
        drop(terminal);
        for job in app.take_jobs().into_iter().filter(Job::is_save) {
            runner.start(job);
        }
        runner.finish_saving();
        outcome.map_err(broken)?;
        warn_of_unsaved(&messages);
    }
    app.outcome()
}

/// A save that failed after the last frame.
fn warn_of_unsaved(messages: &Receiver<Message>) {
    for message in messages.try_iter() {
        if let Message::NotSaved(error) = message {
            eprintln!("bumpdiff: {}", text::escape(&error.message));
            break;
        }
    }
}

fn show(
    app: &mut App,
    terminal: &mut Terminal,
    runner: &Runner,
    messages: &Receiver<Message>,
) -> std::io::Result<()> {
    app.update(Message::Resized(terminal.size()?));
    let first_grace = if app.wants_background() {
        BACKGROUND_GRACE
    } else {
        FRAME_GRACE
    };
    let mut draw_at = Instant::now() + first_grace;
    while !app.is_finished() {
        for job in app.take_jobs() {
            match job {
                Job::Copy(text) => terminal.copy(&text)?,
                Job::Suspend => terminal.suspend()?,
                job => runner.start(job),
            }
        }
        if let Some(message) = message_before(draw_at, app, messages) {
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

/// One that comes in time for the frame. It is waited for only if the app expects it.
fn message_before(draw_at: Instant, app: &App, messages: &Receiver<Message>) -> Option<Message> {
    let grace = draw_at.checked_duration_since(Instant::now())?;
    if app.expects_more() {
        messages.recv_timeout(grace).ok()
    } else {
        messages.try_recv().ok()
    }
}

pub fn terminal_width() -> Option<u16> {
    crossterm::terminal::size().ok().map(|(columns, _)| columns)
}
