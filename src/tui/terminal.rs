//! Takes over the terminal, and gives it back whatever happens: a quit, an error, a signal or a panic.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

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
use crate::view::Theme;

/// Crossterm also asks for every move of the pointer, which would wake the program for nothing.
const NO_MOTION_REPORTS: &str = "\x1b[?1003l\x1b[?1002h";

static IS_ENTERED: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    has_mouse: bool,
}

impl Terminal {
    pub fn enter(
        has_mouse: bool,
        asks_background: bool,
        messages: &Sender<Message>,
    ) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave();
            report(panic);
            // A job's thread must not die alone and leave the interface waiting for it.
            std::process::exit(2);
        }));
        #[cfg(unix)]
        watch_signals(messages.clone())?;
        // The theme has already taken `NO_COLOR` and `--color` into account.
        crossterm::style::force_color_output(true);
        let terminal = Terminal {
            screen: new_screen()?,
            has_mouse,
        };
        terminal.take_over()?;
        if asks_background {
            execute!(io::stdout(), Print(input::BACKGROUND_QUESTION))?;
        }
        input::watch(messages.clone(), asks_background);
        Ok(terminal)
    }

    fn take_over(&self) -> io::Result<()> {
        IS_ENTERED.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            Clear(ClearType::All),
            EnableBracketedPaste
        )?;
        if self.has_mouse {
            execute!(io::stdout(), EnableMouseCapture, Print(NO_MOTION_REPORTS))
        } else {
            Ok(())
        }
    }

    pub fn size(&self) -> io::Result<Rect> {
        Ok(self.screen.size()?.into())
    }

    pub fn draw(&mut self, theme: &Theme, paint: impl FnOnce(&mut Canvas<'_>)) -> io::Result<()> {
        let render = |frame: &mut ratatui::Frame<'_>| {
            let mut canvas = Canvas::new(frame.buffer_mut(), theme);
            paint(&mut canvas);
            if let Some(caret) = canvas.caret() {
                frame.set_cursor_position(caret);
            }
        };
        self.screen.draw(render).map(drop)
    }

    /// Through the terminal, so that it also works over SSH.
    pub fn copy(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Returns when the shell resumes the program.
    pub fn suspend(&mut self) -> io::Result<()> {
        leave();
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        self.screen = new_screen()?;
        self.take_over()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
        // Otherwise ratatui shows the cursor when it is dropped, and prints a complaint if the terminal is gone.
        self.screen.show_cursor().ok();
    }
}

fn new_screen() -> io::Result<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 16,
        io::stdout(),
    )))
}

/// Errors are ignored: the terminal may be gone.
fn leave() {
    if IS_ENTERED.swap(false, Ordering::SeqCst) {
        execute!(
            io::stdout(),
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

#[cfg(unix)]
fn watch_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGTSTP {
                messages.send(Message::Suspend).ok();
                continue;
            }
            // Held to the end, so that no frame is drawn after the terminal is restored.
            let _output = io::stdout().lock();
            leave();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}
