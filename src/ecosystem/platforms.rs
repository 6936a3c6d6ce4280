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
