"""How hard the stress tests try, and what counts as a fault.

`DAGPLAY_STRESS=7 pytest tests/stress` hunts: it tries ten times as many inputs, from the seed 7.
"""

import os
import signal
import traceback
from contextlib import contextmanager
from random import Random

SEED = os.environ.get("DAGPLAY_STRESS", "")
SCALE = 10 if SEED else 1


class HangError(BaseException):
    """No `except Exception` of the product's may swallow it."""


@contextmanager
def within(seconds):
    """Of processor time, which a busy machine does not stretch. Windows has no such timer."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_):
        raise HangError(f"Still working after {seconds} s")

    before = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def hunt(name, count, make, attempt, folder):
    """Gives `attempt` each text that `make` draws, and fails with one example of each kind of fault.

    `attempt` says whether the text was accepted. Some must be, or little beyond the first checks would be tried.
    """
    faults, accepted = {}, 0
    for number in range(count * SCALE):
        text = make(Random(f"{SEED} {name} {number}"))
        try:
            with within(20):
                accepted += attempt(text)
        except (Exception, HangError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            (path := folder / f"{number}.txt").write_text(text, encoding="utf-8", errors="backslashreplace")
            told = f"{path}\n{''.join(traceback.format_list(frames[-4:]))}{error!r:.600}"
            faults.setdefault((type(error), frames[-1].filename, frames[-1].lineno), told)
    assert not faults, "\n\n".join(faults.values())
    assert accepted > count * SCALE / 10
