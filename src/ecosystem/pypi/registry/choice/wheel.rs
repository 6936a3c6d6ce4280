//! What a wheel's name says: `name-version[-build]-python-abi-platform.whl`.

use crate::ecosystem::registry::Offer;

#[derive(Clone, Copy)]
pub struct WheelName<'a> {
    /// Its number and the rest, which is how build tags are ordered.
    pub build: Option<(u128, &'a str)>,
    pub python: &'a str,
    pub abi: &'a str,
    pub platforms: &'a str,
}

impl<'a> WheelName<'a> {
    /// `None` for an sdist.
    pub fn of(file: &'a Offer) -> Option<Self> {
        let parts: Vec<&str> = file.name.strip_suffix(".whl")?.split('-').collect();
        let [_, _, ref build @ .., python, abi, platforms] = parts[..] else {
            return None;
        };
        let build = build.first().map(|build| {
            let rest = build.trim_start_matches(|character: char| character.is_ascii_digit());
            (
                build[..build.len() - rest.len()]
                    .parse()
                    .unwrap_or(u128::MAX),
                rest,
            )
        });
        Some(WheelName {
            build,
            python,
            abi,
            platforms,
        })
    }

    /// Each part may list several values, with dots between them.
    pub fn tags(self) -> Vec<String> {
        let mut tags = Vec::new();
        for python in self.python.split('.') {
            for abi in self.abi.split('.') {
                tags.extend(
                    self.platforms
                        .split('.')
                        .map(|platform| format!("{python}-{abi}-{platform}").to_lowercase()),
                );
            }
        }
        tags
    }
}
