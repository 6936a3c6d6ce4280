//! A wheel's `METADATA`, an sdist's `PKG-INFO`, and `pyproject.toml`.

mod build_hooks;
mod fields;
pub mod ini;
mod marker;
mod metadata;
mod project;
mod setup_config;

use crate::archive::{Container, Package};
use crate::ecosystem::manifest::{Manifest, ManifestFile, ManifestRank, Wrapping};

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
    manifest
}
