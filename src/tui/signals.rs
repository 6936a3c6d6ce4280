//! Turns signals into messages, so that the interface can save and tidy up before it ends.

use std::io;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use super::messages::Message;

/// The signal that asked the program to end, once one has.
#[derive(Clone, Default)]
pub struct EndSignal(Arc<OnceLock<i32>>);

impl EndSignal {
    pub fn has_come(&self) -> bool {
        self.0.get().is_some()
    }

    /// Ends the process as the signal would have. Returns if none has come.
    pub fn obey(&self) {
        if let Some(&signal) = self.0.get() {
            crate::fetch::end_children();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    }
}

#[cfg(unix)]
pub fn watch(messages: Sender<Message>) -> io::Result<EndSignal> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    /// The program ends after this even if a save is stuck.
    const LAST_WAIT: std::time::Duration = std::time::Duration::from_secs(5);

    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    let end = EndSignal::default();
    let watched = end.clone();
    std::thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGTSTP {
                messages.send(Message::Suspend).ok();
                continue;
            }
            watched.0.get_or_init(|| signal);
            if messages.send(Message::Interrupted).is_ok() {
                std::thread::sleep(LAST_WAIT);
            }
            watched.obey();
        }
    });
    Ok(end)
}

#[cfg(not(unix))]
pub fn watch(_messages: Sender<Message>) -> io::Result<EndSignal> {
    Ok(EndSignal::default())
}
