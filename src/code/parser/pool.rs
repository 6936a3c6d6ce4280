//! The workers that wait for a request. There is one for each thread that has needed one at the same time.

use std::io::{self, BufReader};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bstr::ByteSlice;

use super::request::{Request, receive, send};
use super::worker::{OUT_OF_BOUNDS, WORKER_FLAG};
use crate::code::program::Unparsed;

/// What Rust's runtime prints before it aborts.
const STACK_OVERFLOW: &str = "has overflowed its stack";

static HAS_WORKERS: AtomicBool = AtomicBool::new(false);
static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

/// Says that this executable can be started as a worker. That of a unit test cannot, and parses in place.
pub fn use_workers() {
    HAS_WORKERS.store(true, Ordering::Relaxed);
}

pub fn answer(request: &Request, text: &str) -> Result<Vec<u8>, Unparsed> {
    if !HAS_WORKERS.load(Ordering::Relaxed) {
        return request.answer(text.to_owned()).map_err(Unparsed::failed);
    }
    let waiting = idle().pop();
    let mut worker = waiting
        .map_or_else(Worker::start, Ok)
        .map_err(Unparsed::failed)?;
    match worker.ask(request, text) {
        Ok(answer) => {
            idle().push(worker);
            Ok(answer)
        }
        Err(_) => Err(worker.cause_of_end()),
    }
}

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It ends when its input closes, and so with this process.
struct Worker {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .arg(WORKER_FLAG)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Worker {
            process,
            input,
            output: BufReader::new(output),
        })
    }

    fn ask(&mut self, request: &Request, text: &str) -> io::Result<Vec<u8>> {
        let request = postcard::to_stdvec(request).map_err(io::Error::other)?;
        send(&mut self.input, &[&request, text.as_bytes()])?;
        receive(&mut self.output)
    }

    /// Only a bound that the file itself reaches is blamed on the file.
    fn cause_of_end(self) -> Unparsed {
        drop((self.input, self.output));
        let end = match self.process.wait_with_output() {
            Ok(end) => end,
            Err(error) => return Unparsed::failed(error),
        };
        if end.status.code() == Some(OUT_OF_BOUNDS) || end.stderr.contains_str(STACK_OVERFLOW) {
            return Unparsed::TooDeep;
        }
        match end.stderr.trim().lines().next() {
            Some(message) => Unparsed::failed(message.as_bstr()),
            None => Unparsed::failed(end.status),
        }
    }
}
