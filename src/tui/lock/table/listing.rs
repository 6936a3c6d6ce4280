//! Which lines the table has: by the filter, the search, the order, and the variants that are open.

use std::collections::HashSet;

use crate::review::{ApprovalScope, ROW_FILTERS, RowOrder, Summary, TableRow};
use crate::tui::lock::packages::Packages;

pub enum TableLine {
    Package(TableRow),
    Family {
        row: TableRow,
        is_open: bool,
    },
    Variant(TableRow),
    /// What else differs between the lockfiles.
    Others,
}

impl TableLine {
    pub fn row(&self) -> Option<&TableRow> {
        match self {
            TableLine::Package(row) | TableLine::Family { row, .. } | TableLine::Variant(row) => {
                Some(row)
            }
            TableLine::Others => None,
        }
    }

    pub fn members(&self) -> &[usize] {
        self.row().map_or(&[], |row| &row.members)
    }

    fn key(&self) -> LineKey {
        LineKey {
            bump: self.members().iter().min().copied(),
            is_family: matches!(self, TableLine::Family { .. }),
        }
    }
}

/// Finds a line again after the order has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
struct LineKey {
    bump: Option<usize>,
    is_family: bool,
}

pub struct TableListing {
    pub lines: Vec<TableLine>,
    /// Among the `ROW_FILTERS`.
    filter: Option<usize>,
    order: RowOrder,
    /// In lower case.
    query: String,
    /// Only it, and what it pulls in.
    user: Option<String>,
    /// The bumps whose families are open.
    open: HashSet<usize>,
    /// Until the reader chooses one, the cursor stays on the first line.
    chosen: Option<LineKey>,
    is_stale: bool,
}

impl TableListing {
    pub fn new(chosen: Option<usize>) -> Self {
        TableListing {
            lines: Vec::new(),
            filter: None,
            order: RowOrder::default(),
            query: String::new(),
            user: None,
            open: HashSet::from_iter(chosen),
            chosen: chosen.map(|bump| LineKey {
                bump: Some(bump),
                is_family: false,
            }),
            is_stale: true,
        }
    }

    pub fn outdate(&mut self) {
        self.is_stale = true;
    }

    /// If that line is approved, chooses the next that is not.
    pub fn go_on_from(&mut self, line: usize, summaries: &[Summary]) {
        let is_open = |line: &TableLine| {
            line.row()
                .is_some_and(|row| row.lacks_approval(summaries, ApprovalScope::All))
        };
        if let Some(next) = self.lines.iter().skip(line).find(|line| is_open(line)) {
            self.chosen = Some(next.key());
        }
    }

    pub fn choose(&mut self, line: usize) {
        self.chosen = self.lines.get(line).map(TableLine::key);
    }

    /// Makes the lines again if need be, and then returns the chosen one, unless it has gone.
    pub fn settle(&mut self, packages: &Packages) -> Option<usize> {
        if !std::mem::take(&mut self.is_stale) {
            return None;
        }
        let summaries = &packages.summaries;
        self.lines.clear();
        for row in TableRow::all(summaries, self.order, |summary| self.admits(summary)) {
            if !row.is_group() {
                self.lines.push(TableLine::Package(row));
                continue;
            }
            let is_open = row.members.iter().any(|member| self.open.contains(member));
            let members = if is_open {
                row.members.clone()
            } else {
                Vec::new()
            };
            self.lines.push(TableLine::Family { row, is_open });
            self.lines.extend(
                members
                    .into_iter()
                    .map(|member| TableLine::Variant(TableRow::of(vec![member], summaries))),
            );
        }
        if !packages.others.is_empty() && !self.is_narrowed() {
            self.lines.push(TableLine::Others);
        }
        self.chosen.map_or(Some(0), |chosen| {
            self.lines.iter().position(|line| line.key() == chosen)
        })
    }

