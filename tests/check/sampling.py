"""The same random jobs for every property, so that each is run through only once."""

import os
from functools import lru_cache

from check.brute_force import every_run
from check.random_jobs import job_from, random_settings
from hypothesis import Phase, example, given, seed, settings, strategies

from webapp.check.checker import check

JOBS = int(os.environ.get("DAGPLAY_RANDOM_JOBS", "200"))
_NEVER_EQUAL = 479001599
"""A rare job: a finding's run reaches an If/else on a task value that can never be true."""


def for_random_jobs(test):
    """The test takes the number of a job. A smaller number is no simpler a job, so there is nothing to shrink."""
    limits = settings(max_examples=JOBS, deadline=None, database=None, phases=[Phase.generate])
    return seed(1)(limits(given(number=strategies.integers(0, 2**32))(example(number=_NEVER_EQUAL)(test))))


@lru_cache(maxsize=JOBS)
def studied(number):
    job = job_from(random_settings(number))
    return job, every_run(job), check(job)
