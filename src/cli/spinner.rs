//! Progress on standard error while printing waits: a spinner on a terminal, and else a line for work that stalls.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::console::tell;
use crate::base::progress::Progress;
use crate::base::text;

/// Work that is quicker than this shows no spinner.
const PATIENCE: Duration = Duration::from_millis(200);
const STEP: Duration = Duration::from_millis(80);
/// Work that is seen twice, this far apart, is told of in a log.
const STALL: Duration = Duration::from_secs(20);

/// Clears its line when dropped.
pub struct Spinner(Option<Spinning>);

struct Spinning {
    /// Nothing is sent: dropping this is the signal.
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

impl Spinner {
    pub fn start(progress: &Progress) -> Self {
        let show = if io::stderr().is_terminal() {
            spin
        } else {
            tell_of_stalls
        };
        let (stop, stopped) = mpsc::channel();
        let progress = progress.clone();
        let thread = thread::spawn(move || show(&progress, &stopped));
        Spinner(Some(Spinning { stop, thread }))
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some(Spinning { stop, thread }) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

fn spin(progress: &Progress, stopped: &Receiver<()>) {
    if stops_within(stopped, PATIENCE) {
        return;
    }
    let style = ProgressStyle::with_template("{spinner} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner().with_style(style);
    loop {
        bar.set_message(text::escape(&progress.report().join(" · ")).into_owned());
        bar.tick();
        if stops_within(stopped, STEP) {
            break;
        }
    }
    bar.finish_and_clear();
}

fn tell_of_stalls(progress: &Progress, stopped: &Receiver<()>) {
    let mut before = Vec::new();
    while !stops_within(stopped, STALL) {
        let now = progress.report();
        for activity in now.iter().filter(|it| before.contains(*it)) {
            tell(&format!("still waiting: {activity}"));
        }
        before = now;
    }
}

fn stops_within(stopped: &Receiver<()>, pause: Duration) -> bool {
    stopped.recv_timeout(pause) != Err(RecvTimeoutError::Timeout)
}
