"""Stepping through a real run, and forking from it."""

from recorded.records import read, repaired

from webapp.store.database import default_url, open_database
from webapp.store.jobs import JobStore
from webapp.store.recorded import import_run


def test_a_real_run_replays_says_where_it_goes_against_the_rules_and_forks(user, tmp_path):
    data = repaired()
    publish = next(task for task in data["tasks"] if task["run_id"] == 104)
    publish["state"]["result_state"] = "EXCLUDED"
    engine = open_database(default_url(tmp_path))
    job_id, run_id = import_run(JobStore(engine), read(data))
    engine.dispose()

    user.visit(f"/jobs/{job_id}/runs/{run_id}").sees(clean="Succeeded", publish="Succeeded").outcome_is("Succeeded")
    user.click("Original run").sees(clean="Failed", publish="Excluded")
    user.select("publish").reads("Not as the rules say", "would have ended Upstream failed", "Recorded")
    user.select("clean").reads("failed after 40s", "the last of its 2 attempts")

    user.click("What if").sees(clean="Failed", publish="Upstream failed").outcome_is("Succeeded with failures")
    user.click("Remove: clean fails").sees(clean="Succeeded", publish="Succeeded").outcome_is("Succeeded")
