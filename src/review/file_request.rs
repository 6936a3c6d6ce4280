//! A file that the reader named, before it is found in a package.

use std::convert::Infallible;
use std::str::FromStr;

/// `PATH` or `PATH:LINE`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRequest {
    pub path: String,
    /// From 1.
    pub line: Option<u32>,
}

impl FromStr for FileRequest {
    type Err = Infallible;

    /// A colon that no number follows is part of the path.
    fn from_str(typed: &str) -> Result<Self, Infallible> {
        if let Some((path, line)) = typed.rsplit_once(':')
            && let Ok(line) = line.parse()
        {
            return Ok(FileRequest {
                path: path.to_owned(),
                line: Some(line),
            });
        }
        Ok(FileRequest {
            path: typed.to_owned(),
            line: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_final_number_is_a_line() {
        let file = |typed: &str| {
            typed
                .parse::<FileRequest>()
                .map(|file| (file.path, file.line))
        };
        assert_eq!(file("a:b.js:12"), Ok(("a:b.js".to_owned(), Some(12))));
        assert_eq!(file("a:b.js"), Ok(("a:b.js".to_owned(), None)));
    }
}
