//! Progress on standard error while printing waits, if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::progress::Progress;
use crate::base::text;

const PATIENCE: Duration = Duration::from_millis(200);
const STEP: Duration = Duration::from_millis(80);

/// Clears its line when dropped.
pub struct Spinner(Option<(Sender<()>, JoinHandle<()>)>);

impl Spinner {
    pub fn start(progress: &Progress) -> Self {
        let (stop, stopped) = mpsc::channel();
        let progress = progress.clone();
        let spin = move || {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = std::cell::LazyCell::new(|| ProgressBar::new_spinner().with_style(style));
            let mut pause = PATIENCE;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(text::escape(&progress.report().join(" · ")).into_owned());
                bar.tick();
                pause = STEP;
            }
            if pause == STEP {
                bar.finish_and_clear();
            }
        };
        Spinner(
            io::stderr()
                .is_terminal()
                .then(|| (stop, thread::spawn(spin))),
        )
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
