"""Runs the action's step in a checkout that is made as GitHub makes it, against a loopback server.

Usage: BUMPDIFF=target/debug/bumpdiff python3 packaging/test_action.py
"""

import hashlib
import io
import json
import os
import re
import subprocess
import tarfile
import tempfile
import threading
import tomllib
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ["BUMPDIFF"]).resolve()
MARK = "<!-- bumpdiff -->\n"
# It would run, or end the job's log, if it reached a shell or the runner as a command.
HOSTILE = "$(touch ran)`touch ran`##[error]"


def wheel(version: str, files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    metadata = {f"demo-{version}.dist-info/METADATA": f"Name: demo\nVersion: {version}\n"}
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in (files | metadata).items():
            archive.writestr(name, text)
    return packed.getvalue()


class Server(ThreadingHTTPServer):
    """GitHub's comments and releases, and a Python index."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.comments: list[dict[str, Any]] = []
        self.may_write = True
        wheels = {
            "demo-1.0-py3-none-any.whl": wheel("1.0", {"demo.py": "a = 1\n"}),
            "demo-1.1-py3-none-any.whl": wheel("1.1", {f"{HOSTILE}.pth": "import os\n"}),
        }
        self.files = {f"/{name}": body for name, body in wheels.items()}
        self.files["/simple/demo/"] = "".join(f'<a href="/{it}">a</a>' for it in wheels).encode()


class Handler(BaseHTTPRequestHandler):
    server: Server

    def answer(self, status: int, body: bytes = b"{}") -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        if self.path.startswith("/repos/a/app/issues/7/comments?"):
            start = 100 * (int(self.path.split("&page=")[1]) - 1)
            self.answer(200, json.dumps(self.server.comments[start : start + 100]).encode())
        elif self.path in self.server.files:
            self.answer(200, self.server.files[self.path])
        else:
            self.answer(404)

    def do_POST(self) -> None:
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        comments = self.server.comments
        if not self.server.may_write or self.headers["Authorization"] != "Bearer secret":
            return self.answer(403)
        if self.command == "POST":
            comments.append({"id": len(comments), "user": {"type": "Bot"}} | sent)
        else:
            comments[int(self.path.removeprefix("/repos/a/app/issues/comments/"))] |= sent
        return self.answer(200)

    do_PATCH = do_POST

    def log_message(self, *_: object) -> None:
        pass


class Action(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.server = self.enterContext(Server())
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.addCleanup(self.server.shutdown)
        self.variables = os.environ | {
            "PIP_INDEX_URL": f"{self.server.address}/simple",
            "NO_PROXY": "127.0.0.1",
            "XDG_CONFIG_HOME": str(self.folder / "home"),
            "XDG_STATE_HOME": str(self.folder / "home"),
            "XDG_CACHE_HOME": str(self.folder / "home"),
        }
        self.event: dict[str, Any] = {}
        self.shell("""
            git init -qb main origin; cd origin
            git config user.name Ada; git config user.email ada@example.invalid
            git config uploadpack.allowAnySHA1InWant true
            echo demo==1.0 > requirements.txt; git add .; git commit -qm start
            git branch pull; touch later; git add .; git commit -qm later; git switch -q pull""")
        self.push("echo demo==1.1 > requirements.txt")

    def shell(self, script: str) -> str:
        command = ["bash", "-ec", script]
        ran = subprocess.run(command, cwd=self.folder, env=self.variables, capture_output=True)
        self.assertEqual(ran.returncode, 0, ran.stderr)
        return ran.stdout.decode().strip()

    def push(self, change: str) -> None:
        self.shell(f"""
            cd origin; {change}; git add .; git commit -qm change
            git switch -qC merge main; git merge -q --no-ff --no-edit pull; git switch -q pull""")

    def approve(self) -> None:
        self.push(f"'{PROGRAM}' --lock --base main --approve read")

    def run_step(self, checked_out: str = "merge", **inputs: str) -> int:
        self.shell(f"""
            rm -rf work; mkdir -p temp; git init -q work; cd work; : > ../summary; : > ../output
            git remote add origin "file://$PWD/../origin"
            git fetch -q --depth=1 origin {checked_out}; git checkout -q --detach FETCH_HEAD""")
        base, head = self.shell("git -C origin rev-parse main pull").split()
        pull = {"number": 7, "title": HOSTILE, "base": {"sha": base}, "head": {"sha": head}}
        (self.folder / "event").write_text(json.dumps(self.event or {"pull_request": pull}))
        action = (ROOT / "action.yml").read_text()
        defaults = re.findall(r"^  (\S+):\n.*\n    default: '?(.*?)'?$", action, re.MULTILINE)
        given = {name.replace("-", "_"): value for name, value in defaults}
        given |= {"token": "secret", "program": str(PROGRAM)} | inputs
        variables = {f"INPUT_{name.upper()}": value for name, value in given.items()} | {
            "ACTION_REPOSITORY": "a/bumpdiff",
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": self.server.address,
            "GITHUB_SERVER_URL": self.server.address,
            "GITHUB_REPOSITORY": "a/app",
            "GITHUB_RUN_ID": "5",
            "GITHUB_EVENT_PATH": str(self.folder / "event"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_WORKSPACE": str(self.folder / "work"),
            "RUNNER_TEMP": str(self.folder / "temp"),
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "X64",
        }
        (script,) = re.findall(r"run: (.*)", action)
        ran = subprocess.run(
            ["bash", "-ec", script],
            cwd=self.folder / "temp",
            env=self.variables | variables,
            capture_output=True,
            text=True,
        )
        self.assertEqual(ran.stderr, "")
        self.log = ran.stdout
        self.summary = (self.folder / "summary").read_text()
        self.output = (self.folder / "output").read_text()
        return ran.returncode

    def test_it_fails_until_the_upgrade_is_approved_and_keeps_one_comment(self) -> None:
        self.assertEqual(self.run_step(sarif="found.sarif"), 1)
        self.assertIn("Runs code at install", self.summary)
        self.assertEqual(self.server.comments[0]["body"] + "\n", MARK + self.summary)
        self.assertIn(".pth", (self.folder / "temp/bumpdiff.html").read_text())
        self.assertIn("install-hook", (self.folder / "work/found.sarif").read_text())
        self.assertRegex(self.output, r"page=.*bumpdiff.html\ncache=grown\n")
        self.assertIn("/a/app/actions/runs/5", self.summary)
        self.assertNotIn("The gate passes", self.summary)
        self.approve()
        self.assertEqual(self.run_step(), 0)
        self.assertIn("The gate passes", self.summary)
        self.assertEqual([it["body"] + "\n" for it in self.server.comments], [MARK + self.summary])
        self.assertNotIn("cache", self.output)
        self.assertEqual(self.run_step(approvals_from="base"), 1)

    def test_a_checkout_of_the_head_is_measured_from_the_merge_base(self) -> None:
        self.assertEqual(self.run_step("pull"), 1)
        self.assertIn("demo", self.summary)

    def test_a_pushed_branch_is_measured_whole_and_the_default_one_from_its_last_push(self) -> None:
        self.push("touch unrelated")
        last = self.shell("git -C origin rev-parse pull~")
        for branch, before, status in [
            ("pull", "0" * 40, 1),
            ("pull", last, 1),
            ("main", last, 0),
            ("main", "0" * 40, 2),
        ]:
            self.event = {"ref": f"refs/heads/{branch}", "before": before}
            self.event["repository"] = {"default_branch": "main"}
            self.assertEqual(self.run_step("pull"), status, self.log)

    def test_a_checkout_of_the_base_is_an_error_and_no_pass(self) -> None:
        self.assertEqual(self.run_step("main"), 2)
        self.assertIn("not of this pull request", self.log)

    def test_a_fork_gets_no_comment_and_none_of_its_text_runs(self) -> None:
        self.server.may_write = False
        self.push('echo \'open("ran", "w")\' | tee json.py base.py sitecustomize.py')
        self.assertEqual(self.run_step(fail_on="high"), 1)
        self.assertIn("No comment was written", self.log)
        self.assertIn(HOSTILE, self.log)
        self.assertEqual(re.sub(r"(?s)::stop-commands::(\w+)\n.*?::\1::\n", "", self.log), "")
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_it_finds_its_comment_among_many_and_leaves_an_imitation_alone(self) -> None:
        person = {"type": "User", "login": "eve"}
        self.server.comments += [{"id": it, "user": person, "body": MARK} for it in range(100)]
        for _ in range(2):
            self.run_step()
        self.assertEqual(
            [it["body"] == MARK for it in self.server.comments], [True] * 100 + [False]
        )

    def test_no_change_starts_no_comment_and_an_error_replaces_a_pass(self) -> None:
        self.push("echo demo==1.0 > requirements.txt")
        self.assertEqual((self.run_step(), self.server.comments), (0, []))
        self.push("echo demo==9.9 > requirements.txt")
        self.assertEqual(self.run_step(), 2)
        self.assertIn("could not complete", self.server.comments[0]["body"])

    def test_a_mistyped_input_and_a_linked_file_of_approvals_are_errors(self) -> None:
        self.assertEqual(self.run_step(require_approval="atention"), 2)
        self.push("ln -s ../event bumpdiff-approvals.toml")
        self.assertEqual(self.run_step(), 2)
        self.assertIn("is a link", self.log)

    def test_it_takes_its_own_release_only_with_the_published_hash(self) -> None:
        script = f"#!/bin/sh\nenv > ../seen; exec '{PROGRAM}' \"$@\"".encode()
        member = tarfile.TarInfo("bumpdiff")
        member.size = len(script)
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            archive.addfile(member, io.BytesIO(script))
        version = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
        path = f"/a/bumpdiff/releases/download/v{version}/bumpdiff-x86_64-unknown-linux-musl.tar.gz"
        self.server.files[path] = packed.getvalue()
        for digest, status in [("0", 2), (hashlib.sha256(packed.getvalue()).hexdigest(), 1)]:
            self.server.files[f"{path}.sha256"] = f"{digest}  a\n".encode()
            self.assertEqual(self.run_step(program=""), status)
        self.assertNotIn("=secret", (self.folder / "seen").read_text())


if __name__ == "__main__":
    unittest.main()
