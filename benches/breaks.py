#!/usr/bin/env python3
"""Holds the verdicts of --project against tsc, node, Python and cargo, on real upgrades.

Usage: benches/breaks.py [tuning | held-out] [npm | pypi | cargo] [PACKAGE…] [--show]

The real tools list what the old version offers, and that becomes a project with one use on each
line. They then say which lines the new version breaks.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from judges import JUDGES, Line, Upgrade
from measuring import PROGRAM, ROOT, WORK

SETS = ("tuning", "held-out")


def upgrades() -> list[tuple[str, Upgrade]]:
    text = (ROOT / "benches" / "breaks" / "upgrades.tsv").read_text()
    rows = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return [(row[0], Upgrade(*row[1:])) for row in rows]


def judged(upgrade: Upgrade) -> tuple[Path, dict[Line, bool]]:
    """The project, and for each line that worked before whether it breaks."""
    folder = WORK / "breaks" / f"{upgrade.ecosystem}-{upgrade.name.replace('/', '-')}"
    saved = folder / "judged.json"
    if not saved.exists():
        (folder / "project").mkdir(parents=True, exist_ok=True)
        truth = JUDGES[upgrade.ecosystem](upgrade, folder)
        saved.write_text(json.dumps([[*line, breaks] for line, breaks in truth.items()]))
    rows = json.loads(saved.read_text())
    return folder / "project", {(path, number): breaks for path, number, breaks in rows}


def verdicts(upgrade: Upgrade, project: Path) -> dict[Line, str]:
    """`breaks` or `unsure`, for the lines that bumpdiff names."""
    program = os.environ.get("BUMPDIFF", PROGRAM)
    spec = [f"{upgrade.ecosystem}:{upgrade.name}", upgrade.old, upgrade.new]
    flags = ["--api", "--project", str(project), "--format", "json"]
    package = json.loads(subprocess.check_output([program, *spec, *flags]))["packages"][0]
    uses = [use for change in package["api"] for use in change["uses"]]
    doubts = package["impact_doubts"] + [use for use in uses if use["breaks"] is None]
    found = {(doubt["path"], doubt["line"]): "unsure" for doubt in doubts}
    return found | {(use["path"], use["line"]): "breaks" for use in uses if use["breaks"]}


def score(upgrade: Upgrade, shows_lines: bool) -> Counter[tuple[bool, str]]:
    project, truth = judged(upgrade)
    said = verdicts(upgrade, project)
    texts = {path.name: path.read_text().splitlines() for path in project.iterdir()}
    counts: Counter[tuple[bool, str]] = Counter()
    for (path, number), breaks in truth.items():
        verdict = said.get((path, number), "fits")
        counts[breaks, verdict] += 1
        if shows_lines and verdict != ("breaks" if breaks else "fits"):
            real = "breaks" if breaks else "fits"
            print(f"  {real}, said {verdict}: {path}:{number} {texts[path][number - 1]}")
    return counts


def row(title: str, counts: Counter[tuple[bool, str]]) -> str:
    found = counts[True, "breaks"]
    real = sum(count for (breaks, _), count in counts.items() if breaks)
    shares = [
        (found, found + counts[False, "breaks"]),
        (found, real),
        (counts[True, "fits"], real),
        (counts[False, "unsure"], counts.total() - real),
    ]
    cells = [f"{part / whole:.1%}" if whole else "" for part, whole in shares]
    return f"| {title} | {counts.total():,} | {real:,} | {' | '.join(cells)} |"


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--show"]
    print("| | Uses | Break | Precision | Recall | Breaks missed | Sound uses doubted |")
    print("| --- |" + " ---: |" * 6)
    totals: dict[str, Counter[tuple[bool, str]]] = {}
    for group, upgrade in upgrades():
        names = [word for word in words if word not in (*SETS, *JUDGES)]
        kinds = [word for word in words if word not in names]
        if set(kinds) - {group, upgrade.ecosystem} or (names and upgrade.name not in names):
            continue
        counts = score(upgrade, "--show" in sys.argv)
        print(row(f"{upgrade.name} {upgrade.old} → {upgrade.new}", counts), flush=True)
        totals.setdefault(f"**{upgrade.ecosystem}, {group}**", Counter()).update(counts)
    for title, counts in totals.items():
        print(row(title, counts))


if __name__ == "__main__":
    main()
