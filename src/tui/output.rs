//! Writes to the terminal on a thread of its own, so that one which nobody reads holds up nothing else.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// Writing never waits. Errors come with the next receipt.
#[derive(Clone)]
pub struct Output(Sender<Parcel>);

enum Parcel {
    Bytes(Vec<u8>),
    Receipt(Box<dyn FnOnce(io::Result<()>) + Send>),
}

impl Output {
    pub fn start() -> Self {
        let (parcels, waiting) = mpsc::channel();
        thread::spawn(move || deliver(&waiting));
        Output(parcels)
    }

    /// Calls `receipt`, on the other thread, once the terminal has taken all that was written so far.
    pub fn when_taken(
        &self,
        receipt: impl FnOnce(io::Result<()>) + Send + 'static,
    ) -> io::Result<()> {
        self.send(Parcel::Receipt(Box::new(receipt)))
    }

    fn send(&self, parcel: Parcel) -> io::Result<()> {
        self.0
            .send(parcel)
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Parcel::Bytes(bytes.to_vec()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn deliver(parcels: &Receiver<Parcel>) {
    let mut outcome = Ok(());
    for parcel in parcels {
        match parcel {
            Parcel::Bytes(bytes) => {
                let mut terminal = io::stdout().lock();
                outcome = outcome
                    .and_then(|()| terminal.write_all(&bytes))
                    .and_then(|()| terminal.flush());
            }
            Parcel::Receipt(receipt) => receipt(std::mem::replace(&mut outcome, Ok(()))),
        }
    }
}
