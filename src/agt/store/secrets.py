"""Keeps the keys in our environment out of every record, prompt and command."""

import os
from functools import cache

from aet import git
from aet.evidence.runner import MASK, secrets_in


@cache
def _secrets() -> list[str]:
    found = {secret for name, value in os.environ.items() for secret in secrets_in(name, value)}
    # Local servers take a placeholder such as "none" for a key. Masking that word would garble the code.
    return sorted(
        (each for each in found if len(each) >= (16 if each.replace("_", "").isalpha() else 7)), key=len, reverse=True
    )


def masked(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, MASK)
    return text


def environment_for_commands() -> dict[str, str]:
    return {
        name: value
        for name, value in git.environment().items()
        if not (
            name.startswith(("OPENAI_", "AGT_", "SSH_", "AWS_")) or secrets_in(name, value) or masked(value) != value
        )
    }
