//! NuGet, Java and Go packages, of which only name and version are read.

use super::{Manifest, Reader};
use crate::archive::Package;

pub const NUSPEC: Reader = Reader {
    is_at: |path| path.bytes().ends_with(b".nuspec") && path.depth() == 1,
    parse: |text, _| {
        let element =
            |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0);
        Ok(named(element("id"), element("version")))
    },
};

pub const JAR: Reader = Reader {
    is_at: |path| path.bytes() == b"META-INF/MANIFEST.MF",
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

/// A Go module's root folder is `module@version`.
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
    let owned = |text: &str| text.trim().to_owned();
    Manifest {
        name: name.map(owned),
        version: version.map(owned),
        ..Manifest::default()
    }
}
