//! Merges the styles of one line: syntax, then changed words, then search matches, then escapes.

use std::ops::Range;

use super::{Roles, Strip};

/// Styled ranges of a line, in order and without overlaps.
pub type Layer = Vec<(Range<usize>, Roles)>;

/// Later layers lie on top.
pub fn styled(
    line: &str,
    shown: Range<usize>,
    base: Roles,
    layers: &[Layer],
    tab_width: Option<usize>,
    strip: &mut Strip,
) {
    let mut rests: Vec<&[(Range<usize>, Roles)]> = layers.iter().map(Vec::as_slice).collect();
    let mut start = shown.start;
    while start < shown.end {
        let mut end = shown.end;
        let mut roles = base;
        for rest in &mut rests {
            while rest.first().is_some_and(|(bytes, _)| bytes.end <= start) {
                *rest = &rest[1..];
            }
            match rest.first() {
                Some((bytes, own)) if bytes.start <= start => {
                    (end, roles) = (end.min(bytes.end), own.with(roles))
                }
                Some((bytes, _)) => end = end.min(bytes.start),
                None => {}
            }
        }
        let end = line.ceil_char_boundary(end);
        strip.push_code(&line[start..end], roles, tab_width);
        start = end;
    }
}
