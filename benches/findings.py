#!/usr/bin/env python3
"""Counts the banners and medium findings that the ordinary upgrades in upgrades.tsv get.

Usage: benches/findings.py [SET], after `cargo build --release`.
"""

import json
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parent / "target" / "release" / "bumpdiff"


class Finding(TypedDict):
    severity: str
    rule: str
    path: str | None
    line: int | None
    message: str


# The package, its old version and its new version.
Upgrade = list[str]


def read_sets() -> dict[str, list[Upgrade]]:
    sets: dict[str, list[Upgrade]] = {}
    for line in (HERE / "upgrades.tsv").read_text().splitlines():
        if not line.startswith("#"):
            name, *upgrade = line.split("\t")
            sets.setdefault(name, []).append(upgrade)
    return sets


def findings_of(upgrade: Upgrade) -> list[Finding]:
    command = [str(PROGRAM), *upgrade, "--stat", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(upgrade)}: {done.stderr}")
    findings: list[Finding] = json.loads(done.stdout)["packages"][0]["findings"]
    return findings


def report(name: str, upgrades: list[Upgrade]) -> None:
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(findings_of, upgrades))
    banners = 0
    medium_counts = []
    for upgrade, findings in zip(upgrades, results, strict=True):
        high = [found for found in findings if found["severity"] == "high"]
        for found in high:
            place = f"{found['path']}:{found['line']}"
            print(f"  {' '.join(upgrade)}: {found['rule']} {place} {found['message']}")
        if high:
            banners += 1
        medium_counts.append(sum(found["severity"] == "medium" for found in findings))
    print(
        f"{name}: {len(upgrades)} upgrades, {banners} with the banner, "
        f"medium findings: median {statistics.median(medium_counts):g}, most {max(medium_counts)}"
    )


def main() -> None:
    sets = read_sets()
    for name in sys.argv[1:] or sets:
        report(name, sets[name])


if __name__ == "__main__":
    main()
