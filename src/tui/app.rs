//! The stack of screens, and where each message goes.

use std::collections::VecDeque;
use std::sync::Arc;

use crossterm::event::{Event, KeyModifiers};

use super::canvas::{Canvas, centered};
use super::context::{Context, Look, Navigation, Preferences};
use super::jobs::{Job, Message, Opened, Opening, ScreenId};
use super::keys::{self, Command};
use super::review::ReviewScreen;
use super::table::Table;
use super::{Start, help};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::ecosystem::lockfile::Bump;
use crate::view::{Background, Role, Strip, Theme};

const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];

pub struct App {
    context: Context,
    look: Look,
    /// At the bottom of the stack, for a lockfile.
    table: Option<Table>,
    /// A package, a dependency opened from it, and so on.
    reviews: Vec<ReviewScreen>,
    /// The screen that is being waited for. It covers the others.
    opening: Option<ScreenId>,
    screens_opened: usize,
    /// How far the help is scrolled, while it is shown.
    help: Option<usize>,
    /// Keys typed ahead of something that they need, such as `]` before its file has loaded.
    typed_ahead: VecDeque<Event>,
    progress: Progress,
    ticks: usize,
    wants_background: bool,
    is_finished: bool,
    failure: Option<Error>,
}

impl App {
    pub fn new(start: Start, preferences: Preferences, look: Look, progress: Progress) -> Self {
        let themes = [Background::Dark, Background::Light]
            .map(|background| Look { background, ..look }.theme());
        let mut app = App {
            context: Context {
                preferences,
                theme: look.theme(),
                screen: Default::default(),
                jobs: Vec::new(),
                notice: None,
            },
            look,
            table: None,
            reviews: Vec::new(),
            opening: None,
            screens_opened: 0,
            help: None,
            typed_ahead: VecDeque::new(),
            progress,
            ticks: 0,
            wants_background: themes[0] != themes[1],
            is_finished: false,
            failure: None,
        };
        match start {
            Start::Review(opening) => app.open(opening),
            Start::Table(bumps, first) => {
                let bumps: Arc<[Bump]> = bumps.into();
                app.context.jobs.push(Job::ReviewAll(Arc::clone(&bumps)));
                app.table = Some(Table::new(bumps, first.as_ref().map(|(bump, _)| *bump)));
                first.into_iter().for_each(|(_, opening)| app.open(opening));
            }
        }
        app
    }

    pub fn preferences(&self) -> &Preferences {
        &self.context.preferences
    }

    pub fn theme(&self) -> &Theme {
        &self.context.theme
    }

