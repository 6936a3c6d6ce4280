//! The worker's side: answers requests until its input ends.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, process, thread};

use super::request::{Request, receive, send};
use crate::base::limits;

/// The only argument of a worker.
pub const WORKER_FLAG: &str = "--parse-from-stdin";
/// The exit status of a worker that has outgrown its memory.
pub const OUT_OF_BOUNDS: i32 = 3;
const CHECK_EVERY: Duration = Duration::from_millis(20);

static RUNNING: Mutex<Option<Running>> = Mutex::new(None);
static STARTED: Condvar = Condvar::new();

/// The request that is being answered.
#[derive(Clone, Copy)]
struct Running {
    number: u64,
    /// The memory that it may take.
    allowance: usize,
}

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
    let parser = thread::Builder::new()
        .stack_size(limits::PARSER_STACK_BYTES)
        .spawn(answer_all)?;
    thread::Builder::new().spawn(watch_memory)?;
    parser.join().unwrap_or(Err(io::ErrorKind::Other.into()))
}

fn answer_all() -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut output = io::stdout().lock();
    for number in 0.. {
        let request: Request = match receive(&mut input) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
            message => postcard::from_bytes(&message?).map_err(io::Error::other)?,
        };
        let text = String::from_utf8(receive(&mut input)?).map_err(io::Error::other)?;
        let allowance = limits::parser_bytes(text.len());
        *running() = Some(Running { number, allowance });
        STARTED.notify_one();
        let answer = request.answer(text).map_err(io::Error::other)?;
        *running() = None;
        send(&mut output, &[&answer])?;
    }
    Ok(())
}

fn running() -> MutexGuard<'static, Option<Running>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The JavaScript parser keeps all that it builds while it backtracks, so this bounds its time too.
fn watch_memory() {
    let mut first_seen = None;
    loop {
        drop(STARTED.wait_while(running(), |request| request.is_none()));
        thread::sleep(CHECK_EVERY);
        let Some(Running { number, allowance }) = *running() else {
            continue;
        };
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        match first_seen {
            Some((seen, at_start)) if seen == number => {
                if used > at_start + allowance {
                    process::exit(OUT_OF_BOUNDS);
                }
            }
            _ => first_seen = Some((number, used)),
        }
    }
}
