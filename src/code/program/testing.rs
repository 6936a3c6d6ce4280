//! What the tests of the languages share.

use super::{Frontend, Sign, Sought, Use};
use crate::base::path::EntryPath;

impl Frontend {
    /// Whether a text with these uses would be parsed as an aside, if any of them can be part of a pair.
    pub fn keeps_alarms(&self, text: &str, uses: &[Use]) -> bool {
        let is_alarm =
            |found: &Use| matches!(found.sign, Sign::Network | Sign::Eval | Sign::Process);
        !uses.iter().any(is_alarm) || self.names.may_have(Sought::Alarms, text)
    }

    /// Each use as `Sign name`, and `< name` for what feeds it. A text with any must also pass the prefilter.
    pub fn described_uses(&self, text: &str, path: &str) -> String {
        let program = self
            .parse(text, &EntryPath::from(path))
            .unwrap_or_else(|why| panic!("{why}: {text}"));
        assert!(
            program.uses.iter().all(|found| found.sign == Sign::Decode)
                || self.names.may_have(Sought::Capabilities, text),
            "{text}"
        );
        assert!(self.keeps_alarms(text, &program.uses), "{text}");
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
