//! Runs a package manager: with an argument list, in an empty folder, for a limited time.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::failure::{Failure, in_temporary_folder};
use crate::base::saving::write_atomically;

/// Long enough for a large download. The programs have shorter limits of their own on a silent server.
const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);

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

/// `None` if the program had to be stopped. Output goes to files, which cannot fill up and stall it as pipes can.
pub fn run_to_end(command: &mut Command, limit: Duration) -> io::Result<Option<Finished>> {
    let stdout = tempfile::tempfile().map_err(in_temporary_folder)?;
    let stderr = tempfile::tempfile().map_err(in_temporary_folder)?;
    let mut child = command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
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
