#!/usr/bin/env python3
"""Checks releases against their repositories, and version ranges against a database's own lists.

    evidence.py repositories       the releases in releases.tsv
    evidence.py advisories FOLDER  a checkout of pypa/advisory-database; needs PyYAML

git's `insteadOf` can point the first at local copies of the repositories.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from measuring import PROGRAM

MOST_VERSIONS = 25


def packages(*arguments: str) -> list[dict[str, Any]]:
    command = [PROGRAM, *arguments, "--stat", "--format", "json"]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    found: list[dict[str, Any]] = json.loads(output)["packages"]
    return found


def repositories() -> None:
    for line in Path(__file__).with_name("releases.tsv").read_text().splitlines():
        spec, old, new = line.split("\t")
        package = packages(spec, old, new, "--repository")[0]
        check = package["repository"]
        built = check["built"] or []
        others = [path for path in check["not_in_repository"] or [] if path not in built]
        findings = [
            f"{hit['severity']} {hit['rule']} {hit['path']}"
            for hit in package["findings"]
            if "repository" in hit["rule"]
        ]
        found = check["found_by"] or check["not_checked"]
        print(spec, new, found, f"{len(built)} built", others, findings, sep="\t")


def advisories(folder: Path) -> None:
    """Takes the lists out of the database, and asks for a sample of the versions in them."""
    import yaml  # type: ignore[import-untyped]

    listed: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.rglob("PYSEC-*.yaml"):
            advisory = yaml.load(path.read_text(), yaml.BaseLoader)
            for affected in advisory.get("affected", []):
                ranges = [it for it in affected.get("ranges", []) if it["type"] != "GIT"]
                versions = affected.pop("versions", [])
                if ranges and versions and "withdrawn" not in advisory:
                    listed[affected["package"]["name"]][advisory["id"]] |= set(versions)
            advisory.pop("aliases", None)
            Path(scratch, f"{advisory['id']}.json").write_text(json.dumps(advisory))
        lockfile = Path(scratch, "poetry.lock")
        lockfile.write_text("".join(entries(listed)))
        rows = packages(
            "--lock", "/dev/null", str(lockfile), "--offline", f"--advisories={scratch}"
        )
    compare(listed, rows)


def entries(listed: dict[str, dict[str, set[str]]]) -> list[str]:
    tables = []
    for name, lists in listed.items():
        versions = sorted(set().union(*lists.values()))
        for version in versions[:: len(versions) // MOST_VERSIONS + 1]:
            tables.append(f'[[package]]\nname = "{name}"\nversion = "{version}"\n')
    return tables


def compare(listed: dict[str, dict[str, set[str]]], rows: list[dict[str, Any]]) -> None:
    agreed = 0
    for row in rows:
        name, version = row["new"]["name"], row["new"]["version"]
        matched = {hit["id"] for hit in row["vulnerabilities"] or []}
        for advisory, versions in listed[name].items():
            if (advisory in matched) == (version in versions):
                agreed += 1
            else:
                side = "only the range" if advisory in matched else "only the list"
                print(advisory, name, version, side, sep="\t")
    print(f"{agreed} pairs of an advisory and a version agree")


if __name__ == "__main__":
    if sys.argv[1] == "advisories":
        advisories(Path(sys.argv[2]))
    else:
        repositories()
