#!/usr/bin/env python3
"""Checks a release's tag, and writes the repository's address into Cargo.toml.

Usage: packaging/stamp.py TAG ADDRESS

cargo-binstall finds the archives by that address, and every package names it.
"""

import sys
import tomllib
from pathlib import Path

MANIFEST = Path(__file__).resolve().parent.parent / "Cargo.toml"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    _, tag, address = sys.argv
    text = MANIFEST.read_text(encoding="utf-8")
    version = tomllib.loads(text)["package"]["version"]
    if tag != f"v{version}":
        sys.exit(f"The tag is {tag}, but Cargo.toml has version {version}")
    stamped = text.replace("\nreadme = ", f'\nrepository = "{address}"\nreadme = ', 1)
    MANIFEST.write_text(stamped, encoding="utf-8")


if __name__ == "__main__":
    main()
