//! The command line, as it is typed.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::ArgPredicate;
use clap::{ArgAction, ColorChoice, Parser, ValueHint};

use super::values::{FormatValue, ScopeValue, SeverityValue, ThemeValue, reason, size};
use crate::review::FileRequest;

/// Two columns with their line numbers fit in no less.
pub const LEAST_WIDTH: u16 = 20;

const USAGE: &str = "\
bumpdiff [OPTIONS] OLD NEW
       bumpdiff [OPTIONS] SPEC [OLD_VERSION NEW_VERSION]
       bumpdiff [OPTIONS] [--lock [[OLD_LOCKFILE] LOCKFILE]]";

const EXAMPLES: &str = "\
Examples:
  bumpdiff                                 what this checkout's lockfiles change
  bumpdiff --preview express               the locked version against the latest
  bumpdiff old.whl new.whl                 two archives, folders, files or URLs
  bumpdiff pypi:requests 2.31.0 2.32.3     two published versions (also npm: and cargo:)
  bumpdiff npm:express@4.19.2              that version against the one before it
  bumpdiff cargo:serde                     the latest against the one before it
  bumpdiff npm:foo@1.2.0 ./foo-1.3.0.tgz   what you are about to publish
  bumpdiff /dev/null new.crate             a first release
  bumpdiff --lock Cargo.lock               every bump since HEAD
  bumpdiff old.tgz new.tgz --fold | less   print, with each repeated edit once
  bumpdiff --format html --lock > a.html   a page to share

On a terminal it opens the interface, where ? lists the keys. Otherwise it prints.

Exit status: 0 if it ran; 1 through a gate; 2 for an error or an incomplete comparison.";

/// It fits a screen of 80 by 24.
pub const SHORT_HELP: &str = "\
Review what a dependency upgrade changes. Packages are never run or installed.

  bumpdiff                              every bump in this checkout's lockfiles
  bumpdiff --preview express            the locked version against the latest
  bumpdiff npm:express 4.18.2 4.19.2    two versions (also pypi: and cargo:)
  bumpdiff OLD NEW                      two archives, folders, files or URLs

  --base REV           Compare the lockfiles with this git revision
  --file PATH          Open at this file; in a lockfile, begin with the package
  --project DIR        Judge whether the upgrade breaks the code here
  --attention          Print only what needs attention
  --stat               Print everything but the hunks
  --code-only, --fold  Set aside what cannot alter what runs; fold repeats
  --repository         Check each release against its source repository
  --advisories         Check both versions against known vulnerabilities
  --format FORMAT      plain, patch, json, markdown, html or sarif
  --require-approval   Exit with 1 unless everything is approved
  --fail-on SEVERITY   Exit with 1 at a low, medium or high finding

On a terminal it opens the interface, where ? lists the keys. Piped, it prints.
--help lists every flag.
";

/// Review what changed between two versions of a package. Neither is ever run or installed.
#[derive(Parser)]
#[command(name = "bumpdiff", version, override_usage = USAGE, after_help = EXAMPLES, max_term_width = 110, disable_help_flag = true)]
pub struct Arguments {
    /// Two sides, a spec, a spec and two versions, or with --lock one or two lockfiles
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<OsString>,

    /// Print the usual commands and flags
    #[arg(short = 'h')]
    pub short_help: bool,
    /// Print this list of every flag
    #[arg(long, action = ArgAction::HelpShort)]
    help: (),

