import pytest
from axe_playwright_python.sync_playwright import Axe


def tour(user):
    """Stops at every kind of page."""
    yield "home"
    user.click("Rules")
    yield "rules"
    user.sample("month_end", "design").press("ArrowRight", "ArrowRight").press("d")
    yield "design"
    user.press("?")
    yield "keys"
    user.press("Escape").press("2").click("Run").press("End", "f").click("Run").press("End")
    yield "replay"
    user.click("Events").press("Home", ".", ".", ".")
    yield "events"
    user.visit("/").click("Regional sales").press("End").select("each_region").click("Make iteration 0 fail").click(
        "List"
    )
    yield "loop"
    user.press("Escape", "Escape").click("Repair run")
    yield "repair"
    user.visit("/").click("Month-end close").click("Runs · 2")
    yield "history"
    user.click("Compare the two ticked")
    yield "compare"
    user.sample("invoice_export", "check")
    yield "findings"
    user.click("Heat map")
    yield "heat map"
    user.click("Findings").click("See the fix")
    yield "fix"
    user.click("More for this job").click("Export as JSON or YAML")
    yield "export"
    user.click("Design").click("Code")
    yield "code"
    user.sample("sensor_quarantine", "schedule").click("Others")
    yield "calendar"
    user.click("Run 2")
    yield "a run on the calendar"
    user.sample("clickstream", "schedule").click("Backfill").click("Show the runs")
    yield "backfill"
    user.sample("exchange_rates", "schedule").press("-", "-", "-", "-")
    yield "crowded calendar"
    user.click("Learn")
    yield "lessons"
    user.click("2 Run if")
    yield "lesson"
    user.visit("/questions/3.1.any.paint")
    yield "painting"
    user.click("Paint the rest").click("Check")
    yield "feedback"
    user.visit("/questions/2.1.any.gap")
    yield "gap"
    user.click("Practice")
    yield "practice"
    user.click("Start a mock test")
    yield "mock test"
    user.click("Finish…").click("Finish the test")
    yield "mock test result"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(arrive, scheme):
    user = arrive(color_scheme=scheme)
    found = [
        (stop, violation["id"], [node["html"][:160] for node in violation["nodes"][:3]])
        for stop in tour(user)
        for violation in Axe().run(user.page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert found == []


@pytest.mark.parametrize("width", [1024, 390])
def test_no_page_is_wider_than_the_window(arrive, width):
    user = arrive(width, 800)
    assert [stop for stop in tour(user) if user.page.evaluate("document.documentElement.scrollWidth") > width] == []
