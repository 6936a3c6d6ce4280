//! A release that is too young for anyone to have noticed what is wrong with it.

use jiff::Timestamp;

use super::{Finding, Rule, Severity};
use crate::base::side::Pair;
use crate::base::text::counted;
use crate::ecosystem::registry::Origin;

/// A release whose date is not known does not pass as old. One that was there before is not new.
pub fn find(origins: Pair<&Origin>, least_days: u32) -> Option<Finding> {
    let releases = origins.map(|origin| origin.release.as_ref());
    if least_days == 0 || releases.both().is_some_and(|both| !both.differs()) {
        return None;
    }
    let least = counted(least_days as usize, "day");
    let (gist, message) = match origins.new.published() {
        None => (
            "date unknown".to_owned(),
            format!("Could not tell whether it is {least} old: no registry gave its date."),
        ),
        Some(time) => {
            let days = Timestamp::now().duration_since(time).as_hours().max(0) / 24;
            if days >= i64::from(least_days) {
                return None;
            }
            let date = time.strftime("%F");
            (
                format!("published {date}"),
                format!("It was published on {date}, less than {least} ago."),
            )
        }
    };
    Some(Finding::new(Rule::TooNew, Severity::Medium, message).in_short(gist))
}
