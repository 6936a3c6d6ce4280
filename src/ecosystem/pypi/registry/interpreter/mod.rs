//! The Python that packages would be installed for. It is asked once, and its answer is kept.

mod tags;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

pub use self::tags::Interpreter;

use self::tags::PythonBuild;
use crate::base::error::Result;
use crate::ecosystem::registry::settings::{in_home, read, variable, variables};
use crate::fetch::{Cache, CacheKey, Failure, Scratch, run_to_end};

const PROBE: &str = include_str!("probe.py");
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// `None` if there is no Python that answers, and none ever did.
pub fn here(cache: &Cache) -> Result<Option<&'static Interpreter>> {
    static HERE: OnceLock<Result<Option<Interpreter>>> = OnceLock::new();
    let found = HERE.get_or_init(|| {
        let build = build(cache).map_err(|failure| failure.about("python"))?;
        Ok(build.as_ref().map(Interpreter::new))
    });
    found.as_ref().map(Option::as_ref).map_err(Clone::clone)
}

/// The folder of the active environment, else the one that Python is installed in.
pub fn environment() -> Option<PathBuf> {
    active_environment().or_else(|| Some(program()?.ancestors().nth(2)?.to_owned()))
}

fn active_environment() -> Option<PathBuf> {
    ["VIRTUAL_ENV", "CONDA_PREFIX"]
        .into_iter()
        .find_map(variable)
        .map(PathBuf::from)
}

/// Never one that is found through the current folder, which may be a checkout under review.
fn program() -> Option<PathBuf> {
    let mut folders = Vec::new();
    if let Some(environment) = active_environment() {
        folders.extend([
            environment.join("bin"),
            environment.join("Scripts"),
            environment,
        ]);
    }
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    // On Windows, `python3.exe` is most often a stub that opens the store.
    let names: &[&str] = if cfg!(windows) {
        &["python.exe"]
    } else {
        &["python3", "python"]
    };
    let mut candidates: Vec<PathBuf> = ["PIP_PYTHON", "UV_PYTHON"]
        .into_iter()
        .filter_map(variable)
        .map(PathBuf::from)
        .collect();
    for folder in folders {
        candidates.extend(names.iter().map(|name| folder.join(name)));
    }
    candidates
        .into_iter()
        .find(|path| path.is_absolute() && path.is_file())
}

fn build(cache: &Cache) -> Result<Option<PythonBuild>, Failure> {
    let last = CacheKey::of_program("the last Python");
    let Some(program) = program() else {
        return Ok(cache.recall(&last));
    };
    let key = CacheKey::of_program(&stamp(&program));
    if let Some(build) = cache.recall(&key) {
        return Ok(Some(build));
    }
    let build = ask(&program)?;
    if let Some(build) = &build {
        // A failure only costs a process next time.
        cache
            .remember(&key, build)
            .and_then(|()| cache.remember(&last, build))
            .ok();
    }
    Ok(build)
}

/// A version manager's shim stays the same while the Python behind it changes, so its settings count too.
fn stamp(program: &Path) -> String {
    let modified = fs::metadata(program)
        .and_then(|metadata| metadata.modified())
        .ok();
    let target = program.canonicalize().ok();
    let mut selectors = variables();
    selectors.retain(|(name, _)| name == "pyenv_version" || name.ends_with("_python_version"));
    let files = [
        program.ancestors().nth(2).map(|root| root.join("version")),
        in_home(".tool-versions"),
        in_home(".config/mise/config.toml"),
    ];
    let selections = files.map(|path| read(&path?));
    format!("{program:?} {target:?} {modified:?} {selectors:?} {selections:?} {PROBE}")
}

/// `-I -S` keeps the variables, the current folder and every installed package out of it.
fn ask(program: &Path) -> Result<Option<PythonBuild>, Failure> {
    let scratch = Scratch::new()?;
    let mut python = Command::new(program);
    python
        .args(["-I", "-S", "-c", PROBE])
        .current_dir(scratch.path());
    // Otherwise macOS tells an older Python that it is version 10.16.
    python.env("SYSTEM_VERSION_COMPAT", "0");
    // One that fails counts as no Python, and the review says so.
    let answer = run_to_end(&mut python, TIME_LIMIT).ok().flatten();
    Ok(answer.and_then(|answer| serde_json::from_slice(&answer.stdout).ok()))
}
