//! The script of a Vue, Svelte or Astro component.

use std::ops::Range;
use std::sync::LazyLock;

use oxc_syntax::keyword::is_reserved_keyword;
use regex::bytes::Regex;

use crate::base::text::pattern;

pub const EXTENSIONS: [&str; 3] = ["vue", "svelte", "astro"];

/// The same length as `text`, so that offsets hold. Of the markup only names such as `a.b` are left, as statements.
pub fn script(text: &str) -> String {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s)\A\s*---(.*?)\n---|<script(?:\s(?:"[^"]*"|[^>"])*)?>(.*?)</script>"#)
    });
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)\b([A-Za-z_]\w*)(\.[A-Za-z_]\w*)+"));
    let mut kept = String::with_capacity(text.len());
    let mut keep = |part: Range<usize>| {
        let gap = part.start - kept.len();
        kept.extend(std::iter::once(';').chain(std::iter::repeat(' ')).take(gap));
        kept.push_str(&text[part]);
    };
    let scripts = SCRIPT.captures_iter(text.as_bytes());
    let scripts = scripts.filter_map(|it| Some(it.get(1).or(it.get(2))?.range()));
    let mut start = 0;
    for script in scripts.chain(std::iter::once(text.len()..text.len())) {
        for name in NAME.captures_iter(&text.as_bytes()[start..script.start]) {
            if !str::from_utf8(&name[1]).is_ok_and(is_reserved_keyword) {
                keep(start + name.get_match().start()..start + name.get_match().end());
            }
        }
        start = script.end;
        keep(script);
    }
    kept
}
