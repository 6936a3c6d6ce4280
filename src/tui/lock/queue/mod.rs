//! One pass through what needs attention: from place to place, and from approval to approval.

mod drawing;
mod lines;

use crossterm::event::Event;

use self::drawing::{QueuePicture, list_area};
use self::lines::{QueueKey, QueueLine, QueueLines};
use super::packages::{Breadth, Packages, Request};
use crate::base::side::Side;
use crate::base::text::counted;
use crate::review::{FileRequest, QueueEntry, Stop};
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::keys::{self, Command, Direction, Motion, QUEUE_KEYS};
use crate::tui::mouse::{self, Gesture};
use crate::tui::scroll::{Extent, Scroll};

const REASON: &str = "approved in the queue";
const ROUTINE_REASON: &str = "routine: no reason for attention was found";

#[derive(Default)]
pub struct QueueView {
    lines: QueueLines,
    is_current: bool,
    scroll: Scroll,
    /// Until the reader chooses one, the cursor stays on the first line that is not approved.
    chosen: Option<QueueKey>,
    /// Among the stops of the selected entry.
    stop: usize,
    /// Whether the last key was an `a` that found places unseen.
    was_warned: bool,
}

impl QueueView {
    pub fn outdate(&mut self) {
        self.is_current = false;
    }

    /// If the selected line is approved, goes to the next that is not.
    pub fn go_on(&mut self, packages: &Packages) {
        self.outdate();
        let here = self.scroll.cursor.item;
        if let Some(next) = self
            .lines
            .next_open(here, packages)
            .filter(|it| *it != here)
        {
            self.choose(next, 0);
        }
    }

    fn choose(&mut self, line: usize, stop: usize) {
        self.chosen = self.lines.key(line);
        self.stop = stop;
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        let count = self.lines.all.len();
        Extent::list(count, list_area(count, context).height)
    }

    pub fn settle(&mut self, packages: &Packages, context: &Context) {
        if !std::mem::replace(&mut self.is_current, true) {
            self.lines = QueueLines::of(packages);
        }
        let line = match self.chosen {
            Some(key) => self.lines.find(key),
            None => self.lines.next_open(0, packages),
        };
        let line = self.lines.selectable(line.unwrap_or(0), Direction::Forward);
        let extent = self.extent(context);
        // Its heading, if it has one, comes into view too.
        self.scroll.select(line.saturating_sub(1), extent);
        self.scroll.select(line, extent);
        self.stop = self.stop.min(self.lines.stops_of(line).saturating_sub(1));
    }

    fn selected(&self) -> Option<&QueueEntry> {
        self.lines.entry(self.scroll.cursor.item)
    }

    /// A shared reason shows all its stops at once.
    fn shown_stops(&self) -> &[Stop] {
        match self.selected() {
            Some(entry) if entry.row.is_some() => &entry.stops[self.stop..=self.stop],
            Some(entry) => &entry.stops,
            None => &[],
        }
    }

    pub fn handle(
        &mut self,
        event: &Event,
        packages: &mut Packages,
        context: &mut Context,
    ) -> Request {
        let extent = self.extent(context);
        let here = self.scroll.cursor.item;
        let command = match mouse::gesture_in(event, list_area(self.lines.all.len(), context)) {
            Some(Gesture::Wheel(direction)) => Some(Command::Move(Motion::Line, direction)),
            Some(Gesture::Click(click)) => match extent.at_row(self.scroll, click.row) {
                Some(spot) if spot.item == here => Some(Command::Open),
                Some(spot) => {
                    self.choose(self.lines.selectable(spot.item, Direction::Forward), 0);
                    None
                }
                None => None,
            },
            None => keys::command_among(&QUEUE_KEYS, event),
        };
        let Some(command) = command else {
            return Request::STAY;
        };
        packages.seen.extend(self.shown_stops());
        self.choose(here, self.stop);
        self.run(command, packages, context)
    }

