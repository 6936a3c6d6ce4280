//! Arguments, configuration and environment, resolved once into what is to be done.

use std::env;
use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ColorChoice;

use super::arguments::Arguments;
use super::config::{Config, DEFAULT_CONTEXT};
use crate::compare::Filter;
use crate::diff::Whitespace;
use crate::error::{Error, Result};
use crate::findings::Severity;
use crate::limits::UnpackLimit;
use crate::manifest::Ecosystem;
use crate::registry::{FetchOptions, PythonFile, Spec, without_secrets};
use crate::report::{self, Detail, Format};
use crate::review::{Source, Wanted};
use crate::side::Pair;
use crate::tui::{Look, Preferences};
use crate::view::{Background, ColorDepth, Layout, Theme};

const DEFAULT_WIDTH: u16 = 160;

pub struct Request {
    pub subject: Subject,
    /// A path, and a line from 1.
    pub file: Option<(String, Option<u32>)>,
    pub fetching: FetchOptions,
    pub limit: UnpackLimit,
    pub output: Output,
}

pub enum Subject {
    Upgrade(Box<Wanted>),
    Lock { old: Option<PathBuf>, new: PathBuf, base: String },
}

pub enum Output {
    Interface(Preferences, Look),
    Print(Box<report::Options>, Gate),
}

/// What makes the exit status 1.
#[derive(Clone, Copy)]
pub struct Gate {
    pub fail_on: Option<Severity>,
    pub on_difference: bool,
}

impl Request {
    pub fn resolve(arguments: Arguments) -> Result<Self> {
        refuse_conflicts(&arguments)?;
        let subject = subject(&arguments)?;
        let fetching = FetchOptions {
            offline: arguments.offline,
            index_url: arguments.index_url.clone(),
            file: python_file(&arguments, &subject)?,
        };
        let split_line =
            |file: &String| match file.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))) {
                Some((path, line)) => (path.to_owned(), Some(line)),
                None => (file.clone(), None),
            };
        let (file, limit) = (arguments.file.as_ref().map(split_line), UnpackLimit { chosen: arguments.max_unpacked });
        Ok(Request { subject, file, fetching, limit, output: output(&arguments, &Config::load()?)? })
    }
}

fn refuse_conflicts(arguments: &Arguments) -> Result<()> {
    let Some(format) = arguments.format.filter(|format| *format != Format::Plain) else { return Ok(()) };
    let (is_patch, name) = (format == Format::Patch, format!("{format:?}").to_lowercase());
    let (is_exact, is_layout) = ("A patch is always exact and whole", "It is for plain output");
    let conflicts = [
        (is_patch && arguments.fold, "--fold", is_exact),
        (is_patch && arguments.stat, "--stat", is_exact),
        (is_patch && arguments.ignore_all_space, "--ignore-all-space", is_exact),
        (is_patch && arguments.ignore_cr_at_eol, "--ignore-cr-at-eol", is_exact),
        (is_patch && arguments.lock, "--lock", "A patch is for one package"),
        (arguments.name_only, "--name-only", is_layout),
        (arguments.side_by_side, "--side-by-side", is_layout),
        (arguments.line_numbers, "--line-numbers", is_layout),
        (arguments.width.is_some(), "--width", is_layout),
    ];
    match conflicts.into_iter().find(|(is_given, ..)| *is_given) {
        Some((_, flag, why)) => Err(Error::new(format!("{flag} cannot be used with --format {name}")).with_hint(why)),
        None => Ok(()),
    }
}

fn source(input: &OsStr) -> Result<Source> {
    let text = input.to_str().unwrap_or_default();
    match Spec::parse(text) {
        Some(spec) => spec.map(Source::Spec),
        None if text.starts_with("https://") || text.starts_with("http://") => {
            url::Url::parse(text).map(Source::Url).map_err(|error| Error::about(without_secrets(text), error))
        }
        None => Ok(Source::Path(input.into())),
    }
}

