"""A page as one HTML file that needs no server: the app's own styles, font, icons and modules go inside it."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from flask import g, render_template
from markupsafe import Markup
from msgspec import Struct

from webapp.views.assets import palette_css

_STATIC = files("webapp.static")
_IMPORT = re.compile(r'(?<=from )"\./([\w-]+\.js)"|(?<=import )"\./([\w-]+\.js)"')
_FONT = re.compile(r'url\("\.\./([\w/-]+\.woff2)"\)')
_LICENCES = ("vendor/inter/LICENSE", "vendor/lucide/LICENSE")


class _Inside(Struct, frozen=True):
    """What `offline.html` puts in its head."""

    policy: str
    import_map: Markup
    script: Markup


def offline_page(template: str, modules: Sequence[str], **context: object) -> bytes:
    """`template` extends `offline.html`, and may set `sheets` to the names of more style sheets.

    `modules` are files in `static/js`, such as "exhibit.js". They run in order, and what they import comes too.
    While it renders, `g.standalone` is true, so that macros can leave out their links to other pages.
    """
    names = [name if name.endswith(".js") else f"{name}.js" for name in modules]
    import_map = json.dumps({"imports": _with_imports(names)})
    script = "".join(f'import "{name}";' for name in names)
    policy = (
        f"default-src 'none'; script-src {_digest(import_map)} {_digest(script)} data:; style-src data:; "
        "img-src data:; font-src data:; form-action 'none'; base-uri 'none'"
    )
    g.standalone = True
    try:
        return render_template(
            template,
            inside=_Inside(policy, Markup(import_map), Markup(script)),
            inlined_styles=_styles,
            favicon=_data_url((_STATIC / "favicon.svg").read_bytes(), "image/svg+xml"),
            licences=[_text(path) for path in _LICENCES],
            **context,
        ).encode()
    finally:
        g.standalone = False


def _text(path: str) -> str:
    return (_STATIC / path).read_text(encoding="utf-8")


def _data_url(content: bytes, mimetype: str) -> str:
    return f"data:{mimetype};base64,{b64encode(content).decode()}"


def _digest(script: str) -> str:
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"


def _with_imports(names: Sequence[str]) -> dict[str, str]:
    """A module at a data: address has no folder, so it names the others bare, and the import map finds them."""
    addresses: dict[str, str] = {}
    wanted = list(names)
    for name in wanted:
        if name not in addresses:
            source = _text(f"js/{name}")
            wanted += ["".join(found) for found in _IMPORT.findall(source)]
            bare = _IMPORT.sub(lambda found: f'"{found[1] or found[2]}"', source)
            addresses[name] = _data_url(bare.encode(), "text/javascript;charset=utf-8")
    return addresses


def _styles(sheets: Sequence[str]) -> str:
    css = "\n".join([palette_css(), *(_text(f"css/{sheet}.css") for sheet in sheets)])
    css = _FONT.sub(lambda found: f'url("{_data_url((_STATIC / found[1]).read_bytes(), "font/woff2")}")', css)
    return _data_url(css.encode(), "text/css;charset=utf-8")
