"""Keeps one comment on the pull request up to date."""

import itertools
import json
import os
import urllib.error
import urllib.request
from typing import Any

from runner import TOKEN

MARK = "<!-- bumpdiff -->\n"
PAGE = 100
ISSUES = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
# Whatever the API answers.
Json = Any


def ask(method: str, path: str, text: str | None = None) -> Json:
    request = urllib.request.Request(
        os.environ["GITHUB_API_URL"] + path,
        method=method,
        data=None if text is None else json.dumps({"body": MARK + text}).encode(),
        headers={"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
    )
    request.add_unredirected_header("Authorization", f"Bearer {TOKEN}")
    with urllib.request.urlopen(request, timeout=60) as response:
        return json.load(response)


def is_own(comment: Json) -> bool:
    """Anyone can write the mark, and could rewrite that comment after it was updated."""
    if not comment["body"].startswith(MARK.strip()):
        return False
    if comment["user"]["type"] == "Bot":
        return True
    try:
        return bool(ask("GET", "/user")["login"] == comment["user"]["login"])
    except urllib.error.HTTPError:
        # A workflow's own token is no user.
        return False


def earlier(number: int) -> int | None:
    for page in itertools.count(1):
        comments = ask("GET", f"{ISSUES}/{number}/comments?per_page={PAGE}&page={page}")
        if own := next(filter(is_own, comments), None):
            return int(own["id"])
        if len(comments) < PAGE:
            break
    return None


def update(number: int, text: str, is_worth_starting: bool) -> None:
    if (own := earlier(number)) is not None:
        ask("PATCH", f"{ISSUES}/comments/{own}", text)
    elif is_worth_starting:
        ask("POST", f"{ISSUES}/{number}/comments", text)
