title: Either reason will do
level: Medium
story: >-
  The search index should be rebuilt if the job parameter `force` is `yes` (it may be `no`), or if too many rows have
  changed. It is hardly ever rebuilt.
values:
  force: {reference: "{{job.parameters.force}}", may_be: ["yes", "no"]}
  changed: {reference: "{{tasks.scan_changes.values.changed}}", may_be: count}
needs:
  - says: scan_changes runs every time.
    claims:
      - runs(scan_changes)
  - says: >-
      rebuild_index runs when scan_changes has succeeded, and `force` is `yes` or the count `changed` is above 1000.
    claims:
      - runs(rebuild_index) when succeeds(scan_changes) and (force == 'yes' or changed > 1000)
  - says: rebuild_index never runs otherwise.
    claims:
      - runs(rebuild_index) only when succeeds(scan_changes) and (force == 'yes' or changed > 1000)
hints:
  - Two edges into one task are judged together, by its Run if.
  - >-
    If both branches are untaken the task is Excluded, whatever its Run if. So the Run if only has to let one taken
    branch through.
  - Set the Run if of rebuild_index to **At least one succeeded**.
moral: Two outcome edges are not an “or” until the Run if says so.
rules: [untaken, untaken-default]
job:
  name: Search index
  parameters:
    - {name: force, default: "no"}
  tasks:
    - task_key: scan_changes
      notebook_task: {notebook_path: /search_index/scan_changes}
    - task_key: is_forced
      depends_on: [{task_key: scan_changes}]
      condition_task: {op: EQUAL_TO, left: "{{job.parameters.force}}", right: "yes"}
    - task_key: many_changed
      depends_on: [{task_key: scan_changes}]
      condition_task: {op: GREATER_THAN, left: "{{tasks.scan_changes.values.changed}}", right: "1000"}
    - task_key: rebuild_index
      depends_on: [{task_key: is_forced, outcome: "true"}, {task_key: many_changed, outcome: "true"}]
      notebook_task: {notebook_path: /search_index/rebuild_index}
