//! Runs a package manager: with an argument list, in an empty folder, for a limited time.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::children::Running;
use super::failure::{Failure, in_temporary_folder};
use crate::base::limits;
use crate::base::saving::write_atomically;

/// Long enough for a large download. The programs have shorter limits of their own on a silent server.
const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);
const WATCH_STEP: Duration = Duration::from_millis(500);

/// A checkout under review may carry hostile settings, so no program runs in the current folder.
pub struct Scratch(TempDir);

pub struct Finished {
    pub succeeded: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Result<Self, Failure> {
        let folder = tempfile::Builder::new().prefix("bumpdiff-").tempdir();
        folder.map(Scratch).map_err(Failure::of_temporary_folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Only the user can read the file.
    pub fn write(&self, name: &str, content: &str) -> Result<PathBuf, Failure> {
        let path = self.path().join(name);
        write_atomically(&path, content.as_bytes()).map_err(Failure::of_temporary_folder)?;
        Ok(path)
    }

    pub fn make_folder(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = self.path().join(name);
        fs::create_dir_all(&path).map_err(Failure::of_temporary_folder)?;
        Ok(path)
    }

    pub fn run(
        &self,
        program: &'static str,
        set_up: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Finished, Failure> {
        let mut command = Command::new(program);
        set_up(command.current_dir(self.path()));
        match run_to_end(&mut command, TIME_LIMIT) {
            Ok(Some(output)) => Ok(output),
            Ok(None) => Err(Failure::Unreachable(format!(
                "{program} did not finish in {} minutes",
                TIME_LIMIT.as_secs() / 60
            ))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(Failure::MissingProgram(program))
            }
            Err(error) => Err(Failure::Other(format!("{program} cannot be run: {error}"))),
        }
    }
}

/// `None` if the program had to be stopped.
pub fn run_to_end(command: &mut Command, limit: Duration) -> io::Result<Option<Finished>> {
    run_while(command, b"", |elapsed| elapsed < limit)
}

/// `may_go_on` is asked twice a second. Input and output are files, which cannot fill up and stall it as pipes can.
pub fn run_while(
    command: &mut Command,
    input: &[u8],
    may_go_on: impl Fn(Duration) -> bool,
) -> io::Result<Option<Finished>> {
    let file = || tempfile::tempfile().map_err(in_temporary_folder);
    let [mut stdin, stdout, stderr] = [file()?, file()?, file()?];
    stdin.write_all(input)?;
    stdin.rewind()?;
    command
        .stdin(stdin)
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let started = Instant::now();
    let mut child = Running::start(command)?;
    let status = loop {
        if let Some(status) = child.0.wait_timeout(WATCH_STEP)? {
            break status;
        }
        if stdout.metadata()?.len() > limits::LISTING_BYTES || !may_go_on(started.elapsed()) {
            return child.stop().map(|()| None);
        }
    };
    Ok(Some(Finished {
        succeeded: status.success(),
        stdout: written(stdout)?,
        stderr: String::from_utf8_lossy(&written(stderr)?).into_owned(),
    }))
}

fn written(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Finished {
    /// Its output, or the first line of its complaint that is no mere warning.
    pub fn or_complaint(self) -> Result<Vec<u8>, String> {
        if self.succeeded {
            return Ok(self.stdout);
        }
        let lines = || self.stderr.lines();
        let cause = lines().find(|it| !it.starts_with("warning: "));
        let first = cause.or_else(|| lines().next()).unwrap_or_default();
        Err(first.replace("fatal: ", ""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_not_given_as_the_cause() {
        let finished = Finished {
            succeeded: false,
            stdout: Vec::new(),
            stderr: "warning: no filter\nfatal: early EOF\n".to_owned(),
        };
        assert_eq!(finished.or_complaint(), Err("early EOF".to_owned()));
    }
}
