"""Painting an SVG with resvg."""

from base64 import b64encode
from importlib.resources import files

from webapp.diagram.workers import serve


def paint(svg: str) -> str:
    """The PNG, in Base64. Letters that Inter lacks come from the system's fonts."""
    import resvg_py  # Only the process that paints needs it.

    fonts = files("webapp.static") / "vendor" / "inter-ttf"
    return b64encode(resvg_py.svg_to_bytes(svg, font_dirs=[str(fonts)])).decode()


if __name__ == "__main__":
    serve(paint)
