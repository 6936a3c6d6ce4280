//! What the overview says: what is risky, what was declared, what repeats, and where the changes are.

use super::api::{api, used};
use super::evidence::{changelog, evidence, offers};
use super::kinds::kinds;
use super::lines::{LinkedCells, OverviewLine, PageWriter};
use super::notes::notes;
use crate::analysis::capabilities;
use crate::analysis::findings::{self, Rule};
use crate::base::calendar;
use crate::base::text::{counted, grouped};
use crate::ecosystem::manifest::Section;
use crate::review::{DeclaredChange, Verdict};
use crate::tui::keys::Command;
use crate::tui::review::action::{FileGoal, Link};
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

/// From the top down. A section with nothing to say writes nothing.
const SECTIONS: &[fn(&mut PageWriter, &Known)] = &[
    summary,
    findings,
    evidence,
    advisories,
    capabilities,
    api,
    used,
    manifest,
    set_aside,
    repeats,
    kinds,
    folders,
    progress,
    notes,
    changelog,
    offers,
];

const FEW_MANIFEST_CHANGES: usize = 6;
const MOST_MANIFEST_CHANGES: usize = 40;
const MOST_ADVISORIES: usize = 10;
const MOST_PATTERNS: usize = 6;
/// Characters for each side of a pattern.
const PATTERN_ROOM: usize = 24;
const MOST_FOLDERS: usize = 10;
const BAR_COLUMNS: usize = 20;

pub fn write(known: &Known) -> Vec<OverviewLine> {
    let mut page = PageWriter::default();
    for section in SECTIONS {
        section(&mut page, known);
    }
    page.lines
}

fn summary(page: &mut PageWriter, known: &Known) {
    let comparison = &known.review.comparison;
    page.text(Strip::of(&known.review.sources(), Role::Dim));
    let review = &known.review;
    let needs = review
        .bump
        .iter()
        .map(|bump| labels::needs(&bump.standing))
        .filter(|needs| !needs.is_empty());
    for sentence in labels::publications(&review.identities, Some(calendar::today()))
        .into_iter()
        .chain(needs)
        .chain(review.caveats())
    {
        page.text(Strip::of(&sentence, Role::Dim));
    }
    for line in labels::entry_lines(&review.entry) {
        page.text(line);
    }
    if let Some(approved) = &known.selection.approval {
        page.text(labels::approval(approved));
    }
    if comparison.changed_count() == 0 {
        page.text(Strip::of(&labels::identical(comparison), Role::Strong));
        return;
    }
    let mut line = labels::statuses(&known.overview.statuses);
    let hidden: usize = known.overview.hidden_kinds.values().map(Vec::len).sum();
    if hidden > 0 {
        line.push(&format!(" · {} hidden", grouped(hidden)), Role::Medium);
    }
    if known.selection.excluded > hidden {
        let excluded = grouped(known.selection.excluded - hidden);
        line.push(
            &format!(" · {excluded} left out by --include or --exclude"),
            Role::Medium,
        );
    }
    page.text(line);
}

fn findings(page: &mut PageWriter, known: &Known) {
    match known.selection.verdict.and_then(Verdict::banner) {
        Some(banner) => {
            page.text(Strip::default());
            page.text(Strip::of(&format!(" {banner} "), Role::Banner));
        }
        None => page.heading("Findings"),
    }
    match known.findings() {
        None => page.remark("Looking…"),
        Some([]) => page.remark("No rule matched."),
        Some(found) => {
            for group in findings::groups(found) {
                page.wrapping_row(&labels::finding(group), Link::Findings(group.to_vec()));
                if group[0].rule == Rule::NewDependency {
                    new_dependencies(page, known);
                }
            }
        }
    }
}

/// Those that the lockfile change has a row for.
fn new_dependencies(page: &mut PageWriter, known: &Known) {
    for declared in known.overview.declared.iter().filter(|declared| {
        declared.change.values.old.is_none() && declared.change.section != Section::DevDependency
    }) {
        if let Some(upgrade) = &declared.upgrade {
            let row = Strip::of(&format!("        {}", declared.change.key), Role::Text)
                .and("  ⏎ opens it", Role::Accent);
            page.row(&row, Some(Link::Dependency(Box::new(upgrade.clone()))));
        }
    }
}

fn advisories(page: &mut PageWriter, known: &Known) {
    let all = &known.overview.advisories;
    if !all.is_empty() {
        page.heading("Advisories mentioned");
    }
    page.table(
        all.iter()
            .take(MOST_ADVISORIES)
            .map(|advisory| LinkedCells {
                cells: [
                    Strip::of(&advisory.number, Role::Medium),
                    Strip::of(
                        &labels::place(&known.review.comparison, advisory.place),
                        Role::Dim,
                    ),
                ],
                link: Some(Link::To(FileGoal::line(advisory.place))),
            }),
    );
    page.more(
        all.len(),
        MOST_ADVISORIES,
        "number",
        Some(Link::Run(Command::Changelog)),
    );
}

fn set_aside(page: &mut PageWriter, known: &Known) {
    let Some(totals) = &known.selection.set_aside else {
        return;
    };
    page.heading("Set aside");
    let all = known.selection.totals.lines.sum();
    let (key, command, why) = if known.selection.scope.is_used_only {
        ("u", Command::ToggleUsedOnly, "")
    } else {
        (
            "Z",
            Command::ToggleCodeOnly,
            ", which cannot alter what runs",
        )
    };
    let sentence = format!(
        " has set aside {} of {}{why}",
        grouped(totals.count()),
        counted(all, "line")
    );
    page.row(
        &Strip::of(key, Role::Heading).and(&sentence, Role::Text),
        Some(Link::Run(command)),
    );
    page.table(
        labels::aside_rows(totals)
            .into_iter()
            .map(|cells| LinkedCells { cells, link: None }),
    );
}

