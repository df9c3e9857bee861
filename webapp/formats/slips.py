"""What copying from a web page, a chat or a word processor does to a file, and how to name it."""

import re

from webapp.formats.nodes import SyntaxFaultError

CURLY_QUOTES = tuple("\u201c\u201d\u201e\u2018\u2019")
CURLY_ADVICE = 'Curly quotes are not quotes to YAML or JSON. Use straight ones (").'
ODD_SPACE = re.compile("[\xa0\u2007\u200b\u202f\u3000]")
ODD_SPACE_ADVICE = "There is a no-break or invisible space here. Use a plain space."

_ODD_LAYOUT = re.compile(rf"^[ -]*+(?:[\w.-]++: *+)?{ODD_SPACE.pattern}", re.MULTILINE)
_FENCED = re.compile(r"(\s*+)```[\w ]*+(\r?\n.*\n)```\s*+", re.DOTALL)


def unfenced(text: str) -> str:
    """The text within a Markdown code fence that surrounds all of it, on the same lines as before."""
    found = _FENCED.fullmatch(text)
    return found[1] + found[2] if found else text


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", max(0, offset - 1000), offset) + 1 or max(0, offset - 1000)


def refuse_odd_spaces(text: str, start: int, end: int) -> None:
    """As indentation or beside a key, YAML takes such a space for a letter, and silently reads another structure."""
    if found := _ODD_LAYOUT.search(text, _line_start(text, start), end + 1):
        raise SyntaxFaultError(ODD_SPACE_ADVICE, found.end() - 1)


def yaml_hint(text: str, offset: int) -> str:
    """A sentence, with a leading space, on what is likely wrong with the line; empty if nothing stands out."""
    line = text[_line_start(text, offset) :].partition("\n")[0]
    if line.lstrip().startswith("```"):
        return " This is a Markdown code fence. Keep only the text inside it."
    if "\t" in line:
        return " YAML is indented with spaces, not tabs."
    return f" {CURLY_ADVICE}" if any(quote in line for quote in CURLY_QUOTES) else ""


def json_hint(text: str, offset: int) -> str:
    """A sentence on what is wrong at `offset`; empty if it is none of the usual things."""
    before, rest = text[:offset].rstrip(), text[offset:]
    # Python 3.13 points at the comma, and earlier versions at the bracket.
    if (before.endswith(",") and rest[:1] in ("]", "}")) or re.match(r",\s*[]}]", rest):
        return "JSON allows no comma before a closing bracket."
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments."
    if rest.startswith("```"):
        return "This is a Markdown code fence. Keep only the text inside it."
    if rest.startswith(CURLY_QUOTES):
        return CURLY_ADVICE
    return ODD_SPACE_ADVICE if ODD_SPACE.match(rest) else ""
