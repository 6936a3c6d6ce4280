//! The format of `setup.cfg` and of pip's settings.

use std::collections::HashMap;

/// Values by section and key. Keys are in lower case, with `-` for `_`.
pub type IniValues = HashMap<(String, String), String>;

/// As Python's `configparser` does: a line that is indented further than its key continues the value.
pub fn parse(text: &str) -> IniValues {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut values = IniValues::new();
    let mut section = "";
    let mut lines = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim().starts_with(['#', ';']))
        .peekable();
    while let Some(line) = lines.next() {
        if let Some((name, _)) = line
            .trim()
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
        {
            section = name;
        } else if let Some((key, first)) = line.split_once(['=', ':']) {
            let mut value = first.to_owned();
            while let Some(more) = lines.next_if(|next| indent(next) > indent(line)) {
                value.extend(["\n", more]);
            }
            let key = key
                .trim()
                .trim_start_matches("--")
                .to_lowercase()
                .replace('_', "-");
            values.insert((section.to_owned(), key), value.trim().to_owned());
        }
    }
    values
}
