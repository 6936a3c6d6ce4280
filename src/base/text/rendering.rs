//! A text that is made from another, with the way back.

use super::Text;

/// Deeper levels would only push code off the screen, and make a hostile file's view quadratic.
const MOST_INDENT: usize = 24;

#[derive(Default)]
pub struct Rendering {
    content: String,
    /// For each line, the offset that it comes from. They rise strictly, so that each leads back to its own line.
    origins: Vec<u32>,
    margins: Vec<Margins>,
}

pub struct RenderedText {
    pub text: Text,
    pub origins: Vec<u32>,
    pub margins: Vec<Margins>,
}

/// The bytes at the start and at the end of a line that are no change when they differ.
#[derive(Clone, Copy)]
pub struct Margins {
    indentation: u8,
    ending: u8,
}

impl Margins {
    /// `line` comes with its newline.
    pub fn between(self, line: &[u8]) -> &[u8] {
        &line[self.indentation.into()..line.len() - usize::from(self.ending)]
    }
}

impl Rendering {
    pub fn start_line(&mut self, origin: usize, indent: usize) {
        let least = self.origins.last().map(|last| last + 1);
        if least.is_some() {
            self.content.push('\n');
        }
        self.origins.push((origin as u32).max(least.unwrap_or(0)));
        let margin = 2 * indent.min(MOST_INDENT);
        self.margins.push(Margins {
            indentation: margin as u8,
            ending: 0,
        });
        self.content.extend(std::iter::repeat_n(' ', margin));
    }

    /// Goes on with the line that was started. `text` stands at `origin`, and may have line breaks of its own.
    pub fn push(&mut self, origin: usize, text: &str) {
        let mut start = 0;
        for line_break in memchr::memchr_iter(b'\n', text.as_bytes()) {
            self.content.push_str(&text[start..line_break]);
            start = line_break + 1;
            self.start_line(origin + start, 0);
        }
        self.content.push_str(&text[start..]);
    }

    /// Says that the line ends a statement or a member of a list, perhaps with a separator as its last byte. It then
    /// equals the same line with another separator or none, and never one that goes on, whose newline still counts.
    pub fn complete_line(&mut self, has_separator: bool) {
        if let Some(margins) = self.margins.last_mut() {
            margins.ending = 1 + u8::from(has_separator);
        }
    }

    /// One whole line, whatever `text` holds.
    pub fn add_line(&mut self, origin: usize, text: &str) {
        self.start_line(origin, 0);
        self.content.push_str(&text.replace('\n', "\\n"));
    }

    pub fn finish(mut self) -> RenderedText {
        if !self.origins.is_empty() {
            self.content.push('\n');
        }
        RenderedText {
            text: Text::of_decoded(self.content),
            origins: self.origins,
            margins: self.margins,
        }
    }
}
