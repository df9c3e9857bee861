"""Edits carried over to files that others have changed."""

import pytest

from webapp.formats.rebasing import Rebased, rebased
from webapp.formats.source import Source, SourceFile


def source(text):
    return Source((SourceFile("j.yml", text),), "0")


def alike(keys, slow="", *, framed=False, timeout=999):
    """Tasks that differ only in their keys, which is what misleads a merge by line."""
    tasks = "".join(
        f"  - task_key: {key}\n    max_retries: 1\n    timeout_seconds: {timeout if key == slow else 60}\n"
        "    notebook_task:\n      notebook_path: /x\n"
        for key in keys
    )
    return source(f"name: j\ndescription: d\ntasks:\n{tasks}tags: {{}}\n" if framed else f"name: j\ntasks:\n{tasks}")


@pytest.mark.parametrize("framed", [False, True])
@pytest.mark.parametrize("pulled", ["bacd", "acbd", "abdc", "xabcd", "abxcd", "abcdx", "bcd", "acd", "abc"])
@pytest.mark.parametrize("edited", "abcd")
def test_an_edit_stays_on_its_own_task(edited, pulled, framed):
    joined = rebased(alike("abcd"), alike("abcd", edited), alike(pulled, framed=framed))
    assert joined.source == alike(pulled, edited, framed=framed)
    assert joined.clashed == (edited not in pulled)


def test_neighbouring_lines_do_not_clash():
    def job(name, description):
        return source(f"name: {name}\ndescription: {description}\ntasks: [{{task_key: a}}]\n")

    assert rebased(job("a", "b"), job("x", "b"), job("a", "y")) == Rebased(job("x", "y"))


def test_a_clash_costs_only_the_setting_that_both_changed():
    joined = rebased(alike("ab"), alike("abc", "a"), alike("ab", "a", framed=True, timeout=5))
    assert joined == Rebased(alike("abc", "a", framed=True, timeout=5), True, alike("abc", "a", framed=True))


def test_a_typed_comment_is_kept_or_else_counts_as_a_clash():
    base, mine = (f"name: j{comment}\ndescription: d\ntasks:\n- task_key: a\n" for comment in ("", "  # mine"))
    added = "- task_key: b\n"
    assert rebased(source(base), source(mine), source(base + added)) == Rebased(source(mine + added))
    theirs = base.replace("name: j", "name: j  # theirs") + added
    assert rebased(source(base), source(mine), source(theirs)) == Rebased(source(theirs), True, source(mine + added))


def test_edits_that_together_break_the_job_clash():
    def job(first="a", last=""):
        return source(f"tasks:\n- task_key: {first}\n- task_key: b\n- task_key: c\n{last}")

    assert rebased(job(), job(last="- task_key: d\n"), job("z")) == Rebased(job("z", "- task_key: d\n"))
    mine = job(last="  depends_on: [{task_key: a}]\n")
    joined = rebased(job(), mine, job("z"))
    assert (joined.source, joined.clashed) == (job("z"), True)
    assert "task_key: z" not in joined.insisting.files[0].text
