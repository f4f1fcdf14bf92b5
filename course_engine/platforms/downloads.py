"""Asks each platform's reader about one folder."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from course_engine.platforms import blackboard, brightspace, canvas, gradescope, moodle
from course_engine.platforms.identity import Claim, FolderEntry


def claims_in(entries: Sequence[FolderEntry], exercises: Collection[str]) -> dict[str, Claim]:
    """A student can give a file any name, so the platform that knows most of the folder wins."""
    readers = gradescope, moodle, blackboard, brightspace
    found = [*(reader.claims(entries) for reader in readers), canvas.claims(entries, exercises)]
    claims: dict[str, Claim] = {}
    for each in sorted(found, key=len, reverse=True):
        claims = each | claims
    return {
        name: replace(claim, owner=claim.owner and replace(claim.owner, entry=name))
        for name, claim in claims.items()
    }
