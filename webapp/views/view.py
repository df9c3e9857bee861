"""All that a workbench shows beyond the job itself. It lives in the URL, so every moment has one."""

from collections.abc import Mapping
from typing import Annotated
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Meta, Struct

from webapp.diagram.part import Part, Side, part_of
from webapp.diagram.picture import Picture, picture_of
from webapp.formats.scenarios import scenario_from_text, scenario_text
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.scenario import Scenario, Scope

NOTHING_INJECTED = Scenario()


class View(Struct, frozen=True, omit_defaults=True):
    task: str | None = None
    iteration: int | None = None
    edge: str | None = None
    step: int | None = None
    """None is the end of the run."""
    t: float | None = None
    """The clock, when it stands between this step and the next."""
    inside: Scope = ()
    panel: str = "timeline"
    direction: str = ""
    """`right`, `down`, or `narrow`: down, with compact cards."""
    around: str | None = None
    """The task whose `side` is all that is drawn, to a depth of `levels` unless that is 0."""
    side: Side = "both"
    levels: Annotated[int, Meta(ge=0)] = 0
    state: str = ""
    """The state that a replay picks out."""
    mode: str = ""
    """`pick` while choosing the tasks of a partial run; `repair` while preparing a repair; or `backfill`."""
    repairing: str | None = None
    """The run to return to after changing settings for its repair."""
    lens: str = "findings"
    """What the Check tab shows."""
    against: str | None = None
    """The version that it compares the job with."""
    code: str | None = None
    """The file in the designer's code pane, if that is open."""
    plan: str = ""
    """What happens around the job on the Schedule tab, as text; empty for the tab's own example."""
    since: int | None = None
    until: int | None = None
    """The part of the plan that the calendar shows."""
    utc: bool = False
    pick: str = ""
    """What is selected on the calendar."""
    row: Annotated[int, Meta(ge=0)] = 0
    """The first in the table of its runs."""
    scenario: Scenario = NOTHING_INJECTED

    @property
    def top_down(self) -> bool:
        return self.direction in ("down", "narrow")

    def part(self, job: Job) -> Part:
        return part_of(job, self.around, self.side, self.levels, self.task)

    def picture(self, job: Job) -> Picture:
        return picture_of(job, self.top_down, compact=self.direction == "narrow")

    def query(self) -> str:
        fields = {
            name: getattr(self, name) for name in self.__struct_fields__ if getattr(self, name) != getattr(_PLAIN, name)
        }
        if "inside" in fields:
            fields["inside"] = msgspec.json.encode(self.inside).decode()
        if "scenario" in fields:
            fields["scenario"] = scenario_text(self.scenario)
        return urlencode(fields, quote_via=quote, safe=":,")


_PLAIN = View()


def read_view(query: Mapping[str, str]) -> View:
    fields: dict[str, object] = {name: value for name, value in query.items() if value and name != "scenario"}
    try:
        if "inside" in fields:
            fields["inside"] = msgspec.json.decode(query["inside"])
        view = msgspec.convert(fields, View, strict=False)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadInputError(f"This address cannot be read: {error}.") from None
    return msgspec.structs.replace(
        view, scenario=scenario_from_text("The scenario in this address", query.get("scenario", ""))
    )
