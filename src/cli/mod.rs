//! Arguments → a request → its output and an exit status.

mod arguments;
mod config;
mod inputs;
mod request;
mod spinner;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::{CommandFactory, Parser, ValueEnum};

use self::arguments::Arguments;
use self::inputs::Subject;
use self::request::{Gate, Output, Request};
use self::spinner::Spinner;
use crate::analysis::findings::{self, Finding};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text;
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::registry::Fetcher;
use crate::report::{self, LockReport, Report, Stop};
use crate::review::{self, Opener, Wanted};
use crate::tui::{self, Opening, Start};
use crate::view::ThemeName;

#[derive(Clone, Copy)]
enum Verdict {
    Passed = 0,
    Gated = 1,
}

const FAILURE: u8 = 2;

/// Runs the command. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            error.print().ok();
            return ExitCode::from(if error.use_stderr() { FAILURE } else { 0 });
        }
    };
    let outcome = match about_itself(&arguments) {
        Some(text) => finish_writing(io::stdout().write_all(&text).map_err(Stop::from))
            .map(|()| Verdict::Passed),
        None => Request::resolve(arguments).and_then(serve),
    };
    ExitCode::from(outcome.map_or_else(|error| complain(&error), |verdict| verdict as u8))
}

fn complain(error: &Error) -> u8 {
    tell(&error.message);
    for line in error.hint.iter().flat_map(|hint| hint.lines()) {
        writeln!(io::stderr(), "{}", text::escape(line)).ok();
    }
    FAILURE
}

fn tell(message: &str) {
    writeln!(io::stderr(), "bumpdiff: {}", text::escape(message)).ok();
}

fn about_itself(arguments: &Arguments) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    if let Some(shell) = arguments.completions {
        clap_complete::generate(shell, &mut Arguments::command(), "bumpdiff", &mut text);
    } else if arguments.man {
        clap_mangen::Man::new(Arguments::command())
            .render(&mut text)
            .ok()?;
    } else if arguments.list_themes {
        let names = ThemeName::value_variants()
            .iter()
            .filter_map(ValueEnum::to_possible_value);
        text = names
            .map(|name| format!("{}\n", name.get_name()))
            .collect::<String>()
            .into_bytes();
    } else if arguments.acknowledgements {
        text = crate::view::highlight::acknowledgements().into_bytes();
    }
    (!text.is_empty()).then_some(text)
}

fn serve(
    Request {
        subject,
        file,
        fetching,
        limit,
        output,
    }: Request,
) -> Result<Verdict> {
    let progress = Progress::default();
    let opener = Arc::new(Opener {
        fetcher: Fetcher::new(fetching, progress.clone()),
        limit,
        progress,
    });
    let (start, preferences, look) = match (subject, output) {
        (Subject::Upgrade(wanted), Output::Print(options, gate)) => {
            return print_upgrade(&opener, &wanted, file.map(|(path, _)| path), &options, gate);
        }
        (Subject::Upgrade(wanted), Output::Interface(preferences, look)) => (
            Start::Review(Opening {
                wanted: *wanted,
                start: file,
            }),
            preferences,
            look,
        ),
        (Subject::Lock { old, new, base }, output) => {
            let mut bumps = review::read_bumps(old.as_deref(), &new, &base)?;
            let chosen = file
                .as_ref()
                .map(|(path, _)| review::locate_bump(&bumps, path))
                .transpose()?;
            match output {
                Output::Print(options, gate) => {
                    let inside = chosen.and_then(|(bump, inside)| {
                        if bumps.len() > 1 {
                            tell(&format!(
                                "{} left out by --file",
                                text::counted(bumps.len() - 1, "other package")
                            ));
                        }
                        bumps = vec![bumps.swap_remove(bump)];
                        inside
                    });
                    return print_lock(&opener, &bumps, inside, &options, gate);
                }
                Output::Interface(..) if bumps.is_empty() => {
                    return finish_writing(
                        writeln!(io::stdout(), "{}", report::NO_BUMPS).map_err(Stop::from),
                    )
                    .map(|()| Verdict::Passed);
                }
                Output::Interface(preferences, look) => {
                    let line = file.as_ref().and_then(|(_, line)| *line);
                    let open = |(bump, inside): (usize, Option<&str>)| {
                        (
                            bump,
                            Opening {
                                wanted: Wanted::Bump(Box::new(bumps[bump].clone())),
                                start: inside.map(|path| (path.to_owned(), line)),
                            },
                        )
                    };
                    let first = chosen.map(open);
                    (Start::Table(bumps, first), preferences, look)
                }
            }
        }
    };
    tui::run(opener, start, preferences, look).map(|()| Verdict::Passed)
}

fn print_upgrade(
    opener: &Opener,
    wanted: &Wanted,
    file: Option<String>,
    options: &report::Options,
    gate: Gate,
) -> Result<Verdict> {
    let spinner = Spinner::start(&opener.progress);
    let began = Instant::now();
    // Never freed: the process is about to end, and freeing a large comparison takes as long as printing it.
    let review = &*Box::leak(Box::new(opener.open(wanted)?));
    let compared = began.elapsed();
    let findings = review.findings();
    drop(spinner);
    // The benchmark has no other way to tell what the rules cost.
    if std::env::var_os("BUMPDIFF_TIMINGS").is_some() {
        tell(&format!(
            "findings took {} µs",
            (began.elapsed() - compared).as_micros()
        ));
    }
    let report = Report::new(
        review,
        options,
        file.map(|path| review.comparison.locate(&path))
            .transpose()?,
    );
    print(|out| report.write(out))?;
    report.asides().iter().for_each(|aside| tell(aside));
    review
        .incompleteness()
        .map_or_else(|| Ok(gate.judge(findings, report.has_differences())), Err)
}

fn print_lock(
    opener: &Opener,
    bumps: &[Bump],
    file: Option<&str>,
    options: &report::Options,
    gate: Gate,
) -> Result<Verdict> {
    let spinner = Spinner::start(&opener.progress);
    let mut report = LockReport::gather(opener, bumps, file, options)?;
    drop(spinner);
    print(|out| report.write(out))?;
    let findings = report.summaries().flat_map(|summary| &summary.findings);
    review::incompleteness(report.summaries())
        .map_or_else(|| Ok(gate.judge(findings, !bumps.is_empty())), Err)
}

fn print(write: impl FnOnce(&mut dyn Write) -> Result<(), Stop>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    finish_writing(write(&mut out).and_then(|()| Ok(out.flush()?)))
}

/// A reader that has seen enough is no error.
fn finish_writing(written: Result<(), Stop>) -> Result<()> {
    match written {
        Err(Stop::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::from),
    }
}

impl Gate {
    fn judge<'a>(
        self,
        findings: impl IntoIterator<Item = &'a Finding>,
        has_differences: bool,
    ) -> Verdict {
        let is_too_severe = self
            .fail_on
            .is_some_and(|least| findings::worst(findings) >= Some(least));
        if is_too_severe || (self.on_difference && has_differences) {
            Verdict::Gated
        } else {
            Verdict::Passed
        }
    }
}
