from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_compare_find_the_smallest_difference_and_convert(user):
    page = user.page
    user.sample("nightly_orders").press("End").select("load_orders").press("f").press("Escape")
    user.click("Compare platforms", user.drawer)
    expect(page.locator("#scenario")).to_contain_text("load_orders fails")
    expect(page.locator(".side h3")).to_have_text(["Databricks", "Snowflake", "DataBuddy", "Airflow"])
    expect(page.locator("#on-snowflake .endings")).to_contain_text("PAGE_ON_CALL was skipped")
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()
    expect(page.locator(".other:visible")).to_have_id("on-snowflake")
    user.click("On Airflow").page.reload()
    expect(page.locator(".other:visible")).to_have_id("on-airflow")

    user.click("DataBuddy").click("Airflow")
    expect(page.locator(".side h3")).to_have_text(["Databricks", "Snowflake"])
    user.click("Find the smallest difference")
    expect(page.locator("#smallest")).to_contain_text("part ways when load_")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.set_viewport_size({"width": 1280, "height": 800})

    user.click("Convert to Snowflake").press("End")
    user.sees(START="Succeeded", PAGE_ON_CALL="Skipped", CLEANUP="Succeeded").outcome_is("Failed")
    user.click("More for this job").click("Compare platforms")
    expect(page.locator(".side h3").first).to_have_text("Snowflake")
