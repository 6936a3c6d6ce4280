//! NuGet, Java and Go packages, of which only name and version are read.

use super::OTHER;
use crate::archive::Package;
use crate::ecosystem::manifest::{Manifest, ManifestFile, ManifestRank};

pub const NUSPEC: ManifestFile = ManifestFile {
    is_at: |path| path.bytes().ends_with(b".nuspec") && path.depth() == 1,
    standing: |_| ManifestRank::Incidental,
    may_have_hooks: false,
    parse: |text, _| {
        let element =
            |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0);
        Ok(named(element("id"), element("version")))
    },
};

pub const JAR: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"META-INF/MANIFEST.MF",
    standing: |_| ManifestRank::Incidental,
    may_have_hooks: false,
    parse: |text, _| {
        let header = |name: &str| {
            text.lines()
                .find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
        };
        let name = header("Implementation-Title").or_else(|| header("Bundle-Name"));
        Ok(named(
            name,
            header("Implementation-Version").or_else(|| header("Bundle-Version")),
        ))
    },
};

/// A Go module's root folder is `module@version`. Any other package gets an empty manifest.
pub fn go_module(package: &Package) -> Manifest {
    let root = package
        .root
        .as_ref()
        .map(|root| root.text())
        .unwrap_or_default();
    let (name, version) = root
        .rsplit_once('@')
        .filter(|(_, version)| version.starts_with('v'))
        .unzip();
    named(name, version)
}

fn named(name: Option<&str>, version: Option<&str>) -> Manifest {
    Manifest::named(OTHER, name.map(str::trim), version.map(str::trim))
}
