"""The actions that every tab of the workbench has."""

from msgspec.structs import replace

from webapp.formats.graph_edits import Draft
from webapp.formats.setting_edits import set_box
from webapp.views.bench import Action, Bench, Form


def undo(bench: Bench, _form: Form) -> None:
    bench.check_version()
    if label := bench.saved.undo:
        bench.store.undo(bench.saved.id, bench.saved.version)
        bench.reload()
        bench.notices.append(f"Undone: {label}.")


def redo(bench: Bench, _form: Form) -> None:
    bench.check_version()
    if label := bench.saved.redo:
        bench.store.redo(bench.saved.id, bench.saved.version)
        bench.reload()
        bench.notices.append(f"Redone: {label}.")


def rename_job(bench: Bench, form: Form) -> None:
    draft = Draft(bench.job)
    set_box(draft, None, "name", form["value"])
    bench.edit(draft, "rename the job")


def choose_target(bench: Bench, form: Form) -> None:
    target = form["value"]
    bench.change_source(replace(bench.saved.content.source, target=target), f"choose the target {target or 'none'}")


def turn(bench: Bench, form: Form) -> None:
    bench.look(direction="right" if bench.view.top_down else "narrow" if "narrow" in form else "down")
    bench.play = "play" in form
    # Which way the graph lies is no step for Back to retrace.
    bench.edited = True


def show_part(bench: Bench, form: Form) -> None:
    """Only what lies on one side of the selected task. Asked for again, the whole job."""
    key, view = bench.selected(form), bench.view
    key, side = bench.job.loops.get(key, key), "up" if form["side"] == "up" else "down"
    if (view.around, view.side) == (key, side):
        bench.show_all()
    else:
        bench.look(around=key, side=side, edge=None)


JOB_ACTIONS: dict[str, Action] = {
    "show-part": show_part,
    "show-all": lambda bench, _form: bench.show_all(),
    "undo": undo,
    "redo": redo,
    "rename-job": rename_job,
    "target": choose_target,
    "turn": turn,
}
