//! The parser reads `(a = …` as parameters, and TypeScript's `a<…` as types, and starts again if that was wrong.
//! Nested guesses cost quadratic or exponential time and memory. This estimates them from the raw brackets,
//! so closing brackets in strings or comments can mislead it.

/// Real files are read less than twice on average.
const MOST_READINGS: usize = 8;
const SPARE_BYTES: usize = 2 << 20;

/// What lies between two brackets.
#[derive(Clone, Copy)]
struct Level {
    /// How often each byte is read for the guesses outside.
    inherited: usize,
    /// Each `<` that has met no `>`.
    open_angles: usize,
    /// Each `? (`, which may start an arrow function with a return type.
    branches: usize,
}

impl Level {
    fn read(times: usize) -> Self {
        Level {
            inherited: times,
            open_angles: 0,
            branches: 0,
        }
    }

    fn readings(self) -> usize {
        self.inherited + self.open_angles + self.branches
    }

    /// A type can hold an expression, whose own guesses are then made twice.
    fn inner(self, is_guess: bool) -> Self {
        let factor = if self.open_angles > 0 { 2 } else { 1 };
        Level::read(self.readings() * factor + usize::from(is_guess))
    }
}

pub fn is_excessive(text: &str, has_types: bool) -> bool {
    let text = text.as_bytes();
    let budget = text.len() * MOST_READINGS + SPARE_BYTES;
    let mut spent = 0;
    let mut outer = Vec::new();
    let mut level = Level::read(1);
    let mut counted = 0;
    for offset in positions(text, if has_types { b"()[]{}<>?;" } else { b"()[]{}" }) {
        spent += level.readings() * (offset - counted);
        counted = offset;
        if spent > budget {
            return true;
        }
        let byte = text[offset];
        match byte {
            b'(' | b'[' | b'{' => {
                outer.push(level);
                level = level.inner(byte == b'(' && may_open_parameters(text, offset));
            }
            b')' | b']' | b'}' => level = outer.pop().unwrap_or(Level::read(1)),

            b'<' => level.open_angles += 1,
            b'>' if !text[..offset].ends_with(b"=") => {
                level.open_angles = level.open_angles.saturating_sub(1);
            }
            b'?' if text[offset + 1..].trim_ascii_start().starts_with(b"(") => level.branches += 1,
            b';' => level = Level::read(level.inherited),
            _ => {}
        }
    }
    spent + level.readings() * (text.len() - counted) > budget
}

/// Where any of these bytes is.
fn positions(text: &[u8], wanted: &[u8]) -> impl Iterator<Item = usize> {
    let mut is_wanted = [false; 256];
    for &byte in wanted {
        is_wanted[usize::from(byte)] = true;
    }
    let bytes = text.iter().enumerate();
    bytes
        .filter(move |&(_, &byte)| is_wanted[usize::from(byte)])
        .map(|(offset, _)| offset)
}

fn may_open_parameters(text: &[u8], parenthesis: usize) -> bool {
    let is_in_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let before = &text[..parenthesis];
    if before.last().is_some_and(is_in_name) && !before.ends_with(b"async") {
        return false;
    }
    let inside = text[parenthesis + 1..].trim_ascii_start();
    let name_length = inside.iter().take_while(|byte| is_in_name(byte)).count();
    match inside[name_length..].trim_ascii_start() {
        [b'[' | b'{', ..] => name_length == 0,
        [b'=', b'=' | b'>', ..] => false,
        [b'=' | b',', ..] => true,
        _ => false,
    }
}