    pub fn take_jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.context.jobs)
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn wants_background(&self) -> bool {
        self.wants_background
    }

    /// Whether something is on its way that would change the next frame.
    pub fn expects_more(&self) -> bool {
        self.wants_background || self.reviews.last().is_some_and(ReviewScreen::expects_more)
    }

    /// `late` are the messages that came after the last frame.
    pub fn outcome(self, mut late: impl Iterator<Item = Message>) -> Result<()> {
        let unsaved = late.find_map(|message| {
            if let Message::NotSaved(error) = message {
                Some(error)
            } else {
                None
            }
        });
        unsaved
            .into_iter()
            .for_each(|error| eprintln!("bumpdiff: {}", crate::base::text::escape(&error.message)));
        self.failure
            .or_else(|| self.table?.incompleteness())
            .map_or(Ok(()), Err)
    }

    fn open(&mut self, opening: Opening) {
        self.screens_opened += 1;
        self.opening = Some(ScreenId(self.screens_opened));
        self.context
            .jobs
            .push(Job::Open(ScreenId(self.screens_opened), opening));
    }

    pub fn update(&mut self, message: Message) {
        let context = &mut self.context;
        match message {
            Message::Input(event) => self.receive(event),
            Message::Resized(screen) => context.screen = screen,
            Message::Background(answer) => {
                self.wants_background = false;
                self.look.background = answer.unwrap_or(self.look.background);
                context.theme = self.look.theme();
                self.reviews
                    .iter_mut()
                    .for_each(|review| review.refresh(context));
            }
            Message::Suspend => context.jobs.push(Job::Suspend),
            Message::TerminalGone => self.is_finished = true,
            Message::Tick => self.ticks += 1,
            Message::Coloured => {}
            Message::Opened(screen, opened) if self.opening == Some(screen) => {
                self.arrive(screen, opened)
            }
            Message::Opened(..) => {}
            Message::Summarised {
                bump,
                summary,
                reviewed_files,
            } => {
                if let Some(table) = &mut self.table {
                    table.fill_in(bump, *summary, reviewed_files);
                }
            }
            Message::Answer(screen, answer) => {
                if let Some(review) = self.reviews.iter_mut().find(|review| review.id == screen) {
                    review.receive(answer, context);
                }
            }
            Message::NotSaved(error) => context.warn(error),
        }
        self.settle();
        while let Some(event) = self.typed_ahead.pop_front() {
            if !self.is_ready_for(&event) {
                return self.typed_ahead.push_front(event);
            }
            self.handle(&event);
            self.settle();
        }
    }

    fn settle(&mut self) {
        match (self.reviews.last_mut(), &mut self.table) {
            (Some(review), _) => review.settle(&mut self.context),
            (None, Some(table)) => table.settle(&self.context),
            (None, None) => {}
        }
    }

    fn arrive(&mut self, screen: ScreenId, opened: Result<Opened>) {
        self.opening = None;
        match opened {
            Ok(opened) => {
                self.failure = self
                    .failure
                    .take()
                    .or_else(|| opened.review.incompleteness());
                let bumps = self.table.as_ref().map(Table::bumps).unwrap_or_default();
                self.reviews
                    .push(ReviewScreen::new(screen, opened, bumps, &mut self.context));
            }
            Err(error) if self.table.is_none() && self.reviews.is_empty() => {
                (self.failure, self.is_finished) = (Some(error), true)
            }
            Err(error) => self.context.warn(error),
        }
    }

    fn receive(&mut self, event: Event) {
        // These two always work at once, also in a prompt or behind keys that wait.
        let control = event
            .as_key_event()
            .filter(|key| key.modifiers == KeyModifiers::CONTROL);
        match (
            control.and_then(keys::command_for),
            event.as_key_event().and_then(keys::command_for),
        ) {
            (Some(Command::Quit), _) => self.is_finished = true,
            (Some(Command::Suspend), _) => self.context.jobs.push(Job::Suspend),
            (_, Some(Command::Back | Command::Quit)) if self.is_opening() => {
                self.typed_ahead = [event].into()
            }
            _ => self.typed_ahead.push_back(event),
        }
        // A terminal that has not answered by now is not waited for again.
        self.wants_background = false;
    }

    fn is_ready_for(&self, event: &Event) -> bool {
        let command = event.as_key_event().and_then(keys::command_for);
        if self.is_opening() {
            return matches!(command, None | Some(Command::Back | Command::Quit));
        }
        self.help.is_some()
            || self
                .reviews
                .last()
                .zip(command)
                .is_none_or(|(review, command)| review.is_ready_for(command))
    }

    fn handle(&mut self, event: &Event) {
        let command = event.as_key_event().and_then(keys::command_for);
        let context = &mut self.context;
        let is_typing = self.reviews.last().is_some_and(ReviewScreen::is_typing);
        if event.is_key() {
            context.notice = None;
        }
        let navigation = match (command, &mut self.help) {
            (Some(Command::Move(_, direction)), Some(scrolled)) => {
                *scrolled = scrolled
                    .saturating_add_signed(direction.times(1))
                    .min(help::overflow(context));
                return;
            }
            (_, Some(_)) => return self.help = self.help.filter(|_| !event.is_key()),
            (Some(Command::Quit), _) if !is_typing => return self.is_finished = true,
            (Some(Command::Back), _) if self.opening.take().is_some() => {
                return self.is_finished = self.table.is_none() && self.reviews.is_empty();
            }
            _ if self.opening.is_some() => return,
            (Some(Command::Help), _) if !is_typing => return self.help = Some(0),
            _ => match (self.reviews.last_mut(), &mut self.table) {
                (Some(review), _) => review.handle(event, command, context),
                (None, Some(table)) => table.handle(event, command, context),
                (None, None) => Navigation::Stay,
            },
        };
        match navigation {
            Navigation::Open(opening) => self.open(*opening),
            Navigation::Back if self.table.is_some() || self.reviews.len() > 1 => self.go_back(),
            Navigation::Back | Navigation::Stay => {}
        }
    }

    fn go_back(&mut self) {
        let Some(closed) = self.reviews.pop() else {
            return;
        };
        match (self.reviews.last_mut(), &mut self.table) {
            (Some(review), _) => review.resume(&mut self.context),
            (None, Some(table)) => table.note_progress(closed.reviewed_files()),
            (None, None) => {}
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let context = &self.context;
        match (self.reviews.last(), &self.table) {
            (Some(review), _) => review.draw(canvas, context),
            (None, Some(table)) => table.draw(canvas, context),
            (None, None) => {}
        }
        if self.is_opening() {
            self.draw_waiting(canvas);
        }
        self.help
            .into_iter()
            .for_each(|scrolled| help::draw(scrolled, canvas, context));
    }

    fn draw_waiting(&self, canvas: &mut Canvas<'_>) {
        const MOST_TASKS: usize = 2;
        let spinner = SPINNER[self.ticks % SPINNER.len()];
        let inside = canvas.put_box(centered(self.context.screen, 76, MOST_TASKS + 4), "Opening");
        let task = |task: &String| {
            Strip::of(&format!(" {spinner} "), Role::Accent)
                .and(task, Role::Text)
                .fitted(inside.width.into())
        };
        canvas.put_all(
            inside,
            &self
                .progress
                .report()
                .iter()
                .rev()
                .take(MOST_TASKS)
                .map(task)
                .collect::<Vec<_>>(),
        );
        canvas.put(
            inside,
            MOST_TASKS + 1,
            &Strip::of(" Esc", Role::Accent).and(" cancel", Role::Dim),
        );
    }
}
