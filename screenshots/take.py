#!/usr/bin/env python3
"""Takes the screenshots: runs bumpdiff on published packages in a pseudo-terminal, and draws it.

Needs `cargo build --release`, `pip install pyte pillow`, the DejaVu fonts, npm, cargo and Chromium.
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
FONT_SIZE = 20
CELL_WIDTH = 12
CELL_HEIGHT = 24
MARGIN = 14
NAMED_COLOURS = {
    "red": "ff7b72",
    "green": "57d364",
    "brown": "e3b341",
    "blue": "6cb6ff",
    "magenta": "c49bff",
    "cyan": "56d4dd",
}
ENTER = "\r"
ESCAPE = "\x1b"
BACKGROUND_QUESTION = b"\x1b]11;?"


@dataclass
class Shot:
    name: str
    arguments: list[str]
    keys: list[str]
    columns: int = 156
    rows: int = 36
    is_light: bool = False


CONSUL = ["pypi:pulumi-consul", "3.13.0a1743485707", "3.13.0a1744182998"]
LODASH = ["npm:lodash", "4.17.20", "4.17.21", "--file", "lodash.min.js"]
# The old and the new version, or none.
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
    Shot("queue", ["--lock", "old.txt", "new.txt"], [], rows=36),
    Shot("lockfile", ["--lock", "old.txt", "new.txt"], ["\t"], rows=22),
    Shot("diff", ["npm:express", "4.18.2", "4.19.2", "--file", "lib/response.js"], ["]", "]"]),
    Shot("overview", ["npm:axios", "1.6.0", "1.7.2"], [], rows=40),
    Shot("finding", ["cargo:serde_derive", "1.0.171", "1.0.172"], [], rows=28),
    Shot("fold", [*CONSUL, "--fold"], [], rows=28),
    Shot("minified-raw", [*LODASH, "--raw"], ["t"], rows=16),
    Shot("minified", LODASH, ["t", "/", "Dt.test", ENTER, ESCAPE], rows=18),
    Shot(
        "light",
        ["pypi:django", "4.2.16", "5.1.2", "--file", "db/models/query.py:540"],
        ["/", "defaults", ENTER],
        is_light=True,
    ),
]


def write_lockfiles(folder: str) -> None:
    for side, name in enumerate(("old.txt", "new.txt")):
        lines = [f"{package}=={pin[side]}\n" for package, pin in PINS.items() if pin[side]]
        Path(folder, name).write_text("".join(lines))


def start(arguments: list[str], terminal: int, folder: str) -> subprocess.Popen[bytes]:
    """The user's own marks and configuration stay out of the picture."""
    settings = {
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "XDG_STATE_HOME": folder,
        "XDG_CONFIG_HOME": folder,
    }
    return subprocess.Popen(
        [PROGRAM, *arguments],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        cwd=folder,
        env=os.environ | settings,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )


def capture(shot: Shot) -> pyte.Screen:
    screen = pyte.Screen(shot.columns, shot.rows)
    stream = pyte.ByteStream(screen)
    outer, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", shot.rows, shot.columns, 0, 0))

    def read_until_quiet(seconds: float) -> None:
        while select.select([outer], [], [], seconds)[0]:
            output = os.read(outer, 1 << 16)
            stream.feed(output)
            if BACKGROUND_QUESTION in output:
                background = b"ff/ff/ff" if shot.is_light else b"0d/11/17"
                os.write(outer, b"\x1b]11;rgb:%s\x1b\\" % background)

    with tempfile.TemporaryDirectory() as folder:
        write_lockfiles(folder)
        process = start(shot.arguments, inner, folder)
        read_until_quiet(2.0)
        for key in shot.keys:
            os.write(outer, key.encode())
            read_until_quiet(0.4)
        if process.poll() is not None:
            sys.exit(f"{shot.name}: bumpdiff ended early:\n" + "\n".join(screen.display).strip())
        process.terminate()
        process.wait()
    return screen


class Fonts:
    def __init__(self) -> None:
        self.plain = ImageFont.truetype("DejaVuSansMono.ttf", FONT_SIZE)
        self.bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", FONT_SIZE)
        self.symbols = ImageFont.truetype("DejaVuSans.ttf", FONT_SIZE)
        # What the plain font draws for a character that it lacks.
        self.missing = self.glyph("\U0010ffff")

    def glyph(self, text: str) -> bytes:
        return bytes(self.plain.getmask(text))

    def of(self, cell: pyte.screens.Char) -> ImageFont.FreeTypeFont:
        if self.glyph(cell.data) == self.missing:
            return self.symbols
        return self.bold if cell.bold else self.plain


def colour(name: str, default: str) -> str:
    """pyte gives a colour as a name or in hexadecimal."""
    return default if name == "default" else NAMED_COLOURS.get(name, name)


def draw(screen: pyte.Screen, is_light: bool) -> Image.Image:
    ink = "1f2328" if is_light else "d1d7e0"
    paper = "ffffff" if is_light else "0d1117"
    fonts = Fonts()
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, f"#{paper}")
    canvas = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            front = colour(cell.fg, ink)
            back = colour(cell.bg, paper)
            if cell.reverse:
                front, back = back, front
            x = MARGIN + column * CELL_WIDTH
            y = MARGIN + row * CELL_HEIGHT
            canvas.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), f"#{back}")
            canvas.text(
                (x + CELL_WIDTH / 2, y), cell.data, f"#{front}", fonts.of(cell), anchor="ma"
            )
    return image


def take_page() -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        arguments = ["npm:express", "4.18.2", "4.21.1", "--format", "html"]
        settings = os.environ | {"XDG_STATE_HOME": folder}
        page.write_bytes(subprocess.check_output([PROGRAM, *arguments], env=settings))
        flags = ["--headless", "--hide-scrollbars", "--disable-background-networking"]
        flags += [f"--user-data-dir={folder}", "--window-size=1500,1000"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = ["chromium", *flags, f"--screenshot={HERE / 'page.png'}", page.as_uri()]
        subprocess.run(command, check=True, capture_output=True)
    print("page.png")


def main() -> None:
    wanted = sys.argv[1:]
    for shot in SHOTS:
        if not wanted or shot.name in wanted:
            draw(capture(shot), shot.is_light).save(HERE / f"{shot.name}.png", optimize=True)
            print(f"{shot.name}.png")
    if not wanted or "page" in wanted:
        take_page()


if __name__ == "__main__":
    main()
