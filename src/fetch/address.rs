//! Addresses, and keeping their secrets out of what is shown or stored.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::bytes::Regex;
use url::Url;

use crate::base::text;

pub fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

pub fn file_name(address: &Url) -> String {
    decoded(address.path().rsplit('/').next().unwrap_or_default())
}

pub fn without_login(address: &Url) -> Url {
    let mut address = address.clone();
    // These fail only for an address that cannot have a login.
    address
        .set_username("")
        .and_then(|()| address.set_password(None))
        .ok();
    address.set_fragment(None);
    address
}

/// `text` with the login and the query taken out of every address in it.
pub fn without_secrets(text: &str) -> String {
    static SECRETS: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r#"://(?:[^/ \n]*@)?([^? \n"`]*)(?:\?[^ \n"`]*)?"#));
    // A slash in a password makes the address invalid, so what follows the colon is no port.
    static BROKEN_LOGIN: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r#"((?:^|[ "`])https?://)[^/ \n:@\[]*:[0-9]*[^0-9/ \n"`@?][^/ \n@]*/[^ \n@]*@"#,
        )
    });
    if !text.contains("://") {
        return text.to_owned();
    }
    let text = BROKEN_LOGIN.replace_all(text.as_bytes(), b"$1");
    String::from_utf8_lossy(&SECRETS.replace_all(&text, b"://$1")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logins_and_signatures_are_taken_out() {
        let text = "GET https://me:p@ss@example.invalid/@a/b.tgz?token=s failed";
        assert_eq!(
            without_secrets(text),
            "GET https://example.invalid/@a/b.tgz failed"
        );
    }

    #[test]
    fn a_password_with_a_slash_is_told_from_a_port() {
        assert_eq!(
            without_secrets("https://me:p/ss@example.invalid/a"),
            "https://example.invalid/a"
        );
        let scoped = "https://example.invalid:8080/@a/b";
        assert_eq!(without_secrets(scoped), scoped);
    }
}
