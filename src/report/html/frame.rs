//! What stands around the content: the policy, the style, the toolbar and the script.

use std::io::{self, Write};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::markup::discreet;
use super::thinning::Thinning;
use crate::report::options::PrintOptions;
use crate::review::ROW_FILTERS;
use crate::view::{Role, Strip};

const STYLE: &str = concat!(
    include_str!("../../../assets/html/colours.css"),
    include_str!("../../../assets/html/page.css"),
    include_str!("../../../assets/html/hunks.css"),
    include_str!("../../../assets/html/heights.css"),
    include_str!("../../../assets/html/table.css"),
);
/// Each part uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("../../../assets/html/page.js"),
    include_str!("../../../assets/html/split.js"),
    include_str!("../../../assets/html/cursor.js"),
    include_str!("../../../assets/html/address.js"),
    include_str!("../../../assets/html/filter.js"),
    include_str!("../../../assets/html/search.js"),
    include_str!("../../../assets/html/controls.js"),
);

#[derive(Template)]
#[template(path = "opening.html")]
pub struct Frame {
    title: String,
    /// The one that the page opens with.
    thinning: Option<Thinning>,
    has_hunks: bool,
}

#[derive(Template)]
#[template(path = "closing.html")]
struct Closing;

impl Frame {
    pub fn new(title: &str, options: &PrintOptions) -> Self {
        Frame {
            title: discreet(&Strip::of(title, Role::Text)).0.text().to_owned(),
            thinning: Thinning::of(&options.choices),
            has_hunks: options.detail.has_hunks_on_page(),
        }
    }

    pub fn open(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_into(out)
    }

    pub fn close(self, out: &mut dyn Write) -> io::Result<()> {
        Closing.write_into(out)
    }

    /// It allows no request, and no style or script but these.
    fn policy(&self) -> String {
        let [style, script] =
            [STYLE, SCRIPT].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
        format!(
            "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; base-uri 'none'; form-action 'none'"
        )
    }

    fn filters(&self) -> impl Iterator<Item = &'static str> {
        ROW_FILTERS.iter().map(|(name, _)| *name)
    }

    fn style(&self) -> &'static str {
        STYLE
    }
}

impl Closing {
    fn script(&self) -> &'static str {
        SCRIPT
    }
}
