//! The files that are made for a view, and are not in the comparison's list.

use std::sync::{Arc, OnceLock};

use super::FileChange;
use crate::base::side::Pair;
use crate::base::text::Margins;
use crate::code::FileType;
use crate::compare::text_change::TextChange;
use crate::compare::{Content, Status, Texts, View};

impl FileChange {
    /// The same file, with the texts of its view in place of its own. A line that only got other margins has not changed.
    pub(in crate::compare) fn standing_for(
        &self,
        texts: Texts,
        margins: Pair<&[Margins]>,
        view: View,
    ) -> Self {
        let is_shown = self.entries().map(|entry| entry.is_some());
        let mut change = if self.is_new_code() {
            TextChange::replaced(&texts, is_shown)
        } else {
            let lines = Pair::from_fn(|side| {
                texts[side]
                    .whole_lines()
                    .zip(margins[side])
                    .map(|(line, margins)| margins.between(line))
            });
            TextChange::diffed_as(lines, &texts, is_shown)
        };
        change.kept = Some(texts);
        let types = self
            .types()
            .map(|file_type| Some(file_type?.coloured_as(view.grammar())));
        self.with(Content::Text(Box::new(change)), types)
    }

    /// An added file, as if it had been renamed from a deleted one. Only its bytes can be read.
    pub(in crate::compare) fn succeeding(&self, deleted: &FileChange) -> Self {
        let types = Pair::new(deleted.types().old, self.types().new);
        FileChange {
            status: Status::Renamed,
            earlier: Some(Arc::clone(&deleted.newest)),
            is_gzipped: Pair::new(deleted.is_gzipped.old, self.is_gzipped.new),
            ..self.with(Content::Same, types.map(Option::<&FileType>::cloned))
        }
    }

    fn with(&self, content: Content, types: Pair<Option<FileType>>) -> Self {
        FileChange {
            content,
            newest: Arc::clone(&self.newest),
            earlier: self.earlier.clone(),
            content_facts: self.content_facts.clone(),
            types: OnceLock::from(Box::new(types)),
            modules: OnceLock::new(),
            late_failure: OnceLock::new(),
            ..*self
        }
    }
}
