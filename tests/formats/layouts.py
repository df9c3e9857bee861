"""Jobs with the tasks a, b and c, written in each way that the splicer must keep."""

import json

import yaml

BLOCK = """\
# Nightly 🎉
resources:
  jobs:
    nightly:
      name: 'Nightly'  # shown in the list
      x_owner: ${var.owner}
      tasks:
        # - - - - - - - -
        - task_key: a
          notebook_task:
            notebook_path: "./a.py"

        # - - The middle - -
        - task_key: b  # keep
          depends_on:
            - task_key: a
          notebook_task: {notebook_path: ./b.py}
        - task_key: c
          run_if: ALL_DONE  # always
          depends_on:
            - task_key: b
      tags: {team: data}
# The end
"""

ANCHORS = """\
x_defaults: &defaults
  max_retries: 2
  timeout_seconds: 60
tasks:
  - &first
    task_key: &key a
    <<: *defaults
    notebook_task: &notebook
      notebook_path: shared.py
  - <<: *first
    task_key: b
    depends_on: &after
      - task_key: *key
  - task_key: c
    <<: [*defaults]
    depends_on: *after
    notebook_task: *notebook
"""

SCALARS = """\
description: >
  Reads {{tasks.a.values.rows}}
  and more.
tasks:
  - task_key: a
    description: |+
      Kept.

  - task_key: b
    depends_on:  # none yet
    run_if: null
    description: |
      # Not a comment
    max_retries:
      # Deep enough to join the text above.
    email_notifications: {}
  - task_key: c
    depends_on: []
    description: |
      No final newline"""

DATA = {
    "name": "Nightly",
    "tasks": [
        {"task_key": "a", "notebook_task": {"notebook_path": "a.py"}},
        {"task_key": "b", "depends_on": [{"task_key": "a"}], "x_unknown": [1, 2.5, None]},
        {"task_key": "c", "depends_on": [{"task_key": "b"}]},
    ],
}

LAYOUTS = {
    "block": BLOCK,
    "crlf": "\ufeff" + BLOCK.replace("\n", "\r\n"),
    "cr": BLOCK.replace("\n", "\r"),
    "level lists": yaml.safe_dump(DATA, sort_keys=False),
    "wide": yaml.safe_dump(DATA, sort_keys=False, indent=4).rstrip(),
    "flow": yaml.safe_dump(DATA, sort_keys=False, default_flow_style=True, width=50),
    "bare pairs": "tasks:\n-\n  task_key: a\n- {task_key: b, depends_on: [task_key: a]}\n- task_key: c\n",
    "flow lines": "tasks: [\n  {task_key: a},  # first\n  {task_key: b},\n  {task_key: c},\n]\n",
    "anchors": ANCHORS,
    "scalars": SCALARS,
    "json compact": json.dumps(DATA, separators=(",", ":")),
    "json tabs": json.dumps(DATA, indent="\t"),
    "json 2": json.dumps({"job_id": 7, "settings": DATA}, indent=2) + "\n",
    "json 4 crlf": json.dumps(DATA, indent=4).replace("\n", "\r\n"),
}
