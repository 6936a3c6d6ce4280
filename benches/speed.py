#!/usr/bin/env python3
"""Times bumpdiff and its peers in one run, and prints the tables of docs/performance.md.

Usage: benches/speed.py [peers] [colour] [extras] [interface] [lockfile], after a release build.
Needs Linux, GNU time, git, unzip, npm and cargo. bun and delta are timed if they are on the PATH.
"""

import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from measuring import (
    MORE_SPECS,
    PROGRAM,
    ROOT,
    SPECS,
    WORK,
    Terminal,
    archives,
    measure,
    milliseconds,
    print_table,
    race,
    run_once,
)

UNPACK_AND_DIFF = """
cd "$(mktemp -d -p "$0")"; mkdir old new
unpack() { case $1 in *.whl) unzip -q "$1" -d $2;; *) tar xf "$1" -C $2;; esac; }
unpack "$1" old; unpack "$2" new; git diff --no-index old new"""
KEYWORD_COLOUR = b"38;2;255;157;149"
# The keys that a reader presses, each with how often.
KEY_WEIGHTS = {
    "j": 30,
    "k": 8,
    "\x04": 10,
    "\x06": 10,
    "]": 20,
    "[": 4,
    "s": 1,
    "w": 1,
    "+": 1,
    "-": 1,
}


def time_peer(command: list[str], own_seconds: float) -> str:
    (WORK / "unpacked").mkdir(exist_ok=True)
    seconds = measure(command, runs=3, statuses=(0, 1)).seconds
    shutil.rmtree(WORK / "unpacked")
    return f"{seconds:.2f} s ({seconds / own_seconds:.1f}×)"


def unpack_and_diff(old: str, new: str, pipe: str = "") -> list[str]:
    return ["bash", "-c", UNPACK_AND_DIFF + pipe, str(WORK / "unpacked"), old, new]


def peers_row(pair: str) -> list[str]:
    old, new = archives(pair)
    commands = [[PROGRAM, old, new], unpack_and_diff(old, new)]
    if old.endswith(".tgz") and shutil.which("bun"):
        commands.append(["bun", "pm", "diff", old, new])
    (WORK / "unpacked").mkdir(exist_ok=True)
    own, *others = race(commands)
    shutil.rmtree(WORK / "unpacked")
    git, bun = [*(f"{milliseconds(peer)} ({peer / own:.2f}×)" for peer in others), ""][:2]
    peak = run_once(commands[0]).megabytes
    return [pair, milliseconds(own), f"{peak:.0f} MB", git, bun]


def peers() -> None:
    heading = ["Pair", "Plain", "Peak", "unpack + `git diff`", "`bun pm diff`"]
    print_table(heading, [peers_row(pair) for pair in MORE_SPECS | SPECS])


def colour_row(pair: str) -> list[str]:
    old, new = archives(pair)
    coloured = measure([PROGRAM, old, new, "-y", "--color", "always"], runs=3)
    delta = ""
    if shutil.which("delta"):
        delta = time_peer(unpack_and_diff(old, new, " | delta -s --width 160"), coloured.seconds)
    return [pair, milliseconds(coloured.seconds), f"{coloured.megabytes:.0f} MB", delta]


def colour() -> None:
    heading = ["Pair", "`-y --color always`", "Peak", "unpack + `git diff` + `delta -s`"]
    print_table(heading, [colour_row(pair) for pair in SPECS])


def first_page(command: list[str]) -> float:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        for _ in range(100):
            process.stdout.readline()
        return time.perf_counter() - began


def findings_seconds(paths: list[str]) -> float:
    timings = run_once(["env", "BUMPDIFF_TIMINGS=1", PROGRAM, *paths]).errors
    microseconds = int(re.findall(r"\d+", timings)[0])
    return microseconds / 1e6


def extras_row(pair: str) -> list[str]:
    paths = archives(pair)
    findings = statistics.median(findings_seconds(paths) for _ in range(9))
    plain = measure([PROGRAM, *paths]).seconds
    folded = measure([PROGRAM, *paths, "--fold"]).seconds
    api = measure([PROGRAM, *paths, "--api"]).seconds
    by_name = measure([PROGRAM, *SPECS[pair].split()]).seconds
    coloured = [PROGRAM, *paths, "-y", "--color", "always"]
    page = statistics.median(first_page(coloured) for _ in range(5))
    return [pair, *map(milliseconds, (plain, findings, folded, api, by_name, page))]


