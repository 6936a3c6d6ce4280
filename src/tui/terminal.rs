//! Takes over the terminal, and gives it back whatever happens: a quit, an error, a signal or a panic.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::input;
use super::messages::Message;
use super::output::Output;
use super::signals::EndSignal;
use crate::view::Theme;

/// Crossterm also asks for every move of the pointer, which would wake the program for nothing.
const NO_MOTION_REPORTS: &str = "\x1b[?1003l\x1b[?1002h";

/// How long a program that was told to end waits for the terminal to take its last bytes.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(500);

static IS_ENTERED: AtomicBool = AtomicBool::new(false);

type Screen = ratatui::Terminal<CrosstermBackend<BufWriter<Output>>>;

pub struct Terminal {
    screen: Screen,
    output: Output,
    messages: Sender<Message>,
    end: EndSignal,
    has_mouse: bool,
}

impl Terminal {
    pub fn enter(
        has_mouse: bool,
        asks_background: bool,
        messages: &Sender<Message>,
        end: EndSignal,
    ) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // Held to the end, so that no frame is drawn after the terminal is restored.
            let mut output = io::stdout().lock();
            leave(&mut output);
            report(panic);
            // A job's thread must not die alone and leave the interface waiting for it.
            std::process::exit(2);
        }));
        // The theme has already taken `NO_COLOR` and `--color` into account.
        crossterm::style::force_color_output(true);
        let output = Output::start();
        let mut terminal = Terminal {
            screen: new_screen(&output)?,
            output,
            messages: messages.clone(),
            end,
            has_mouse,
        };
        terminal.take_over()?;
        if asks_background {
            execute!(
                terminal.screen.backend_mut(),
                Print(input::BACKGROUND_QUESTION)
            )?;
        }
        input::watch(messages.clone(), asks_background);
        Ok(terminal)
    }

    fn take_over(&mut self) -> io::Result<()> {
        IS_ENTERED.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        let out = self.screen.backend_mut();
        execute!(
            out,
            EnterAlternateScreen,
            Clear(ClearType::All),
            EnableBracketedPaste
        )?;
        if self.has_mouse {
            execute!(out, EnableMouseCapture, Print(NO_MOTION_REPORTS))
        } else {
            Ok(())
        }
    }

    /// Waits until the terminal has taken everything, but after a signal to end only briefly.
    fn give_back(&mut self) {
        // Otherwise ratatui shows the cursor when it is dropped.
        self.screen.show_cursor().ok();
        leave(self.screen.backend_mut());
        let (receipt, taken) = mpsc::channel::<()>();
        self.output.when_taken(move |_| drop(receipt)).ok();
        while taken.recv_timeout(LAST_OUTPUT_WAIT) == Err(RecvTimeoutError::Timeout) {
            if self.end.has_come() {
                break;
            }
        }
    }

    pub fn size(&self) -> io::Result<Rect> {
        Ok(self.screen.size()?.into())
    }

    /// Does not wait for the terminal. `Message::Drawn` says when it has taken the frame.
    pub fn draw(&mut self, theme: &Theme, paint: impl FnOnce(&mut Canvas<'_>)) -> io::Result<()> {
        let render = |frame: &mut ratatui::Frame<'_>| {
            let mut canvas = Canvas::new(frame.buffer_mut(), theme);
            paint(&mut canvas);
            if let Some(caret) = canvas.caret() {
                frame.set_cursor_position(caret);
            }
        };
        self.screen.draw(render)?;
        let messages = self.messages.clone();
        self.output.when_taken(move |outcome| {
            messages.send(Message::Drawn(outcome)).ok();
        })
    }

    /// Through the terminal, so that it also works over SSH.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(
            self.screen.backend_mut(),
            CopyToClipboard::to_clipboard_from(text)
        )
    }

    /// Returns when the shell resumes the program.
    pub fn suspend(&mut self) -> io::Result<()> {
        self.give_back();
        if self.end.has_come() {
            return Ok(());
        }
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        self.screen = new_screen(&self.output)?;
        self.take_over()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.give_back();
    }
}

fn new_screen(output: &Output) -> io::Result<Screen> {
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 16,
        output.clone(),
    )))
}

/// Errors are ignored: the terminal may be gone.
fn leave(out: &mut impl Write) {
    if IS_ENTERED.swap(false, Ordering::SeqCst) {
        execute!(
            out,
            ResetColor,
            DisableMouseCapture,
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}
