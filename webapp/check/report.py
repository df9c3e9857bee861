"""The findings of every job in some files, each with its place in them."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from webapp.check.checker import check
from webapp.check.dismissals import names_of
from webapp.check.finding import Finding, found
from webapp.check.triggers import refusals_of
from webapp.engine.linking import link
from webapp.formats.opening import Unjudged
from webapp.formats.source import Source, bundle_of, job_of, line_of, sibling
from webapp.formats.translating import Translation
from webapp.model.errors import BadInputError
from webapp.model.job import Job

_SETTING = {
    "masked-failure": ("run_if",),
    "cleanup-can-be-excluded": ("run_if",),
    "handler-on-untaken-branch": ("run_if",),
    "handler-misses-failure": ("depends_on",),
    "outcomes-meant-as-or": ("depends_on",),
    "runs-below-failure": ("run_if",),
    "when-names-no-task": ("when",),
    "when-does-not-wait": ("when",),
    "run-if-on-root": ("run_if",),
    "retries-on-loop": ("max_retries",),
    "retries-on-job": ("max_retries",),
    "bad-outcome": ("outcome",),
    "number-compared-as-text": ("condition_task", "op"),
    "pipeline-in-concurrent-loop": ("for_each_task", "concurrency"),
    "schedule-shorter-than-run": ("schedule",),
}
"""What a rule's findings point at, where that is narrower than the task."""


class Placed(Struct, frozen=True):
    finding: Finding
    file: str | None
    line: int | None


class Report(Struct, frozen=True):
    names: tuple[str, ...]
    """The job's name, and then its bundle key. The name is empty for files that could not be read."""
    findings: list[Placed]
    notes: tuple[str, ...] = ()


def reports_on(opened: Unjudged) -> Iterator[Report]:
    for error in opened.unread:
        yield Report(("",), _refusals(error, None))
    for source in opened.sources:
        translation = opened.translations.get(source)
        try:
            job = link(source, job_of, _sound_sibling)
        except BadInputError as error:
            # With no other job to check and no bundle around it, this is bad input, as it is to every command.
            is_alone = len(opened.sources) == 1 and not bundle_of(source.files)
            if is_alone and not any(fault.is_outcome for fault in error.faults):
                raise translation.error(error) if translation else error from None
            report = Report(names_of(source), _refusals(error, source))
        else:
            findings = check(job)
            refused = tuple(each.message for each in findings if each.rule == "invalid-job")
            notes = tuple(note for note in job.notes if not note.endswith(refused))
            report = Report(names_of(source), [_placed(each, job, source) for each in findings], notes)
        yield _in_original(report, translation) if translation else report


def _in_original(report: Report, translation: Translation) -> Report:
    findings = [
        Placed(each.finding, translation.original, translation.line_of(each.line or 1)) for each in report.findings
    ]
    return Report(report.names, findings, tuple(map(translation.relocated, report.notes)))


def _placed(finding: Finding, job: Job, source: Source) -> Placed:
    if finding.rule == "bad-trigger":
        fault = refusals_of(job)[0]
        return Placed(finding, fault.file, fault.line)
    return Placed(finding, *line_of(source, finding.task, _SETTING.get(finding.rule, ())))


def _sound_sibling(source: Source, job_id: str) -> Source | None:
    """A called job that is broken has its own report, and its caller is checked as if it were not at hand."""
    with suppress(BadInputError):
        if called := sibling(source, job_id):
            job_of(called)
            return called
    return None


def _refusals(error: BadInputError, source: Source | None) -> list[Placed]:
    if error.faults:
        return [
            Placed(
                found("bad-outcome" if each.is_outcome else "invalid-job", each.task, each.text), each.file, each.line
            )
            for each in error.faults
        ]
    finding = found("invalid-job", None, str(error))
    with suppress(BadInputError):
        if source:
            return [Placed(finding, *line_of(source, None, ()))]
    return [Placed(finding, None, None)]
