//! Every bound on untrusted input, with its reason. `docs/limits.md` lists them for users.
//!
//! They count bytes and steps, never seconds, so the same input always gives the same output.

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The largest real packages have about 100,000 files.
pub const ENTRIES: usize = 1_000_000;

/// Generated source packs about 10 to 1; only a bomb comes near 200 to 1.
pub const UNPACK_RATIO: u64 = 200;
/// Below this, any ratio is harmless.
pub const UNPACK_FLOOR: u64 = GIB;

/// Linux refuses longer paths, so nothing longer can be installed.
pub const NAME_BYTES: usize = 4096;
/// A tar extended header holds a few names and attributes.
pub const EXTENDED_HEADER_BYTES: u64 = MIB;
/// What an xz or zstd stream may ask for as its window; the strongest presets need 128 MiB.
pub const DECOMPRESSOR_BYTES: u64 = 256 * MIB;

/// Per side. An unpacked stream that outgrows this moves to an anonymous temporary file.
pub const STREAM_IN_MEMORY_BYTES: u64 = 96 * MIB;
/// Decoded text, with its index of lines, that is kept after the first diff. The rest is read again when it is shown.
pub const KEPT_TEXT_BYTES: u64 = 64 * MIB;

/// Runs of changed lines in one comparison, at 16 bytes each. The largest real ones have a tenth of this.
pub const EDITS: u64 = 4_000_000;

/// The largest text that is diffed. Anything larger is compared by its hash, and says so.
pub const TEXT_BYTES: u64 = 128 * MIB;
/// Each line costs tens of bytes to lay out, however short it is.
pub const TEXT_LINES: usize = 5_000_000;
/// How much of a file decides whether it is text. Git reads as much.
pub const SNIFF_BYTES: usize = 8000;
/// A gzipped member may always unpack to this, whatever its ratio.
pub const MEMBER_FLOOR: u64 = MIB;
/// Manifests embed a README at most.
pub const MANIFEST_BYTES: u64 = 16 * MIB;

/// Estimated steps of one exact line diff, about a second's work. Past it the diff is coarse.
pub const DIFF_STEPS: u64 = 150_000_000;
/// A stretch of one line that differs throughout and is longer than this is emphasised whole.
pub const WORD_DIFF_BYTES: usize = 2 * MIB as usize;
/// How far from the diagonal a removed line looks for the added line that it became.
pub const ALIGN_BAND: usize = 48;
/// How much of a line is read to judge its likeness to another.
pub const LIKENESS_BYTES: usize = 2 * KIB as usize;

/// A piece of text that more deleted files than this share says nothing about a rename.
pub const RENAME_COMMON_PIECE: usize = 32;
/// Deleted files that each added file is scored against, per kind of clue.
pub const RENAME_CANDIDATES: usize = 8;
/// Larger files are only paired when they are identical.
pub const RENAME_BYTES: u64 = 32 * MIB;

/// The largest real bundles have about 10 MB.
pub const PARSED_TEXT_BYTES: usize = 24 * MIB as usize;
/// Room for tens of thousands of levels. Generated code nests a few hundred.
pub const PARSER_STACK_BYTES: usize = 64 * MIB as usize;

/// What parsing one text may take. A tree takes about 7 times its text, and that of a list of digits nearly 50.
pub fn parser_bytes(text_bytes: usize) -> usize {
    2 * PARSER_STACK_BYTES + (150 * text_bytes).min(GIB as usize)
}

/// A wheel in a wheel in an sdist. An archive can hold itself.
pub const ARCHIVE_DEPTH: usize = 3;
/// What the inner archives of one side may keep in memory or in temporary files.
pub const INNER_ARCHIVE_BYTES: u64 = 256 * MIB;

/// Of one side of a text that gets a readable view. Formatting takes about 60 times that while it runs.
pub const VIEW_TEXT_BYTES: u64 = 8 * MIB;
/// A binary, or a source map, is held whole while its view is made.
pub const VIEW_FILE_BYTES: u64 = 128 * MIB;
/// Of all the texts of one comparison that get a view, since views are kept.
pub const ALL_VIEWS_BYTES: u64 = 192 * MIB;
/// The names in a binary may overlap, and so be far longer together than the file.
pub const LISTING_NAME_BYTES: usize = 32 * MIB as usize;

/// The imported names and parameters that one value is traced to, and the members deep that one of those names goes.
pub const FLOW_INPUTS: usize = 16;

/// Suspicious pairs of calls that are kept of one file. A real one has a few dozen at most.
pub const PAIRS_PER_FILE: usize = 10_000;

/// Syntax patterns can take very long on long lines, which are minified and unreadable anyway.
pub const HIGHLIGHT_LINE_BYTES: usize = 1000;

/// How much one archive may unpack to.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnpackLimit {
    /// Set by `--max-unpacked`.
    pub chosen: Option<u64>,
}

impl UnpackLimit {
    pub fn for_archive(self, packed_bytes: u64) -> u64 {
        self.chosen
            .unwrap_or_else(|| packed_bytes.saturating_mul(UNPACK_RATIO).max(UNPACK_FLOOR))
    }
}

/// The largest real wheels are under 3 GB.
pub const DOWNLOAD_BYTES: u64 = 8 * GIB;
/// A project's page on a package index, or a lockfile.
pub const LISTING_BYTES: u64 = 256 * MIB;
/// A Python marker with more different tests, brackets or branches than these is compared as text. Real ones have a dozen tests.
pub const MARKER_TESTS: usize = 32;
pub const MARKER_BRACKETS: usize = 200;
pub const MARKER_BRANCHES: usize = 1000;
/// For each entry and edge of two lockfiles. Real ones take about one, and crafted rings the square of their size.
pub const PAIRING_STEPS: usize = 50;
/// The hunks of an HTML page, so that a browser still opens it within seconds.
pub const PAGE_HUNK_BYTES: usize = 32_000_000;
/// The part of that which one package of several may take.
pub const PAGE_PACKAGE_BYTES: usize = PAGE_HUNK_BYTES / 4;
/// A clone without the files' contents. That of the largest projects takes about 1 GB.
pub const REPOSITORY_BYTES: u64 = 2 * GIB;
