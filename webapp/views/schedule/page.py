"""The Schedule tab's routes."""

from hashlib import sha256

from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response

from webapp.diagram.lanes import event_label, key_of, wait_key
from webapp.diagram.palette import EVENT_GLYPHS
from webapp.formats.trigger_edits import CRON_PRESETS, KINDS
from webapp.model.instants import zone_names
from webapp.model.trigger import SCHEDULE, UNITS, Trigger
from webapp.views.bench import Bench
from webapp.views.job_actions import JOB_ACTIONS
from webapp.views.schedule.backfill import backfill_form
from webapp.views.schedule.editor import Editor, reading_of
from webapp.views.schedule.plan_actions import PLAN_ACTIONS
from webapp.views.schedule.tab import ROWS, Tab
from webapp.views.schedule.trigger_actions import TRIGGER_ACTIONS

blueprint = Blueprint("schedule", __name__)

LONGEST_CRON = 300


@blueprint.get("/jobs/<job_id>/schedule")
def page(job_id: str) -> Response:
    return show(Bench(job_id, "schedule"))


@blueprint.post("/jobs/<job_id>/schedule")
def act(job_id: str) -> Response:
    return Bench(job_id, "schedule").act(JOB_ACTIONS | TRIGGER_ACTIONS | PLAN_ACTIONS, show)


def show(bench: Bench) -> Response:
    return bench.respond(
        "schedule/page.html",
        # Anything in the address can change the calendar, so no part of the page is sent alone.
        sha256(bench.view.query().encode()).hexdigest()[:16],
        tab=Tab(bench),
        editor=Editor(bench.job),
        rules=bench.rules,
        kinds=KINDS,
        presets=CRON_PRESETS,
        zones=zone_names(),
        backfill_form=backfill_form,
        units=UNITS,
        page_rows=ROWS,
        key_of=key_of,
        wait_key=wait_key,
        event_label=event_label,
        event_glyphs=EVENT_GLYPHS,
    )


@blueprint.get("/jobs/<job_id>/schedule/cron")
def cron(job_id: str) -> str:
    """An expression in words, while it is being typed."""
    trigger = Trigger(SCHEDULE, timezone=request.args.get("zone", "UTC"))
    return render_template(
        "schedule/reading.html",
        reading=reading_of(Bench(job_id, "schedule").job, trigger, request.args.get("cron", "")[:LONGEST_CRON]),
    )
