//! The reasons that come from a release's number and its date.

use super::reason::{AttentionReason, Sharing, Stake};
use crate::analysis::findings::{Rule, age};
use crate::base::side::Pair;
use crate::review::Review;

/// Most malicious releases are found and withdrawn within this time.
const YOUNG_DAYS: u32 = 3;

/// A package that is not known to be indirect may be direct.
pub fn major(review: &Review) -> Option<AttentionReason> {
    let is_direct = review.bump.as_ref().map(|bump| bump.standing.is_direct);
    if is_direct == Some(Some(false)) {
        return None;
    }
    let ecosystem = review.comparison.manifests.new.ecosystem;
    let identities = review.identities.as_ref();
    let texts = identities
        .map(|it| it.as_ref()?.version.as_deref())
        .both()?;
    let Pair { old, new } = texts.map(|text| ecosystem.version(text));
    let message = format!(
        "{} → {} leaves the range of compatible versions.",
        texts.old, texts.new
    );
    (!old.is_compatible_with(&new)).then(|| AttentionReason::new(Stake::Major, "major", message))
}

/// `--min-age` makes a finding of the same.
pub fn young(review: &Review) -> Option<AttentionReason> {
    review.origins.new.release.as_ref()?;
    if review.findings().iter().any(|it| it.rule == Rule::TooNew) {
        return None;
    }
    let finding = age::find(review.origins.as_ref(), YOUNG_DAYS)?;
    let has_date = review.origins.new.published().is_some();
    let reason = AttentionReason::of_finding(&finding);
    Some(reason.shared(if has_date {
        Sharing::Own
    } else {
        Sharing::Alike
    }))
}
