"""What the benchmarks share: the program, real pairs, timing, and a pseudo-terminal."""

import fcntl
import json
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = str(ROOT / "target" / "release" / "bumpdiff")
WORK = ROOT / "target" / "benchmark"
SPECS = {
    "consul": "pypi:pulumi-consul 3.13.0a1743485707 3.13.0a1744182998",
    "gcp": "npm:@pulumi/gcp 6.5.0 6.10.0",
    "typescript": "npm:typescript 5.3.3 5.4.5",
    "django": "pypi:django 4.2.16 5.1.2",
    "azure": "pypi:pulumi-azure-native 2.68.0a1729176987 2.68.0a1729519840",
}

# For the tables that name them.
MORE_SPECS = {
    "express": "npm:express 4.18.2 4.19.2",
    "esbuild": "npm:esbuild 0.20.2 0.21.5",
    "immer": "npm:immer 9.0.21 10.1.1",
    "preact": "npm:preact 10.19.0 10.24.0",
    "lodash": "npm:lodash 4.17.20 4.17.21",
    "axios": "npm:axios 1.6.0 1.7.2",
    "requests": "pypi:requests 2.31.0 2.32.3",
    "consul-minor": "pypi:pulumi-consul 3.12.0a1709360320 3.13.0a1736832526",
    "nomad": "pypi:pulumi-nomad 2.6.0a1752905825 2.6.0a1753510487",
    "virtualenv": "pypi:virtualenv 20.26.2 20.26.3",
    "numpy": "pypi:numpy 1.26.4 2.1.2",
    "serde_derive": "cargo:serde_derive 1.0.171 1.0.172",
    "syn": "cargo:syn 1.0.109 2.0.79",
}

WORK.mkdir(parents=True, exist_ok=True)
for kind in ("CACHE", "STATE", "CONFIG"):
    os.environ[f"XDG_{kind}_HOME"] = str(WORK / kind.lower())
os.environ |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}


def archives(pair: str) -> list[str]:
    return fetched((SPECS | MORE_SPECS)[pair].split())


def fetched(spec: list[str]) -> list[str]:
    """Has bumpdiff fetch two versions, and finds their files in its cache."""
    output = subprocess.check_output([PROGRAM, *spec, "--stat", "--format", "json"])
    package = json.loads(output)["packages"][0]
    return [str(next((WORK / "cache").rglob(package[side]["source"]))) for side in ("old", "new")]


@dataclass
class Cost:
    seconds: float
    megabytes: float
    status: int
    errors: str


def run_once(command: list[str]) -> Cost:
    # GNU time reports the command's own peak; a child of this script would inherit this script's.
    report = WORK / "peak"
    timed = ["time", "-f", "%M", "-o", str(report), *command]
    began = time.perf_counter()
    done = subprocess.run(
        timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False
    )
    seconds = time.perf_counter() - began
    kibibytes = int(report.read_text().split()[-1])
    return Cost(seconds, kibibytes * 1024 / 1e6, done.returncode, done.stderr)


def measure(command: list[str], runs: int = 9, statuses: tuple[int, ...] = (0,)) -> Cost:
    """The median time and the highest peak. A command that takes seconds runs once."""
    first = run_once(command)
    if first.status not in statuses:
        raise SystemExit(f"{' '.join(command)} exited with {first.status}:\n{first.errors}")
    costs = [first]
    if first.seconds < 2:
        costs += [run_once(command) for _ in range(runs - 1)]
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.megabytes for cost in costs), first.status, first.errors)


def race(commands: list[list[str]], seconds: float = 4) -> list[float]:
    """The median time of each. They take turns, so that a slow spell of the machine hits all."""
    times: list[list[float]] = [[] for _ in commands]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for command, own in zip(commands, times, strict=True):
            began = time.perf_counter()
            status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
            own.append(time.perf_counter() - began)
            if status > 1:
                raise SystemExit(f"{' '.join(command)} exited with {status}")
    return [statistics.median(own) for own in times]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


class Terminal:
    """The interface on a 200 by 50 screen that answers the question about its background."""

    # Each frame ends by hiding the cursor.
    FRAME_END = b"\x1b[?25l"
    BACKGROUND_QUESTION = b"\x1b]11;?"

    def __init__(self, arguments: list[str]) -> None:
        self.outer, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [PROGRAM, *arguments],
            stdin=inner,
            stdout=inner,
            stderr=inner,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(inner)

    def read(self, patience: float) -> bytes:
        ready, _, _ = select.select([self.outer], [], [], patience)
        if not ready:
            return b""
        output = os.read(self.outer, 1 << 16)
        if self.BACKGROUND_QUESTION in output:
            os.write(self.outer, b"\x1b]11;rgb:00/00/00\x07")
        return output

    def wait_for(self, wanted: bytes) -> float:
        """Seconds from the start, or from the last key."""
        seen = b""
        while wanted not in seen:
            output = self.read(30)
            if not output:
                raise SystemExit(f"{wanted!r} never appeared")
            seen += output
        return time.perf_counter() - self.began

    def press(self, key: str) -> None:
        self.began = time.perf_counter()
        os.write(self.outer, key.encode())

    def settle(self, patience: float) -> None:
        while self.read(patience):
            pass

    def processor_ticks(self) -> int:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        user, system = fields[13:15]
        return int(user) + int(system)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.outer)
