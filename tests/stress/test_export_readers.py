"""Fuzzing what reads Dagplay's own share links and exports."""

import json
import zlib
from base64 import urlsafe_b64encode

from stress.examples import TESTS, as_json
from stress.hunting import hunt
from stress.mutating import Mutator
from stress.using import empty, opens, shows, uploads

from webapp.store.runs import RunStore

RELEASE = TESTS / "store" / "released" / "0.2.0"


def test_share_links(arrive, tmp_path):
    visitor = arrive()
    assert uploads(visitor, "everything.json", (RELEASE / "everything.json").read_text(encoding="utf-8"))
    jobs = sorted((job for job in visitor.store.listing() if not job.deleted), key=lambda job: job.updated)
    paths = [f"/jobs/{job.id}/runs/{run.id}" for job in jobs for run in RunStore(visitor.store, job.id).listing(1)]
    paths += [f"/jobs/{job.id}/replay" for job in jobs[:3]]
    mutated = Mutator([visitor.client.get(f"{path}/share?step=2&file").json for path in paths])

    def attempt(text):
        code = urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")
        assert visitor.client.get(f"/embed/{code}").status_code in (200, 422)
        return shows(visitor, f"/shared/{code}") and opens(empty(visitor), "job.dagplay.json", text)

    hunt("links", 60, lambda random: as_json(mutated(random)), attempt, tmp_path)


def test_exports_of_everything(arrive, tmp_path):
    whole = json.loads((RELEASE / "everything.json").read_text(encoding="utf-8"))
    parts = [{"jobs": [job | {"runs": job["runs"][-1:]}]} for job in whole["jobs"][::2]]
    parts += [{"learning": {name: entries}} for name, entries in whole["learning"].items()]
    parts += [{name: whole[name]} for name in ("sets", "handouts", "classes")]
    mutated = Mutator(parts)

    def attempt(text):
        visitor = arrive()
        if not opens(visitor, "everything.json", text):
            return False
        saved = visitor.everything_saved()
        pages = ["/", "/practice", "/learn", "/teach", *(f"/mock-tests/{row.id}" for row in saved["mock_tests"])]
        pages += [f"/teach/sets/{row.id}" for row in saved["question_sets"]]
        pages += [f"/teach/hand-outs/{row.id}{page}" for row in saved["handouts"] for page in ("", "/results.csv")]
        pages += [f"/classes/{row.id}/{page}" for row in saved["classes"] for page in ("results", "results.csv")]
        for row in saved["question_sets"]:
            shows(visitor, f"/teach/sets/{row.id}/worksheet")
        assert [page for page in pages if not shows(visitor, page)] == []
        return True

    hunt("exports", 50, lambda random: as_json({"dagplay_export": 1} | mutated(random)), attempt, tmp_path)
