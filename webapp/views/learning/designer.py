"""The way from a lesson or a question into the workbench, on a copy of its job."""

from flask import redirect, url_for
from werkzeug.wrappers import Response

from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot
from webapp.learn.question import Question
from webapp.model.scenario import Scenario
from webapp.store.jobs import NamedScenario
from webapp.store.snapshot import save_snapshot
from webapp.views.bench import stored_scenario
from webapp.views.loading import job_store
from webapp.views.view import View


def _open(snapshot: Snapshot, scenario: str, name: str, task: str | None, plan: str) -> Response:
    job_id = save_snapshot(job_store(), snapshot, (NamedScenario(name, scenario),))
    if plan:
        return redirect(url_for("schedule.page", job_id=job_id, plan=plan), 303)
    query = View(task=task, scenario=stored_scenario(scenario)).query()
    return redirect(f"{url_for('design.page', job_id=job_id)}?{query}", 303)


def open_lesson(snapshot: Snapshot, scenario: Scenario, task: str | None, plan: str = "") -> Response:
    return _open(snapshot, scenario_text(scenario), "From the lesson", task, plan)


def open_question(question: Question) -> Response:
    return _open(question.snapshot, question.scenario, "The question", question.task, question.plan)
