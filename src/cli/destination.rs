//! Whether to print or to open the interface, and how. A flag comes before the configuration.

use std::io::{self, IsTerminal};

use super::arguments::{Arguments, LEAST_WIDTH};
use super::config::{Config, DEFAULT_CONTEXT};
use super::environment;
use super::exit::Gate;
use super::values::FormatValue;
use crate::analysis::search::SearchedLines;
use crate::base::error::Result;
use crate::compare::{Filter, Lens, Presentation};
use crate::diff::Whitespace;
use crate::report::{Detail, Format, PrintOptions};
use crate::review::{Choices, Requirements};
use crate::tui::{Look, Preferences};
use crate::view::{ColorDepth, Layout, Theme};

const DEFAULT_WIDTH: u16 = 160;

pub enum Destination {
    Interface(Interface),
    Printer(Box<Printer>),
}

pub struct Interface {
    pub preferences: Preferences,
    pub look: Look,
}

pub struct Printer {
    pub options: PrintOptions,
    pub gate: Gate,
    /// The reason, if what is compared is to be approved.
    pub approves: Option<String>,
}

impl Destination {
    pub fn resolve(arguments: &Arguments, config: &Config) -> Result<Self> {
        let is_drawn = environment::can_draw() && !asks_to_print(arguments);
        let usual = if is_drawn || arguments.format == Some(FormatValue::Html) {
            Presentation::Readable
        } else {
            Presentation::Raw
        };
        let choices = choices(arguments, usual)?;
        if is_drawn {
            return Ok(Destination::Interface(Interface {
                preferences: preferences(arguments, config, choices),
                look: look(arguments, config),
            }));
        }
        let gate = Gate {
            requirements: requirements(arguments),
            on_difference: arguments.exit_code,
        };
        let options = print_options(arguments, config, choices);
        Ok(Destination::Printer(Box::new(Printer {
            options,
            gate,
            approves: arguments.approve.clone(),
        })))
    }
}

fn asks_to_print(arguments: &Arguments) -> bool {
    arguments.format.is_some()
        || arguments.stat
        || arguments.attention
        || arguments.api
        || arguments.name_only
        || arguments.fail_on.is_some()
        || arguments.exit_code
        || arguments.require_approval.is_some()
        || arguments.approve.is_some()
}

fn choices(arguments: &Arguments, usual: Presentation) -> Result<Choices> {
    let presentation = if arguments.readable {
        Presentation::Readable
    } else if arguments.raw {
        Presentation::Raw
    } else {
        usual
    };
    let whitespace = if arguments.ignore_all_space {
        Whitespace::IgnoreAll
    } else if arguments.ignore_cr_at_eol {
        Whitespace::IgnoreCrAtEol
    } else {
        Whitespace::Exact
    };
    Ok(Choices {
        filter: Filter::new(&arguments.include, &arguments.exclude)?,
        lens: Lens {
            whitespace,
            presentation,
        },
        is_folding: arguments.fold,
        is_code_only: arguments.code_only,
        is_used_only: arguments.used,
        // `--file` can only be looked up once the packages are open.
        only: None,
    })
}

fn look(arguments: &Arguments, config: &Config) -> Look {
    Look {
        name: arguments.theme.map_or(config.theme, Into::into),
        depth: environment::color_depth(arguments.color),
        background: environment::background(),
    }
}

fn preferences(arguments: &Arguments, config: &Config, choices: Choices) -> Preferences {
    Preferences {
        layout: if arguments.side_by_side {
            Some(Layout::Split)
        } else {
            config.layout
        },
        context: arguments.unified.unwrap_or(config.context),
        lens: choices.lens,
        is_folding: choices.is_folding || config.fold,
        is_code_only: choices.is_code_only,
        is_used_only: choices.is_used_only,
        is_wrapping: config.wrap,
        shows_tree: config.tree,
        tree_width: config.tree_width,
        searched_lines: SearchedLines::All,
        has_mouse: config.mouse,
        tab_width: config.tab_width.get().into(),
        filter: choices.filter,
    }
}

fn print_options(arguments: &Arguments, config: &Config, choices: Choices) -> PrintOptions {
    let format = arguments.format.map(Format::from).unwrap_or_default();
    // What programs read does not depend on one person's taste.
    let usual_context = match format {
        Format::Plain => config.context,
        _ => DEFAULT_CONTEXT,
    };
    let look = look(arguments, config);
    PrintOptions {
        format,
        detail: detail(arguments),
        requirements: requirements(arguments),
        has_api: arguments.api
            || (arguments.project.is_some() && !arguments.is_about_lockfiles() && !arguments.used),
        choices,
        line: arguments
            .file
            .as_ref()
            .and_then(|it| Some(it.line?.saturating_sub(1))),
        layout: if arguments.side_by_side {
            Layout::Split
        } else {
            Layout::Unified
        },
        width: width(arguments).into(),
        tab_width: config.tab_width.get().into(),
        has_numbers: arguments.line_numbers,
        context: arguments.unified.unwrap_or(usual_context),
        theme: match look.depth {
            ColorDepth::None => Theme::plain(),
            _ => look.theme(),
        },
        is_terminal: io::stdout().is_terminal(),
    }
}

fn requirements(arguments: &Arguments) -> Requirements {
    Requirements {
        fail_on: arguments.fail_on.map(Into::into),
        approval: arguments.require_approval.map(Into::into),
    }
}

fn detail(arguments: &Arguments) -> Detail {
    if arguments.name_only {
        Detail::Names
    } else if arguments.attention {
        Detail::Attention
    } else if arguments.stat
        || (arguments.approve.is_some() && arguments.format.is_none() && !arguments.api)
    {
        Detail::Stat
    } else if arguments.api {
        Detail::Api
    } else {
        Detail::Hunks
    }
}

/// Only two columns are fitted to a width, so nothing else asks the terminal for it.
fn width(arguments: &Arguments) -> u16 {
    let width = match arguments.width {
        None if arguments.side_by_side => environment::columns(),
        given => given,
    };
    width
        .filter(|width| *width >= LEAST_WIDTH)
        .unwrap_or(DEFAULT_WIDTH)
}
