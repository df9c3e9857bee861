"""A real server and a real Chromium. Any error in the browser's console fails the test."""

import logging
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from browser.driving import User
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from webapp.store.database import default_url, open_database
from webapp.views.app import create_app
from webapp.views.door import Door
from webapp.views.hosting import Hosting

logging.getLogger("werkzeug").setLevel(logging.WARNING)
expect.set_options(timeout=10_000)

NO_CHROMIUM = """The browser tests need Chromium. None is on PATH, and Playwright could not download its own.
Install one (`sudo apt-get install chromium`, or on macOS `brew install --cask chromium`), or run
`.venv/bin/playwright install --with-deps chromium` on a machine with a network."""


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
        missing = not path and not Path(playwright.chromium.executable_path).exists()
        if missing and subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"]).returncode:
            pytest.fail(NO_CHROMIUM, pytrace=False)
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def site(tmp_path):
    engine = open_database(default_url(tmp_path))
    # The room is on loopback too.
    door = Door(0, lambda: ["127.0.0.1"])
    server = make_server("127.0.0.1", 0, create_app(engine, hosting=Hosting(door=door)), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    door.close()
    server.shutdown()
    engine.dispose()


@pytest.fixture
def arrive(chromium, site):
    """Opens the home page as a new visitor; keywords are Playwright's, for the browser context."""
    users = []

    def arrive(width=1440, height=900, **options):
        options.setdefault("reduced_motion", "reduce")
        context = chromium.new_context(base_url=site, viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(10_000)
        users.append(User(context.new_page()))
        return users[-1].visit("/")

    yield arrive
    errors = [error for user in users for error in user.errors]
    for user in users:
        user.page.context.close()
    assert errors == []


@pytest.fixture
def user(arrive):
    return arrive()
