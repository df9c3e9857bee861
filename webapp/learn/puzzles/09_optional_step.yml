title: The optional step
level: Medium
story: >-
  The table is compacted only when the job parameter `compact` is `yes`. When it is `no`, nothing gets published
  either.
values:
  compact: {reference: "{{job.parameters.compact}}", may_be: ["yes", "no"]}
needs:
  - says: ingest runs every time.
    claims:
      - runs(ingest)
  - says: compact_table runs exactly when ingest has succeeded and `compact` is `yes`.
    claims:
      - runs(compact_table) exactly when succeeds(ingest) and compact == 'yes'
  - says: publish runs exactly when ingest has succeeded and compact_table has not failed. It waits for both.
    claims:
      - runs(publish) exactly when succeeds(ingest) and not fails(compact_table)
      - after(publish, compact_table)
hints:
  - A task whose parents are all Excluded is Excluded too, whatever its Run if.
  - Beside a parent that did run, an Excluded parent counts as a success.
  - Make publish depend on ingest as well as on compact_table.
moral: Excluded spreads to a task only if every parent is Excluded. One parent from outside the branch stops it.
rules: [all-excluded, excluded-is-success]
job:
  name: Event table
  parameters:
    - {name: compact, default: "yes"}
  tasks:
    - task_key: ingest
      notebook_task: {notebook_path: /event_table/ingest}
    - task_key: should_compact
      depends_on: [{task_key: ingest}]
      condition_task: {op: EQUAL_TO, left: "{{job.parameters.compact}}", right: "yes"}
    - task_key: compact_table
      depends_on: [{task_key: should_compact, outcome: "true"}]
      sql_task: {file: {path: /event_table/compact_table.sql}, warehouse_id: reporting}
    - task_key: publish
      depends_on: [{task_key: compact_table}]
      notebook_task: {notebook_path: /event_table/publish}
