//! Fits lists into one comment. Each gets a little room and the earlier ones the rest, and what is left out is counted.

use crate::base::text::counted;

/// GitHub's limit is 65,536 characters, of which there are never more than bytes. The rest is for a line around it.
pub const MOST_BYTES: usize = 65_000;
/// For the line that counts what a list leaves out.
const COUNT_BYTES: usize = 100;

pub struct Comment {
    /// The blocks that are always there.
    pub lead: Vec<String>,
    pub parts: Vec<CommentPart>,
}

pub struct CommentPart {
    opening: String,
    closing: &'static str,
    items: Vec<String>,
    noun: &'static str,
}

impl CommentPart {
    /// `heading` is a whole block, and may be empty. Each item is one or more whole lines.
    pub fn open(heading: &str, noun: &'static str, items: Vec<String>) -> Self {
        let opening = if heading.is_empty() {
            String::new()
        } else {
            format!("{heading}\n\n")
        };
        CommentPart {
            opening,
            closing: "",
            items,
            noun,
        }
    }

    /// `summary` holds no package text.
    pub fn collapsed(summary: &str, noun: &'static str, items: Vec<String>) -> Self {
        CommentPart {
            opening: format!("<details><summary>{summary}</summary>\n\n"),
            closing: "\n</details>\n",
            items,
            noun,
        }
    }

    /// With lines before its first item, such as a table's head.
    pub fn headed(mut self, head: &str) -> Self {
        self.opening += head;
        self
    }

    pub fn under(mut self, heading: &str) -> Self {
        self.opening.insert_str(0, &format!("{heading}\n\n"));
        self
    }

    fn frame_bytes(&self) -> usize {
        1 + self.opening.len() + self.closing.len() + COUNT_BYTES
    }
}

impl Comment {
    pub fn fitted(mut self, most_bytes: usize) -> String {
        self.parts.retain(|part| !part.items.is_empty());
        let mut out = self.lead.join("\n\n") + "\n";
        let frames: usize = self.parts.iter().map(CommentPart::frame_bytes).sum();
        let all_room = most_bytes.saturating_sub(out.len() + frames);
        let share = |part: &CommentPart| {
            part.items
                .iter()
                .map(|item| item.len() + 1)
                .sum::<usize>()
                .min(all_room / (2 * self.parts.len()))
        };
        let mut room = all_room - self.parts.iter().map(share).sum::<usize>();
        for part in &self.parts {
            room += share(part);
            out += &format!("\n{}", part.opening);
            let mut left_out = 0;
            for item in &part.items {
                match room.checked_sub(item.len() + 1) {
                    Some(rest) => {
                        room = rest;
                        out += &format!("{item}\n");
                    }
                    None => left_out += 1,
                }
            }
            if left_out > 0 {
                out += &format!(
                    "\n**{} left out**, to fit in a comment.\n",
                    counted(left_out, &format!("more {}", part.noun))
                );
            }
            out += part.closing;
        }
        out
    }
}
