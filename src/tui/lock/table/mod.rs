//! Every package of a lockfile change, what matters most first.

mod cells;
mod drawing;
mod listing;

use std::sync::Arc;

use crossterm::event::Event;

use self::drawing::{TablePicture, list_area};
use self::listing::{TableLine, TableListing};
use super::packages::{Breadth, Packages, Request};
use crate::review::{self, FileRequest, Wanted};
use crate::tui::canvas::Canvas;
use crate::tui::context::{Context, Navigation};
use crate::tui::field::{TextField, Typing};
use crate::tui::keys::{self, Command, Direction, Motion, TABLE_KEYS};
use crate::tui::mouse::{self, Gesture};
use crate::tui::scroll::{Extent, Scroll};
use crate::tui::start::Opening;
use crate::view::{Role, Strip};

pub struct BumpTable {
    listing: TableListing,
    scroll: Scroll,
    search: Option<TextField>,
}

impl BumpTable {
    /// `chosen` is the bump to put the cursor on.
    pub fn new(chosen: Option<usize>) -> Self {
        BumpTable {
            listing: TableListing::new(chosen),
            scroll: Scroll::default(),
            search: None,
        }
    }

    pub fn is_typing(&self) -> bool {
        self.search.is_some()
    }

    pub fn outdate(&mut self) {
        self.listing.outdate();
    }

    /// If the selected line is approved, goes to the next that is not.
    pub fn go_on(&mut self, packages: &Packages) {
        self.outdate();
        self.listing
            .go_on_from(self.scroll.cursor.item, &packages.summaries);
    }

    fn selected(&self) -> Option<&TableLine> {
        self.listing.lines.get(self.scroll.cursor.item)
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        Extent::list(self.listing.lines.len(), list_area(context).height)
    }

    pub fn settle(&mut self, packages: &Packages, context: &Context) {
        let line = self
            .listing
            .settle(packages)
            .unwrap_or(self.scroll.cursor.item);
        self.scroll.select(line, self.extent(context));
    }

    pub fn handle(&mut self, event: &Event, packages: &Packages, context: &mut Context) -> Request {
        if let Some(field) = self.search.take() {
            self.search = self.type_into(field, event);
            return Request::STAY;
        }
        let extent = self.extent(context);
        let command = match mouse::gesture_in(event, list_area(context)) {
            Some(Gesture::Wheel(direction)) => Some(Command::Move(Motion::Wheel, direction)),
            Some(Gesture::Click(click)) => match extent.at_row(self.scroll, click.row) {
                Some(spot) if spot == self.scroll.cursor => Some(Command::Open),
                Some(spot) => {
                    self.scroll.cursor = spot;
                    None
                }
                None => return Request::STAY,
            },
            None => keys::command_among(&TABLE_KEYS, event),
        };
        match command {
            Some(Command::SwitchPane) => return Request::STAY,
            Some(Command::Move(motion, direction)) => {
                _ = self.scroll.apply(motion, direction, extent);
            }
            Some(Command::NextFinding) => self.select_next_finding(extent),
            _ => {}
        }
        self.listing.choose(self.scroll.cursor.item);
        command.map_or(Request::STAY, |it| self.run(it, packages, context))
    }

    fn run(&mut self, command: Command, packages: &Packages, context: &mut Context) -> Request {
        let here = self.scroll.cursor.item;
        let members = self
            .selected()
            .map(TableLine::members)
            .unwrap_or_default()
            .to_vec();
        match command {
            Command::Open => return self.open(packages, context),
            Command::Sideways(direction) => {
                self.listing.set_open(here, direction == Direction::Forward);
            }
            Command::Search => self.search = Some(TextField::for_query()),
            Command::Filter => self.listing.next_filter(),
            Command::Sort => self.listing.next_order(),
            Command::Dependencies if !self.listing.show_dependencies(here, &packages.summaries) => {
                context.tell("No other changed package is known to come with this one");
            }
            Command::Back => self.listing.widen(),
            Command::ApproveShown if self.listing.shown() != members => {
                return Request::Approve(self.listing.shown(), Breadth::Many);
            }
            Command::Approve | Command::ApproveShown => {
                return Request::Approve(members, Breadth::OneRow);
            }
            _ => {}
        }
        Request::STAY
    }

    /// Returns the field if it stays open.
    fn type_into(&mut self, mut field: TextField, event: &Event) -> Option<TextField> {
        let typing = field.handle(event);
        self.listing.search(if typing == Typing::Cancelled {
            ""
        } else {
            field.text()
        });
        matches!(typing, Typing::TextChanged | Typing::TextKept).then_some(field)
    }

    fn select_next_finding(&mut self, extent: Extent<'_>) {
        let lines = &self.listing.lines;
        let after = (self.scroll.cursor.item + 1).min(lines.len());
        let mut in_turn = (after..lines.len()).chain(0..after);
        if let Some(line) = in_turn.find(|&line| {
            lines[line]
                .row()
                .is_some_and(|row| row.summary.verdict().worst().is_some())
        }) {
            self.scroll.select(line, extent);
        }
    }

    fn open(&mut self, packages: &Packages, context: &mut Context) -> Request {
        match self.selected() {
            None => Request::STAY,
            Some(TableLine::Others) => Request::Go(Navigation::Open(Box::new(Opening {
                wanted: Wanted::OtherDifferences(Arc::clone(&packages.others)),
                start: Some(FileRequest {
                    path: review::OTHERS_FILE.to_owned(),
                    line: None,
                }),
            }))),
            Some(&TableLine::Family { is_open, .. }) => {
                self.listing.set_open(self.scroll.cursor.item, !is_open);
                Request::STAY
            }
            Some(TableLine::Package(row) | TableLine::Variant(row)) => {
                packages.open(row.members[0], None, context)
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, packages: &Packages, context: &Context) {
        let picture = TablePicture {
            listing: &self.listing,
            packages,
            scroll: self.scroll,
            context,
        };
        picture.draw(canvas);
        if let Some(field) = &self.search {
            let label = Strip::of(" /", Role::Accent);
            field.draw(canvas, context.status_area(), label, &picture.narrowing());
        }
    }
}
