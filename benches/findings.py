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

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parent / "target" / "release" / "bumpdiff"


def findings(upgrade: list[str]) -> list[dict[str, object]]:
    done = subprocess.run([PROGRAM, *upgrade, "--stat", "--format", "json"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(upgrade)}: {done.stderr}")
    return json.loads(done.stdout)["packages"][0]["findings"]


def main() -> None:
    rows = [line.split("\t") for line in (HERE / "upgrades.tsv").read_text().splitlines() if not line.startswith("#")]
    for name in sys.argv[1:] or dict.fromkeys(row[0] for row in rows):
        upgrades = [row[1:] for row in rows if row[0] == name]
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(findings, upgrades))
        high, medium = ([[one for one in found if one["severity"] == level] for found in results] for level in ("high", "medium"))
        for upgrade, found in zip(upgrades, high):
            for one in found:
                print(f"  {' '.join(upgrade)}: {one['rule']} {one['path']}:{one['line']} {one['message']}")
        counts = [len(found) for found in medium]
        print(f"{name}: {len(upgrades)} upgrades, {sum(map(bool, high))} with the banner, ", end="")
        print(f"medium findings: median {statistics.median(counts):g}, most {max(counts)}")


if __name__ == "__main__":
    main()
