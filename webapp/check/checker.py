"""The checker's entry point."""

from webapp.check.assumptions import assumed_endings
from webapp.check.behaviour import Behaviour
from webapp.check.finding import SEVERITIES, Finding
from webapp.check.handlers import handler_findings
from webapp.check.masking import masked_failures
from webapp.check.settings import setting_findings
from webapp.check.starting import excluded_cleanups, missing_inputs, never_runs, outcomes_meant_as_or
from webapp.check.survey import Survey
from webapp.check.triggers import trigger_findings
from webapp.model.job import Job

_SEARCHES = (never_runs, masked_failures, excluded_cleanups, missing_inputs, outcomes_meant_as_or, handler_findings)
_NAME_THEIR_ASSUMPTION = ("run-if-on-root", "never-runs", "outcomes-meant-as-or")


def check(job: Job) -> list[Finding]:
    """The gravest first. `job` has its called jobs linked."""
    survey = Survey(Behaviour(job))
    findings = [*setting_findings(survey.behaviour), *(each for search in _SEARCHES for each in search(survey))]
    findings += trigger_findings(job)
    findings += assumed_endings(survey, {each.task for each in findings if each.rule in _NAME_THEIR_ASSUMPTION})
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))