fn capabilities(page: &mut PageWriter, known: &Known) {
    let all = &known.selection.capabilities;
    if all.is_empty() {
        return;
    }
    page.heading("New capabilities");
    page.table(
        capabilities::by_kind(all).map(|(kind, places)| LinkedCells {
            cells: [
                Strip::of(kind.label(), Role::Text),
                Strip::of(&counted(places.len(), "place"), Role::Dim),
                Strip::of(&labels::capability_names(places), Role::Accent),
            ],
            link: Some(Link::Capabilities(kind)),
        }),
    );
}

fn manifest(page: &mut PageWriter, known: &Known) {
    let all = &known.overview.declared;
    if all.is_empty() {
        return;
    }
    page.heading("Manifest");
    let file = known
        .overview
        .manifest_file
        .map(|file| Link::To(FileGoal::first_change(file)));
    // What only the package's own developers use would crowd out the rest.
    let is_listed = |declared: &&DeclaredChange| {
        all.len() <= FEW_MANIFEST_CHANGES || declared.change.section != Section::DevDependency
    };
    let listed: Vec<_> = all
        .iter()
        .filter(is_listed)
        .take(MOST_MANIFEST_CHANGES)
        .collect();
    page.table(
        listed
            .iter()
            .map(|declared| manifest_row(declared, file.clone())),
    );
    let noun = if listed.len() < MOST_MANIFEST_CHANGES {
        "dev dependency"
    } else {
        "change"
    };
    page.more(all.len(), listed.len(), noun, file);
}

/// It leads to the dependency's own upgrade, else to its line, else to `link`.
fn manifest_row(declared: &DeclaredChange, mut link: Option<Link>) -> LinkedCells<2> {
    let change = &declared.change;
    let mut what = labels::manifest_change(change);
    link = declared
        .place
        .map(|it| Link::To(FileGoal::line(it)))
        .or(link);
    if let Some(upgrade) = &declared.upgrade {
        what.push("  ⏎ opens its diff", Role::Accent);
        link = Some(Link::Dependency(Box::new(upgrade.clone())));
    } else if change.section.is_dependency() && change.values.new.is_some() {
        what.push("  not reviewed here", Role::Dim);
    }
    LinkedCells {
        cells: [Strip::of(change.section.label(), Role::Dim), what],
        link,
    }
}

fn repeats(page: &mut PageWriter, known: &Known) {
    let Some(savings) = &known.selection.savings else {
        page.heading("Repeated edits");
        page.remark("Looking…");
        return;
    };
    let unsearched = known.repeats().map(labels::unsearched).unwrap_or_default();
    if savings.folded == 0 && unsearched.is_empty() {
        return;
    }
    page.heading("Repeated edits");
    for sentence in &unsearched {
        page.row(&Strip::of(sentence, Role::Changed), None);
    }

    let verb = if known.selection.choices.is_folding {
        "has folded"
    } else {
        "would fold"
    };
    let sentence = format!(" {verb} {}", labels::savings(savings));
    page.row(
        &Strip::of("z", Role::Heading).and(&sentence, Role::Text),
        Some(Link::Run(Command::ToggleFolding)),
    );
    page.table(
        known
            .patterns()
            .take(MOST_PATTERNS)
            .map(|(index, pattern)| {
                let edit = labels::pattern(pattern, PATTERN_ROOM);
                let width = edit.width().min(2 * PATTERN_ROOM + 8);
                let mut counts = Strip::of(&labels::pattern_counts(pattern), Role::Dim);
                if labels::is_pattern_cut(pattern, PATTERN_ROOM) {
                    counts.push("  ⏎ shows all of it", Role::Accent);
                }
                LinkedCells {
                    cells: [edit.fitted(width), counts],
                    link: Some(Link::Pattern(index)),
                }
            }),
    );
    page.more(
        savings.patterns.len(),
        MOST_PATTERNS,
        "pattern",
        Some(Link::AllPatterns),
    );
}

fn folders(page: &mut PageWriter, known: &Known) {
    let folders = &known.overview.folders;
    if folders.is_empty() {
        return;
    }
    page.heading("Folders added or removed");
    page.table(folders.iter().take(MOST_FOLDERS).map(|folder| {
        let title = format!("{}/", folder.path);
        let name = labels::status_letter(folder.status).and(&format!(" {title}"), Role::Text);
        let totals = folder.group.totals;
        let files = folder.group.files.clone();
        LinkedCells {
            cells: [
                name.abridged(64),
                Strip::of(&counted(totals.files, "file"), Role::Dim),
                labels::counts(totals.lines, '−'),
            ],
            link: Some(Link::Files { title, files }),
        }
    }));
    let others = folders.iter().skip(MOST_FOLDERS);
    let link = Link::Files {
        title: "Files in the other folders".to_owned(),
        files: others
            .flat_map(|folder| folder.group.files.clone())
            .collect(),
    };
    page.more(folders.len(), MOST_FOLDERS, "folder", Some(link));
}

fn progress(page: &mut PageWriter, known: &Known) {
    let coverage = known.coverage();
    let Some(done) = (coverage.reviewed * BAR_COLUMNS).checked_div(coverage.total) else {
        return;
    };
    page.heading("Review");
    let sentence = format!("  {}", labels::coverage(&coverage));
    let bar =
        Strip::of(&"█".repeat(done), Role::Added).and(&"░".repeat(BAR_COLUMNS - done), Role::Faint);
    page.row(&bar.and(&sentence, Role::Text), Some(Link::NextUnreviewed));
}
