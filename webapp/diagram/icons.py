"""The vendored Lucide icons as SVG symbols."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from markupsafe import Markup

_FOLDER = files("webapp.static") / "vendor" / "lucide"


@cache
def _symbol(name: str) -> str:
    text = (_FOLDER / f"{name}.svg").read_text(encoding="utf-8")
    shapes = text[text.index(">", text.index("<svg")) + 1 : text.rindex("</svg>")]
    return f'<symbol id="i-{name}" viewBox="0 0 24 24">{" ".join(shapes.split())}</symbol>'


def symbols(names: Iterable[str]) -> Markup:
    return Markup("".join(map(_symbol, sorted(set(names)))))


@cache
def all_symbols() -> Markup:
    return symbols(file.name.removesuffix(".svg") for file in _FOLDER.iterdir() if file.name.endswith(".svg"))
