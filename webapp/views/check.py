"""The Check tab: findings, and exact answers about every possible failure."""

from collections import defaultdict
from functools import cached_property
from zlib import crc32

from flask import Blueprint, abort, jsonify, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.check.asking import Answer, Differences, Heat
from webapp.check.dismissals import dismissals_text, names_of
from webapp.check.finding import Finding
from webapp.check.scope import scope_of
from webapp.check.worker import answers_about, differences_from, findings_of, heat_of
from webapp.diagram.lettering import fitted
from webapp.diagram.looks import Look, design_looks
from webapp.diagram.picture import Picture, card_id
from webapp.engine.features import Feature
from webapp.engine.wording import counted
from webapp.model.errors import BadInputError
from webapp.views.bench import Action, Bench, Form
from webapp.views.dismissed import dismissed_on_disk
from webapp.views.job_actions import JOB_ACTIONS
from webapp.views.navigation import download
from webapp.views.versions import version_of, versions_of

blueprint = Blueprint("check", __name__)

LENSES = {"findings": "Findings", "ask": "Ask", "heat": "Heat map", "versions": "Versions"}
_SOLVED_FOR = {"findings": "findings", "ask": "answers", "heat": "heat", "versions": "differences"}
GLYPHS = {"error": "circle-alert", "warning": "triangle-alert", "info": "lightbulb"}
HEAT_STEPS = 4


class Check:
    """What the Check templates read. The solver is asked only for what a template shows."""

    def __init__(self, bench: Bench) -> None:
        if bench.puzzle:
            abort(404, "The checker would spoil a puzzle. Make a copy of the job to check it.")
        self._bench, self._view = bench, bench.view
        self.lens = bench.view.lens if bench.view.lens in LENSES else "findings"
        self.task = bench.job.loops.get(bench.view.task or "", bench.view.task)
        self.drawn = bench.view.part(bench.job)
        self.fault = bench.link_fault
        self.on_disk: dict[str, str] = {}
        """Where the team's file dismisses each finding that it does."""
        self.file_fault = ""
        try:
            self.on_disk = dismissed_on_disk(bench.saved)
        except BadInputError as error:
            self.file_fault = str(error)
        try:
            if not self.fault:
                getattr(self, _SOLVED_FOR[self.lens])
        except BadInputError as error:
            self.fault = str(error)

    def _is_dismissed(self, finding: Finding) -> bool:
        return finding.id in self.on_disk or finding.id in self._bench.saved.content.dismissed

    @cached_property
    def findings(self) -> list[Finding]:
        return [finding for finding in findings_of(self._bench.snapshot) if not self._is_dismissed(finding)]

    @property
    def dismissed(self) -> list[Finding]:
        return [finding for finding in findings_of(self._bench.snapshot) if self._is_dismissed(finding)]

    @property
    def dismissed_here(self) -> list[Finding]:
        """Those that the team's file does not have yet."""
        return [finding for finding in self.dismissed if finding.id not in self.on_disk]

    @property
    def listed(self) -> list[Finding]:
        """With a task selected, those that concern it."""
        return [each for each in self.findings if not self.task or self.task in (each.task, *each.affected)]

    @cached_property
    def by_task(self) -> dict[str, list[Finding]]:
        by_task = defaultdict(list)
        for finding in self.findings:
            if finding.task:
                by_task[finding.task].append(finding)
        return by_task

    @cached_property
    def answers(self) -> list[Answer]:
        return answers_about(self._bench.snapshot, self.task) if self.task else []

    @cached_property
    def heat(self) -> Heat:
        return heat_of(self._bench.snapshot, self.task)

    @cached_property
    def hottest(self) -> list[str]:
        return sorted(self.heat.blasts, key=lambda key: -self.heat.blasts[key].count)

    @cached_property
    def versions(self) -> dict[str, dict[str, str]]:
        return versions_of(self._bench)

    @property
    def against(self) -> str | None:
        """By default, the first of the job's own."""
        own = (name for group, names in self.versions.items() for name in names if not name.startswith("job:"))
        return self._view.against or next(own, None)

    @cached_property
    def differences(self) -> Differences | None:
        return differences_from(self._bench.snapshot, version_of(self._bench, self.against)) if self.against else None

    @property
    def leaves_out_self_skips(self) -> bool:
        return Feature.SELF_SKIPS in self._bench.rules.features

    @property
    def scope(self) -> str:
        return scope_of(self._bench.job, self_skips=self.lens in ("ask", "versions"))

    @cached_property
    def picture(self) -> Picture:
        return self._view.picture(self.drawn.job)

    @property
    def looks(self) -> dict[str, Look]:
        looks = design_looks(self._bench.job, self.picture, self._bench.rules)
        own = {} if self.fault else self._own_looks()
        room = self.picture.room
        return looks | {card_id(key): replace(look, word=fitted(look.word, 12, room)) for key, look in own.items()}

    def _own_looks(self) -> dict[str, Look]:
        if self.lens == "findings":
            return {
                key: Look(own[0].severity.upper(), counted(len(own), "finding"), GLYPHS[own[0].severity])
                for key, own in self.by_task.items()
            }
        if self.lens == "heat":
            most = max((blast.count for blast in self.heat.blasts.values()), default=0) or 1
            return {
                key: Look(f"HEAT{-(-HEAT_STEPS * blast.count // most)}", f"Stops {_tasks(blast.count)}", "zap")
                for key, blast in self.heat.blasts.items()
            }
        differing = self.differences.differing if self.lens == "versions" and self.differences else ()
        return {key: Look("DIFFERS", "Can end otherwise", "git-compare-arrows") for key in differing if key}

    @property
    def marks(self) -> dict[str, str]:
        if self.fault or not self.task:
            return {}
        if self.lens == "heat":
            return {card_id(key): " lit calm" for key in self.heat.taken}
        own = self.by_task.get(self.task, ()) if self.lens == "findings" else ()
        return {card_id(key): " lit" for finding in own for key in finding.affected}


