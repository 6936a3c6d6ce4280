#!/usr/bin/env python3
"""Times hostile and huge inputs at a tenth of their size and at full size, under a cap of 2 GB of address space.

Usage: benches/bounds.py [WORD], after `cargo build --release`. Needs Linux and about 6 GB of disk.
"""

import io
import random
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from measuring import PROGRAM, WORK, measure, table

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
        return "".join(f"value_{line} = {index * line + (is_new and line == 3)}\n" for line in range(12)).encode()

    return zipped(is_new, ((f"{is_new}/{index % 100}/file_{index}.py", [text(index)]) for index in range(count)))


def shuffled(lines: int, is_new: bool) -> Path:
    return zipped(is_new, [("a.txt", [b"".join(b"value %d\n" % value for value in random.Random(is_new).choices(range(50), k=lines))])])


def one_line(size: int, is_new: bool) -> Path:
    half = b"".join(b"f(%07d)," % index for index in range(size // 22))
    return zipped(is_new, [("a.js", [half, b"new" if is_new else b"old", half])])


def deep(depth: int, is_new: bool) -> Path:
    return zipped(is_new, ((f"{'d/' * depth}{index}.py", [b"%d\n" % (index + is_new)]) for index in range(1000)))


def library(size: int, is_new: bool) -> Path:
    noise = random.Random(is_new).randbytes(MEGABYTE * 9 // 10) + bytes(MEGABYTE // 10)
    return zipped(is_new, [("lib.so", [b"\x7fELF\0\0\0\0", *[noise] * (size // MEGABYTE)])])


def tarball(size: int, is_new: bool) -> Path:
    path, noise = FOLDER / f"{is_new}.tgz", random.Random(0).randbytes(MEGABYTE)
    with tarfile.open(path, "w:gz", compresslevel=0) as archive:
        for index in range(size // MEGABYTE):
            content = noise[::-1] if is_new and index == 7 else noise
            header = tarfile.TarInfo(f"root/{index}.bin")
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return path


def bomb(size: int, is_new: bool) -> Path:
    return zipped(is_new, [("zeros", [bytes(MEGABYTE)] * (size // MEGABYTE if is_new else 1))])


CASES: list[tuple[str, Maker, int]] = [
    ("20,000 files, all moved and edited", moved, 20_000),
    ("200,000 shuffled lines of 50 values", shuffled, 200_000),
    ("A 50 MB line", one_line, 50 * MEGABYTE),
    ("1,000 paths, 1,000 folders deep", deep, 1000),
    ("A 900 MB wheel with a 1 GB library", library, 1000 * MEGABYTE),
    ("A 2 GB tarball", tarball, 2000 * MEGABYTE),
    ("A zip that unpacks to 2 GB of zeros", bomb, 2000 * MEGABYTE),
]


def main() -> None:
    rows = [["Input", "A tenth", "Full size"]]
    for name, make, size in (case for case in CASES if "".join(sys.argv[1:]) in case[0]):
        rows.append([name])
        for part in (size // 10, size):
            FOLDER.mkdir(exist_ok=True)
            command = ["prlimit", "--as=2000000000", PROGRAM, str(make(part, False)), str(make(part, True))]
            cost = measure(command, runs=3, statuses=(0, 2) if make is bomb else (0,))
            rows[-1].append(f"{'refused in ' if cost.status else ''}{cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
            shutil.rmtree(FOLDER)
    table(*rows)


if __name__ == "__main__":
    main()
