//! Who published a release, who approved it, and what a note is on.

use jiff::civil::Date;

use crate::base::side::{Pair, Side};
use crate::base::text::counted;
use crate::review::{Approved, Identity, Manner, NoteSite};
use crate::view::role::Role;
use crate::view::strip::Strip;

/// `1.1 published 2024-10-14 by ada, with provenance` for each side that is known. With `today`, its age too.
pub fn publications(identities: &Pair<Option<Identity>>, today: Option<Date>) -> Vec<String> {
    let sentence = |identity: &Identity| {
        let publication = identity.publication.as_ref()?;
        let mut sentence = format!("{} published", identity.version.as_ref()?);
        sentence.extend(publication.date.map(|date| format!(" {date}")));
        sentence.extend(
            publication
                .date
                .zip(today)
                .map(|(date, today)| format!(" ({})", age(date, today))),
        );
        sentence.extend(
            publication
                .publisher
                .iter()
                .map(|name| format!(" by {name}")),
        );
        sentence.extend(
            publication
                .is_trusted
                .then_some(", through trusted publishing"),
        );
        sentence.extend(publication.has_provenance.then_some(", with provenance"));
        Some(sentence)
    };
    let sides = identities.as_ref().into_iter().flatten();
    let mut sentences: Vec<String> = sides.filter_map(sentence).collect();
    sentences.dedup();
    sentences
}

fn age(date: Date, today: Date) -> String {
    let days = usize::try_from(today.duration_since(date).as_hours() / 24).unwrap_or(0);
    let span = match days {
        0 => return "today".to_owned(),
        1..61 => counted(days, "day"),
        61..730 => counted(days * 12 / 365, "month"),
        _ => counted(days / 365, "year"),
    };
    format!("{span} ago")
}

/// `approved by Ada on 2024-10-20: the reason`
pub fn approval(approved: &Approved) -> Strip {
    let approval = &approved.approval;
    let mut line = Strip::of(
        &format!("approved by {} on {}", approval.by, approval.date),
        Role::Added,
    );
    let how = approved.how().map(|how| match how {
        Manner::Bulk => ", in bulk",
        Manner::Named => ", without opening it",
        Manner::Places => ", after its places in the queue",
        Manner::Opened => ", after opening it",
    });
    line.push(how.unwrap_or_default(), Role::Dim);
    for step in &approved.earlier_steps {
        let Pair { old, new } = step
            .subject
            .versions
            .as_ref()
            .map(|it| it.as_deref().unwrap_or("none"));
        line.push(
            &format!(", with {old} → {new} by {} ({})", step.by, step.reason),
            Role::Dim,
        );
    }
    if approved.is_new == Some(true) {
        line.push(", new since the base", Role::Changed);
    }
    line.and(&format!(": {}", approval.reason), Role::Text)
}

/// `line 4`, `old lines 4-6`, `the file` or `the package`
pub fn note_site(site: NoteSite) -> String {
    let NoteSite::Lines { first, last } = site else {
        return if site == NoteSite::Package {
            "the package"
        } else {
            "the file"
        }
        .to_owned();
    };
    let side = if first.place.side == Side::Old {
        "old "
    } else {
        ""
    };
    match [first, last].map(|point| point.place.line + 1) {
        [from, to] if from != to => format!("{side}lines {from}-{to}"),
        [line, _] if first.byte > 0 || first != last => format!("a part of {side}line {line}"),
        [line, _] => format!("{side}line {line}"),
    }
}
