//! The date.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// In UTC, as registries and approvals have it.
pub fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}