fn subject(arguments: &Arguments) -> Result<Subject> {
    if arguments.lock {
        return match (&arguments.inputs[..], &arguments.base) {
            ([new], base) => {
                Ok(Subject::Lock { old: None, new: new.into(), base: base.as_deref().unwrap_or("HEAD").to_owned() })
            }
            ([old, new], None) => Ok(Subject::Lock { old: Some(old.into()), new: new.into(), base: String::new() }),
            _ => Err(Error::new("--lock takes one lockfile and perhaps --base, or two lockfiles")
                .with_hint("Use: bumpdiff --lock LOCKFILE [--base REV], or bumpdiff --lock OLD NEW")),
        };
    }
    let typed: Vec<String> = arguments.inputs.iter().map(|input| without_secrets(&input.to_string_lossy())).collect();
    let is_bare_version = |source: &Source| {
        let Source::Path(path) = source else { return false };
        let text = path.to_string_lossy();
        !path.exists()
            && !text.contains('/')
            && text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
    };
    let sources = arguments.inputs.iter().map(|input| source(input)).collect::<Result<Vec<_>>>()?;
    let wanted = match &sources[..] {
        [Source::Spec(spec)] => Wanted::Upgrade(spec.clone()),
        [Source::Spec(spec), Source::Path(_), Source::Path(_)] if !spec.has_version() => Wanted::Sides(
            Pair::new(&typed[1], &typed[2]).map(|version| spec.at(version).map(Source::Spec)).transpose()?,
        ),
        [Source::Spec(_), second] if is_bare_version(second) => return Err(wrong_form(&typed)),
        [old, new] if !(is_bare_version(new) && is_bare_name(&typed[0])) => {
            Wanted::Sides(Pair::new(old.clone(), new.clone()))
        }
        _ => return Err(wrong_form(&typed)),
    };
    Ok(Subject::Upgrade(Box::new(wanted)))
}

fn is_bare_name(input: &str) -> bool {
    let is_file_name = crate::manifest::name_and_version(input).0 != input;
    !Path::new(input).exists() && !is_file_name && Spec::parse(&format!("npm:{input}")).is_some_and(|spec| spec.is_ok())
}

fn wrong_form(typed: &[String]) -> Error {
    let forms = "Use: bumpdiff OLD NEW, bumpdiff pypi:NAME OLD_VERSION NEW_VERSION, or bumpdiff npm:NAME@VERSION";
    match typed {
        [first, ..] if Spec::parse(first).is_some() => {
            let name = first
                .rsplit_once('@')
                .filter(|(name, _)| !name.ends_with(':'))
                .map_or(first.as_str(), |(name, _)| name);
            Error::new("bare versions go only with a package that has none, and come as two")
                .with_hint(format!("Use: bumpdiff {name} OLD_VERSION NEW_VERSION, or bumpdiff {name}@VERSION"))
        }
        // With two versions after it, a name is meant even if a folder has it too.
        [name, rest @ ..]
            if rest.len() <= 2 && (is_bare_name(name) || (rest.len() == 2 && !Path::new(&rest[0]).exists())) =>
        {
            let rest = if let [version] = rest {
                format!("@{version}")
            } else {
                rest.iter().map(|version| format!(" {version}")).collect()
            };
            let suggestions = Ecosystem::ALL.map(|ecosystem| format!("\n  bumpdiff {ecosystem}:{name}{rest}"));
            Error::new(format!("{name} needs a prefix that says which registry it is in"))
                .with_hint(format!("Use one of:{}", suggestions.concat()))
        }
        _ => Error::new(format!(
            "two sides are needed, but {} given",
            if typed.len() == 1 { "1 was".to_owned() } else { format!("{} were", typed.len()) }
        ))
        .with_hint(forms),
    }
}

fn python_file(arguments: &Arguments, subject: &Subject) -> Result<PythonFile> {
    let sides = match subject {
        Subject::Upgrade(wanted) => match &**wanted {
            Wanted::Sides(sides) => vec![sides.old.clone(), sides.new.clone()],
            Wanted::Upgrade(spec) => vec![Source::Spec(spec.clone())],
            Wanted::Bump(_) => Vec::new(),
        },
        Subject::Lock { .. } => Vec::new(),
    };
    let may_be_python = sides.is_empty()
        || sides.iter().any(|side| matches!(side, Source::Spec(spec) if spec.ecosystem() == Ecosystem::Pypi));
    let has_local_sdist =
        sides.iter().any(|side| matches!(side, Source::Path(path) if path.to_string_lossy().ends_with(".tar.gz")));
    match &arguments.platform {
        _ if !may_be_python && (arguments.sdist || arguments.platform.is_some()) => {
            Err(Error::new("--sdist and --platform choose among the files of a pypi: package, and none is given"))
        }
        Some(tag) => Ok(PythonFile::Platform(tag.clone())),
        None => Ok(if arguments.sdist || has_local_sdist { PythonFile::Sdist } else { PythonFile::Best }),
    }
}