def _tasks(count: int) -> str:
    return counted(count, "task") if count else "nothing"


def show(bench: Bench) -> Response:
    check = Check(bench)
    return bench.respond(
        "check/page.html",
        # The team's file changes the cards without changing the job.
        f"check.{check.drawn.token}.{check.lens}.{crc32(str(sorted(check.on_disk)).encode())}",
        check=check,
        drawn=check.drawn,
        rules=bench.rules,
        lenses=LENSES,
        glyphs=GLYPHS,
    )


@blueprint.get("/jobs/<job_id>/check")
def page(job_id: str) -> Response:
    bench = Bench(job_id, "check")
    if "fixed" in request.args and "HX-Request" not in request.headers and bench.saved.undo:
        where = " It is not in your files yet: Changes shows the diff." if bench.has_changes else ""
        bench.notices.append(f"Done: {bench.saved.undo}.{where}")
    return show(bench)


def toggle_dismissed(bench: Bench, form: Form) -> None:
    content, finding = bench.saved.content, form["finding"]
    verb = "bring back" if finding in content.dismissed else "dismiss"
    bench.save(replace(content, dismissed=tuple(sorted(set(content.dismissed) ^ {finding}))), f"{verb} a finding")


def choose_version(bench: Bench, form: Form) -> None:
    bench.look(against=form["value"] or None)


CHECK_ACTIONS: dict[str, Action] = {"dismiss": toggle_dismissed, "against": choose_version}


@blueprint.post("/jobs/<job_id>/check")
def act(job_id: str) -> Response:
    return Bench(job_id, "check").act(JOB_ACTIONS | CHECK_ACTIONS, show)


@blueprint.get("/jobs/<job_id>/check/badges")
def badges(job_id: str) -> Response:
    """For the designer, which asks on the side so that no edit waits for the solver."""
    check = Check(Bench(job_id, "check"))
    grave = [] if check.fault else [finding for finding in check.findings if finding.severity != "info"]
    by_task: dict[str, dict[str, str]] = {}
    for finding in reversed(grave):
        by_task[finding.task or ""] = {"severity": finding.severity.upper(), "title": finding.title}
    return jsonify(count=len(grave), tasks=by_task)


@blueprint.get("/jobs/<job_id>/check/dismissed")
def dismissals(job_id: str) -> Response:
    bench = Bench(job_id, "check")
    # By its key where it has one, since a target may change the name.
    text = dismissals_text(names_of(bench.saved.content.source)[-1], Check(bench).dismissed_here)
    return download(text.encode(), "dagplay-dismissed.yml", "application/yaml")
