"""What GitHub's runner gives a step, and takes from it."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

WORKSPACE = Path(os.environ["GITHUB_WORKSPACE"])
TEMP = Path(os.environ["RUNNER_TEMP"])
# action.yml restores and saves this folder.
KEPT = TEMP / "bumpdiff-kept"
SERVER = os.environ["GITHUB_SERVER_URL"]
RUN = f"{SERVER}/{os.environ['GITHUB_REPOSITORY']}/actions/runs/{os.environ['GITHUB_RUN_ID']}"
EVENT: dict[str, Any] = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
# Taken out of the environment, so that no child gets it.
TOKEN = os.environ.pop("INPUT_TOKEN", "")


class StepError(Exception):
    """Its text says what the workflow's author can do about it."""


def setting(name: str, *choices: str) -> str:
    value = os.environ.get("INPUT_" + name.upper().replace("-", "_"), "")
    if choices and value not in choices:
        raise StepError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text + "\n")


def log(text: str) -> None:
    """The runner obeys commands that it finds in the log, and this text may quote a package."""
    resume = secrets.token_hex()
    print(f"::stop-commands::{resume}\n{text}\n::{resume}::", flush=True)
