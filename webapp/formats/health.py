"""The rule under `health` that sets a duration warning."""

from webapp.model.job import Settings

DURATION_METRIC = "RUN_DURATION_SECONDS"


def duration_rule(seconds: float) -> Settings:
    return {"metric": DURATION_METRIC, "op": "GREATER_THAN", "value": seconds}
