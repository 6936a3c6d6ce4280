#!/usr/bin/env python3
"""Takes the screenshots: runs the release build on published packages in a pseudo-terminal and draws its screen.

Needs `cargo build --release`, `pip install pyte pillow`, the DejaVu fonts, npm and cargo.
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
from dataclasses import dataclass
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parent / "target" / "release" / "bumpdiff"
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 24, 14
NAMED = {"red": "ff7b72", "green": "57d364", "brown": "e3b341", "blue": "6cb6ff", "magenta": "c49bff", "cyan": "56d4dd"}
ENTER, ESCAPE = "\r", "\x1b"


@dataclass
class Shot:
    name: str
    arguments: list[str]
    keys: list[str]
    columns: int = 150
    rows: int = 36
    is_light: bool = False


CONSUL = ["pypi:pulumi-consul", "3.13.0a1743485707", "3.13.0a1744182998"]
PINS = {
    "flask": ("2.2.5", "3.0.3"),
    "requests": ("2.31.0", "2.32.3"),
    "urllib3": ("1.26.18", "2.2.3"),
    "rich": ("13.6.0", "13.9.2"),
    "httpx": ("0.25.0", "0.27.2"),
    "pytest": ("7.4.4", "8.3.3"),
    "pyyaml": ("6.0.1", "6.0.2"),
    "blinker": ("", "1.8.2"),
    "six": ("1.16.0", ""),
}
SHOTS = [
    Shot("lockfile", ["--lock", "old.txt", "new.txt"], [], rows=22),
    Shot("diff", ["npm:express", "4.18.2", "4.19.2", "--file", "lib/response.js"], ["]", "]"]),
    Shot("overview", ["npm:axios", "1.6.0", "1.7.2"], [], rows=40),
    Shot("finding", ["cargo:serde_derive", "1.0.171", "1.0.172"], [], rows=28),
    Shot("fold", [*CONSUL, "--fold"], [], rows=28),
    Shot("long-lines", ["npm:axios", "1.7.1", "1.7.2", "--file", "dist/axios.min.js"], [], rows=28),
    Shot("light", ["pypi:django", "4.2.16", "5.1.2", "--file", "db/models/query.py:540"], ["/", "defaults", ENTER], is_light=True),
]


def capture(shot: Shot) -> pyte.Screen:
    screen = pyte.Screen(shot.columns, shot.rows)
    stream = pyte.ByteStream(screen)
    outer, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", shot.rows, shot.columns, 0, 0))

    def read_until_quiet(seconds: float) -> None:
        while select.select([outer], [], [], seconds)[0]:
            output = os.read(outer, 1 << 16)
            stream.feed(output)
            if b"\x1b]11;?" in output:
                os.write(outer, b"\x1b]11;rgb:%s\x1b\\" % (b"ff/ff/ff" if shot.is_light else b"0d/11/17"))

    with tempfile.TemporaryDirectory() as empty:
        for side, name in enumerate(("old.txt", "new.txt")):
            Path(empty, name).write_text("".join(f"{package}=={pin[side]}\n" for package, pin in PINS.items() if pin[side]))
        settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "XDG_STATE_HOME": empty, "XDG_CONFIG_HOME": empty}
        process = subprocess.Popen(
            [PROGRAM, *shot.arguments],
            stdin=inner,
            stdout=inner,
            stderr=inner,
            cwd=empty,
            env=os.environ | settings,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        read_until_quiet(2.0)
        for key in shot.keys:
            os.write(outer, key.encode())
            read_until_quiet(0.4)
        if process.poll() is not None:
            sys.exit(f"{shot.name}: bumpdiff ended early:\n" + "\n".join(screen.display).strip())
        process.terminate()
        process.wait()
    return screen


def draw(screen: pyte.Screen, is_light: bool) -> Image.Image:
    ink, paper = ("1f2328", "ffffff") if is_light else ("d1d7e0", "0d1117")
    plain, bold, symbols = (ImageFont.truetype(f"DejaVuSans{face}.ttf", FONT_SIZE) for face in ("Mono", "Mono-Bold", ""))
    missing = bytes(plain.getmask("\U0010ffff"))
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, f"#{paper}")
    canvas = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            front, back = (usual if own == "default" else NAMED.get(own, own) for own, usual in ((cell.fg, ink), (cell.bg, paper)))
            if cell.reverse:
                front, back = back, front
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            canvas.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), f"#{back}")
            font = symbols if bytes(plain.getmask(cell.data)) == missing else bold if cell.bold else plain
            canvas.text((x + CELL_WIDTH / 2, y), cell.data, f"#{front}", font, anchor="ma")
    return image


def main() -> None:
    for shot in SHOTS:
        if shot.name in sys.argv[1:] or len(sys.argv) == 1:
            draw(capture(shot), shot.is_light).save(HERE / f"{shot.name}.png", optimize=True)
            print(f"{shot.name}.png")


if __name__ == "__main__":
    main()
