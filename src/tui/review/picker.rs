//! A list in a box that narrows as you type: files, findings, patterns or their places.

use std::cmp::Reverse;

use crossterm::event::{Event, KeyCode, KeyModifiers};
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern as Fuzzy};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use ratatui::layout::Rect;
use tui_input::Input;

use super::navigate::Target;
use crate::analysis::findings::Finding;
use crate::analysis::repeats::{Occurrence, Pattern};
use crate::base::text::grouped;
use crate::compare::FileId;
use crate::review::Review;
use crate::tui::canvas::{Canvas, centered, list_row, rows_of};
use crate::tui::context::Context;
use crate::tui::keys::{Command, Direction, Motion};
use crate::tui::mouse::{self, Gesture};
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{Role, Strip, labels};

pub struct Picker {
    title: String,
    choices: Vec<Choice>,
    input: Input,
    /// The choices that match, the best first.
    matching: Vec<usize>,
    scroll: Scroll,
}

struct Choice {
    /// Stands before the label, and is not searched.
    lead: Strip,
    label: Strip,
    right: Strip,
    target: Target,
}

impl Choice {
    fn new(label: Strip, right: Strip, target: Target) -> Self {
        Choice {
            lead: Strip::default(),
            label,
            right,
            target,
        }
    }
}

impl Picker {
    fn new(title: String, choices: impl Iterator<Item = Choice>) -> Self {
        let choices: Vec<Choice> = choices.collect();
        Picker {
            title,
            matching: (0..choices.len()).collect(),
            choices,
            input: Input::default(),
            scroll: Scroll::default(),
        }
    }

    pub fn of_files(title: String, files: &[FileId], review: &Review, context: &Context) -> Self {
        let choice = |&id: &FileId| {
            let file = &review.comparison[id];
            let lines =
                Some(file.counts(context.preferences.whitespace)).filter(|lines| lines.sum() > 0);
            let counts = lines
                .map(|lines| labels::counts(lines, '−'))
                .unwrap_or_default();
            let lead = labels::status_letter(file.status).and(" ", Role::Text);
            Choice {
                lead,
                ..Choice::new(
                    Strip::of(&file.path().text(), Role::Text),
                    counts,
                    Target::File(id),
                )
            }
        };
        Picker::new(title, files.iter().map(choice))
    }

    pub fn of_findings(findings: Vec<Finding>) -> Self {
        let choice = |finding: Finding| {
            Choice::new(
                labels::finding(std::slice::from_ref(&finding)),
                Strip::default(),
                Target::Findings(vec![finding]),
            )
        };
        Picker::new("Findings".to_owned(), findings.into_iter().map(choice))
    }

    pub fn of_patterns(patterns: &[Pattern]) -> Self {
        let choice = |(index, pattern)| {
            Choice::new(
                labels::pattern(pattern, 60),
                Strip::of(&labels::pattern_counts(pattern), Role::Dim),
                Target::Pattern(index),
            )
        };
        Picker::new(
            "Repeated edits".to_owned(),
            patterns.iter().enumerate().map(choice),
        )
    }

    pub fn of_occurrences(
        title: String,
        places: Vec<(Occurrence, String)>,
        review: &Review,
    ) -> Self {
        let choice = |(found, excerpt): (Occurrence, String)| {
            let label = Strip::of(
                &labels::place(&review.comparison, found.place),
                Role::Accent,
            )
            .and(&format!("  {excerpt}"), Role::Text);
            let remark = Strip::of(
                if found.is_folded { "" } else { "more changed" },
                Role::Changed,
            );
            Choice::new(label, remark, Target::Line(found.place, found.byte))
        };
        Picker::new(title, places.into_iter().map(choice))
    }

    fn area(&self, context: &Context) -> Rect {
        let body = context.body_area();
        centered(
            body,
            (usize::from(body.width) * 5 / 6).clamp(60, 130),
            (self.choices.len() + 4).clamp(8, 26),
        )
    }

