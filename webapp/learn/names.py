"""Nicknames and titles, as they are typed for a class or a set."""

import unicodedata

from webapp.model.errors import BadInputError

LONGEST_NICKNAME = 30

_JOINERS = "\u200c\u200d"
"""They do not print, but Persian, the scripts of India and many emoji are spelt with them."""


def tidied(text: str, what: str, longest: int) -> str:
    """A name on one line, with nothing in it that a database, an XML file or a table of results would trip over."""
    letters = (each if each.isprintable() or each in _JOINERS else " " for each in unicodedata.normalize("NFC", text))
    name = " ".join("".join(letters).split())
    if not folded(name):
        raise BadInputError(f"Type a {what}.")
    if len(name) > longest:
        raise BadInputError(f"A {what} can have at most {longest} characters.")
    return name


def folded(name: str) -> str:
    """The same for two names that a teacher could not tell apart."""
    return "".join(each for each in unicodedata.normalize("NFKC", name).casefold() if each not in _JOINERS).strip()


def tidy_nickname(typed: str) -> str:
    return tidied(typed, "nickname", LONGEST_NICKNAME)
