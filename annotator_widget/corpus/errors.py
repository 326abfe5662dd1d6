"""The errors and warnings that are meant for users."""

from collections.abc import Collection
from difflib import get_close_matches


class AnnotatorError(Exception):
    """A failure that the user can mend. Its message says how."""


class AnnotatorWarning(UserWarning):
    """Something in the input was left out or changed."""


def require_choice(what: str, value: object, choices: Collection[str]) -> None:
    """Raise an error that lists `choices` unless `value` is one of them."""
    if isinstance(value, str) and value in choices:
        return
    close = get_close_matches(str(value), list(choices), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise AnnotatorError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.{hint}")
