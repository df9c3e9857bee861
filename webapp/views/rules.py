"""The Rules page, made from the rule table."""

from flask import Blueprint, render_template, request

from webapp.engine.platforms import rules_for
from webapp.engine.rules import Grade
from webapp.engine.trial import PARENT_STATES, try_run_if
from webapp.model.errors import BadInputError
from webapp.model.states import FAILED, SUCCESS

blueprint = Blueprint("rules", __name__)

PARENTS = 3
GRADES = {
    Grade.DOCUMENTED: "The platform's docs or SDK say so, or it follows from two such statements.",
    Grade.OBSERVED: "Seen in recorded runs or live tests, mostly by the public project pytest-databricks-lakeflow.",
    Grade.ASSUMED: "Nothing settles it. A replay that rests on it says so, and can show the other reading.",
}


@blueprint.get("/rules")
def page() -> str:
    rules = rules_for()
    given = request.args.getlist("parent")[:PARENTS] or [SUCCESS, FAILED]
    chosen = request.args.get("run_if", rules.default_run_if)
    if chosen not in rules.run_if or not set(given) <= {"", *PARENT_STATES}:
        raise BadInputError("This address names a condition or a state that does not exist.")
    parents = {chr(ord("A") + n): state for n, state in enumerate(given + [""] * (PARENTS - len(given)))}
    present = {f"parent {name}": state for name, state in parents.items() if state}
    trials = {name: try_run_if(rules, name, present) for name in rules.run_if}
    template = "rules/trial.html" if "HX-Request" in request.headers else "rules/page.html"
    return render_template(
        template, rules=rules, parents=parents, chosen=chosen, trials=trials, parent_states=PARENT_STATES, grades=GRADES
    )
