//! Where a text uses the network, processes and the like, whether it was parsed or only scanned.

mod feeding;
mod scan;
mod site;

use std::ops::Range;

pub use site::{Feed, Site, wording};

use self::scan::Scan;
use super::program::{Program, Sign, Use};
use super::{Language, SourceText};

const DANGERS: [Sign; 5] = [
    Sign::Secret,
    Sign::Credentials,
    Sign::Environment,
    Sign::Eval,
    Sign::Process,
];

#[derive(Default)]
pub struct Usage {
    /// In the order of the text.
    pub sites: Vec<Site>,
    pub feeds: Vec<Feed>,
}

impl Usage {
    pub fn parsed(text: &SourceText, language: Language, program: &Program) -> Self {
        let site = |found: &Use| Site::new(text, found.sign, found.name.clone(), found.offset);
        let mut usage = Usage::default();
        for found in &program.uses {
            usage.sites.push(site(found));
            if let Some(source) = &found.fed_by {
                usage.feeds.push(Feed {
                    source: site(source),
                    run: site(found),
                });
            }
        }
        // What stands in strings is no syntax. It is only sought where a rule could pair it with something.
        let scan = Scan { text, language };
        usage.sites.extend(scan.scripts(&program.scripts));
        if usage.has(&[Sign::Network]) {
            usage.sites.extend(scan.credentials());
        }
        if usage.has(&[Sign::Eval, Sign::Process]) {
            usage.sites.extend(scan.escaped_data());
        }
        let followed = usage.feeds.len();
        let mut usage = usage.completed(text);
        // Where the parser has seen both, it knows better than the layout whether a program is given code or data.
        let is_parsed = |site: &Site| {
            program
                .uses
                .binary_search_by_key(&site.offset, |found| found.offset)
                .is_ok()
        };
        let is_data = |feed: &Feed| {
            feed.run.sign == Sign::Process && is_parsed(&feed.run) && is_parsed(&feed.source)
        };
        let guessed = usage.feeds.split_off(followed);
        usage
            .feeds
            .extend(guessed.into_iter().filter(|feed| !is_data(feed)));
        usage
    }

    /// Of these lines alone, by how they are spelled.
    pub fn scanned(text: &SourceText, language: Language, lines: &[Range<u32>]) -> Self {
        let plain = text.has_disguised_names().then(|| text.with_plain_names());
        let text = plain.as_ref().unwrap_or(text);
        let sites = Scan { text, language }.lines(lines);
        Usage {
            sites,
            feeds: Vec::new(),
        }
        .completed(text)
    }

    /// In order.
    pub fn sites_of(&self, signs: &[Sign]) -> Vec<&Site> {
        self.sites
            .iter()
            .filter(|site| signs.contains(&site.sign))
            .collect()
    }

    /// Each network call with each danger near it.
    pub fn near_network(&self) -> impl Iterator<Item = (&Site, &Site)> {
        let dangers = self.sites_of(&DANGERS);
        self.sites_of(&[Sign::Network])
            .into_iter()
            .flat_map(move |call| {
                let near: Vec<&Site> = call.neighbours(&dangers).collect();
                near.into_iter().map(move |danger| (call, danger))
            })
    }

    /// Whether any two of its uses are alarming together.
    pub fn has_pair(&self) -> bool {
        !self.feeds.is_empty() || self.near_network().next().is_some()
    }

    fn has(&self, signs: &[Sign]) -> bool {
        self.sites.iter().any(|site| signs.contains(&site.sign))
    }

    fn completed(mut self, text: &SourceText) -> Self {
        self.sites.sort_by_key(|site| (site.offset, site.sign));
        self.sites.dedup_by_key(|site| (site.offset, site.sign));
        let mut runs = self.sites_of(&[Sign::Eval, Sign::Process]);
        runs.retain(|run| {
            self.feeds
                .binary_search_by_key(&run.offset, |feed| feed.run.offset)
                .is_err()
        });
        let by_layout = feeding::by_layout(
            text.as_str().as_bytes(),
            &runs,
            &self.sites_of(&[Sign::Decode]),
        );
        self.feeds.extend(by_layout);
        self
    }
}
