"""The progress of whoever is asking."""

import time

from webapp.learn.progress import Progress
from webapp.store.progress import ProgressStore
from webapp.views.loading import job_store


def progress_store() -> ProgressStore:
    return ProgressStore(job_store())


def current_progress() -> Progress:
    return Progress(progress_store().log(), time.time())
