"""Gets the version of bumpdiff that this action belongs to."""

import hashlib
import io
import os
import re
import subprocess
import tarfile
import urllib.error
import urllib.request
from pathlib import Path

from runner import KEPT, SERVER, TEMP, WORKSPACE, StepError, log, setting

ROOT = Path(__file__).resolve().parents[2]
SYSTEMS = {"Linux": "unknown-linux-musl", "macOS": "apple-darwin", "Windows": "pc-windows-msvc"}
PROCESSORS = {"X64": "x86_64", "ARM64": "aarch64"}
NAME = "bumpdiff.exe" if os.name == "nt" else "bumpdiff"


def find() -> Path:
    if named := setting("program"):
        return WORKSPACE / named
    return released() or built()


def download(address: str) -> bytes:
    with urllib.request.urlopen(address, timeout=60) as response:
        return bytes(response.read())


def released() -> Path | None:
    """`None` if this version has no release for this runner."""
    manifest = (ROOT / "Cargo.toml").read_text(encoding="utf-8")
    version = re.findall(r'^version = "(.*)"', manifest, re.MULTILINE)[0]
    processor = PROCESSORS.get(os.environ["RUNNER_ARCH"])
    archive = f"bumpdiff-{processor}-{SYSTEMS.get(os.environ['RUNNER_OS'])}.tar.gz"
    address = f"{SERVER}/{os.environ['ACTION_REPOSITORY']}/releases/download/v{version}/{archive}"
    try:
        digest = download(f"{address}.sha256").split()[0].decode()
    except urllib.error.HTTPError as error:
        if error.code == 404:
            return None
        raise
    packed = download(address)
    if hashlib.sha256(packed).hexdigest() != digest:
        raise StepError(f"{archive} does not have its published hash")
    program = TEMP / NAME
    with tarfile.open(fileobj=io.BytesIO(packed)) as files:
        program.write_bytes((files.extractfile(NAME) or io.BytesIO()).read())
    program.chmod(0o755)
    return program


def built() -> Path:
    """cargo runs in the action's folder, since the checkout may have settings that run code."""
    sources = [ROOT / "Cargo.lock", *ROOT.glob("src/**/*"), *ROOT.glob("assets/**/*")]
    contents = b"".join(file.read_bytes() for file in sorted(sources) if file.is_file())
    home = KEPT / f"program-{hashlib.sha256(contents).hexdigest()}"
    program = home / "bin" / NAME
    if not program.exists():
        log("This version has no release, so it is built from source. Later runs keep it.")
        command = ["cargo", "install", "--locked", "--path", ".", "--root", str(home)]
        subprocess.run(command, cwd=ROOT, check=True)
    return program
