//! Who published a release, and when, as far as its registry tells.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Publication {
    /// An account, or the repository that a build came from.
    pub publisher: Option<String>,
    /// In UTC.
    pub date: Option<Date>,
    #[serde(rename = "provenance")]
    pub has_provenance: bool,
    #[serde(rename = "trusted_publishing")]
    pub is_trusted: bool,
}

impl Publication {
    /// The day of a time such as `2024-10-14T11:08:54Z`.
    pub fn day_of(time: Option<&str>) -> Option<Date> {
        time?.get(..10)?.parse().ok()
    }
}
