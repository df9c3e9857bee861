"""A canvas that has been patched, answer after answer, shows what a fresh load of its address shows."""

import json
import random

import pytest

from benchmarks.make_job import make_job

SHOWN = """() => [...document.querySelectorAll("#graph .card, #graph .edge")].map((each) => {
  const copy = each.cloneNode(true);
  for (const badge of copy.querySelectorAll(".badge")) badge.remove();
  const state = each.dataset.state ?? "";
  return [each.id, [...each.classList].sort(), state, each.getAttribute("transform"), copy.innerHTML];
})"""
IN_DESIGN = (["x"], ["Delete"], ["d"], ["Control+z"], ["Escape", "Escape"], ["l"], ["2"])
IN_REPLAY = (["f"], ["f"], ["c"], ["x"], ["o"], ["Home", ".", "."], [",", ",", "f"], ["End"], ["Control+z"], ["1"])


@pytest.mark.parametrize(("tasks", "seed"), [(9, 1), (70, 2)])
def test_random_gestures_leave_the_graph_as_a_reload_does(arrive, tasks, seed):
    user, onlooker, rng = arrive(), arrive(), random.Random(seed)
    user.open_text(json.dumps(make_job("layered", tasks, seed)))
    for turn in range(16):
        if turn == 6 and "/design" in user.page.url:
            user.press("2")
        user.press("/").type(rng.choice(user.tasks()))
        keys = rng.choice(IN_DESIGN if "/design" in user.page.url else IN_REPLAY)
        user.press(*keys)
        assert user.page.evaluate(SHOWN) == onlooker.visit(user.page.url).page.evaluate(SHOWN), (turn, keys)
        assert user.page.locator('#graph [tabindex="0"]').count() == 1


def test_a_what_if_sends_only_the_layer_that_gains_a_bolt(user):
    user.open_text(json.dumps(make_job("layered", 130, 3))).press("2").press("/").type("task_0000")
    with user.page.expect_response(lambda response: response.request.method == "POST") as answer:
        user.press("f")
    sent = answer.value.text()
    assert (sent.count(' id="t-task_'), sent.count(" data-parent=")) == (60, 0)
    user.sees(task_0000="Failed")
