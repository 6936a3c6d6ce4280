//! The wheel tags that a Python accepts, in the order in which pip and uv prefer them.

use std::collections::HashMap;

use pep440_rs::{Version, VersionSpecifiers};
use serde::{Deserialize, Serialize};

/// What `probe.py` prints.
#[derive(Serialize, Deserialize)]
pub struct PythonBuild {
    implementation: String,
    version: [u8; 3],
    abi_flags: String,
    extension_suffix: String,
    platform: String,
    machine: String,
    is_32_bit: bool,
    /// `glibc`, `musl`, `macos` or nothing.
    system: String,
    system_version: [u8; 2],
}

pub struct Interpreter {
    pub version: Version,
    /// By `python-abi-platform`. Lower is better.
    ranks: HashMap<String, usize>,
}

impl Interpreter {
    pub fn new(build: &PythonBuild) -> Self {
        let mut ranks = HashMap::new();
        for (rank, tag) in build.tags().into_iter().enumerate() {
            ranks.entry(tag).or_insert(rank);
        }
        Interpreter {
            version: Version::new(build.version.map(u64::from)),
            ranks,
        }
    }

    pub fn rank(&self, tag: &str) -> Option<usize> {
        self.ranks.get(tag).copied()
    }

    /// Installers ignore a `requires-python` that they cannot read.
    pub fn meets(&self, requirement: &str) -> bool {
        requirement
            .parse::<VersionSpecifiers>()
            .ok()
            .is_none_or(|range| range.contains(&self.version))
    }
}

impl PythonBuild {
    fn tags(&self) -> Vec<String> {
        let [major, minor, _] = self.version;
        let mut generic = vec![format!("py{major}{minor}-none"), format!("py{major}-none")];
        generic.extend(
            (0..minor)
                .rev()
                .map(|older| format!("py{major}{older}-none")),
        );
        let (own, own_pure) = match self.implementation.as_str() {
            "cpython" => (self.cpython_abis(), format!("cp{major}{minor}-none")),
            "pypy" => (self.other_abis("pp", 2), format!("pp{major}-none")),
            name => (
                self.other_abis(name, 3),
                format!("{name}{major}{minor}-none"),
            ),
        };
        let platforms = self.platforms();
        let mut tags = Vec::new();
        for python in own.iter().chain(&generic) {
            tags.extend(
                platforms
                    .iter()
                    .map(|platform| format!("{python}-{platform}")),
            );
        }
        tags.push(format!("{own_pure}-any"));
        tags.extend(generic.iter().map(|python| format!("{python}-any")));
        tags
    }

    /// Each is `python-abi`.
    fn cpython_abis(&self) -> Vec<String> {
        let [major, minor, _] = self.version;
        let python = format!("cp{major}{minor}");
        let flags = &self.abi_flags;
        let stable = if flags.contains('t') { "abi3t" } else { "abi3" };
        // A debug build loads ordinary extensions too.
        let own = [
            format!("{python}{flags}"),
            format!("{python}{}", flags.replace('d', "")),
            stable.to_owned(),
            "none".to_owned(),
        ];
        let mut abis = Vec::from(own.map(|abi| format!("{python}-{abi}")));
        abis.extend(
            (2..minor)
                .rev()
                .map(|older| format!("cp{major}{older}-{stable}")),
        );
        abis
    }

    /// The ABI is the first `words` of a suffix such as `.pypy310-pp73-x86_64-linux-gnu.so`.
    fn other_abis(&self, prefix: &str, words: usize) -> Vec<String> {
        let [major, minor, _] = self.version;
        let abi: Vec<&str> = self
            .extension_suffix
            .split(['.', '-'])
            .skip(1)
            .take(words)
            .collect();
        [&abi.join("_"), "none"]
            .map(|abi| format!("{prefix}{major}{minor}-{abi}"))
            .into()
    }

    fn platforms(&self) -> Vec<String> {
        if self.system == "macos" {
            return self.macos_platforms();
        }
        let processors = match self.platform.strip_prefix("linux_") {
            Some("x86_64") if self.is_32_bit => vec!["i686"],
            Some("aarch64" | "armv8l") if self.is_32_bit => vec!["armv8l", "armv7l"],
            Some(processor) => vec![processor],
            None => return vec![self.platform.clone()],
        };
        let mut platforms = Vec::new();
        for processor in &processors {
            let systems = self.linux_systems(processor);
            platforms.extend(systems.iter().map(|system| format!("{system}_{processor}")));
        }
        platforms.extend(
            processors
                .iter()
                .map(|processor| format!("linux_{processor}")),
        );
        platforms
    }