    /// Review every package that a lockfile change moves [default with no INPUT, which finds the lockfiles]
    #[arg(
        long,
        default_value_if("base", ArgPredicate::IsPresent, "true"),
        help_heading = "What to compare"
    )]
    pub lock: bool,
    /// The git revision that has the old lockfile; implies --lock [default: HEAD; under a gate, or with no INPUT and no change since, the merge base]
    #[arg(long, value_name = "REV", help_heading = "What to compare")]
    pub base: Option<String>,
    /// The version that the project has locked, against this one [default: the latest]
    #[arg(
        long,
        value_name = "NAME[@VERSION]",
        conflicts_with = "base",
        help_heading = "What to compare"
    )]
    pub preview: Option<String>,
    /// Open at this file, or print only it. With --lock, begin with the package's name
    #[arg(long, value_name = "PATH[:LINE]", help_heading = "What to compare")]
    pub file: Option<FileRequest>,
    /// Show only the files that match; can be repeated
    #[arg(long, value_name = "GLOB", help_heading = "What to compare")]
    pub include: Vec<String>,
    /// Leave out the files that match; can be repeated
    #[arg(long, value_name = "GLOB", help_heading = "What to compare")]
    pub exclude: Vec<String>,

    /// Judge whether the upgrade breaks the code here [default with --lock: the lockfile's folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "What to compare")]
    pub project: Option<PathBuf>,

    /// Check the new release against its source repository [default: the one that its manifest names]
    #[arg(long, value_name = "URL or PATH", num_args = 0..=1, require_equals = true, help_heading = "Evidence")]
    pub repository: Option<Option<String>>,
    /// Check both versions against an OSV database: a zip, a folder or a mirror [default: the public one]
    #[arg(long, value_name = "PATH or URL", num_args = 0..=1, require_equals = true, help_heading = "Evidence")]
    pub advisories: Option<Option<String>>,

    /// Print in this format
    #[arg(long, help_heading = "Printing")]
    pub format: Option<FormatValue>,
    /// Print only what needs attention, with the code at each place
    #[arg(long, conflicts_with_all = ["stat", "api", "name_only"], help_heading = "Printing")]
    pub attention: bool,
    /// Print everything but the hunks
    #[arg(long, help_heading = "Printing")]
    pub stat: bool,
    /// Print the changes to the public API, without hunks
    #[arg(long, conflicts_with = "name_only", help_heading = "Printing")]
    pub api: bool,
    /// Print only the paths of the changed files
    #[arg(long, conflicts_with_all = ["stat", "fold", "code_only", "used", "side_by_side", "line_numbers"], help_heading = "Printing")]
    pub name_only: bool,

    /// Exit with 1 if there is a finding this severe or worse that is not accepted
    #[arg(long, value_name = "SEVERITY", help_heading = "Gates and approvals")]
    pub fail_on: Option<SeverityValue>,
    /// Exit with 1 if there is any difference
    #[arg(long, help_heading = "Gates and approvals")]
    pub exit_code: bool,
    /// Exit with 1 unless everything that is compared is approved, or all that needs attention
    #[arg(long, value_name = "SCOPE", num_args = 0..=1, require_equals = true, default_missing_value = "all", help_heading = "Gates and approvals")]
    pub require_approval: Option<ScopeValue>,
    /// Make a finding of a release that is younger than this, or has no known date
    #[arg(long, value_name = "DAYS", help_heading = "Gates and approvals")]
    pub min_age: Option<u32>,
    /// Approve what is compared; with --lock every package, or the one that --file names
    #[arg(long, value_name = "REASON", value_parser = reason, help_heading = "Gates and approvals")]
    pub approve: Option<String>,
    /// The team's approvals; a gate reads none without this. Can be repeated: new ones go to the first [default: bumpdiff-approvals.toml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Gates and approvals")]
    pub approvals: Vec<PathBuf>,

    /// Show each repeated edit once, then only what is left
    #[arg(long, help_heading = "Layout")]
    pub fold: bool,
    /// Set aside comments, layout, tests, documents and whatever else cannot alter what runs
    #[arg(long, help_heading = "Layout")]
    pub code_only: bool,
    /// Set aside what your project does not reach; needs --project or --lock
    #[arg(long, help_heading = "Layout")]
    pub used: bool,
    /// Format minified files, and open source maps, inner archives and binaries [default in the interface and HTML]
    #[arg(long, help_heading = "Layout")]
    pub readable: bool,
    /// Show every file as it is [default in other output]
    #[arg(long, conflicts_with = "readable", help_heading = "Layout")]
    pub raw: bool,
    /// Show old and new in two columns
    #[arg(short = 'y', long, help_heading = "Layout")]
    pub side_by_side: bool,
    /// The width of two printed columns [default: the terminal's, else 160]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(i64::from(LEAST_WIDTH)..), help_heading = "Layout")]
    pub width: Option<u16>,
    /// Print line numbers
    #[arg(short = 'n', long, help_heading = "Layout")]
    pub line_numbers: bool,
    /// Lines of context around each change [default: 3]
    #[arg(short = 'U', long, value_name = "N", help_heading = "Layout")]
    pub unified: Option<u32>,
    /// Ignore white space when comparing lines
    #[arg(short = 'w', long, help_heading = "Layout")]
    pub ignore_all_space: bool,
    /// Ignore a carriage return at the end of a line
    #[arg(long, help_heading = "Layout")]
    pub ignore_cr_at_eol: bool,
    /// When to use colour; auto honours NO_COLOR and gives a pipe none
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Layout"
    )]
    pub color: ColorChoice,
    /// The colours to use; see --list-themes
    #[arg(
        long,
        value_name = "NAME",
        hide_possible_values = true,
        help_heading = "Layout"
    )]
    pub theme: Option<ThemeValue>,

    /// Use only what is in the cache
    #[arg(long, help_heading = "Fetching")]
    pub offline: bool,
    /// The Python package index, instead of the one that pip or uv is set to
    #[arg(long, value_name = "URL", help_heading = "Fetching")]
    pub index_url: Option<String>,
    /// Compare sdists instead of wheels
    #[arg(long, conflicts_with = "platform", help_heading = "Fetching")]
    pub sdist: bool,
    /// Compare the wheels that have this in their tags, such as win_amd64; can be repeated
    #[arg(long, value_name = "TAG", help_heading = "Fetching")]
    pub platform: Vec<String>,
    /// How much an archive may unpack to, such as 4G [default: 200 times its size, at least 1G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Fetching")]
    pub max_unpacked: Option<u64>,

    /// Say where the cache is, and what it holds
    #[arg(long, exclusive = true, help_heading = "About")]
    pub cache: bool,
    /// Delete all that the cache holds. Marks, notes and approvals stay
    #[arg(long, exclusive = true, help_heading = "About")]
    pub clear_cache: bool,
    /// List the themes
    #[arg(long, exclusive = true, help_heading = "About")]
    pub list_themes: bool,
    /// Print completions for a shell
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = "About")]
    pub completions: Option<clap_complete::Shell>,
    /// Print the manual page
    #[arg(long, exclusive = true, help_heading = "About")]
    pub man: bool,
    /// Print the licences of the bundled syntax definitions
    #[arg(long, exclusive = true, help_heading = "About")]
    pub acknowledgements: bool,
}

impl Arguments {
    pub fn is_about_lockfiles(&self) -> bool {
        self.preview.is_none() && (self.lock || self.inputs.is_empty())
    }
}
