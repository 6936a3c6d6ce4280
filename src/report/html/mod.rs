//! One page that needs no server and no network. Its templates, style and scripts are in `assets/html`.
//!
//! Package text reaches a template only in a `Strip`, which makes hidden characters visible, and the
//! template escapes it. Ids and links are made of numbers alone.

mod addresses;
mod files;
mod frame;
mod height;
mod hunks;
mod lines;
mod markup;
mod overview;
mod package;
mod panel;
mod thinning;

use std::io::Write;

pub use addresses::{AmongBumps, package_id};
pub use frame::Frame;
pub use markup::{Marked, THEME, discreet, discreet_finding};
pub use package::{PackageLinks, PackagePage, cut_sentence};
pub use panel::{Linked, Panel, PanelItem};

use super::stop::Stop;
use super::upgrade::Report;
use crate::base::limits;

pub fn write_upgrade(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let package = PackagePage::new(report, None).render(limits::PAGE_HUNK_BYTES)?;
    let frame = Frame::new(&report.review.title(), report.options);
    frame.open(out)?;
    out.write_all(package.markup.as_bytes())?;
    Ok(frame.close(out)?)
}
