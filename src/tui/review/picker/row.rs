//! One row of a picker.

use crate::tui::review::action::Link;
use crate::view::{Role, Strip};

pub struct PickerRow {
    pub label: PickerLabel,
    /// Stands at the row's end, and is not searched.
    pub remark: Strip,
    pub link: Link,
}

pub enum PickerLabel {
    /// Loses its end where it is too long.
    Words(Strip),
    /// Loses its middle. The letter before it is not searched.
    Path { status: Strip, path: Strip },
}

impl PickerRow {
    pub fn searched(&self) -> &Strip {
        match &self.label {
            PickerLabel::Words(words) => words,
            PickerLabel::Path { path, .. } => path,
        }
    }

    pub fn strip(&self, width: usize) -> Strip {
        let end = Strip::of(" ", Role::Text)
            .then(&self.remark)
            .and(" ", Role::Text);
        let start = match &self.label {
            PickerLabel::Words(words) => words.clone(),
            PickerLabel::Path { status, path } => {
                let lead = status.clone().and(" ", Role::Text);
                let room = width.saturating_sub(lead.width() + end.width());
                lead.then(&path.clone().abridged(room))
            }
        };
        start.spread(&end, width)
    }
}
