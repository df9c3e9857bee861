title: The needless rollback
level: Hard
story: >-
  Last night the backup failed, so migrate never started. Then restore ran, and put last week's backup over a healthy
  table.
needs:
  - says: back_up runs every time, and migrate exactly when it has succeeded.
    claims:
      - runs(back_up)
      - runs(migrate) exactly when succeeds(back_up)
  - says: restore runs when migrate has started and failed.
    claims:
      - runs(restore) when fails(migrate)
  - says: restore never runs otherwise.
    claims:
      - runs(restore) only when fails(migrate)
hints:
  - Upstream failed counts as failed, so no Run if can tell it from Failed.
  - >-
    An If/else can. `{{tasks.migrate.result_state}}` is `failed` in one case, and `upstream_failed` in the other.
  - >-
    Add a task below migrate, of the type If/else and set to **All done**, that tests `{{tasks.migrate.result_state}}`
    == `failed`. Make restore depend on its true branch alone, under **All succeeded**.
moral: A handler also fires for failures further up. When that matters, test the task's own result state.
rules: [upstream-is-failure, references]
job:
  name: Schema change
  tasks:
    - task_key: back_up
      sql_task: {file: {path: /schema_change/back_up.sql}, warehouse_id: reporting}
    - task_key: migrate
      depends_on: [{task_key: back_up}]
      notebook_task: {notebook_path: /schema_change/migrate}
    - task_key: restore
      depends_on: [{task_key: migrate}]
      run_if: AT_LEAST_ONE_FAILED
      sql_task: {file: {path: /schema_change/restore.sql}, warehouse_id: reporting}
