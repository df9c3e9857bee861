"""Needs in words, each with what it demands of a task. The simulator decides which Run if meets one."""

from collections.abc import Callable

from msgspec import Struct


class Need(Struct, frozen=True):
    rule: str
    names: tuple[str, ...]
    wordings: tuple[str, ...]
    """They may name `{task}`, `{a}` and `{b}`."""
    runs: Callable[[int], bool]
    """Whether the task must run, given how many of its two parents failed."""
    while_disabled: bool | None = None
    """Whether it must run when `b` is disabled and `a` succeeds, if the need speaks of that."""


NEEDS = (
    Need(
        "all-success",
        ("publish_report", "close_period", "sign_off"),
        ("{task} must run when both {a} and {b} succeed, and at no other time.", "{task} needs the output of both {a} and {b}. It must run if both succeed, and not if either fails."),
        lambda failed: failed == 0,
    ),
    Need(
        "near-twins",
        ("publish_report", "close_period", "sign_off"),
        ("{task} must run when {a} and {b} succeed. It must not run if either fails, nor while {b} is disabled.",),
        lambda failed: failed == 0,
        while_disabled=False,
    ),
    Need(
        "none-failed",
        ("update_index", "refresh_cache", "sync_catalog"),
        ("{task} must not run if {a} or {b} fails, but must run when both succeed, and also while {b} is disabled for maintenance.", "{b} is sometimes disabled, which must not keep {task} from running. Only a failure of {a} or {b} must stop it."),
        lambda failed: failed == 0,
        while_disabled=True,
    ),
    Need(
        "at-least-one-success",
        ("serve_latest", "update_preview", "post_summary"),
        ("{task} can work from either {a} or {b}. It must run unless both fail, and must not run if they do.", "{task} must run if it has the output of {a}, of {b} or of both. With neither, it must not run."),
        lambda failed: failed < 2,
    ),
    Need(
        "all-done",
        ("stop_endpoint", "free_scratch", "unlock_tables"),
        ("{task} must run after {a} and {b}, whether they succeed or fail.", "However {a} and {b} turn out, {task} has to run after them."),
        lambda failed: True,
    ),
    Need(
        "at-least-one-failed",
        ("call_support", "flag_bad_run", "warn_users"),
        ("{task} must run if {a} or {b} fails, and stay quiet if both succeed.", "Any failure of {a} or {b} must start {task}. On a good day it must not run."),
        lambda failed: failed > 0,
    ),
    Need(
        "all-failed",
        ("switch_region", "use_archive", "declare_outage"),
        ("{task} is a last resort: it must run if both {a} and {b} fail, and at no other time.", "One failure can be lived with. {task} must run when, and only when, neither {a} nor {b} has worked."),
        lambda failed: failed == 2,
    ),
)  # fmt: skip
