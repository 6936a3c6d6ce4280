"""Finds the commit to compare with, and fetches it."""

import base64
import os
import subprocess

from runner import EVENT, SERVER, TOKEN, WORKSPACE, StepError, setting


def git(*arguments: str, variables: dict[str, str] | None = None) -> str:
    command = ["git", "-C", str(WORKSPACE), *arguments]
    environment = os.environ | (variables or {})
    ran = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if ran.returncode:
        raise StepError(f"git {arguments[0]} failed: {ran.stderr.strip()}")
    return ran.stdout


def fetch(commit: str, *flags: str) -> None:
    """An empty header comes first, which drops the one that the checkout may have left."""
    login = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
    variables = {"GIT_CONFIG_COUNT": "2", "GIT_TERMINAL_PROMPT": "0"}
    for number, header in enumerate(["", f"Authorization: basic {login}"]):
        variables[f"GIT_CONFIG_KEY_{number}"] = f"http.{SERVER}/.extraheader"
        variables[f"GIT_CONFIG_VALUE_{number}"] = header
    flags = ("--quiet", "--no-tags", "--no-recurse-submodules", *flags)
    git("fetch", *flags, "--", "origin", commit, variables=variables if TOKEN else None)


def fetched(revision: str) -> str:
    try:
        return git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except StepError:
        fetch(revision, *(["--depth=1"] if is_shallow() else []))
        return git("rev-parse", "FETCH_HEAD").strip()


def is_shallow() -> bool:
    return git("rev-parse", "--is-shallow-repository").strip() == "true"


def parents() -> list[str]:
    """As the commit itself names them. In a shallow checkout git knows of none."""
    headers = git("cat-file", "commit", "HEAD").split("\n\n")[0].split("\n")
    return [line.removeprefix("parent ") for line in headers if line.startswith("parent ")]


def merge_base(revision: str) -> str:
    fetch(revision, *(["--unshallow"] if is_shallow() else []))
    return git("merge-base", "FETCH_HEAD", "HEAD").strip()


def of_pull_request(base: str, head: str) -> str:
    """GitHub checks out the merge of a pull request, unless the workflow asks for its head."""
    if parents()[1:] == [head]:
        return fetched(parents()[0])
    if git("rev-parse", "HEAD").strip() != head:
        raise StepError("the checkout is not of this pull request. Run on the pull_request event.")
    return merge_base(base)


def find() -> str:
    if named := setting("base"):
        return fetched(named)
    if pull := EVENT.get("pull_request"):
        return of_pull_request(pull["base"]["sha"], pull["head"]["sha"])
    if group := EVENT.get("merge_group"):
        return fetched(group["base_sha"])
    if before := EVENT.get("before"):
        default = f"refs/heads/{EVENT['repository']['default_branch']}"
        # A branch is measured whole, so that a later push cannot pass what an earlier one failed.
        if EVENT["ref"] != default:
            return merge_base(default)
        # The first push has only zeros there.
        if before.strip("0"):
            return fetched(before)
    raise StepError("this event names no commit to compare with. Set the input base.")
