"""The benchmark's tour still reaches every feature. Nothing is timed here."""

from contextlib import nullcontext

from benchmarks import server, workspace


def test_the_tour_of_a_crowded_workspace_is_answered(visitor, monkeypatch):
    monkeypatch.setattr(workspace, "CROWD", 3)
    engine, used = visitor.store.engine, []
    workspace.add_jobs(engine, seed=1)

    def meter(feature):
        used.append(feature)
        return nullcontext()

    server.tour(visitor.client, workspace.scheduled_job(10, 1), 10, meter, lambda job: workspace.add_runs(engine, job))
    assert (len(visitor.store.listing()), len(used), len(set(used))) == (4, 14, 14)