    fn admits(&self, summary: &Summary) -> bool {
        let has_query = |text: &str| text.to_lowercase().contains(&self.query);
        let is_found = has_query(summary.name())
            || summary
                .findings
                .iter()
                .any(|finding| has_query(&finding.rule.to_string()));
        let is_used = self
            .user
            .as_ref()
            .is_none_or(|user| summary.name() == user || comes_with(summary, user));
        is_found && is_used && self.filter.is_none_or(|it| ROW_FILTERS[it].1(summary))
    }

    fn is_narrowed(&self) -> bool {
        self.filter.is_some() || !self.query.is_empty() || self.user.is_some()
    }

    /// The bumps of all lines.
    pub fn shown(&self) -> Vec<usize> {
        let lines = self
            .lines
            .iter()
            .filter(|line| !matches!(line, TableLine::Variant(_)));
        lines.flat_map(TableLine::members).copied().collect()
    }

    /// Whatever leaves rows out or reorders them.
    pub fn modes(&self) -> Vec<String> {
        let order = match self.order {
            RowOrder::Priority | RowOrder::Unsettled => "",
            RowOrder::Name => "by name",
            RowOrder::Lines => "by lines",
        };
        let mut modes = vec![
            self.filter.map_or("", |it| ROW_FILTERS[it].0).to_owned(),
            order.to_owned(),
        ];
        modes.extend(self.user.iter().map(|user| format!("with {user}")));
        modes.extend((!self.query.is_empty()).then(|| format!("/{}", self.query)));
        modes.retain(|mode| !mode.is_empty());
        modes
    }

    /// On a variant, closing goes to its family.
    pub fn set_open(&mut self, line: usize, is_open: bool) {
        let Some(&bump) = self.lines.get(line).and_then(|line| line.members().first()) else {
            return;
        };
        let is_its_family = |line: &&TableLine| {
            matches!(line, TableLine::Family { .. }) && line.members().contains(&bump)
        };
        let Some(family) = self.lines.iter().find(is_its_family) else {
            return;
        };
        if is_open {
            self.open.extend(family.members());
        } else {
            self.open
                .retain(|member| !family.members().contains(member));
            self.chosen = Some(family.key());
        }
        self.is_stale = true;
    }

    fn start_over(&mut self) {
        self.chosen = None;
        self.is_stale = true;
    }

    pub fn next_filter(&mut self) {
        self.filter = Some(self.filter.map_or(0, |it| it + 1)).filter(|it| *it < ROW_FILTERS.len());
        self.start_over();
    }

    pub fn next_order(&mut self) {
        self.order = match self.order {
            RowOrder::Priority | RowOrder::Unsettled => RowOrder::Name,
            RowOrder::Name => RowOrder::Lines,
            RowOrder::Lines => RowOrder::Priority,
        };
        self.start_over();
    }

    pub fn search(&mut self, typed: &str) {
        self.query = typed.trim().to_lowercase();
        self.start_over();
    }

    /// False if that line's package has none among the bumps.
    pub fn show_dependencies(&mut self, line: usize, summaries: &[Summary]) -> bool {
        let name = self
            .lines
            .get(line)
            .and_then(TableLine::row)
            .map(|row| row.summary.name().to_owned());
        let Some(name) =
            name.filter(|name| summaries.iter().any(|summary| comes_with(summary, name)))
        else {
            return false;
        };
        self.user = Some(name);
        self.query.clear();
        self.is_stale = true;
        true
    }

    /// Takes back the last thing that narrows the list. The cursor stays on its package.
    pub fn widen(&mut self) {
        if !self.query.is_empty() {
            self.query.clear();
        } else if self.user.take().is_none() {
            self.filter = None;
        }
        self.is_stale = true;
    }
}

pub fn comes_with(summary: &Summary, user: &str) -> bool {
    let standing = &summary.standing;
    standing
        .needed_by
        .iter()
        .chain(&standing.via)
        .any(|name| name == user)
}