    fn list_area(&self, context: &Context) -> Rect {
        rows_of(
            self.area(context).inner(ratatui::layout::Margin::new(1, 1)),
            2,
            u16::MAX,
        )
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        Extent::list(self.matching.len(), self.list_area(context).height)
    }

    pub fn settle(&mut self, context: &Context) {
        self.scroll.settle(self.extent(context));
    }

    pub fn target(&self) -> Option<Target> {
        Some(
            self.choices[*self.matching.get(self.scroll.cursor.item)?]
                .target
                .clone(),
        )
    }

    /// Returns what was clicked.
    pub fn handle(&mut self, event: &Event, context: &Context) -> Option<Target> {
        let key = event
            .as_key_event()
            .map(|key| (key.code, key.modifiers == KeyModifiers::CONTROL));
        let (motion, direction) = match (key, mouse::gesture_in(event, self.list_area(context))) {
            (Some((KeyCode::Down | KeyCode::Tab, _) | (KeyCode::Char('n'), true)), _) => {
                (Motion::Line, Direction::Forward)
            }
            (Some((KeyCode::Up | KeyCode::BackTab, _) | (KeyCode::Char('p'), true)), _) => {
                (Motion::Line, Direction::Backward)
            }
            (Some((KeyCode::PageDown, _)), _) => (Motion::Page, Direction::Forward),
            (Some((KeyCode::PageUp, _)), _) => (Motion::Page, Direction::Backward),
            (_, Some(Gesture::Scroll(Command::Move(motion, direction)))) => (motion, direction),
            (_, Some(Gesture::Click { row, .. })) => {
                self.scroll.cursor = self.extent(context).at_row(self.scroll, row)?;
                return self.target();
            }
            _ => {
                if super::commands::edit(&mut self.input, event) {
                    self.narrow();
                }
                return None;
            }
        };
        self.scroll.apply(motion, direction, self.extent(context));
        None
    }

    fn narrow(&mut self) {
        let fuzzy = Fuzzy::parse(
            self.input.value(),
            CaseMatching::Smart,
            Normalization::Smart,
        );
        let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
        let mut buffer = Vec::new();
        let rank = |(index, choice): (usize, &Choice)| {
            let score = fuzzy.score(
                Utf32Str::new(choice.label.text(), &mut buffer),
                &mut matcher,
            )?;
            Some((
                Reverse(score),
                if score > 0 { choice.label.width() } else { 0 },
                index,
            ))
        };
        let mut ranked: Vec<_> = self.choices.iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        (self.matching, self.scroll) = (
            ranked.into_iter().map(|(.., index)| index).collect(),
            Scroll::default(),
        );
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let list = self.list_area(context);
        let visible = self.scroll.visible(self.extent(context));
        let inside = canvas.put_box(self.area(context), &self.title);
        let width = usize::from(inside.width);
        let count = format!(
            "{}/{} ",
            grouped(self.matching.len()),
            grouped(self.choices.len())
        );
        canvas.put_input(
            inside,
            Strip::of(" › ", Role::Accent),
            &self.input,
            &Strip::of(&count, Role::Dim),
        );
        canvas.put(inside, 1, &Strip::of(&"─".repeat(width), Role::Faint));
        for (row, item) in visible.clone().enumerate() {
            let choice = &self.choices[self.matching[item]];
            let right = Strip::of(" ", Role::Text)
                .then(&choice.right)
                .and(" ", Role::Text);
            let room = width.saturating_sub(1 + choice.lead.width() + right.width());
            let label = if matches!(choice.target, Target::File(_)) {
                choice.label.clone().abridged(room)
            } else {
                choice.label.clone()
            };
            let content = choice
                .lead
                .clone()
                .then(&label)
                .spread(&right, width.saturating_sub(1));
            canvas.put(
                list,
                row,
                &list_row(
                    content,
                    width,
                    (item == self.scroll.cursor.item).then_some(Role::Selected),
                ),
            );
        }
        canvas.put_scrollbar(list, visible, self.matching.len());
    }
}
