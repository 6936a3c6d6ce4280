//! The interface. `App` is the model: it updates without I/O and draws only what is visible.
//! Slow work is a `Job` that the `Runner` does on another thread, and everything reports back as a
//! `Message` on one channel.

mod app;
mod canvas;
mod clipboard;
mod context;
mod field;
mod help;
mod input;
mod jobs;
mod keys;
mod lock;
mod messages;
mod mouse;
mod output;
mod reason;
mod review;
mod runner;
mod saves;
mod scroll;
mod signals;
mod start;
mod terminal;
mod work;

use std::collections::BTreeSet;
use std::io::{self, Write};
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
    let mut app = App::new(start, preferences, look, &opener);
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
        let end = signals::watch(sender.clone()).map_err(broken)?;
        let has_mouse = app.preferences().has_mouse;
        let mut terminal = Terminal::enter(has_mouse, app.wants_background(), &sender, end.clone())
            .map_err(broken)?;
        let outcome = show(&mut app, &mut terminal, &runner, &messages);
        if outcome.is_err() {
            app.update(Message::Interrupted);
        }
        app.close();
        for job in app.take_jobs().into_iter().filter(Job::is_save) {
            runner.start(job);
        }
        drop(terminal);
        warn_of_unsaved(runner.finish_saving(), &messages);
        end.obey();
        outcome.map_err(broken)?;
    }
    app.outcome()
}

/// Marks and notes that failed to the last, and approvals that failed after the last frame.
fn warn_of_unsaved(unsaved: Vec<(Error, Option<String>)>, messages: &Receiver<Message>) {
    let (errors, notes): (Vec<Error>, Vec<Option<String>>) = unsaved.into_iter().unzip();
    let of_approvals = messages.try_iter().filter_map(|message| match message {
        Message::NotApproved(error) => Some(error),
        _ => None,
    });
    let causes: BTreeSet<String> = errors
        .into_iter()
        .chain(of_approvals)
        .map(|it| it.message)
        .collect();
    let notes = notes.into_iter().flatten().filter(|note| !note.is_empty());
    for line in causes
        .into_iter()
        .chain(notes.map(|note| format!("this note is not saved: {note}")))
    {
        // The terminal may be gone.
        writeln!(io::stderr(), "bumpdiff: {}", text::escape(&line)).ok();
    }
}

fn show(
    app: &mut App,
    terminal: &mut Terminal,
    runner: &Runner,
    messages: &Receiver<Message>,
) -> io::Result<()> {
    app.update(Message::Resized(terminal.size()?));
    let first_grace = if app.wants_background() {
        BACKGROUND_GRACE
    } else {
        FRAME_GRACE
    };
    // Set while the screen is out of date.
    let mut draw_at = Some(Instant::now() + first_grace);
    // Until the terminal has taken a frame, keys are handled but no other frame is drawn.
    let mut is_drawing = false;
    while !app.is_finished() {
        for job in app.take_jobs() {
            match job {
                Job::Copy(text) => {
                    terminal.copy(&text)?;
                    runner.start(Job::Copy(text));
                }
                Job::Suspend => terminal.suspend()?,
                job => runner.start(job),
            }
        }
        let message = match draw_at {
            Some(deadline) if !is_drawing => message_before(deadline, app, messages),
            _ => Some(next_message(app, messages)),
        };
        match message {
            None => {
                terminal.draw(app.theme(), |canvas| app.draw(canvas))?;
                is_drawing = true;
                draw_at = None;
            }
            Some(Message::Drawn(outcome)) => {
                outcome?;
                is_drawing = false;
            }
            Some(message) => {
                draw_at.get_or_insert_with(|| Instant::now() + FRAME_GRACE);
                app.update(message);
            }
        }
    }
    Ok(())
}

/// Only the waiting screen moves by itself. Otherwise the program sleeps until something happens.
fn next_message(app: &App, messages: &Receiver<Message>) -> Message {
    let message = if app.is_opening() {
        messages.recv_timeout(SPINNER_STEP).ok()
    } else {
        messages.recv().ok()
    };
    message.unwrap_or(Message::Tick)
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
