//! The stack of screens, and where each message goes.

use std::collections::VecDeque;
use std::sync::Arc;

use crossterm::event::{Event, KeyCode, KeyModifiers};

use super::canvas::{Canvas, centered};
use super::context::{Context, Look, Navigation, Preferences};
use super::help::{Help, HelpOutcome};
use super::jobs::{Job, ScreenId, SelectionOrder};
use super::keys::{self, Command};
use super::lock::LockScreen;
use super::messages::{Message, Opened};
use super::review::ReviewScreen;
use super::start::{Opening, Start};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::ecosystem::lockfile::Bump;
use crate::evidence::{Checks, EvidenceSources};
use crate::review::{Ledger, Opener, Wanted};
use crate::view::{Background, Role, Strip, Theme};

const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];

pub struct App {
    context: Context,
    look: Look,
    /// At the bottom of the stack, for a lockfile.
    lock: Option<LockScreen>,
    /// A package, a dependency opened from it, and so on.
    reviews: Vec<ReviewScreen>,
    /// The screen that is being waited for. It covers the others.
    opening: Option<ScreenId>,
    /// What each screen that was opened shows, in the order of their ids.
    wanted: Vec<Wanted>,
    /// Whether the screen that is being waited for takes the place of the top one.
    is_reopening: bool,
    evidence: Arc<EvidenceSources>,
    help: Option<Help>,
    /// Keys typed ahead of something that they need, such as `]` before its file has loaded.
    typed_ahead: VecDeque<Event>,
    progress: Progress,
    ledger: Arc<Ledger>,
    ticks: usize,
    wants_background: bool,
    is_finished: bool,
    failure: Option<Error>,
}

