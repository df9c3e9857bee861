"""A small bundle with two targets, and ways to open and edit it."""

from difflib import ndiff

from webapp.formats.graph_edits import Draft
from webapp.formats.opening import open_uploads
from webapp.formats.source import job_of, with_settings

ROOT = """\
bundle:
  name: shop
include:
  - resources/*.yml
variables:
  retries:
    default: 1
  catalog:
    default: ${bundle.name}_${bundle.target}
  audit_job:
    default: ${resources.jobs.audit.id}
targets:
  dev:
    default: true
  prod:
    variables:
      retries: 3
    resources:
      jobs:
        orders:
          parameters:
            - name: mode
              default: full
          tasks:
            - task_key: load
              run_if: ALL_DONE  # even after a failure
              timeout_seconds: 600
            - task_key: publish
              depends_on:
                - task_key: load
              notebook_task:
                notebook_path: /publish
                base_parameters:
                  rows: "{{tasks.load.values.rows}}"
"""
ORDERS = """\
# The nightly job
resources:
  jobs:
    orders:
      name: Orders in ${var.catalog}
      parameters:
        - name: mode
          default: quick
      tasks:
        - task_key: extract
          max_retries: ${var.retries}
          notebook_task:
            notebook_path: /${var.catalog}/extract
        - task_key: load
          depends_on:
            - task_key: extract
          run_if: NONE_FAILED
          notebook_task:
            notebook_path: /load
        - task_key: check
          depends_on:
            - task_key: load
          run_job_task:
            job_id: ${var.audit_job}
"""
AUDIT = "resources:\n  jobs:\n    audit:\n      tasks:\n        - task_key: count\n"
SHOP = {"databricks.yml": ROOT, "resources/orders.yml": ORDERS, "resources/audit.yml": AUDIT}


def opened(files, target=None):
    return open_uploads({path: text.encode() for path, text in files.items()}, target)


def source_in(files, target=None, job="orders"):
    return next(source for source in opened(files, target).sources if source.job == job)


def after(source, edit):
    draft = Draft(job_of(source))
    edit(draft)
    return with_settings(source, draft.settings)


def changed_lines(source, edit):
    """By file, each line that goes or comes, after its sign and without its indentation."""
    changes = {}
    for old, new in zip(source.files, after(source, edit).files, strict=True):
        lines = list(ndiff(old.text.splitlines(), new.text.splitlines()))
        if old != new:
            changes[old.path] = [sign + line[2:].strip() for sign in "-+" for line in lines if line[0] == sign]
    return changes
