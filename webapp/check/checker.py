"""The checker's entry point."""

from webapp.check.assumptions import assumed_endings
from webapp.check.behaviour import Behaviour
from webapp.check.finding import SEVERITIES, Finding
from webapp.check.handlers import handler_findings
from webapp.check.inputs import Inputs
from webapp.check.joins import ordered_endings, runs_below_failures, skipped_joins, stream_joins
from webapp.check.masking import masked_failures
from webapp.check.settings import setting_findings
from webapp.check.starting import excluded_cleanups, missing_inputs, never_runs, outcomes_meant_as_or, unwaiting_tasks
from webapp.check.survey import Survey
from webapp.check.triggers import trigger_findings
from webapp.check.when_names import when_findings
from webapp.model.job import Job

_SEARCHES = (
    never_runs,
    masked_failures,
    excluded_cleanups,
    missing_inputs,
    outcomes_meant_as_or,
    handler_findings,
    skipped_joins,
    stream_joins,
    runs_below_failures,
    unwaiting_tasks,
)
_SAY_IT_IS_SKIPPED = ("never-runs", "join-skipped-after-branch")
_NAME_THEIR_ASSUMPTION = ("run-if-on-root", "never-runs", "outcomes-meant-as-or")


def check(job: Job) -> list[Finding]:
    """The gravest first. `job` has its called jobs linked.

    Few tasks ever skip themselves, and supposing that any may would fault every join.
    """
    survey = Survey(Behaviour(job, Inputs(job, self_skips=False)))
    findings = [*setting_findings(survey.behaviour), *when_findings(survey)]
    misnaming = {each.task for each in findings if each.rule == "when-names-no-task"}
    shown = filter(None, (each for search in _SEARCHES for each in search(survey)))
    findings += [each for each in shown if each.rule != "never-runs" or each.task not in misnaming]
    dead = {key for each in findings if each.rule in _SAY_IT_IS_SKIPPED for key in (each.task, *each.affected) if key}
    findings += filter(None, ordered_endings(survey, dead))
    findings += trigger_findings(job)
    told = {each.task for each in findings if each.rule in _NAME_THEIR_ASSUMPTION}
    findings += filter(None, assumed_endings(survey, told))
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))
