//! Packages that are one program, built for each platform.

/// The words of Node's, Go's and Rust's names for processors.
const PROCESSORS: [&str; 26] = [
    "x64",
    "x86",
    "ia32",
    "i386",
    "i586",
    "i686",
    "amd64",
    "arm",
    "arm64",
    "armv7",
    "arm64ec",
    "aarch64",
    "loong64",
    "loongarch64",
    "mips64el",
    "mipsel",
    "ppc64",
    "ppc64le",
    "powerpc64le",
    "riscv64",
    "s390x",
    "wasm32",
    "wasm",
    "universal",
    "32",
    "64",
];
/// The same for systems and their libraries.
const SYSTEMS: [&str; 30] = [
    "aix",
    "android",
    "apple",
    "darwin",
    "freebsd",
    "ios",
    "linux",
    "linuxmusl",
    "macos",
    "netbsd",
    "openbsd",
    "openharmony",
    "sunos",
    "wasi",
    "win",
    "win32",
    "windows",
    "pc",
    "unknown",
    "uwp",
    "baseline",
    "eabi",
    "glibc",
    "gnu",
    "gnueabihf",
    "gnullvm",
    "msvc",
    "musl",
    "musleabihf",
    "ohos",
];

/// Rust's name for each system, and the words that packages use for it.
const SYSTEM_WORDS: [(&str, &[&str]); 7] = [
    ("linux", &["linux", "linuxmusl", "unix", "posix"]),
    ("macos", &["macos", "darwin", "apple", "unix", "posix"]),
    ("windows", &["windows", "win32"]),
    ("android", &["android"]),
    ("freebsd", &["freebsd"]),
    ("redox", &["redox"]),
    ("wasi", &["wasi", "wasip1", "wasip2", "wasm32"]),
];

/// Whether the platforms that it declares, or else its name, tell of other systems and not of `own`. A package
/// chooses both, so this may only decide an order.
pub fn is_for_other_system(name: &str, declared: &[String], own: &str) -> bool {
    let told = match declared {
        [] => name.to_lowercase(),
        all => all.join(" ").to_lowercase(),
    };
    let words = Vec::from_iter(told.split(|it: char| !it.is_alphanumeric() && it != '!'));
    let named = SYSTEM_WORDS
        .iter()
        .filter(|(_, spellings)| spellings.iter().any(|it| words.contains(it)));
    let systems = Vec::from_iter(named.map(|(system, _)| *system));
    !systems.is_empty() && !systems.contains(&own)
}

/// The start of a name that ends in a platform: `@tool/` of `@tool/linux-x64`, or `sys_` of `sys_x86_64_gnu`.
pub fn platform_family(name: &str) -> Option<&str> {
    let mut stem = name;
    let mut words = Vec::new();
    for (separator, _) in name.rmatch_indices(['-', '_', '/']) {
        let word = stem[separator + 1..].trim_end_matches(['-', '_']);
        if !PROCESSORS.contains(&word) && !SYSTEMS.contains(&word) {
            break;
        }
        words.push(word);
        stem = &name[..=separator];
    }
    (words.len() > 1 && words.iter().any(|word| PROCESSORS.contains(word))).then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_package_declares_comes_before_its_name() {
        let is_other = |name, declared: &[&str]| {
            let declared = Vec::from_iter(declared.iter().map(ToString::to_string));
            is_for_other_system(name, &declared, "linux")
        };
        assert!(is_other("windows-sys", &[]) && is_other("events", &["darwin"]));
        assert!(!is_other("windows-sys", &["x86_64-unknown-linux-gnu"]));
        assert!(!is_other("events", &["!win32"]) && !is_other("windowsill", &[]));
    }

    #[test]
    fn only_a_whole_platform_ends_a_family() {
        for (name, family) in [
            ("@tool/linux-x64", Some("@tool/")),
            ("@tool/core-linux-arm-gnueabihf", Some("@tool/core-")),
            ("windows_x86_64_msvc", Some("windows_")),
            ("base-64", None),
            ("tool-linux", None),
            ("@tool/linux-x64-helper", None),
            ("linux", None),
        ] {
            assert_eq!(platform_family(name), family, "{name}");
        }
    }
}
