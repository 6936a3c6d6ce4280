#!/usr/bin/env python3
"""Measures how much is left to read, and the HTML page. Prints tables of docs/performance.md.

Usage: benches/reading.py [left] [page] [upgrade], after `cargo build --release`.
`page` needs Chromium and `npm ci --prefix tests/page`.
"""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import PROGRAM, ROOT, WORK, archives, measure, milliseconds, print_table

HAND_WRITTEN = ["express", "axios", "requests", "django", "syn", "consul-minor", "immer"]
# The old and the new version of each, and whether it is for development.
UPGRADE = [
    ("express", "4.18.2", "4.21.1", "--save-prod"),
    ("eslint", "8.51.0", "9.12.0", "--save-dev"),
    ("vite", "4.4.11", "5.4.9", "--save-dev"),
]


def totals(arguments: list[str]) -> dict[str, int]:
    output = subprocess.check_output([PROGRAM, *arguments, "--stat", "--format", "json"])
    counts: dict[str, int] = json.loads(output)["packages"][0]["totals"]
    return counts


def left_row(pair: str) -> list[str]:
    row = [pair]
    for flags in (["--fold"], ["--code-only"], ["--fold", "--code-only"]):
        counts = totals([*archives(pair), *flags])
        lines = counts["added"] + counts["removed"]
        row.append(f"{(lines - counts['folded'] - counts['set_aside']) / lines:.0%}")
    return [row[0], f"{lines:,}", *row[1:]]


def left() -> None:
    heading = ["Pair", "Changed lines", "Left by `--fold`", "By `--code-only`", "By both"]
    print_table(heading, [left_row(pair) for pair in HAND_WRITTEN])


def page_row(pair: str) -> list[str]:
    command = [PROGRAM, *archives(pair)]
    plain = len(subprocess.check_output([*command, "--readable"]))
    path = WORK / "page.html"
    size = path.write_bytes(subprocess.check_output([*command, "--format", "html"]))
    writing = measure([*command, "--format", "html"], runs=3).seconds
    loading = float(subprocess.check_output(["node", ROOT / "benches" / "load-page.mjs", path]))
    sizes = f"{size / 1e6:.2f} MB ({size / plain:.1f}×)"
    return [pair, sizes, milliseconds(writing), milliseconds(loading / 1000)]


def page() -> None:
    heading = ["Pair", "Size, against plain", "Written in", "Takes keys in Chromium after"]
    pairs = ["serde_derive", "consul-minor", "axios", "django"]
    print_table(heading, [page_row(pair) for pair in pairs])


def write_upgrade(folder: str) -> None:
    Path(folder, "package.json").write_text("{}")
    for name, side in (("old.json", 0), ("new.json", 1)):
        for package, *versions, kind in UPGRADE:
            command = ["npm", "install", "--package-lock-only", "--save-exact", kind]
            spec = f"{package}@{versions[side]}"
            subprocess.run([*command, spec], cwd=folder, check=True, capture_output=True)
        shutil.copy(Path(folder, "package-lock.json"), Path(folder, name))


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def upgrade() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_upgrade(folder)
        caches = [f"XDG_CACHE_HOME={folder}/own", f"npm_config_cache={folder}/npm"]
        command = ["env", *caches, PROGRAM, "--lock", "old.json", "new.json", "--stat"]
        for state in ("empty", "filled"):
            began, used = time.perf_counter(), processor_seconds()
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            wall, processor = time.perf_counter() - began, processor_seconds() - used
            print(f"With {state} caches: {wall:.1f} s, and {processor:.1f} s of processor time.")


def main() -> None:
    wanted = sys.argv[1:]
    for part in (left, page, upgrade):
        if not wanted or part.__name__ in wanted:
            part()


if __name__ == "__main__":
    main()
