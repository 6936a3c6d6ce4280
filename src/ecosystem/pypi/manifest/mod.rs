//! A wheel's `METADATA`, an sdist's `PKG-INFO`, and `pyproject.toml`.

mod build_hooks;
mod fields;
pub mod ini;
mod marker;
mod metadata;
mod project;
mod setup_config;

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::archive::{Container, Package};
use crate::base::path::EntryPath;
use crate::base::text::pattern;
use crate::ecosystem::manifest::{
    Manifest, ManifestFile, ManifestRank, Wrapping, read_text, resolved,
};

pub const WHEEL: ManifestFile = ManifestFile {
    is_at: |path| path.bytes().ends_with(b".dist-info/METADATA"),
    standing: wheel_standing,
    may_have_hooks: false,
    parse: |text, package| Ok(metadata::parse(text, package)),
};
pub const SDIST: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"PKG-INFO",
    standing: |_| ManifestRank::Built,
    // The build system is read along with it.
    may_have_hooks: true,
    parse: |text, package| Ok(sdist(text, package)),
};
pub const PROJECT: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == project::PROJECT_FILE.as_bytes(),
    standing: |_| ManifestRank::Incidental,
    may_have_hooks: true,
    parse: project::parse,
};

fn wheel_standing(wrapping: Wrapping<'_>) -> ManifestRank {
    match (wrapping.package.container, &wrapping.package.root) {
        (Container::Zip, None) => ManifestRank::Required,
        (Container::Zip | Container::Tar, _) => ManifestRank::Stray,
        _ => ManifestRank::Built,
    }
}

fn sdist(text: &str, package: &Package) -> Manifest {
    let mut manifest = metadata::parse(text, package);
    metadata::add_requires_file(&mut manifest, package);
    project::add_to_sdist(&mut manifest, package);
    manifest.source_folder = source_folder(package);
    manifest
}

/// setuptools takes `package_dir` from any of three files, each with its own punctuation.
fn source_folder(package: &Package) -> Option<EntryPath> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"package[_-]dir\s*[=\]]\s*\{?\s*(?:""|'')?\s*[:=]\s*["']?([\w./-]+)"#)
    });
    let stated = |name: &str| {
        let text = read_text(package.entry(&name.into())?).ok()?;
        let folder = STATED.captures(text.as_str().as_bytes())?.get(1)?.range();
        Some(resolved(&text.as_str()[folder])).filter(|it| package.has_folder(it))
    };
    [project::PROJECT_FILE, "setup.cfg", "setup.py"]
        .into_iter()
        .find_map(stated)
}
