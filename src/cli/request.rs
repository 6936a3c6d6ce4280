//! Arguments, configuration and environment, resolved once into what is to be done.

use std::env;
use std::io::{self, IsTerminal};

use clap::ColorChoice;

use super::arguments::Arguments;
use super::config::{Config, DEFAULT_CONTEXT};
use super::inputs::{Subject, python_file, subject};
use crate::analysis::findings::Severity;
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::compare::Filter;
use crate::diff::Whitespace;
use crate::ecosystem::registry::FetchOptions;
use crate::report::{self, Detail, Format};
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
        let split_line = |file: &String| match file
            .rsplit_once(':')
            .and_then(|(path, line)| Some((path, line.parse().ok()?)))
        {
            Some((path, line)) => (path.to_owned(), Some(line)),
            None => (file.clone(), None),
        };
        let file = arguments.file.as_ref().map(split_line);
        let limit = UnpackLimit {
            chosen: arguments.max_unpacked,
        };
        Ok(Request {
            subject,
            file,
            fetching,
            limit,
            output: output(&arguments, &Config::load()?)?,
        })
    }
}

fn refuse_conflicts(arguments: &Arguments) -> Result<()> {
    let Some(format) = arguments.format.filter(|format| *format != Format::Plain) else {
        return Ok(());
    };
    let is_patch = format == Format::Patch;
    let name = format!("{format:?}").to_lowercase();
    let is_exact = "A patch is always exact and whole";
    let is_layout = "It is for plain output";
    let conflicts = [
        (is_patch && arguments.fold, "--fold", is_exact),
        (is_patch && arguments.stat, "--stat", is_exact),
        (
            is_patch && arguments.ignore_all_space,
            "--ignore-all-space",
            is_exact,
        ),
        (
            is_patch && arguments.ignore_cr_at_eol,
            "--ignore-cr-at-eol",
            is_exact,
        ),
        (
            is_patch && arguments.lock,
            "--lock",
            "A patch is for one package",
        ),
        (arguments.name_only, "--name-only", is_layout),
        (arguments.side_by_side, "--side-by-side", is_layout),
        (arguments.line_numbers, "--line-numbers", is_layout),
        (arguments.width.is_some(), "--width", is_layout),
    ];
    match conflicts.into_iter().find(|(is_given, ..)| *is_given) {
        Some((_, flag, why)) => {
            Err(Error::new(format!("{flag} cannot be used with --format {name}")).with_hint(why))
        }
        None => Ok(()),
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
    let depth = if has_color {
        color_depth(&variable("COLORTERM"), &variable("TERM"))
    } else {
        ColorDepth::None
    };
    let is_light = matches!(variable("COLORFGBG").rsplit(';').next(), Some("7" | "15"));
    let look = Look {
        name: arguments.theme.unwrap_or(config.theme),
        depth,
        background: if is_light {
            Background::Light
        } else {
            Background::Dark
        },
    };
    let whitespace = match (arguments.ignore_all_space, arguments.ignore_cr_at_eol) {
        (true, _) => Whitespace::IgnoreAll,
        (_, true) => Whitespace::IgnoreCrAtEol,
        _ => Whitespace::Exact,
    };
    let filter = Filter::new(&arguments.include, &arguments.exclude)?;
    let tab_width = usize::from(config.tab_width.get());
    let gate = Gate {
        fail_on: arguments.fail_on,
        on_difference: arguments.exit_code,
    };
    if can_draw
        && !(arguments.format.is_some()
            || arguments.stat
            || arguments.name_only
            || gate.fail_on.is_some()
            || gate.on_difference)
    {
        let preferences = Preferences {
            layout: arguments
                .side_by_side
                .then_some(Layout::Split)
                .or(config.layout),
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
        layout: if arguments.side_by_side {
            Layout::Split
        } else {
            Layout::Unified
        },
        width: arguments
            .width
            .or_else(terminal_width)
            .unwrap_or(DEFAULT_WIDTH)
            .into(),
        tab_width,
        has_numbers: arguments.line_numbers,
        // What programs read does not depend on one person's taste.
        context: arguments.unified.unwrap_or(if format == Format::Plain {
            config.context
        } else {
            DEFAULT_CONTEXT
        }),
        whitespace,
        is_folding: arguments.fold,
        theme: if has_color {
            look.theme()
        } else {
            Theme::plain()
        },
        is_terminal,
    };
    Ok(Output::Print(Box::new(options), gate))
}

fn color_depth(colorterm: &str, term: &str) -> ColorDepth {
    let is_basic = ["linux", "ansi", "xterm", "xterm-color", "screen", "rxvt"].contains(&term)
        || term.starts_with("vt")
        || term.ends_with("-16color");
    match () {
        () if matches!(colorterm, "truecolor" | "24bit")
            || term.ends_with("-direct")
            || cfg!(windows) =>
        {
            ColorDepth::True
        }
        () if is_basic => ColorDepth::Sixteen,
        () => ColorDepth::Palette,
    }
}