impl App {
    pub fn new(start: Start, preferences: Preferences, look: Look, opener: &Opener) -> Self {
        let theme_on = |background| Look { background, ..look }.theme();
        let mut app = App {
            context: Context {
                preferences,
                theme: look.theme(),
                screen: Default::default(),
                jobs: Vec::new(),
                notice: None,
                checks: opener.evidence.checks(),
                last_reason: None,
                drops_waiting_keys: false,
                is_approving: false,
            },
            look,
            lock: None,
            reviews: Vec::new(),
            opening: None,
            wanted: Vec::new(),
            is_reopening: false,
            evidence: Arc::clone(&opener.evidence),
            help: None,
            typed_ahead: VecDeque::new(),
            progress: opener.progress.clone(),
            ledger: Arc::clone(&opener.ledger),
            ticks: 0,
            wants_background: theme_on(Background::Dark) != theme_on(Background::Light),
            is_finished: false,
            failure: None,
        };
        match start {
            Start::Review(opening) => app.open(opening),
            Start::Lock { reading, first } => {
                let lock = LockScreen::new(reading, first.as_ref().map(|first| first.positions[0]));
                let bumps = lock.bumps();
                app.context.jobs.push(Job::ReviewAll(Arc::clone(&bumps)));
                app.lock = Some(lock);
                if let Some(first) = first.filter(|it| bumps[it.positions[0]].is_reviewable()) {
                    let wanted = Wanted::Bump(Box::new(bumps[first.positions[0]].clone()));
                    app.open(Opening {
                        wanted,
                        start: first.file,
                    });
                }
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

    pub fn outcome(self) -> Result<()> {
        match self.failure.or_else(|| self.lock?.incompleteness()) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// The lockfile change, if there is one.
    fn bumps(&self) -> Arc<[Bump]> {
        self.lock
            .as_ref()
            .map(LockScreen::bumps)
            .unwrap_or_default()
    }

    fn has_no_screen(&self) -> bool {
        self.lock.is_none() && self.reviews.is_empty()
    }

    fn open(&mut self, opening: Opening) {
        let screen = ScreenId(self.wanted.len());
        self.wanted.push(opening.wanted.clone());
        self.is_reopening = false;
        let order = SelectionOrder {
            choices: self.context.preferences.choices(),
            bumps: self.bumps(),
        };
        self.opening = Some(screen);
        self.context
            .jobs
            .push(Job::Open(screen, Box::new(opening), order));
    }

    pub fn update(&mut self, message: Message) {
        self.deliver(message);
        self.settle();
        while let Some(event) = self.next_ready_event() {
            self.handle(&event);
            self.settle();
        }
    }

    fn deliver(&mut self, message: Message) {
        let context = &mut self.context;
        match message {
            Message::Input(event) => self.receive(event),
            Message::Burst(keys) => self.receive_burst(&keys),
            Message::Resized(screen) => context.screen = screen,
            Message::Background(answer) => {
                self.wants_background = false;
                self.look.background = answer.unwrap_or(self.look.background);
                context.theme = self.look.theme();
            }
            #[cfg(unix)]
            Message::Suspend => context.jobs.push(Job::Suspend),
            Message::Interrupted => {
                if let Some(review) = self.reviews.last_mut() {
                    review.interrupt(context);
                }
                self.typed_ahead.clear();
                self.is_finished = true;
            }
            Message::Tick => self.ticks += 1,
            Message::Opened(screen, opened) if self.opening == Some(screen) => {
                self.arrive(screen, opened);
            }
            Message::Opened(..) | Message::Coloured | Message::Drawn(_) => {}
            Message::Summarised { bump, mut summary } => {
                if let Some(lock) = &mut self.lock {
                    summary.consult(&self.ledger);
                    lock.fill_in(bump, *summary);
                }
            }
            Message::Approved(count) => self.take_approvals(count),
            Message::Answer(screen, answer) => {
                if let Some(review) = self.reviews.iter_mut().find(|review| review.id() == screen) {
                    review.receive(answer, context);
                }
            }
            Message::Copied(Ok(notice)) => context.tell(&notice),
            Message::NotApproved(error) => {
                context.is_approving = false;
                context.drops_waiting_keys = true;
                context.warn(&error);
            }
            Message::NotSaved(error) | Message::Copied(Err(error)) => context.warn(&error),
        }
    }

    fn take_approvals(&mut self, count: usize) {
        self.context.is_approving = false;
        if let Some(lock) = &mut self.lock {
            lock.consult(&self.ledger);
        }
        if let Some(review) = self.reviews.last_mut() {
            review.resume(&mut self.context);
        }
        self.context.notify(
            &format!(
                "{} written to {}",
                counted(count, "approval"),
                self.ledger.path.display()
            ),
            Role::Added,
        );
    }

    /// Saves where the reader stopped in each review that is open.
    pub fn close(&mut self) {
        for review in &self.reviews {
            review.close(&mut self.context);
        }
    }

    fn settle(&mut self) {
        match (self.reviews.last_mut(), &mut self.lock) {
            (Some(review), _) => review.settle(&mut self.context),
            (None, Some(lock)) => lock.settle(&self.context),
            (None, None) => {}
        }
    }

    fn arrive(&mut self, screen: ScreenId, opened: Result<Opened>) {
        if let Some(replaced) = self.reviews.pop_if(|_| self.is_reopening && opened.is_ok()) {
            replaced.close(&mut self.context);
        }
        if let Some(below) = self.reviews.last().filter(|_| opened.is_ok()) {
            self.context.tell(&format!(
                "Esc from this overview goes back to {}",
                below.review().title()
            ));
        }
        self.opening = None;
        match opened {
            Ok(opened) => {
                if self.failure.is_none() {
                    self.failure = opened.review.incompleteness();
                }
                let review = ReviewScreen::new(screen, opened, self.bumps(), &mut self.context);
                self.reviews.push(review);
            }
            Err(error) if self.has_no_screen() => {
                self.failure = Some(error);
                self.is_finished = true;
            }
            Err(error) => self.context.warn(&error),
        }
    }

    fn receive(&mut self, event: Event) {
        let has_control = event
            .as_key_event()
            .is_some_and(|key| key.modifiers == KeyModifiers::CONTROL);
        match keys::command_for(&event) {
            // These two always work at once, also in a prompt or behind keys that wait.
            Some(Command::Quit) if has_control => self.is_finished = true,
            Some(Command::Suspend) if has_control => self.context.jobs.push(Job::Suspend),
            Some(Command::Back | Command::Quit) if self.is_opening() => {
                self.typed_ahead = [event].into();
            }
            _ => self.typed_ahead.push_back(event),
        }
        // A terminal that has not answered by now is not waited for again.
        self.wants_background = false;
    }

    /// A prompt takes them in one step, as a paste.
    fn receive_burst(&mut self, keys: &str) {
        for (offset, key) in keys.char_indices() {
            if self.is_typing() && self.typed_ahead.is_empty() {
                self.receive(Event::Paste(keys[offset..].to_owned()));
                return;
            }
            self.update(Message::Input(Event::Key(KeyCode::Char(key).into())));
        }
    }

    fn is_typing(&self) -> bool {
        match self.reviews.last() {
            Some(review) => review.is_typing(),
            None => self.lock.as_ref().is_some_and(LockScreen::is_typing),
        }
    }

    /// The oldest event, unless it needs something that is still on its way.
    fn next_ready_event(&mut self) -> Option<Event> {
        if std::mem::take(&mut self.context.drops_waiting_keys) {
            self.typed_ahead.clear();
        }
        let is_ready = match (
            keys::command_for(self.typed_ahead.front()?),
            self.reviews.last(),
        ) {
            (Some(command), _) if self.is_opening() => {
                matches!(command, Command::Back | Command::Quit)
            }
            _ if self.context.is_approving => false,
            (_, Some(review)) if review.awaits_list() => false,
            (Some(command), Some(review)) if self.help.is_none() => {
                review.is_ready_for(command, &self.context)
            }
            _ => true,
        };
        self.typed_ahead.pop_front_if(|_| is_ready)
    }

    fn handle(&mut self, event: &Event) {
        if event.is_key() {
            self.context.notice = None;
        }
        if let Some(help) = &mut self.help {
            if help.handle(event, &self.context) == HelpOutcome::Close {
                self.help = None;
            }
            return;
        }
        let is_typing = self.is_typing();
        match keys::command_for(event) {
            Some(Command::Quit) if !is_typing => self.is_finished = true,
            Some(Command::Back) if self.is_opening() => {
                self.opening = None;
                self.is_finished = self.has_no_screen();
            }
            _ if self.is_opening() => {}
            Some(Command::Help) if !is_typing => {
                let of_review = self.reviews.last().map(ReviewScreen::help_topic);
                let topic = of_review.or(self.lock.as_ref().map(LockScreen::help_topic));
                self.help = topic.map(Help::new);
            }
            Some(Command::CheckRepository) if !is_typing => {
                self.check(Checks {
                    repository: true,
                    ..self.context.checks
                });
            }
            Some(Command::CheckAdvisories) if !is_typing => {
                self.check(Checks {
                    advisories: true,
                    ..self.context.checks
                });
            }
            _ => self.pass_to_top_screen(event),
        }
    }

    /// Their findings join the others, so everything is read again.
    fn check(&mut self, checks: Checks) {
        if std::mem::replace(&mut self.context.checks, checks) == checks {
            return self.context.tell("That is checked already");
        }
        self.evidence.set_checks(checks);
        if let Some(lock) = &mut self.lock {
            lock.start_over();
            self.context.jobs.push(Job::ReviewAll(lock.bumps()));
        }
        if let Some(review) = self.reviews.last() {
            self.open(Opening::at_overview(self.wanted[review.id().0].clone()));
            self.is_reopening = true;
        }
    }

    fn pass_to_top_screen(&mut self, event: &Event) {
        let navigation = match (self.reviews.last_mut(), &mut self.lock) {
            (Some(review), _) => review.handle(event, &mut self.context),
            (None, Some(lock)) => lock.handle(event, &mut self.context),
            (None, None) => Navigation::Stay,
        };
        match navigation {
            Navigation::Open(opening) => self.open(*opening),
            Navigation::Back if self.lock.is_some() || self.reviews.len() > 1 => self.go_back(),
            Navigation::Back | Navigation::Stay => {}
        }
    }

    fn go_back(&mut self) {
        let Some(closed) = self.reviews.pop() else {
            return;
        };
        closed.close(&mut self.context);
        self.context.jobs.extend(
            self.lock
                .as_mut()
                .and_then(|lock| lock.return_from(closed.review())),
        );
        if let Some(review) = self.reviews.last_mut() {
            review.resume(&mut self.context);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let context = &self.context;
        match (self.reviews.last(), &self.lock) {
            (Some(review), _) => review.draw(canvas, context),
            (None, Some(lock)) => lock.draw(canvas, context),
            (None, None) => {}
        }
        if self.is_opening() {
            self.draw_waiting(canvas);
        }
        if let Some(help) = &self.help {
            help.draw(canvas, context);
        }
    }

    fn draw_waiting(&self, canvas: &mut Canvas<'_>) {
        const MOST_TASKS: usize = 2;
        let spinner = SPINNER[self.ticks % SPINNER.len()];
        let inside = canvas.put_box(centered(self.context.screen, 76, MOST_TASKS + 4), "Opening");
        for (row, task) in self
            .progress
            .report()
            .iter()
            .rev()
            .take(MOST_TASKS)
            .enumerate()
        {
            let line = Strip::of(&format!(" {spinner} "), Role::Accent).and(task, Role::Text);
            canvas.put(inside, row, &line.fitted(inside.width.into()));
        }
        canvas.put(
            inside,
            MOST_TASKS + 1,
            &Strip::of(" Esc", Role::Accent).and(" cancel", Role::Dim),
        );
    }
}
