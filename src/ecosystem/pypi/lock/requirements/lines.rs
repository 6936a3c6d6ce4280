//! Cuts a requirements file into lines, exactly as pip does.

/// Where Python's `splitlines` breaks, besides the usual line ends.
const BREAKS: [char; 9] = [
    '\n', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}',
];

pub struct LogicalLine {
    /// Of its first part, from 1.
    pub number: usize,
    /// Without its comment.
    pub text: String,
}

/// Lines are joined before comments are cut, so a comment can swallow the next line.
pub fn logical_lines(text: &str) -> Vec<LogicalLine> {
    let mut lines = Vec::new();
    let mut physical = (1..).zip(text.split(BREAKS));
    while let Some((number, mut part)) = physical.next() {
        let mut joined = String::new();
        while part.ends_with('\\') && !is_comment(part) {
            joined.push_str(part.trim_matches('\\'));
            part = physical.next().map_or("", |(_, next)| next);
        }
        if !is_comment(part) {
            joined.push_str(part);
        }
        let text = without_comment(&joined).trim();
        if !text.is_empty() {
            lines.push(LogicalLine {
                number,
                text: text.to_owned(),
            });
        }
    }
    lines
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn without_comment(line: &str) -> &str {
    let starts_comment =
        |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with(char::is_whitespace);
    line.match_indices('#')
        .find(starts_comment)
        .map_or(line, |(at, _)| &line[..at])
}

/// pip obeys a `coding:` comment, under which other text can hide in what looks like a comment.
pub fn strange_encoding(text: &str) -> Option<&str> {
    let comments = text.lines().take(2).filter(|line| line.starts_with('#'));
    let mut declared = comments.filter_map(|line| {
        let (_, rest) = line
            .split_once("coding:")
            .or_else(|| line.split_once("coding="))?;
        rest.trim_start()
            .split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character))
            .next()
    });
    declared.find(|name| {
        let plain = name.to_ascii_lowercase().replace(['-', '_'], "");
        ![
            "utf8",
            "ascii",
            "usascii",
            "latin",
            "iso8859",
            "cp125",
            "windows125",
        ]
        .iter()
        .any(|known| plain.starts_with(known))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_join_and_end_as_in_pip() {
        let text = "a==1 \\\n  --hash=x\n# b \\\nc==1 # note \\\nswallowed\n# d\x0ce==1\nf#g\\";
        let texts: Vec<String> = logical_lines(text)
            .into_iter()
            .map(|line| line.text)
            .collect();
        assert_eq!(texts, ["a==1   --hash=x", "c==1", "e==1", "f#g"]);
    }
}
