"""Starts the installed `dagplay` and loads its pages, with every file that they name."""

import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import webapp

assert "site-packages" in webapp.__file__, f"This is the checkout, not the wheel: {webapp.__file__}"
source, installed = Path(__file__).parents[1] / "webapp", Path(webapp.__file__).parent
shipped = [path.relative_to(source) for pattern in ("*.py", "*.yml") for path in source.rglob(pattern)]
missing = [str(path) for path in shipped if not (installed / path).exists()]
assert not missing, f"The wheel lacks these; see `packages` in pyproject.toml: {missing}"

dagplay = Path(sys.executable).with_name("dagplay")
fetch = build_opener(ProxyHandler({})).open

with subprocess.Popen(
    [dagplay, "serve", "--port", "0", "--data", "data", "--no-browser"], stdout=subprocess.PIPE, text=True
) as server:
    try:
        site = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        home = fetch(site).read().decode()
        replays = [unescape(link) for link in re.findall(r'class="cover" href="([^"]+)"', home)]
        assert len(replays) >= 10, "The gallery is missing."
        pages = [fetch(site + path).read().decode() for path in replays]
        assert all('class="card' in page for page in pages), "A replay has no diagram."
        pages += [fetch(site + path).read().decode() for path in ("/rules", "/learn", "/teach")]
        assets = {path for page in pages for path in re.findall(r'(?:src|href)="(/[^"?]+\.(?:js|css))"', page)}
        assert all(fetch(site + path).read() for path in assets)
    finally:
        server.terminate()
print(f"The installed wheel served {len(pages)} pages and {len(assets)} files.")
