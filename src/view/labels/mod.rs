//! The wording that printing and the interface share.

mod api;
mod attention;
mod bumps;
mod capabilities;
mod columns;
mod entries;
mod evidence;
mod files;
mod overview;
mod people;
mod repeats;
mod used;

pub use api::{
    MOST_DOUBTS, api_change, api_doubts, api_impact, api_signatures, api_tally, api_uses,
};
pub use attention::{
    MOST_USES, ROUTINE, entry_cells, entry_gists, entry_title, queue_counts, queue_rows,
    reason_lines, section_heading, shared_lines,
};
pub use bumps::{
    BUMP_HEADINGS, BumpCells, bump_name_and_versions, common_remarks, common_sentence, difference,
    needs, objections, row_approvals, row_findings, table_totals,
};
pub use capabilities::{capability, capability_names};
pub use columns::{aligned, drop_empty_columns, narrow};
pub use entries::{entry_lines, not_approved, not_settled};
pub use evidence::{evidence_parts, evidence_totals};
pub use files::{counts, finding, findings_tally, identical, place, status_letter, view};
pub use overview::{coverage, manifest_change, savings, statuses};
pub use people::{approval, note_site, publications};
pub use repeats::{
    aside_rows, gap, is_pattern_cut, pattern, pattern_counts, pattern_lines, twin, twins,
    unsearched,
};
pub use used::{USED_HEADING, used_definition, used_tally};
