"""What the commands print for a record, and how their options fork from it."""

from recorded.records import entry, read, record, repaired

from webapp.cli.recorded import print_recorded, what_if
from webapp.engine.history import History
from webapp.engine.simulate import simulate
from webapp.formats.source import job_of
from webapp.model.scenario import Scenario, Script


def test_disagreements_are_printed_apart(capsys):
    print_recorded(read(record("FAILED", 9, entry("a", "SUCCESS", 0, 9, message="\x1b[2J"))), as_json=False)
    printed = capsys.readouterr().out
    assert (
        "! 0:09: The run is recorded as Failed, but by the simulator's rules it would have ended Succeeded" in printed
    )
    assert "\x1b" not in printed


def test_an_injection_is_laid_over_the_record(capsys):
    recorded = read(repaired())
    scenario = what_if(recorded, Scenario(tasks={"clean": Script(attempts=("succeed",))}))
    history = History(simulate(job_of(recorded.source), scenario))
    assert (history.trace.result, history.latest("ingest", history.last).time) == ("SUCCESS", 40)
    assert "what-if" in capsys.readouterr().err
