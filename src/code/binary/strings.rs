//! The strings of a program that look like addresses, paths or commands.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::listing::{BinaryListing, Heading, Unlisted};
use crate::base::text;

const LEAST_BYTES: usize = 6;
/// Some compilers store all strings as one. Of a longer one, only what surrounds each telling part is listed.
const SHORT_BYTES: usize = 200;
const SURROUNDING_BYTES: usize = 60;

static TELLING: LazyLock<Regex> = LazyLock::new(|| {
    let address = r"[a-z]{2,8}://[\w\[%{]|\b\d{1,3}(\.\d{1,3}){3}\b|\b[a-z0-9-]{3,}\.(com|net|org|io|ru|cn|xyz|top|onion|invalid)\b";
    let path = r#"(^|[\s"'=:(])(/(etc|bin|sbin|usr|tmp|dev|proc|sys|var|home|root|opt|Users|Library)/|~/|[A-Z]:\\\w\w)|\.(ssh|aws|kube|docker)/|\.(npmrc|pypirc|netrc|bashrc)\b|%(APPDATA|TEMP|USERPROFILE)%|HKEY_"#;
    let command = r#"(^|[\s"';|&/\\])(curl|wget|bash|sh|nc|ssh|sudo|chmod|rm|crontab|base64|python3?|perl|node) +[-+/$"']|(?i:powershell|cmd\.exe|cmd /c)|\| *(ba)?sh\b"#;
    text::pattern(&[address, path, command].join("|"))
});

pub fn list(bytes: &[u8], listing: &mut BinaryListing) -> Result<(), Unlisted> {
    for run in bytes.split(|&byte| !is_printable(byte)) {
        add_telling(run, listing)?;
    }
    // Windows keeps most strings as UTF-16.
    if bytes.starts_with(b"MZ") {
        let (pairs, _) = bytes.as_chunks::<2>();
        for run in pairs
            .split(|&[low, high]| !is_printable(low) || high != 0)
            .filter(|run| run.len() >= LEAST_BYTES)
        {
            add_telling(&Vec::from_iter(run.iter().map(|[low, _]| *low)), listing)?;
        }
    }
    Ok(())
}

fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn add_telling(run: &[u8], listing: &mut BinaryListing) -> Result<(), Unlisted> {
    if run.len() < LEAST_BYTES || !TELLING.is_match(run) {
        return Ok(());
    }
    if run.len() <= SHORT_BYTES {
        return listing.add(Heading::String, run.trim_ascii());
    }
    let mut listed = 0;
    for found in TELLING.find_iter(run) {
        if found.end() > listed {
            listed = run.len().min(found.end() + SURROUNDING_BYTES);
            listing.add(
                Heading::String,
                ["…".as_bytes(), &run[found.start()..listed], "…".as_bytes()].concat(),
            )?;
        }
    }
    Ok(())
}
