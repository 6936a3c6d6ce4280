//! The worker's side: answers requests until its input ends.

use std::io::{self, BufWriter};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use super::request::{Request, receive, send};
use crate::base::limits;

/// The only argument of a worker.
pub const WORKER_FLAG: &str = "--parse-from-stdin";
/// The exit status of a worker that has outgrown its memory.
pub const OUT_OF_BOUNDS: i32 = 3;
const CHECK_EVERY: Duration = Duration::from_millis(20);

pub fn serve() -> io::Result<()> {
    // A stack overflow is an answer here, and should leave no core file.
    #[cfg(unix)]
    rustix::process::setrlimit(
        rustix::process::Resource::Core,
        rustix::process::Rlimit {
            current: Some(0),
            maximum: Some(0),
        },
    )?;
    // Nobody reads the pipe of errors while the worker lives.
    std::panic::set_hook(Box::new(|_| {}));
    let (started, starts) = mpsc::channel();
    let parser = thread::Builder::new()
        .stack_size(limits::PARSER_STACK_BYTES)
        .spawn(move || answer_all(&started))?;
    for (allowance, done) in starts {
        watch_memory(allowance, &done);
    }
    parser.join().unwrap_or(Err(io::ErrorKind::Other.into()))
}

/// Announces each request with the memory that it may take, and a channel that closes when it is answered.
fn answer_all(started: &mpsc::Sender<(usize, Receiver<()>)>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut output = BufWriter::new(io::stdout().lock());
    loop {
        let request: Request = match receive(&mut input) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            message => postcard::from_bytes(&message?).map_err(io::Error::other)?,
        };
        let text = String::from_utf8(receive(&mut input)?).map_err(io::Error::other)?;
        let (_running, done) = mpsc::channel();
        started
            .send((limits::parser_bytes(text.len()), done))
            .map_err(|_| io::ErrorKind::BrokenPipe)?;
        let answer = request.answer(text).map_err(io::Error::other)?;
        send(&mut output, &[&answer])?;
    }
}

/// The JavaScript parser keeps all that it builds while it backtracks, so this bounds its time too.
fn watch_memory(allowance: usize, done: &Receiver<()>) {
    let mut at_start = None;
    while done.recv_timeout(CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        if used > *at_start.get_or_insert(used) + allowance {
            process::exit(OUT_OF_BOUNDS);
        }
    }
}
