//! Where npm would get a package from, in npm's own words.

use std::sync::LazyLock;

use super::program::all_settings;
use crate::base::error::Result;
use crate::fetch::{Failure, without_secrets};

pub fn own_addresses(name: &str) -> Result<Vec<String>, Failure> {
    static SETTINGS: LazyLock<Result<String>> =
        LazyLock::new(|| all_settings().map_err(|failure| failure.about("npm's settings")));
    let settings = SETTINGS
        .as_ref()
        .map_err(|error| Failure::Explained(error.clone()))?;
    Ok(addresses(settings, name)
        .iter()
        .map(|address| without_secrets(address))
        .collect())
}

fn addresses(settings: &str, name: &str) -> Vec<String> {
    let of_scope = |scope: &str| {
        value(
            settings,
            &format!("@{}:registry", scope.trim_start_matches('@')),
        )
    };
    let scoped = name.split_once('/').and_then(|(scope, _)| of_scope(scope));
    if let Some(registry) = scoped.or_else(|| of_scope(&value(settings, "scope")?)) {
        return vec![registry];
    }
    let mut addresses = Vec::from_iter(value(settings, "registry"));
    // Where a lockfile names npm's default registry, npm goes to the configured one instead.
    // The default is listed first, and as a comment if it is overridden.
    if matches!(
        value(settings, "replace-registry-host").as_deref(),
        Some("npmjs" | "always")
    ) {
        addresses.extend(value(settings, "; registry"));
    }
    addresses
}

/// From the first line of the form `key = "value"`.
fn value(settings: &str, key: &str) -> Option<String> {
    let written = settings
        .lines()
        .find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))?;
    serde_json::Deserializer::from_str(written)
        .into_iter()
        .next()?
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_has_its_own_registry_and_a_mirror_stands_for_the_default() {
        let settings = r#"; registry = "https://example.invalid/default/" ; overridden by user
replace-registry-host = "npmjs"
scope = ""
@corp:registry = "https://example.invalid/corp"
registry = "https://example.invalid/mirror"
"#;
        let paths = |settings: &str, name| {
            addresses(settings, name)
                .join(" ")
                .replace("https://example.invalid", "")
        };
        assert_eq!(paths(settings, "@corp/lib"), "/corp");
        assert_eq!(paths(settings, "@other/lib"), "/mirror /default/");
        assert_eq!(paths(&settings.replace("npmjs", "never"), "lib"), "/mirror");
        assert_eq!(
            paths(&settings.replace(r#""""#, r#""@corp""#), "lib"),
            "/corp"
        );
    }
}