    fn linux_systems(&self, processor: &str) -> Vec<String> {
        let [major, minor] = self.system_version;
        let (family, oldest) = match self.system.as_str() {
            "musl" => ("musllinux", 0),
            "glibc" if matches!(processor, "x86_64" | "i686") => ("manylinux", 5),
            "glibc" => ("manylinux", 17),
            _ => return Vec::new(),
        };
        let mut systems = Vec::new();
        for minor in (oldest..=minor).rev() {
            systems.push(format!("{family}_{major}_{minor}"));
            match (major, minor) {
                (2, 17) => systems.push("manylinux2014".to_owned()),
                (2, 12) => systems.push("manylinux2010".to_owned()),
                (2, 5) => systems.push("manylinux1".to_owned()),
                _ => {}
            }
        }
        systems
    }

    fn macos_platforms(&self) -> Vec<String> {
        let [major, minor] = self.system_version;
        let (formats, formats_before_11): (&[&str], &[&str]) = if self.machine == "arm64" {
            (&["arm64", "universal2"], &["universal2"])
        } else {
            let intel = &[
                "x86_64",
                "intel",
                "fat64",
                "fat32",
                "universal2",
                "universal",
            ];
            (intel, intel)
        };
        let mut platforms = Vec::new();
        for major in (11..=major).rev() {
            platforms.extend(
                formats
                    .iter()
                    .map(|format| format!("macosx_{major}_0_{format}")),
            );
        }
        let newest_10 = if major == 10 { minor } else { 16 };
        for minor in (4..=newest_10).rev() {
            platforms.extend(
                formats_before_11
                    .iter()
                    .map(|format| format!("macosx_10_{minor}_{format}")),
            );
        }
        platforms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn python(
        abi_flags: &str,
        machine: &str,
        system: &str,
        system_version: [u8; 2],
    ) -> Interpreter {
        Interpreter::new(&PythonBuild {
            implementation: "cpython".into(),
            version: [3, 13, 1],
            abi_flags: abi_flags.into(),
            extension_suffix: String::new(),
            platform: format!("linux_{machine}"),
            machine: machine.into(),
            is_32_bit: false,
            system: system.into(),
            system_version,
        })
    }

    #[track_caller]
    fn assert_order(python: &Interpreter, best_first: &str, refused: &str) {
        let ranks: Vec<usize> = best_first
            .split(' ')
            .map(|tag| python.rank(tag).expect(tag))
            .collect();
        assert!(ranks.is_sorted(), "{ranks:?}");
        for tag in refused.split(' ') {
            assert_eq!(python.rank(tag), None, "{tag}");
        }
    }

    #[test]
    fn the_abi_counts_before_the_platform() {
        assert_order(
            &python("", "x86_64", "glibc", [2, 28]),
            "cp313-cp313-manylinux_2_28_x86_64 cp313-cp313-manylinux2014_x86_64 cp313-abi3-manylinux_2_28_x86_64 cp38-abi3-manylinux1_x86_64 py3-none-linux_x86_64 cp313-none-any py3-none-any",
            "cp313-cp313-manylinux_2_29_x86_64 cp312-cp312-manylinux1_x86_64 cp314-abi3-manylinux1_x86_64 cp313-cp313-musllinux_1_1_x86_64 py2-none-any",
        );
    }

    #[test]
    fn musl_macos_and_free_threading_have_their_own_tags() {
        assert_order(
            &python("t", "aarch64", "musl", [1, 2]),
            "cp313-cp313t-musllinux_1_2_aarch64 cp313-cp313t-musllinux_1_1_aarch64",
            "cp313-cp313-musllinux_1_2_aarch64 cp39-abi3-musllinux_1_2_aarch64 cp313-cp313t-manylinux2014_aarch64",
        );
        assert_order(
            &python("", "arm64", "macos", [14, 5]),
            "cp313-cp313-macosx_14_0_arm64 cp313-cp313-macosx_11_0_arm64 cp313-cp313-macosx_10_9_universal2",
            "cp313-cp313-macosx_15_0_arm64 cp313-cp313-macosx_11_0_x86_64",
        );
    }
}
