//! What the overview says: what is risky, what was declared, what repeats, and where the changes are.

use std::slice;

use super::addresses::{Addresses, AmongBumps, package_id};
use super::markup::{discreet, discreet_finding};
use super::panel::{Linked, Panel, PanelItem};
use super::thinning::{Thinned, Thinning};
use crate::analysis::api::{ApiChange, ChangeKind};
use crate::analysis::capabilities;
use crate::analysis::findings::{self, Finding};
use crate::analysis::repeats::Pattern;
use crate::analysis::used::UsedDefinition;
use crate::base::side::Side;
use crate::base::text::counted;
use crate::compare::{FilePoint, Place};
use crate::report::upgrade::Report;
use crate::review::{AttentionReason, DeclaredChange, NoteSite, Overview, Wanted};
use crate::view::{Role, Strip, labels};

/// Characters for each side of a pattern.
const PATTERN_ROOM: usize = 40;
const PATTERN_PLACES: usize = 3;

pub struct PanelWriter<'a> {
    pub report: &'a Report<'a>,
    pub overview: &'a Overview,
    pub thinned: &'a Thinned,
    pub addresses: &'a Addresses,
    pub among: Option<AmongBumps<'a>>,
}

impl PanelWriter<'_> {
    /// Those that have something to say, from the top down.
    pub fn all(&self) -> Vec<Panel> {
        let panels = [
            Some(self.notes()),
            Some(self.advisories()),
            Some(self.capabilities()),
            Some(self.api()),
            self.used(),
            Some(self.manifest()),
            self.repeats(),
            self.set_aside(),
            Some(self.kinds()),
            self.changelog(),
        ];
        [self.findings()]
            .into_iter()
            .chain([self.attention()])
            .chain(self.evidence())
            .chain(panels.into_iter().flatten())
            .filter(|panel| !panel.is_empty())
            .collect()
    }

    /// Of a point in a raw file.
    fn address(&self, raw: FilePoint) -> Option<String> {
        let presentation = self.report.options.choices.lens.presentation;
        let file = raw.place.file;
        let origins = self
            .report
            .review
            .comparison
            .shown(file, presentation)
            .origins();
        self.addresses
            .of_place(FilePoint::new(file, origins.in_view(raw.in_file())).place)
    }

    fn address_of_line(&self, raw: Place) -> Option<String> {
        self.address(FilePoint {
            place: raw,
            byte: 0,
        })
    }

    fn findings(&self) -> Panel {
        let address = |finding: &Finding| {
            let point = self.report.review.point_of(finding)?;
            finding.line.map_or_else(
                || self.addresses.of_file(point.place.file),
                |_| self.address(point),
            )
        };
        let words = |group: &[Finding]| {
            labels::finding(&Vec::from_iter(group.iter().map(discreet_finding)))
        };
        let item = |group: &[Finding]| {
            let each = group.iter().filter(|_| group.len() > 1);
            PanelItem::led(&words(group), address(&group[0]))
                .above(each.map(|one| Linked::new(words(slice::from_ref(one)), address(one))))
                .collapsed()
        };
        let items: Vec<PanelItem> = findings::groups(&self.report.selection.findings)
            .map(item)
            .collect();
        match self.report.verdict().banner() {
            Some(banner) => Panel::banner(banner, items),
            None if items.is_empty() => Panel::new("Findings", items)
                .remarking(["No rule matched. That does not make a release safe.".to_owned()]),
            None => Panel::new("Findings", items).all_open(),
        }
    }

    /// One for each of the review's reasons for attention.
    pub fn reason_addresses(&self) -> Vec<Option<String>> {
        let address = |reason: &AttentionReason| {
            let place = reason.place.as_ref()?;
            place.line.map_or_else(
                || self.addresses.of_file(place.point.place.file),
                |_| self.address(place.point),
            )
        };
        self.report.review.attention().iter().map(address).collect()
    }

    /// One for each note, in the order in which they are written out.
    pub fn note_addresses(&self) -> Vec<Option<String>> {
        let sites = self.report.review.sites_in_order(self.report.remarks());
        sites
            .into_iter()
            .map(|site| self.address_of_note(site))
            .collect()
    }

    fn address_of_note(&self, site: NoteSite) -> Option<String> {
        match site {
            NoteSite::Package => None,
            NoteSite::File(file) => self.addresses.of_file(file),
            NoteSite::Lines { first, .. } => self.address(first),
        }
    }

    /// Of the point that the page is to open at.
    pub fn start_address(&self) -> Option<String> {
        self.address_of_line(self.report.start()?)
    }

    fn attention(&self) -> Panel {
        let reasons = self.report.review.attention().iter();
        let item = |(reason, address): (&AttentionReason, Option<String>)| {
            let mut lines = labels::reason_lines(reason, usize::MAX)
                .into_iter()
                .map(|it| discreet(&it).0);
            PanelItem::new(Linked::new(lines.next().unwrap_or_default(), address))
                .above(lines.map(Linked::unlinked))
        };
        Panel::new(
            "Needs attention",
            reasons.zip(self.reason_addresses()).map(item).collect(),
        )
    }

    fn evidence(&self) -> impl Iterator<Item = Panel> {
        let panel = |(heading, lines): (&str, Vec<Strip>)| {
            let item = |line: &Strip| PanelItem::new(Linked::unlinked(discreet(line).0));
            Panel::new(heading, lines.iter().map(item).collect())
        };
        labels::evidence_parts(self.report.review.gathered())
            .into_iter()
            .map(panel)
    }

    fn notes(&self) -> Panel {
        let review = self.report.review;
        let item = |(&site, text): (&NoteSite, &String)| {
            let address = self.address_of_note(site);
            PanelItem::of_note(&review.written_note(site, text), address)
        };
        Panel::new(
            "Notes",
            self.report.remarks().notes.iter().map(item).collect(),
        )
        .all_open()
    }

    fn advisories(&self) -> Panel {
        let items = self.overview.advisories.iter().map(|advisory| {
            let place = labels::place(&self.report.review.comparison, advisory.place);
            PanelItem::led(
                &Strip::of(&advisory.number, Role::Medium).and(&place, Role::Accent),
                self.address_of_line(advisory.place),
            )
        });
        Panel::new("Advisories mentioned", items.collect())
    }

    fn capabilities(&self) -> Panel {
        let comparison = &self.report.review.comparison;
        let items =
            capabilities::by_kind(&self.report.selection.capabilities).map(|(kind, places)| {
                let row = Strip::of(kind.label(), Role::Strong)
                    .and(&format!("{}: ", counted(places.len(), "place")), Role::Dim)
                    .and(&labels::capability_names(places), Role::Text);
                let each = places.iter().map(|found| {
                    Linked::new(
                        labels::capability(comparison, found),
                        self.address(found.point()),
                    )
                });
                PanelItem::led(&row, None).above(each).collapsed()
            });
        Panel::new("New capabilities", items.collect())
    }

    fn api(&self) -> Panel {
        let api = self.report.review.api();
        let item = |change: &ApiChange| {
            let signatures = labels::api_signatures(change)
                .into_iter()
                .filter(|_| change.kind == ChangeKind::Changed);
            let below = signatures.chain(labels::api_uses(change, usize::MAX));
            let address = change.place.and_then(|place| self.address_of_line(place));
            PanelItem::led(&labels::api_change(change), address).above(below.map(Linked::unlinked))
        };
        let doubts = labels::api_doubts(api, usize::MAX);
        let (touching, others) = api
            .changes
            .split_at(api.changes.partition_point(ApiChange::touches_project));
        let items = touching
            .iter()
            .map(item)
            .chain(doubts.iter().map(|it| PanelItem::led(it, None)))
            .chain(others.iter().map(item));
        Panel::new("API changes", items.collect())
            .remarking([labels::api_tally(api)])
            .remarking(labels::api_impact(api).map(|line| line.text().to_owned()))
            .remarking(api.unseen.iter().cloned())
    }

    fn used(&self) -> Option<Panel> {
        let review = self.report.review;
        let used = review.used()?;
        let item = |it: &UsedDefinition| {
            PanelItem::led(
                &labels::used_definition(&review.comparison, it, '−'),
                self.address_of_line(it.place),
            )
        };
        let items = used.definitions.iter().map(item).collect();
        Some(Panel::new(labels::USED_HEADING, items).remarking([labels::used_tally(used)]))
    }

    fn manifest(&self) -> Panel {
        let file = self
            .overview
            .manifest_file
            .and_then(|file| self.addresses.of_file(file));
        let item = |declared: &DeclaredChange| {
            let change = &declared.change;
            let mut row =
                Strip::of(change.section.label(), Role::Dim).then(&labels::manifest_change(change));
            let own = self.address_of_dependency(declared);
            if own.is_some() {
                row.push("  see its diff", Role::Accent);
            }
            let line = declared.place.and_then(|it| self.address_of_line(it));
            PanelItem::led(&row, own.or(line).or(file.clone()))
        };
        Panel::new(
            "Manifest",
            self.overview.declared.iter().map(item).collect(),
        )
    }

    fn address_of_dependency(&self, declared: &DeclaredChange) -> Option<String> {
        let Some(Wanted::Bump(wanted)) = &declared.upgrade else {
            return None;
        };
        self.among?
            .bumps
            .iter()
            .position(|bump| bump.locked == wanted.locked)
            .map(package_id)
    }

    fn repeats(&self) -> Option<Panel> {
        let selection = self.thinned.by(Thinning::Folding);
        let repeats = selection.repeats(self.report.review)?;
        let savings = selection.folding()?;
        let items = savings
            .patterns
            .iter()
            .map(|&index| self.pattern(&repeats.patterns[index]));
        let saved =
            (savings.folded > 0).then(|| format!("Folding hides {}", labels::savings(savings)));
        Some(
            Panel::new("Repeated edits", items.collect())
                .of_code()
                .remarking(saved)
                .remarking(labels::unsearched(repeats)),
        )
    }

    /// With all of it, and its most unusual places.
    fn pattern(&self, pattern: &Pattern) -> PanelItem {
        let row = labels::pattern(pattern, PATTERN_ROOM)
            .and(&format!("  {}", labels::pattern_counts(pattern)), Role::Dim);
        let places = pattern
            .occurrences
            .iter()
            .take(PATTERN_PLACES)
            .map(|found| {
                let place = labels::place(&self.report.review.comparison, found.place);
                Linked::new(
                    Strip::of(&place, Role::Accent),
                    self.addresses.of_place(found.place),
                )
            });
        let whole = labels::pattern_lines(pattern, PATTERN_ROOM)
            .into_iter()
            .map(Linked::unlinked);
        PanelItem::new(Linked::unlinked(row))
            .above(places.chain(whole))
            .collapsed()
    }

    fn set_aside(&self) -> Option<Panel> {
        let totals = self
            .thinned
            .by(Thinning::CodeOnly)
            .set_aside
            .as_ref()
            .filter(|totals| !totals.lines.is_empty())?;
        let item =
            |[reason, count]: [Strip; 2]| PanelItem::new(Linked::unlinked(count)).labelled(reason);
        let sentence = format!(
            "Code only sets aside {}, which cannot alter what runs",
            counted(totals.count(), "line")
        );
        Some(
            Panel::new(
                "What does not run",
                labels::aside_rows(totals).into_iter().map(item).collect(),
            )
            .all_open()
            .remarking([sentence]),
        )
    }

    fn kinds(&self) -> Panel {
        let items = self.overview.kinds.iter().map(|(kind, group)| {
            let row = Strip::of(
                &format!("{}  ", counted(group.totals.files, "file")),
                Role::Dim,
            )
            .then(&labels::counts(group.totals.lines, '−'));
            let first = group
                .files
                .first()
                .and_then(|&file| self.addresses.of_file(file));
            PanelItem::new(Linked::new(row, first)).labelled(Strip::of(kind.label(), Role::Text))
        });
        Panel::new("Changes by kind", items.collect()).all_open()
    }

    fn changelog(&self) -> Option<Panel> {
        let Some(changelog) = &self.overview.changelog else {
            let review = self.report.review;
            let lack = review.repository_address().map(|_| review.lack_of_notes());
            return Some(Panel::new("Changelog", Vec::new()).remarking(lack));
        };
        let item = |line: u32, text: Strip| {
            let place = changelog.file.map(|file| Place {
                file,
                side: Side::New,
                line,
            });
            PanelItem::new(Linked::new(
                text,
                place.and_then(|it| self.address_of_line(it)),
            ))
        };
        let notable = changelog.notable.iter().map(|(line, text)| {
            item(
                *line,
                Strip::of("! ", Role::Medium).then(&changelog_line(text)),
            )
        });
        let is_underline = |text: &str| text.bytes().all(|byte| b"=-~^".contains(&byte));
        let lines = changelog
            .lines
            .iter()
            .filter(|(_, text)| !is_underline(text));
        let lines = lines.map(|(line, text)| item(*line, changelog_line(text)));
        let heading = format!("Changelog: new in {}", changelog.title);
        Some(Panel::new(&heading, notable.chain(lines).collect()))
    }
}

/// Markdown's headings and bullets, without their marks.
fn changelog_line(text: &str) -> Strip {
    let parts = text.split('`').enumerate();
    let parts = parts.map(|(at, part)| {
        if at % 2 == 0 {
            part.replace("**", "")
        } else {
            part.to_owned()
        }
    });
    let text = Vec::from_iter(parts).join("`").replace('\t', "  ");
    if let Some(heading) = text
        .trim_start_matches('#')
        .strip_prefix(' ')
        .filter(|_| text.starts_with('#'))
    {
        return Strip::of(heading, Role::Strong);
    }
    match text
        .trim_start()
        .strip_prefix(['*', '-'])
        .filter(|item| item.starts_with(' '))
    {
        Some(item) => Strip::of("•", Role::Dim).and(item, Role::Text),
        None => Strip::of(&text, Role::Text),
    }
}
