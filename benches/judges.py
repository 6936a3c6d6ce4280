"""Real tools write a project for an old version, and say which of its lines a new one breaks."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measuring import ROOT, WORK
from rust_uses import rust_uses

Line = tuple[str, int]
HELPERS = ROOT / "benches" / "breaks"
# Of a larger package, this many uses are drawn at random.
MOST_USES = 1500
NOT_INFERRED = ("[E0282]", "[E0283]", "[E0284]")


@dataclass
class Upgrade:
    ecosystem: str
    name: str
    old: str
    new: str

    def sides(self) -> dict[str, str]:
        return {"old": self.old, "new": self.new}


def judge(
    path: Path, head: list[str], uses: list[str], failing: Callable[[str, Path], set[int]]
) -> dict[Line, bool]:
    """Writes the uses that work with the old version. `failing` gives line numbers, from 1."""

    def write(lines: list[str]) -> None:
        path.write_text("\n".join(head + lines) + "\n")

    def broken(side: str, lines: list[str]) -> set[int]:
        # One error can keep a compiler from seeing the next.
        found: set[int] = set()
        while True:
            write(["" if at in found else line for at, line in enumerate(lines)])
            more = {number - len(head) - 1 for number in failing(side, path)} - found
            if not more:
                return found
            found |= more

    uses = sorted(set(uses))
    uses = sorted(random.Random(0).sample(uses, min(len(uses), MOST_USES)))
    unusable = broken("old", uses)
    uses = [use for at, use in enumerate(uses) if at not in unusable]
    breaks = broken("new", uses)
    write(uses)
    return {(path.name, len(head) + at + 1): at in breaks for at in range(len(uses))}


def output(command: list[str | Path], folder: Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True)


def judge_python(upgrade: Upgrade, folder: Path) -> dict[Line, bool]:
    for side, version in upgrade.sides().items():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        quiet = ["--no-warn-conflicts", "--root-user-action", "ignore"]
        output([*pip, *quiet, "--upgrade", "--target", side, f"{upgrade.name}=={version}"], folder)

    def ask(side: str, *arguments: str | Path) -> str:
        return output([sys.executable, "-IS", HELPERS / "python_uses.py", side, *arguments], folder)

    uses = ask("old", "list", upgrade.name).splitlines()
    return judge(
        folder / "project" / "uses.py",
        [],
        uses,
        lambda side, path: set(map(int, ask(side, "check", path).split())),
    )


def judge_npm(upgrade: Upgrade, folder: Path) -> dict[Line, bool]:
    for side, version in upgrade.sides().items():
        (folder / side).mkdir(exist_ok=True)
        packages = [f"{upgrade.name}@{version}", "typescript@5.9.3", "@types/node@20.19.0"]
        flags = ["--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
        output(["npm", "install", *flags, *packages], folder / side)
        shutil.copy(HELPERS / "npm-uses.mjs", folder / side)

    def ask(side: str, *arguments: str | Path) -> str:
        return output(["node", "npm-uses.mjs", *arguments], folder / side)

    def failing(side: str, path: Path) -> set[int]:
        shutil.copy(path, folder / side)
        return set(map(int, ask(side, "check", path.name).split()))

    # With declarations on both sides, tsc judges the members of classes, and node the exports.
    has_types = all(ask(side, "types", upgrade.name) for side in upgrade.sides())
    values = ask("old", "values", upgrade.name).splitlines()
    values = [use for use in values if not has_types or ".prototype." not in use]
    truth = judge(folder / "project" / "uses.cjs", [], values, failing)
    if has_types:
        uses = ask("old", "types", upgrade.name).splitlines()
        truth |= judge(folder / "project" / "uses.mts", [], uses, failing)
    return truth


def judge_cargo(upgrade: Upgrade, folder: Path) -> dict[Line, bool]:
    os.environ["CARGO_TARGET_DIR"] = str(WORK / "breaks" / "target")
    for side, version in upgrade.sides().items():
        (folder / side / "src").mkdir(parents=True, exist_ok=True)
        (folder / side / "src" / "lib.rs").write_text("")
        (folder / side / "Cargo.toml").write_text(
            '[package]\nname = "uses"\nedition = "2021"\n[workspace]\n'
            f'[dependencies]\n{upgrade.name} = "={version}"\n'
        )
    crate = upgrade.name.replace("-", "_")
    subprocess.run(
        ["cargo", "doc", "--quiet", "--no-deps", "--package", f"{upgrade.name}@{upgrade.old}"],
        cwd=folder / "old",
        env=os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "-Zunstable-options -wjson"},
        check=True,
    )
    documentation = json.loads((WORK / "breaks" / "target" / "doc" / f"{crate}.json").read_text())

    def failing(side: str, path: Path) -> set[int]:
        shutil.copy(path, folder / side / "src" / "lib.rs")
        command = ["cargo", "check", "--quiet", "--message-format", "short"]
        ran = subprocess.run(command, cwd=folder / side, capture_output=True, text=True)
        errors = re.findall(r"^src/lib\.rs:(\d+):\d+: error(.{7})", ran.stderr, re.MULTILINE)
        if ran.returncode and not errors:
            raise RuntimeError(ran.stderr)
        # A function that is named and not called gives no types to infer from. Real code calls it.
        is_excused = side == "new"
        return {int(it) for it, code in errors if not (is_excused and code in NOT_INFERRED)}

    head = ["#![allow(warnings)]"]
    return judge(folder / "project" / "uses.rs", head, rust_uses(documentation), failing)


JUDGES = {"npm": judge_npm, "pypi": judge_python, "cargo": judge_cargo}
