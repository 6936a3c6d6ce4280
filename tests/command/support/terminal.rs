//! The program in a pseudo-terminal, with its screen emulated.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize};

use super::{PROGRAM, Sandbox};

/// Only a test that fails waits this long.
const GIVE_UP: Duration = Duration::from_secs(40);

pub struct Terminal {
    pub parser: vt100::Parser,
    pub written: Vec<u8>,
    output: Receiver<Vec<u8>>,
    keys: Box<dyn Write + Send>,
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
}

/// The emulator cannot be as small as a terminal can.
fn emulated(cells: u16) -> std::num::NonZeroU16 {
    cells.max(2).try_into().unwrap()
}

impl Sandbox {
    pub fn open(&self, arguments: &str) -> Terminal {
        let size = PtySize {
            rows: 30,
            cols: 140,
            ..PtySize::default()
        };
        let pty = portable_pty::native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(arguments.split_whitespace());
        command.cwd(self.path(""));
        for (name, value) in &self.variables {
            command.env(name, value);
        }
        let child = pty.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut chunk = [0; 1 << 14];
            while reader
                .read(&mut chunk)
                .is_ok_and(|count| count > 0 && sender.send(chunk[..count].to_vec()).is_ok())
            {
            }
        });
        let keys = pty.master.take_writer().unwrap();
        Terminal {
            parser: vt100::Parser::new(emulated(size.rows), emulated(size.cols), 0),
            written: Vec::new(),
            output,
            keys,
            master: pty.master,
            child,
        }
    }
}

impl Terminal {
    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn receive(&mut self) -> bool {
        let Ok(mut bytes) = self.output.recv_timeout(GIVE_UP) else {
            return false;
        };
        // A frame can come in several pieces.
        bytes.extend(
            std::iter::from_fn(|| self.output.recv_timeout(Duration::from_millis(30)).ok())
                .flatten(),
        );
        self.parser.process(&bytes);
        self.written.extend(bytes);
        true
    }

    pub fn rows(&self) -> Vec<String> {
        self.parser.screen().rows(0, u16::MAX).collect()
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Terminal) -> bool) -> &mut Self {
        while !holds(self) {
            assert!(
                self.receive(),
                "the screen stayed:\n{}",
                self.rows().join("\n")
            );
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| terminal.find(text).is_some())
    }

    #[track_caller]
    pub fn loses(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| terminal.find(text).is_none())
    }

    /// The cursor's row has this text.
    #[track_caller]
    pub fn is_on(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| {
            terminal.rows().iter().any(|row| {
                row.split_once('▌')
                    .is_some_and(|(_, rest)| rest.contains(text))
            })
        })
    }

    /// Row and column.
    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        let in_row = |(number, row): (usize, &String)| {
            Some((
                number as u16,
                unicode_width::UnicodeWidthStr::width(&row[..row.find(text)?]) as u16,
            ))
        };
        self.rows().iter().enumerate().find_map(in_row)
    }

    pub fn cell(&self, text: &str) -> Option<&vt100::Cell> {
        self.find(text)
            .and_then(|(row, column)| self.parser.screen().cell(row, column))
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        let (row, column) = self.sees(text).find(text).unwrap();
        self.press(&format!("\x1b[<0;{};{}M", column + 1, row + 1))
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser
            .screen_mut()
            .set_size(emulated(rows), emulated(cols));
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        self
    }

    pub fn is_stopped(&self) -> bool {
        let id = self.child.process_id().unwrap().to_string();
        let state = std::process::Command::new("ps")
            .args(["-o", "stat=", "-p", &id])
            .output();
        state.unwrap().stdout.trim_ascii().starts_with(b"T")
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let id = self.child.process_id().unwrap().to_string();
        assert!(
            std::process::Command::new("bash")
                .args(["-c", "kill -s \"$0\" \"$1\"", name, &id])
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// The terminal stays open, and its buffer fills up.
    pub fn stop_reading(&mut self) -> &mut Self {
        self.output = mpsc::channel().1;
        self
    }

    /// Waits, without reading, for as long as the program runs and `holds`.
    #[track_caller]
    pub fn while_running(&mut self, holds: impl Fn() -> bool) {
        let deadline = Instant::now() + GIVE_UP;
        while self.child.try_wait().unwrap().is_none() && holds() {
            assert!(Instant::now() < deadline, "nothing changed");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn ends_unread(&mut self) -> ExitStatus {
        self.while_running(|| true);
        self.child.wait().unwrap()
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }

    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        while self.receive() {}
        assert!(self.is_restored());
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.child.kill().ok();
        }
    }
}
