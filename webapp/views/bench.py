"""The workbench of one request: a job, a view of it, and the actions that change either."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode, urlsplit

from flask import abort, make_response, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.formats.graph_edits import Draft
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.formats.source import Source, job_of, targets_of, with_settings
from webapp.learn.puzzles import Puzzle, puzzle_marked
from webapp.model.errors import BadInputError
from webapp.model.fitting import fitted, following, renamed_tasks
from webapp.model.job import Job
from webapp.model.scenario import Scenario
from webapp.store.jobs import Content, Listing, StaleEditError, with_source
from webapp.store.runs import RunStore, SavedRun
from webapp.store.snapshot import snapshot_of
from webapp.views.errors import STALE
from webapp.views.learning.learner import note_if_solved
from webapp.views.loading import is_sample, job_store, load_job
from webapp.views.view import View, read_view

Form = Mapping[str, str]

_OPENED = {
    "converted": "This is a new job. What the conversion changed is noted at the top of its code.",
    "updated": "The job was brought up to date with its files. Its scenarios and runs are kept.",
    "kept": "The job has edits that are not in its files. Changes shows them.",
    "clashed": "The files changed what you had edited, so there the files won. Undo brings your version back.",
}


@lru_cache(maxsize=256)
def stored_scenario(text: str) -> Scenario:
    return scenario_from_text("A saved scenario", text)


class Bench:
    def __init__(self, job_id: str, tab: str, run_id: str | None = None) -> None:
        self.store = job_store()
        self.tab = tab
        self.notices: list[str] = [_OPENED[how] for how in request.args.getlist("opened") if how in _OPENED]
        self.edited = False
        self.renamed: dict[str, str] = {}
        self.play = "play" in request.args
        self.view: View = read_view(request.args)
        self._load(job_id)
        self.run: SavedRun | None = None
        if run_id:
            self.open_run(run_id)
        self._fit_view()

    def _load(self, job_id: str) -> None:
        self.saved = load_job(job_id)
        self.is_sample = is_sample(self.saved)
        self.puzzle: Puzzle | None = puzzle_marked(self.saved.origin)
        self.runs = RunStore(self.store, self.saved.id)
        self.snapshot: Snapshot = snapshot_of(self.store, self.saved.id, self.saved.content)
        self.link_fault = ""
        try:
            self.job: Job = linked(self.snapshot)
        except BadInputError as error:
            # Another job may have closed the circle, and this one must still open to be mended.
            self.job, self.link_fault = job_of(self.saved.content.source), str(error)

    def open_run(self, run_id: str) -> None:
        self.tab, self.run = "run", self.runs.get(run_id) or abort(404, "There is no such run of this job.")

    def _fit_view(self) -> None:
        """A URL may be older than the job."""
        job = linked(self.run.record.passes[-1]) if self.run else self.job
        view = self.view
        inside = view.inside if self.tab != "design" and job.inside(view.inside) else ()
        shown = job.inside(inside) or job
        task = view.task if self.tab == "design" else shown.loops.get(view.task or "", view.task)
        task = task if task in shown.tasks or task in shown.loops else None
        # The designer keeps the what-ifs of a deleted task, so that undo brings them back with it.
        scenario = view.scenario if self.link_fault or self.tab == "design" else fitted(view.scenario, job)
        if scenario != view.scenario:
            self.notices.append("Some what-ifs no longer fit this job, and were left out.")
        self.view = replace(
            view, inside=inside, task=task, iteration=view.iteration if task else None, scenario=scenario
        )
        if view.around not in shown.tasks:
            self.show_all()

    def show_all(self) -> None:
        self.look(around=None, side="both", levels=0)

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.job.platform)

    @property
    def scenarios(self) -> dict[str, Scenario]:
        return {named.name: fitted(stored_scenario(named.text), self.job) for named in self.saved.content.scenarios}

    @property
    def targets(self) -> list[str]:
        return targets_of(self.saved.content.source)

    @property
    def other_jobs(self) -> list[Listing]:
        """On the same platform."""
        others = (job for job in self.store.listing() if not job.deleted and job.id != self.saved.id)
        return [job for job in others if job.platform == self.job.platform]

    @property
    def has_changes(self) -> bool:
        """Whether the job differs from the files that it was opened from."""
        return bool(self.saved.base and self.saved.base.files != self.saved.content.source.files)

    def url(self, tab: str | None = None, **changes: Any) -> str:
        tab = tab or self.tab
        view = self.view
        if self.run and tab != "run":
            view = replace(view, scenario=self._before_repairs(self.run), repairing=None)
        if tab != self.tab:
            task = None if view.inside and tab == "design" else view.task
            view = View(
                task=task, direction=view.direction, panel=view.panel, scenario=view.scenario, repairing=view.repairing
            )
            view = replace(view, **{name: getattr(self.view, name) for name in ("plan", "since", "until", "utc")})
            if not self.view.inside:
                view = replace(view, around=self.view.around, side=self.view.side, levels=self.view.levels)
        if tab == "run" and self.run:
            path = url_for("runs.run", job_id=self.saved.id, run_id=self.run.listing.id)
        else:
            path = url_for(f"{tab}.page", job_id=self.saved.id)
        query = replace(view, **changes).query()
        return f"{path}?{query}" if query else path

    @staticmethod
    def _before_repairs(run: SavedRun) -> Scenario:
        """A repair belongs to the run that it mended, so a what-if starts from that run's first pass."""
        scenario, end = stored_scenario(run.record.scenario), run.record.trace.end_of(0)
        early = tuple(one for one in scenario.interventions if one.after_step <= end)
        return replace(scenario, repairs=(), interventions=early)

    def look(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def selected(self, form: Form) -> str:
        """The task that an action is for. Left unsaid, it follows the selection through queued renames."""
        key = form.get("task") or self.view.task
        if key is None:
            raise BadInputError("Select a task first.")
        return key

    def own(self) -> None:
        """A sample stays as it is, so whatever is to be kept goes to a copy."""
        if self.is_sample:
            self._load(self.store.add(self.saved.content, self.saved.origin))
            if not self.puzzle:
                self.notices.append("This is now your own copy of the sample.")

    def check_version(self) -> None:
        if request.form.get("version") != str(self.saved.version):
            raise StaleEditError

    def edit(self, draft: Draft, label: str, **content_changes: Any) -> None:
        content = self.saved.content
        if draft.settings == self.job.settings and not content_changes:
            return
        source = with_settings(content.source, draft.settings)
        try:
            job_of(source)
        except BadInputError as error:
            # The line of a file that the designer does not show would only puzzle.
            raise BadInputError(str(error).partition(": ")[2]) from None
        self.save(replace(with_source(content, source), **content_changes), label)

    def change_source(self, source: Source, label: str) -> None:
        self.save(with_source(self.saved.content, source), label)

    def save(self, content: Content, label: str) -> None:
        self.check_version()
        if content == self.saved.content:
            return
        if job_of(content.source).platform != self.job.platform:
            raise BadInputError(
                "A job's runs and scenarios belong to its platform, so that stays. Use Compare platforms to convert it."
            )
        if not self.link_fault:
            linked(snapshot_of(self.store, self.saved.id, content))
        self.own()
        self.store.save(self.saved.id, self.saved.version, content, label)
        self.reload()

    def reload(self) -> None:
        """Carry the view over to the job as it now is."""
        before, view = self.job, self.view
        self._load(self.saved.id)
        if self.puzzle:
            note_if_solved(self.puzzle, self.snapshot)
        self.edited = True
        self.renamed = renamed_tasks(before, self.job)
        task = view.task if view.inside else self.renamed.get(view.task or "", view.task)
        self.look(task=task, scenario=following(view.scenario, before, self.job))
        if view.around and not view.inside:
            self.look(around=self.renamed.get(view.around, view.around))
        if view.repairing and before.tasks.keys() != self.job.tasks.keys():
            self.notices.append("A run can be repaired only while the job has the same task keys as it had then.")
        if before.tasks != self.job.tasks:
            self.look(step=None, t=None)
        self._fit_view()

    def act(self, actions: "Mapping[str, Action]", page: "Callable[[Bench], Response]") -> Response:
        """Do what the form says, and answer with the workbench as it then is."""
        action = actions.get(request.form.get("do", "")) or abort(400, "This page has no such action.")
        try:
            if "version" in request.form:
                self.check_version()
            action(self, request.form)
        except StaleEditError:
            if "HX-Request" not in request.headers:
                raise
            self.reload()
            self.notices = []
            response = page(self)
            response.headers["Dagplay-Stale"] = f"{STALE} This is the job as it is now."
            return response
        return page(self) if "HX-Request" in request.headers else redirect(self.url(), 303)

    def respond(self, template: str, token: str = "", **context: Any) -> Response:
        """A whole page, the workbench alone, or only the parts that follow the selection and the clock.

        `token` stands for what the graph was drawn from: the parts alone will do only while it is the same.
        """
        token = f"{self.saved.id}.{self.saved.version}.{token}"
        partial = "HX-Request" in request.headers
        part = "moment" if request.headers.get("Dagplay-Showing") == token else "workbench" if partial else "page"
        response = make_response(
            render_template(template, bench=self, view=self.view, part=part, token=token, **context)
        )
        if part == "workbench":
            # Back steps through what-ifs and tabs; edits have undo.
            here = urlsplit(request.headers.get("HX-Current-URL", ""))._replace(scheme="", netloc="").geturl()
            same_page = self.edited or "Dagplay-Showing" in request.headers or self.url() == here
            response.headers["HX-Replace-Url" if same_page else "HX-Push-Url"] = self.url()
            response.headers["Dagplay-Renamed"] = urlencode(self.renamed)
        return response


Action = Callable[[Bench, Form], None]
