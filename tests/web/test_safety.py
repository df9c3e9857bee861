"""Other sites stay out, names stay text, and a stale tab overwrites nothing."""

import json
import re
from io import BytesIO
from xml.etree import ElementTree

import pytest
from web.visiting import HTMX, Page, job_with

from webapp.views import assets


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "[::1", ""])
def test_a_foreign_host_is_refused(visitor, host):
    for path in ("/", f"{assets.address()}/favicon.svg"):
        assert visitor.client.get(path, environ_overrides={"HTTP_HOST": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:8642", "127.0.0.1:8642", "[::1]:8642"])
def test_its_own_pages_may_write(visitor, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert visitor.client.post("/jobs", headers=headers).status_code == 303


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_a_cross_site_write_is_refused(visitor, headers):
    assert visitor.client.post("/jobs", headers=headers).status_code == 403
    assert visitor.store.listing() == []


@pytest.mark.parametrize("path", ["/", "/rules", "/nowhere", "/jobs/sample-nightly_orders/design/diagram.svg"])
def test_every_reply_carries_the_content_security_policy(visitor, path):
    policy = visitor.client.get(path).headers["Content-Security-Policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_a_stale_tab_is_told_and_overwrites_nothing(visitor):
    design = visitor.open(job_with()) + "/design?task=a"
    visitor.do(design, "rename", value="first")
    before, late = visitor.everything_saved(), {"version": "1", "value": "Late"}
    assert visitor.send(design, "rename-job", late).status_code == 409
    response = visitor.send(design, "rename-job", late, HTMX)
    assert "another tab" in response.headers["Dagplay-Stale"]
    assert "first" in Page(response).values("data-task")
    assert visitor.client.post(design, data={"do": "rename-job", "value": "No version"}).status_code == 409
    assert visitor.everything_saved() == before


MARKUP = "'\"></script></textarea></title><zz zz=1>&lt;{{7*7}} a:b"


def assert_only_text(page):
    """Nothing of `MARKUP` became an element or attribute, and nothing needs what the policy forbids."""
    for tag, attributes in page.elements:
        assert tag != "zz"
        assert not [name for name in attributes if re.match("zz|style$|on|hx-on", name)]
        assert tag != "script" or "src" in attributes or attributes["type"] == "application/json"
    assert any(MARKUP in text for text in (*page.texts, *page.values("value")))


def test_names_stay_text_on_every_page(visitor):
    keys = [f"{n}{MARKUP}" for n in range(5)]
    job = visitor.open(job_with(*keys, text=MARKUP))
    replay = visitor.do(f"{job}/replay", "value", task=keys[0], name=MARKUP, value=MARKUP)
    visitor.do(replay, "run")
    replay = visitor.do(replay, "behave", task=keys[2], attempts="fail")
    replay = visitor.do(replay, "save-scenario", name=MARKUP)
    repair = visitor.do(replay, "prepare-repair")
    runs = [
        link for link in dict.fromkeys(visitor.page(f"{job}/runs").values("value")) if re.fullmatch(r"\w{20}", link)
    ]

    pages = [visitor.page(url) for url in ("/", f"{job}/design", f"{job}/runs", repair)]
    pages += [visitor.page("/", q=MARKUP), visitor.page(f"{job}/compare", run=runs)]
    pages += [visitor.page(f"{job}/compare", task=keys[3], run_if="ALL_DONE")]
    pages += [visitor.page(f"{replay}&panel={panel}") for panel in ("timeline", "events", "list")]
    pages += [visitor.page(f"{job}/{tab}", task=key) for tab in ("design", "replay") for key in keys]
    pages += [visitor.page(f"{job}/replay", task=keys[2], iteration=0)]
    pages += [visitor.page(f"{job}/design", edge=next(id for id in pages[1].values("id") if id.endswith(".true")))]
    pages += [Page(visitor.send(f"{job}/design", "delete", {"task": keys[3]}, HTMX))]
    pages += [visitor.page(visitor.client.post(f"{job}/delete").location)]
    for page in pages:
        assert_only_text(page)


def test_names_stay_text_in_the_reel_in_refusals_and_in_downloads(visitor):
    job = visitor.open(job_with(MARKUP, text=f"{MARKUP}\r\nSet-Cookie: é\x00"))
    reel = re.search(r'id="reel">(.*?)</script>', visitor.client.get(f"{job}/replay").text, re.DOTALL)[1]
    assert "<" not in reel
    assert any(MARKUP in sentence for _, sentence, _ in json.loads(reel)["steps"])

    assert "<zz" not in visitor.send(f"{job}/design", "delete", {"task": MARKUP * 2}).text
    assert visitor.send(f"{job}/design", "delete", {"task": MARKUP * 2}, HTMX).mimetype == "text/plain"
    assert "<zz" not in visitor.client.get(f"{job}/thumbnail").text

    for name in ("job.json", "job.yml", "design/diagram.svg", "replay/diagram.svg"):
        response = visitor.client.get(f"{job}/{name}")
        assert re.fullmatch(r"attachment; filename=[a-z0-9_.]+", response.headers["Content-Disposition"])
        assert not name.endswith("svg") or not ElementTree.fromstring(response.data).findall(".//{*}zz")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name: a\ntasks: ]", "job.yml, line 2"),
        (b"\x89PNG\xff", "not UTF-8"),
        (b"", "empty"),
        (b" " * 9_000_000, "8 MB"),
    ],
    ids=["syntax", "binary", "empty", "large"],
)
def test_a_bad_file_is_named_and_saves_nothing(visitor, content, message):
    response = visitor.client.post("/jobs/open", data={"file": (BytesIO(content), "job.yml")}, headers=HTMX)
    assert (response.status_code, response.headers["Dagplay-Refused"]) == (200, "422")
    assert message in response.text
    assert visitor.store.listing() == []


def test_a_failure_of_the_database_is_shown(visitor):
    with visitor.store.engine.connect() as connection:
        connection.connection.execute("PRAGMA query_only = ON")
    response = visitor.client.post("/jobs", headers=HTMX)
    assert response.status_code == 503
    assert "nothing was saved" in response.text
