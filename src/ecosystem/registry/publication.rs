//! Who published a release, and when, as far as its registry tells.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Publication {
    /// An account, or the repository that a build came from.
    pub publisher: Option<String>,
    /// In UTC.
    pub date: Option<Date>,
    #[serde(default)]
    pub time: Option<Timestamp>,
    #[serde(rename = "provenance")]
    pub has_provenance: bool,
    #[serde(rename = "trusted_publishing")]
    pub is_trusted: bool,
}

impl Publication {
    /// Of a time such as `2024-10-14T11:08:54Z`.
    pub fn at(time: Option<&str>) -> Self {
        Publication {
            date: time.and_then(|time| time.get(..10)?.parse().ok()),
            time: time.and_then(|time| time.parse().ok()),
            ..Publication::default()
        }
    }

    /// Where only the day is known, its end.
    pub fn latest_time(&self) -> Option<Timestamp> {
        let end_of_day = || {
            TimeZone::UTC
                .to_timestamp(self.date?.at(23, 59, 59, 0))
                .ok()
        };
        self.time.or_else(end_of_day)
    }
}
