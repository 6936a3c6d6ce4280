#!/usr/bin/env python3
"""Packs a release. Wheels come from maturin, and the rest from here.

pack.py platform TARGET WHEEL OUT  the archive and the npm package, from that target's wheel
pack.py launcher OUT               the npm package that depends on those of every platform
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
# As Node names each. The Linux programs are static, so one serves glibc and musl alike.
PLATFORMS = {
    "x86_64-unknown-linux-musl": ("linux", "x64"),
    "aarch64-unknown-linux-musl": ("linux", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "x64"),
}


def npm_name(target: str) -> str:
    return "-".join(["bumpdiff", *PLATFORMS[target]])


def npm_pack(folder: Path, fields: dict[str, object], out: Path) -> None:
    manifest = {key: CRATE[key] for key in ("version", "description", "license")} | fields
    if "repository" in CRATE:
        manifest["repository"] = CRATE["repository"]
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    shutil.copy(ROOT / "LICENSE", folder)
    npm = shutil.which("npm") or "npm"
    subprocess.run([npm, "pack", "--silent", "--pack-destination", out], cwd=folder, check=True)


def extract_program(wheel: Path, folder: Path) -> Path:
    with zipfile.ZipFile(wheel) as archive:
        (member,) = (name for name in archive.namelist() if ".data/scripts/" in name)
        program = folder / Path(member).name
        program.write_bytes(archive.read(member))
    program.chmod(0o755)
    return program


def pack_platform(target: str, wheel: Path, folder: Path, out: Path) -> None:
    program = extract_program(wheel, folder)
    # Cargo.toml tells cargo-binstall of this name, and the action knows it too.
    archive = out / f"bumpdiff-{target}.tar.gz"
    with tarfile.open(archive, "w:gz") as packed:
        for file in (program, ROOT / "LICENSE"):
            packed.add(file, file.name)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_text(f"{digest}  {archive.name}\n")
    system, processor = PLATFORMS[target]
    npm_pack(folder, {"name": npm_name(target), "os": [system], "cpu": [processor]}, out)


def pack_launcher(folder: Path, out: Path) -> None:
    for file in ("packaging/npm/bumpdiff.js", "README.md"):
        shutil.copy(ROOT / file, folder)
    fields: dict[str, object] = {
        "name": "bumpdiff",
        "bin": {"bumpdiff": "bumpdiff.js"},
        "engines": {"node": ">=16"},
        "optionalDependencies": {npm_name(target): CRATE["version"] for target in PLATFORMS},
    }
    npm_pack(folder, fields, out)


def made(out: str) -> Path:
    folder = Path(out).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        match sys.argv[1:]:
            case ["platform", target, wheel, out] if target in PLATFORMS:
                pack_platform(target, Path(wheel), Path(folder), made(out))
            case ["launcher", out]:
                pack_launcher(Path(folder), made(out))
            case _:
                sys.exit(f"{__doc__}\nTargets: {', '.join(PLATFORMS)}")


if __name__ == "__main__":
    main()
