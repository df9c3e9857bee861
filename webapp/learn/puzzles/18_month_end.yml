title: Month end
level: Hard
story: >-
  load_entries sets `entries`, a count. This job has been patched many times, and has more than one thing wrong with
  it.
values:
  entries: {reference: "{{tasks.load_entries.values.entries}}", may_be: count}
needs:
  - says: >-
      lock_period runs every time. load_entries and load_rates run side by side, exactly when it has succeeded.
    claims:
      - runs(lock_period)
      - runs(load_entries) exactly when succeeds(lock_period)
      - runs(load_rates) exactly when succeeds(lock_period)
      - beside(load_entries, load_rates)
  - says: post_journal runs exactly when both loads have succeeded and `entries` is above 0.
    claims:
      - runs(post_journal) exactly when succeeds(load_entries) and succeeds(load_rates) and entries > 0
  - says: unlock_period always runs, and never before those four have ended.
    claims:
      - runs(unlock_period)
      - after(unlock_period, post_journal)
      - after(unlock_period, load_entries)
      - after(unlock_period, load_rates)
      - after(unlock_period, lock_period)
  - says: open_ticket runs exactly when at least one of those five fails.
    claims:
      - runs(open_ticket) exactly when fails(lock_period) or fails(load_entries) or fails(load_rates) or fails(post_journal) or fails(unlock_period)
  - says: The run ends Failed exactly when at least one of those five fails.
    claims:
      - ends(FAILED) exactly when fails(lock_period) or fails(load_entries) or fails(load_rates) or fails(post_journal) or fails(unlock_period)
hints:
  - Take the lines from the top. You have met each of these faults in an earlier puzzle.
  - >-
    All done hides the failures above it, from handlers as well as from the run's result. And a handler that succeeds
    is one more green leaf.
  - >-
    Hang load_rates from lock_period instead of load_entries, and make any_entries depend on both loads. Make
    unlock_period depend on lock_period too.
  - >-
    Give open_ticket both loads and post_journal as further parents. Then add an empty task with the same four
    parents, under **All succeeded**.
moral: Work, cleanup, alarm and result are four separate questions. Each needs its own edges.
rules: [leaves-decide, all-excluded, at-least-one-failed]
job:
  name: Month end
  tasks:
    - task_key: lock_period
      sql_task: {file: {path: /month_end/lock_period.sql}, warehouse_id: reporting}
    - task_key: load_entries
      depends_on: [{task_key: lock_period}]
      notebook_task: {notebook_path: /month_end/load_entries}
    - task_key: load_rates
      depends_on: [{task_key: load_entries}]
      spark_python_task: {python_file: /month_end/load_rates.py}
    - task_key: any_entries
      depends_on: [{task_key: load_rates}]
      condition_task: {op: GREATER_THAN, left: "{{tasks.load_entries.values.entries}}", right: "0"}
    - task_key: post_journal
      depends_on: [{task_key: any_entries, outcome: "true"}]
      notebook_task: {notebook_path: /month_end/post_journal}
    - task_key: unlock_period
      depends_on: [{task_key: post_journal}]
      run_if: ALL_DONE
      sql_task: {file: {path: /month_end/unlock_period.sql}, warehouse_id: reporting}
    - task_key: open_ticket
      depends_on: [{task_key: unlock_period}]
      run_if: AT_LEAST_ONE_FAILED
      spark_python_task: {python_file: /month_end/open_ticket.py}
