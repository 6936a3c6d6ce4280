#!/usr/bin/env python3
"""Measures what is left to read of minified files, for the tables of docs/performance.md.

Usage: benches/minified.py, after `cargo build --release`. Needs bun on the PATH, and `script`.
"""

import re
import shlex
import subprocess
from typing import NamedTuple

from measuring import PROGRAM, fetched, print_table


class Bundle(NamedTuple):
    package: str
    old: str
    new: str
    path: str


class Amount(NamedTuple):
    lines: int
    characters: int


BUNDLES = [
    Bundle("lodash", "4.17.20", "4.17.21", "lodash.min.js"),
    Bundle("preact", "10.19.0", "10.24.0", "dist/preact.module.js"),
    Bundle("axios", "1.6.0", "1.7.2", "dist/axios.min.js"),
    Bundle("alpinejs", "3.13.5", "3.14.1", "dist/cdn.min.js"),
    Bundle("dayjs", "1.11.7", "1.11.13", "dayjs.min.js"),
    Bundle("htmx.org", "1.9.10", "1.9.12", "dist/htmx.min.js"),
    Bundle("jquery", "3.6.4", "3.7.1", "dist/jquery.min.js"),
    Bundle("mobx", "6.12.3", "6.12.4", "dist/mobx.umd.production.min.js"),
    Bundle("moment", "2.29.3", "2.29.4", "min/moment.min.js"),
    Bundle("react-dom", "18.2.0", "18.3.1", "cjs/react-dom.production.min.js"),
    Bundle("redux", "5.0.0", "5.0.1", "dist/redux.browser.mjs"),
    Bundle("underscore", "1.13.6", "1.13.7", "underscore-umd-min.js"),
]
# The layout was settled without these.
HELD_OUT = [
    Bundle("bootstrap", "5.3.2", "5.3.3", "dist/js/bootstrap.min.js"),
    Bundle("chart.js", "4.4.1", "4.4.3", "dist/chart.umd.js"),
    Bundle("dompurify", "3.0.8", "3.1.0", "dist/purify.min.js"),
    Bundle("handlebars", "4.7.7", "4.7.8", "dist/handlebars.min.js"),
    Bundle("immutable", "4.3.4", "4.3.6", "dist/immutable.min.js"),
    Bundle("katex", "0.16.9", "0.16.10", "dist/katex.min.js"),
    Bundle("leaflet", "1.9.3", "1.9.4", "dist/leaflet.js"),
    Bundle("marked", "12.0.0", "12.0.2", "marked.min.js"),
    Bundle("ramda", "0.29.1", "0.30.0", "dist/ramda.min.js"),
    Bundle("socket.io-client", "4.7.2", "4.7.5", "dist/socket.io.min.js"),
    Bundle("sweetalert2", "11.10.5", "11.10.8", "dist/sweetalert2.min.js"),
    Bundle("vue", "3.4.21", "3.4.27", "dist/vue.global.prod.js"),
]
ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;]*[mK]")


def amount(changed_lines: list[str]) -> Amount:
    """White space is not counted, since each program has its own."""
    return Amount(len(changed_lines), sum(len("".join(line.split())) for line in changed_lines))


def own_amount(archives: list[str], path: str) -> Amount:
    command = [PROGRAM, *archives, "--file", path, "--readable"]
    output = subprocess.check_output(command, text=True)
    return amount(re.findall(r"^[+-](.*)", output, re.MULTILINE))


def bun_amount(archives: list[str], path: str) -> Amount:
    """It formats only on a terminal."""
    command = "stty cols 2000; " + shlex.join(["bun", "pm", "diff", *archives, path])
    output = subprocess.check_output(
        ["script", "-qec", command, "/dev/null"], stdin=subprocess.DEVNULL, text=True
    )
    return amount(re.findall(r"^[ \d:]*│[+-](.*)", ESCAPE_SEQUENCE.sub("", output), re.MULTILINE))


def row(bundle: Bundle) -> list[str]:
    archives = fetched([f"npm:{bundle.package}", bundle.old, bundle.new])
    own = own_amount(archives, bundle.path)
    bun = bun_amount(archives, bundle.path)
    figures = (own.lines, bun.lines, own.characters, bun.characters)
    name = f"{bundle.package} {bundle.old} → {bundle.new}"
    return [name, f"`{bundle.path}`", *(f"{figure:,}" for figure in figures)]


def main() -> None:
    heading = ["Pair", "File", "Changed lines", "bun's", "Their characters", "bun's"]
    for bundles in (BUNDLES, HELD_OUT):
        print_table(heading, [row(bundle) for bundle in bundles])


if __name__ == "__main__":
    main()
