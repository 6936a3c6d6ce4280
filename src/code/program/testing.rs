//! What the tests of the languages share.

use super::{Frontend, Sign};
use crate::base::path::EntryPath;

impl Frontend {
    /// Each use as `Sign name`, and `< name` for what feeds it. A text with any must also pass the prefilter.
    pub fn described_uses(&self, text: &str, path: &str) -> String {
        let program = self
            .parse(text, &EntryPath::from(path))
            .unwrap_or_else(|why| panic!("{why}: {text}"));
        assert!(
            program.uses.iter().all(|found| found.sign == Sign::Decode)
                || self.names.may_have_uses(text),
            "{text}"
        );
        let mut described = Vec::new();
        for found in &program.uses {
            let source = found
                .fed_by
                .as_ref()
                .map(|source| format!(" < {}", source.name));
            described.push(format!(
                "{:?} {}{}",
                found.sign,
                found.name,
                source.unwrap_or_default()
            ));
        }
        described.join(", ")
    }
}
