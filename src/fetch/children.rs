//! The programs that are running for us. Each leads a process group, so that what it started ends with it.

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// `None` once they were all ended, after which no more may start.
static RUNNING: Mutex<Option<BTreeSet<u32>>> = Mutex::new(Some(BTreeSet::new()));

fn running() -> MutexGuard<'static, Option<BTreeSet<u32>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut running = running();
        let running = running.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let child = command.spawn()?;
        running.insert(child.id());
        Ok(Running(child))
    }

    pub fn stop(mut self) -> io::Result<()> {
        end_group(self.0.id());
        self.0.kill()?;
        self.0.wait().map(drop)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(running) = &mut *running() {
            running.remove(&self.0.id());
        }
    }
}

/// For when bumpdiff itself ends.
pub fn end_children() {
    end_all(&mut running());
}

fn end_all(running: &mut Option<BTreeSet<u32>>) {
    for leader in running.take().into_iter().flatten() {
        end_group(leader);
    }
}

#[cfg(unix)]
fn end_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = i32::try_from(leader).ok().and_then(Pid::from_raw) {
        // It fails only if they have all ended.
        kill_process_group(group, Signal::KILL).ok();
    }
}

#[cfg(not(unix))]
fn end_group(_leader: u32) {}

/// The interface has its own watch, since it saves first.
#[cfg(unix)]
pub fn end_children_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is kept, so that no thread takes its child's end for an ordinary failure.
            let mut running = running();
            end_all(&mut running);
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn end_children_on_signal() -> io::Result<()> {
    Ok(())
}
