"""The step that action.yml runs. It exits as bumpdiff does: 1 through the gate, 2 for an error."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import base
import comment
import program
from runner import EVENT, KEPT, RUN, TEMP, WORKSPACE, StepError, append, log, setting

FAILED = 2
INCOMPLETE = "**bumpdiff could not complete this review.** The job's log says why.\n"
COMMENT_RIGHTS = "That needs pull-requests: write, which a fork's pull request never has."


def approvals(commit: str) -> str:
    name = setting("approvals")
    if setting("approvals-from", "pull-request", "base") == "pull-request":
        if (WORKSPACE / name).resolve() != WORKSPACE.resolve() / name:
            raise StepError(f"{name} is a link, which could lead to any file of the runner")
        return name
    merged = TEMP / "bumpdiff-approvals.toml"
    merged.unlink(missing_ok=True)
    if base.git("ls-tree", commit, "--", name):
        merged.write_text(base.git("show", f"{commit}:{name}"), encoding="utf-8")
    return str(merged)


def gate() -> list[str]:
    scope = setting("require-approval", "attention", "all", "none")
    severity = setting("fail-on", "", "low", "medium", "high")
    flags = [] if scope == "none" else [f"--require-approval={scope}"]
    return [*flags, f"--fail-on={severity}"] if severity else flags


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    variables = os.environ | {"XDG_CACHE_HOME": str(KEPT)}
    return subprocess.run(
        command, cwd=WORKSPACE, env=variables, capture_output=True, encoding="utf-8"
    )


def write(command: list[str], path: Path) -> None:
    """An incomplete review is still written. The gate's own run has told of that."""
    ran = run(command)
    if not ran.stdout:
        raise StepError(f"{path.name} was not written: {ran.stderr}")
    path.write_text(ran.stdout, encoding="utf-8")


def publish(text: str, has_news: bool) -> None:
    append("GITHUB_STEP_SUMMARY", text)
    if setting("comment") != "true" or "pull_request" not in EVENT:
        return
    try:
        comment.update(EVENT["pull_request"]["number"], text, has_news)
    except OSError as error:
        log(f"No comment was written ({error}). {COMMENT_RIGHTS}")


def closing(status: int) -> str:
    sentences = ["**The gate passes.**"] if status == 0 and gate() else []
    if setting("artifact"):
        sentences.append(f"The code of these packages is in a page that [the run]({RUN}) attaches.")
    return "\n" + " ".join(sentences)


def review() -> int:
    commit = base.find()
    command = [str(program.find()), "--lock", f"--base={commit}"]
    command += [f"--approvals={approvals(commit)}", *shlex.split(setting("arguments"))]
    ran = run([*command, *gate(), "--format=markdown", "--attention"])
    log(ran.stderr)
    is_complete = ran.returncode in (0, 1)
    # A report has a heading, and "no differences" has none.
    has_changes = ran.stdout.startswith("#")
    text = ran.stdout + closing(ran.returncode) if has_changes else ran.stdout
    publish(text if is_complete else f"{INCOMPLETE}\n{text}", has_changes or not is_complete)
    if has_changes and setting("artifact"):
        page = TEMP / "bumpdiff.html"
        write([*command, "--format=html", "--attention"], page)
        append("GITHUB_OUTPUT", f"page={page}")
    if ran.stdout and setting("sarif"):
        write([*command, "--format=sarif"], WORKSPACE / setting("sarif"))
    return ran.returncode if is_complete else FAILED


def main() -> int:
    kept_before = set(KEPT.rglob("*"))
    try:
        return review()
    except (StepError, OSError, ValueError, subprocess.CalledProcessError) as error:
        log(f"bumpdiff: {error}")
        publish(INCOMPLETE, has_news=True)
        return FAILED
    finally:
        if any(not path.name.startswith(".") for path in set(KEPT.rglob("*")) - kept_before):
            append("GITHUB_OUTPUT", "cache=grown")


if __name__ == "__main__":
    sys.exit(main())
