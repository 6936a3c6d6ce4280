#!/usr/bin/env python3
"""Times bumpdiff and its peers in one run, and prints the tables of docs/performance.md.

Usage: benches/speed.py [peers] [extras] [interface] [lockfile], after `cargo build --release`.
Needs Linux, GNU time, git, unzip, npm and cargo. delta and diffoscope are timed if they are installed.
"""

import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time

from measuring import PROGRAM, ROOT, SPECS, WORK, Terminal, archives, measure, run_once, table

UNPACK_AND_DIFF = """
cd "$(mktemp -d -p "$0")"; mkdir old new
unpack() { case $1 in *.whl) unzip -q "$1" -d $2;; *) tar xf "$1" -C $2;; esac; }
unpack "$1" old; unpack "$2" new; git diff --no-index old new"""
KEYWORD_COLOUR = b"38;2;255;157;149"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def peers() -> None:
    def peer(command: list[str], own: float) -> str:
        (WORK / "unpacked").mkdir(exist_ok=True)
        seconds = measure(command, runs=3, statuses=(0, 1)).seconds
        shutil.rmtree(WORK / "unpacked")
        return f"{seconds:.2f} s ({seconds / own:.1f}×)"

    rows = [["Pair", "Plain", "Peak", "unpack + `git diff`", "`-y --color always`", "Peak", "that + `delta -s`", "Other"]]
    for pair in SPECS:
        old, new = archives(pair)
        plain, coloured = measure([PROGRAM, old, new]), measure([PROGRAM, old, new, "-y", "--color", "always"], runs=3)
        git, delta = (["bash", "-c", UNPACK_AND_DIFF + rest, str(WORK / "unpacked"), old, new] for rest in ("", " | delta -s --width 160"))
        other = ""
        if old.endswith(".tgz"):
            other = "`npm diff` " + peer(["npm", "diff", f"--diff={old}", f"--diff={new}"], plain.seconds)
        elif pair == "consul" and shutil.which("diffoscope"):
            other = "diffoscope " + peer(["diffoscope", old, new], plain.seconds)
        row = [pair, milliseconds(plain.seconds), f"{plain.megabytes:.0f} MB", peer(git, plain.seconds)]
        row += [milliseconds(coloured.seconds), f"{coloured.megabytes:.0f} MB"]
        rows.append([*row, peer(delta, coloured.seconds) if shutil.which("delta") else "", other])
    table(*rows)


def first_page(command: list[str]) -> float:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        for _ in range(100):
            process.stdout.readline()
        return time.perf_counter() - began


def extras() -> None:
    rows = [["Pair", "Plain", "of which findings", "`--fold`", "By name, cached", "First 100 coloured lines"]]
    for pair, spec in SPECS.items():
        paths = archives(pair)
        timings = [run_once(["env", "BUMPDIFF_TIMINGS=1", PROGRAM, *paths]).errors for _ in range(9)]
        findings = statistics.median(int(re.findall(r"\d+", timing)[0]) for timing in timings) / 1e6
        plain, folded, by_name = (measure([PROGRAM, *rest]).seconds for rest in (paths, [*paths, "--fold"], spec.split()))
        page = statistics.median(first_page([PROGRAM, *paths, "-y", "--color", "always"]) for _ in range(5))
        rows.append([pair, *map(milliseconds, (plain, findings, folded, by_name, page))])
    table(*rows)


def interface() -> None:
    def first_frame(arguments: list[str]) -> float:
        terminal = Terminal(arguments)
        seconds = terminal.wait_for(b"quit")
        terminal.close()
        return seconds

    rows = [["Pair", "First frame", "Key to frame, median", "99th percentile", "Clock ticks in 2 idle seconds"]]
    starts = [(pair, archives(pair)) for pair in SPECS]
    deep = [*archives("typescript"), "--file", "lib/typescript.js:150000"]
    for name, arguments in [*starts, ("typescript, line 150,000", deep)]:
        first = statistics.median(first_frame(arguments) for _ in range(5))
        terminal, keys, delays = Terminal(arguments), random.Random(1), []
        terminal.settle(1.0)
        for key in keys.choices(["j", "k", "\x04", "\x06", "]", "[", "s", "w", "+", "-"], [30, 8, 10, 10, 20, 4, 1, 1, 1, 1], k=400):
            terminal.press(key)
            delays.append(terminal.wait_for(Terminal.FRAME_END))
            terminal.settle(0.02)
        terminal.settle(0.5)
        before = terminal.processor_ticks()
        time.sleep(2)
        idle = terminal.processor_ticks() - before
        terminal.close()
        rows.append([name, *map(milliseconds, (first, statistics.median(delays), statistics.quantiles(delays, n=100)[98])), str(idle)])
    table(*rows)

    terminal = Terminal(deep)
    text, colour = terminal.wait_for(b"150000"), terminal.wait_for(KEYWORD_COLOUR)
    terminal.close()
    print(f"At line 150,000, colour follows the text after {milliseconds(colour - text)}.\n")


def lockfile() -> None:
    """Takes the first 100 of bumpdiff's own dependencies that have an earlier release, and goes back to that."""
    locked = re.findall(r'name = "(.*)"\nversion = "(.*)"\nsource', (ROOT / "Cargo.lock").read_text())
    bumps: dict[str, tuple[str, str]] = {}
    for name, version in locked:
        command = [PROGRAM, f"cargo:{name}@{version}", "--stat"]
        attempts = (subprocess.run([*command, *flag], capture_output=True, text=True).stdout for flag in (["--offline"], []))
        if title := re.match(r"\S+ (\d\S*) → ", next(filter(None, attempts), "")):
            bumps[name] = (title[1], version)
        if len(bumps) == 100:
            break
    paths = [WORK / "old.lock", WORK / "new.lock"]
    for side, path in enumerate(paths):
        path.write_text("".join(f'[[package]]\nname = "{name}"\nversion = "{pair[side]}"\nsource = "registry+"\n' for name, pair in bumps.items()))
    cost = measure([PROGRAM, "--lock", *map(os.fspath, paths), "--stat"], runs=3)
    print(f"{len(bumps)} cached bumps are summarised in {cost.seconds:.2f} s and {cost.megabytes:.0f} MB.\n")


if __name__ == "__main__":
    for part in (peers, extras, interface, lockfile):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
