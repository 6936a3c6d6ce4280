//! A wheel's `RECORD`: one CSV row of path, hash and size for each file.

use crate::base::path::EntryPath;

/// Only the wheel's own. A vendored one describes files that are not there.
pub fn is_record(path: &EntryPath) -> bool {
    path.bytes().ends_with(b".dist-info/RECORD") && path.depth() == 2
}

pub struct RecordRow<'a> {
    pub path: std::borrow::Cow<'a, str>,
    /// `algorithm=digest`, or empty.
    pub hash: &'a str,
    pub size: Option<u64>,
}

impl<'a> RecordRow<'a> {
    /// Only a path can hold a comma, so the row is split from its end. `None` if it is no row.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut fields = line.trim_end().rsplitn(3, ',');
        let size = match fields.next()?.trim_matches('"') {
            "" => None,
            digits => Some(digits.parse().ok()?),
        };
        let hash = fields.next()?;
        let path = fields.next()?;
        let mut path = std::borrow::Cow::Borrowed(path.trim_start_matches("./"));
        if path.contains(['"', '\\']) {
            let unquoted = path
                .strip_prefix('"')
                .and_then(|path| path.strip_suffix('"'))
                .unwrap_or(&path);
            path = unquoted.replace("\"\"", "\"").replace('\\', "/").into();
        }
        Some(RecordRow {
            path,
            hash: hash.trim_matches('"'),
            size,
        })
    }
}