    fn run(&mut self, command: Command, packages: &Packages, context: &mut Context) -> Request {
        let here = self.scroll.cursor.item;
        let is_routine = matches!(self.lines.all.get(here), Some(QueueLine::Routine));
        let was_warned = std::mem::take(&mut self.was_warned);
        let stops = self.selected().into_iter().flat_map(|entry| &entry.stops);
        let unseen = stops.filter(|stop| !packages.seen.contains(stop)).count();
        match (command, self.selected()) {
            (Command::Move(motion, direction), _) => {
                self.scroll.apply(motion, direction, self.extent(context));
                self.choose(self.lines.selectable(self.scroll.cursor.item, direction), 0);
            }
            (Command::Place(direction), _) => self.step(direction, context),
            (Command::Open, Some(entry)) => return open(entry.stops[self.stop], packages, context),
            (Command::Open, None) => context.tell("Tab lists every package"),
            (Command::ApproveAndGoOn, Some(entry)) if entry.is_approved(&packages.summaries) => {
                self.go_on(packages);
            }
            (Command::ApproveAndGoOn, Some(_)) if unseen > 0 && !was_warned => {
                let places = counted(unseen, "place");
                context.tell(&format!(
                    "{places} not seen yet: n shows the next, and a again approves all the same"
                ));
                self.was_warned = true;
            }
            (Command::ApproveAndGoOn, Some(entry)) => {
                return Request::ApproveFor(entry.members.clone(), breadth(entry), REASON);
            }
            (Command::Approve, Some(entry)) => {
                return Request::Approve(entry.members.clone(), breadth(entry));
            }
            (Command::ApproveShown, _) => {
                let all = (0..packages.summaries.len()).collect();
                return Request::Approve(all, Breadth::Many);
            }
            (Command::Approve, None) if is_routine => {
                return Request::Approve(self.lines.queue.routine.clone(), Breadth::Many);
            }
            (Command::ApproveAndGoOn, None) if is_routine => return self.approve_routine(context),
            (Command::ApproveRoutine, _) => return self.approve_routine(context),
            _ => {}
        }
        Request::STAY
    }

    fn approve_routine(&self, context: &mut Context) -> Request {
        let queue = &self.lines.queue;
        if queue.waiting > 0 {
            context.tell("Some packages are still being read");
            return Request::STAY;
        }
        Request::ApproveFor(queue.routine.clone(), Breadth::Many, ROUTINE_REASON)
    }

    /// To the next place, which may be another package's.
    fn step(&mut self, direction: Direction, context: &mut Context) {
        let here = self.scroll.cursor.item;
        let stop = self.stop.checked_add_signed(direction.times(1));
        if let Some(stop) = stop.filter(|it| *it < self.lines.stops_of(here)) {
            return self.choose(here, stop);
        }
        let beside = here.saturating_add_signed(direction.times(1));
        match (self.lines.selectable(beside, direction), direction) {
            (line, _) if line == here => context.tell("There is no further place"),
            (line, Direction::Forward) => self.choose(line, 0),
            (line, Direction::Backward) => self.choose(line, usize::MAX),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, packages: &Packages, context: &Context) {
        let picture = QueuePicture {
            lines: &self.lines,
            packages,
            scroll: self.scroll,
            stop: self.stop,
            context,
        };
        picture.draw(canvas);
    }
}

fn breadth(entry: &QueueEntry) -> Breadth {
    entry
        .row
        .as_ref()
        .map_or(Breadth::Many, |_| Breadth::OneRow)
}

fn open(stop: Stop, packages: &Packages, context: &mut Context) -> Request {
    let place = stop.of(&packages.summaries).place.as_ref();
    let start = place.map(|place| FileRequest {
        path: place.path.clone(),
        line: place
            .line
            .filter(|_| place.point.place.side == Side::New)
            .map(|it| it + 1),
    });
    packages.open(stop.package, start, context)
}