fn output(arguments: &Arguments, config: &Config) -> Result<Output> {
    let variable = |name| env::var(name).unwrap_or_default();
    let is_terminal = io::stdout().is_terminal();
    let can_draw = is_terminal && variable("TERM") != "dumb";
    let has_color = match arguments.color {
        ColorChoice::Auto => can_draw && variable("NO_COLOR").is_empty(),
        choice => choice == ColorChoice::Always,
    };
    let depth = if has_color { color_depth(&variable("COLORTERM"), &variable("TERM")) } else { ColorDepth::None };
    let is_light = matches!(variable("COLORFGBG").rsplit(';').next(), Some("7" | "15"));
    let look = Look {
        name: arguments.theme.unwrap_or(config.theme),
        depth,
        background: if is_light { Background::Light } else { Background::Dark },
    };
    let whitespace = match (arguments.ignore_all_space, arguments.ignore_cr_at_eol) {
        (true, _) => Whitespace::IgnoreAll,
        (_, true) => Whitespace::IgnoreCrAtEol,
        _ => Whitespace::Exact,
    };
    let (filter, tab_width) =
        (Filter::new(&arguments.include, &arguments.exclude)?, usize::from(config.tab_width.get()));
    let gate = Gate { fail_on: arguments.fail_on, on_difference: arguments.exit_code };
    if can_draw
        && !(arguments.format.is_some()
            || arguments.stat
            || arguments.name_only
            || gate.fail_on.is_some()
            || gate.on_difference)
    {
        let preferences = Preferences {
            layout: arguments.side_by_side.then_some(Layout::Split).or(config.layout),
            context: arguments.unified.unwrap_or(config.context),
            whitespace,
            is_folding: arguments.fold || config.fold,
            is_wrapping: config.wrap,
            shows_tree: config.tree,
            has_mouse: config.mouse,
            tab_width,
            filter,
        };
        return Ok(Output::Interface(preferences, look));
    }
    let format = arguments.format.unwrap_or_default();
    let terminal_width = || {
        let is_at_terminal = arguments.side_by_side && (is_terminal || io::stderr().is_terminal());
        variable("COLUMNS")
            .parse()
            .ok()
            .or_else(|| is_at_terminal.then(crate::tui::terminal_width)?)
            .filter(|width| *width >= 20)
    };
    let options = report::Options {
        format,
        detail: if arguments.name_only {
            Detail::Names
        } else if arguments.stat {
            Detail::Stat
        } else {
            Detail::Hunks
        },
        filter,
        layout: if arguments.side_by_side { Layout::Split } else { Layout::Unified },
        width: arguments.width.or_else(terminal_width).unwrap_or(DEFAULT_WIDTH).into(),
        tab_width,
        has_numbers: arguments.line_numbers,
        // What programs read does not depend on one person's taste.
        context: arguments.unified.unwrap_or(if format == Format::Plain { config.context } else { DEFAULT_CONTEXT }),
        whitespace,
        is_folding: arguments.fold,
        theme: if has_color { look.theme() } else { Theme::plain() },
        is_terminal,
    };
    Ok(Output::Print(Box::new(options), gate))
}

fn color_depth(colorterm: &str, term: &str) -> ColorDepth {
    let is_basic = ["linux", "ansi", "xterm", "xterm-color", "screen", "rxvt"].contains(&term)
        || term.starts_with("vt")
        || term.ends_with("-16color");
    match () {
        () if matches!(colorterm, "truecolor" | "24bit") || term.ends_with("-direct") || cfg!(windows) => {
            ColorDepth::True
        }
        () if is_basic => ColorDepth::Sixteen,
        () => ColorDepth::Palette,
    }
}