def extras() -> None:
    heading = [
        "Pair",
        "Plain",
        "of which findings",
        "`--fold`",
        "`--api`",
        "By name, cached",
        "First 100 coloured lines",
    ]
    print_table(heading, [extras_row(pair) for pair in SPECS])


def first_frame(arguments: list[str]) -> float:
    terminal = Terminal(arguments)
    seconds = terminal.wait_for(b"quit")
    terminal.close()
    return seconds


def key_delays(terminal: Terminal) -> list[float]:
    delays = []
    for key in random.Random(1).choices(list(KEY_WEIGHTS), list(KEY_WEIGHTS.values()), k=400):
        terminal.press(key)
        delays.append(terminal.wait_for(Terminal.FRAME_END))
        terminal.settle(0.02)
    return delays


def idle_ticks(terminal: Terminal) -> int:
    terminal.settle(0.5)
    before = terminal.processor_ticks()
    time.sleep(2)
    return terminal.processor_ticks() - before


def interface_row(name: str, arguments: list[str]) -> list[str]:
    first = statistics.median(first_frame(arguments) for _ in range(5))
    terminal = Terminal(arguments)
    terminal.settle(1.0)
    delays = key_delays(terminal)
    idle = idle_ticks(terminal)
    terminal.close()
    usual = statistics.median(delays)
    slow = statistics.quantiles(delays, n=100)[-1]
    return [name, *map(milliseconds, (first, usual, slow)), str(idle)]


def interface() -> None:
    heading = [
        "Pair",
        "First frame",
        "Key to frame, median",
        "99th percentile",
        "Clock ticks in 2 idle seconds",
    ]
    deep = [*archives("typescript"), "--file", "lib/typescript.js:150000"]
    rows = [interface_row(pair, archives(pair)) for pair in SPECS]
    rows.append(interface_row("typescript, line 150,000", deep))
    print_table(heading, rows)

    terminal = Terminal(deep)
    text = terminal.wait_for(b"150000")
    coloured = terminal.wait_for(KEYWORD_COLOUR)
    terminal.close()
    print(f"At line 150,000, colour follows the text after {milliseconds(coloured - text)}.\n")


class Bump(NamedTuple):
    old: str
    new: str


def release_before(name: str, version: str) -> str | None:
    """Also leaves both versions in the cache."""
    for flags in (["--offline"], []):
        command = [PROGRAM, f"cargo:{name}@{version}", "--stat", *flags]
        output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        if output:
            title = re.match(r"\S+ (\d\S*) → ", output)
            return title[1] if title else None
    return None


def own_bumps() -> dict[str, Bump]:
    """The first 100 of bumpdiff's own dependencies that have an earlier release."""
    locked = re.findall(
        r'name = "(.*)"\nversion = "(.*)"\nsource', (ROOT / "Cargo.lock").read_text()
    )
    bumps: dict[str, Bump] = {}
    for name, version in locked:
        if earlier := release_before(name, version):
            bumps[name] = Bump(earlier, version)
        if len(bumps) == 100:
            break
    return bumps


def write_lockfile(file_name: str, versions: dict[str, str]) -> str:
    # Its folder counts as the project, so nothing else may be there.
    path = WORK / "lockfiles" / file_name
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        for name, version in versions.items():
            file.write(
                f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = "registry+"\n'
            )
    return str(path)


def lockfile() -> None:
    bumps = own_bumps()
    old = write_lockfile("old.lock", {name: bump.old for name, bump in bumps.items()})
    new = write_lockfile("new.lock", {name: bump.new for name, bump in bumps.items()})
    cost = measure([PROGRAM, "--lock", old, new, "--stat"], runs=3)
    figures = f"{cost.seconds:.2f} s and {cost.megabytes:.0f} MB"
    print(f"{len(bumps)} cached bumps are summarised in {figures}.\n")


def main() -> None:
    wanted = sys.argv[1:]
    for part in (peers, colour, extras, interface, lockfile):
        if not wanted or part.__name__ in wanted:
            part()


if __name__ == "__main__":
    main()
