//! The lockfiles of tools that are not supported. Some would pass for another format, and read as empty.

const TOOLS: [(&str, &str); 26] = [
    ("packages.lock.json", "NuGet"),
    ("project.assets.json", "NuGet"),
    ("paket.lock", "Paket"),
    ("Gemfile.lock", "Bundler"),
    ("gems.locked", "Bundler"),
    ("composer.lock", "Composer"),
    ("go.sum", "Go"),
    ("go.mod", "Go"),
    ("Gopkg.lock", "Go's dep"),
    ("deno.lock", "Deno"),
    ("flake.lock", "Nix"),
    ("mix.lock", "Mix"),
    ("rebar.lock", "Rebar"),
    ("pubspec.lock", "Dart's pub"),
    ("Podfile.lock", "CocoaPods"),
    ("Package.resolved", "Swift"),
    ("gradle.lockfile", "Gradle"),
    ("conda-lock.yml", "conda-lock"),
    ("pixi.lock", "Pixi"),
    ("Manifest.toml", "Julia"),
    (".terraform.lock.hcl", "Terraform"),
    ("renv.lock", "renv"),
    ("conan.lock", "Conan"),
    ("cabal.project.freeze", "Cabal"),
    ("stack.yaml.lock", "Stack"),
    ("shard.lock", "Shards"),
];

pub fn refusal(file_name: &str) -> Option<String> {
    if file_name == "bun.lockb" {
        return Some("this is bun's binary lockfile; `bun install --save-text-lockfile` writes one that can be read".to_owned());
    }
    let (_, tool) = TOOLS.iter().find(|(name, _)| *name == file_name)?;
    Some(format!(
        "this is a lockfile of {tool}, which is not supported"
    ))
}
