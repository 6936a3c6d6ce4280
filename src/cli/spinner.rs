//! Progress on standard error while printing waits, if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::progress::Progress;
use crate::base::text;

/// Work that is quicker than this shows no spinner.
const PATIENCE: Duration = Duration::from_millis(200);
const STEP: Duration = Duration::from_millis(80);

/// Clears its line when dropped.
pub struct Spinner(Option<Spinning>);

struct Spinning {
    /// Nothing is sent: dropping this is the signal.
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

impl Spinner {
    pub fn start(progress: &Progress) -> Self {
        if !io::stderr().is_terminal() {
            return Spinner(None);
        }
        let (stop, stopped) = mpsc::channel();
        let progress = progress.clone();
        let thread = thread::spawn(move || spin(&progress, &stopped));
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
    let stops_within = |pause| stopped.recv_timeout(pause) != Err(RecvTimeoutError::Timeout);
    if stops_within(PATIENCE) {
        return;
    }
    let style = ProgressStyle::with_template("{spinner} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner().with_style(style);
    loop {
        bar.set_message(text::escape(&progress.report().join(" · ")).into_owned());
        bar.tick();
        if stops_within(STEP) {
            break;
        }
    }
    bar.finish_and_clear();
}
