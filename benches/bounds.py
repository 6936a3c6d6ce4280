#!/usr/bin/env python3
"""Times hostile and huge inputs at a tenth and at full size, within 2 GB of address space.

Usage: benches/bounds.py [WORD], after `cargo build --release`. Needs Linux and about 6 GB of disk.
"""

import io
import random
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from measuring import PROGRAM, WORK, measure, print_table

FOLDER = WORK / "bounds"
MEGABYTE = 1_000_000

# Takes the size, and whether it is the new side.
Maker = Callable[[int, bool], Path]


def zipped(is_new: bool, files: Iterable[tuple[str, Iterable[bytes]]]) -> Path:
    path = FOLDER / f"{is_new}.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in files:
            with archive.open(name, "w", force_zip64=True) as member:
                member.writelines(chunks)
    return path


def moved(count: int, is_new: bool) -> Path:
    def text(index: int) -> bytes:
        values = [index * line for line in range(12)]
        if is_new:
            values[3] += 1
        return b"".join(b"value_%d = %d\n" % numbered for numbered in enumerate(values))

    files = ((f"{is_new}/{index % 100}/file_{index}.py", [text(index)]) for index in range(count))
    return zipped(is_new, files)


def shuffled(lines: int, is_new: bool) -> Path:
    values = random.Random(is_new).choices(range(50), k=lines)
    return zipped(is_new, [("a.txt", [b"".join(b"value %d\n" % value for value in values)])])


def one_line(size: int, is_new: bool) -> Path:
    half = b"".join(b"f(%07d)," % index for index in range(size // 22))
    return zipped(is_new, [("a.js", [half, b"new" if is_new else b"old", half])])


def deep(depth: int, is_new: bool) -> Path:
    folder = "d/" * depth
    files = ((f"{folder}{index}.py", [b"%d\n" % (index + is_new)]) for index in range(1000))
    return zipped(is_new, files)


def library(size: int, is_new: bool) -> Path:
    noise = random.Random(is_new).randbytes(MEGABYTE * 9 // 10) + bytes(MEGABYTE // 10)
    return zipped(is_new, [("lib.so", [b"\x7fELF\0\0\0\0", *[noise] * (size // MEGABYTE)])])


def tarball(size: int, is_new: bool) -> Path:
    path = FOLDER / f"{is_new}.tgz"
    noise = random.Random(0).randbytes(MEGABYTE)
    with tarfile.open(path, "w:gz", compresslevel=0) as archive:
        for index in range(size // MEGABYTE):
            content = noise[::-1] if is_new and index == 7 else noise
            header = tarfile.TarInfo(f"root/{index}.bin")
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return path


def bomb(size: int, is_new: bool) -> Path:
    return zipped(is_new, [("zeros", [bytes(MEGABYTE)] * (size // MEGABYTE if is_new else 1))])


@dataclass
class Case:
    name: str
    make: Maker
    full_size: int
    statuses: tuple[int, ...] = (0,)


CASES = [
    Case("20,000 files, all moved and edited", moved, 20_000),
    Case("200,000 shuffled lines of 50 values", shuffled, 200_000),
    Case("A 50 MB line", one_line, 50 * MEGABYTE),
    Case("1,000 paths, 1,000 folders deep", deep, 1000),
    Case("A 900 MB wheel with a 1 GB library", library, 1000 * MEGABYTE),
    Case("A 2 GB tarball", tarball, 2000 * MEGABYTE),
    Case("A zip that unpacks to 2 GB of zeros", bomb, 2000 * MEGABYTE, statuses=(0, 2)),
]


def outcome(case: Case, size: int) -> str:
    FOLDER.mkdir(exist_ok=True)
    paths = [str(case.make(size, is_new)) for is_new in (False, True)]
    cost = measure(["prlimit", "--as=2000000000", PROGRAM, *paths], runs=3, statuses=case.statuses)
    shutil.rmtree(FOLDER)
    verdict = "refused in " if cost.status else ""
    return f"{verdict}{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


def main() -> None:
    word = "".join(sys.argv[1:])
    rows = [
        [case.name, outcome(case, case.full_size // 10), outcome(case, case.full_size)]
        for case in CASES
        if word in case.name
    ]
    print_table(["Input", "A tenth", "Full size"], rows)


if __name__ == "__main__":
    main()
