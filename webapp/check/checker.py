"""The checker's entry point."""

from webapp.check.behaviour import Behaviour
from webapp.check.finding import SEVERITIES, Finding
from webapp.check.hazards import Hazards
from webapp.check.settings import setting_findings
from webapp.model.job import Job


def check(job: Job) -> list[Finding]:
    """The gravest first. `job` has its called jobs linked."""
    behaviour = Behaviour(job)
    findings = [*setting_findings(behaviour), *Hazards(behaviour).findings()]
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))
