title: The eager join
level: Medium
story: >-
  The job parameter `mode` is `full` or `delta`, and picks one of two loads. Last night the load failed, and the
  catalog was published anyway.
values:
  mode: {reference: "{{job.parameters.mode}}", may_be: [full, delta]}
needs:
  - says: full_load runs exactly when `mode` is `full`, and delta_load exactly when it is `delta`.
    claims:
      - runs(full_load) exactly when mode == 'full'
      - runs(delta_load) exactly when mode == 'delta'
  - says: publish runs when the chosen load has succeeded.
    claims:
      - runs(publish) when succeeds(full_load) or succeeds(delta_load)
  - says: publish never runs otherwise.
    claims:
      - runs(publish) only when succeeds(full_load) or succeeds(delta_load)
hints:
  - One load failed, and the other did not run. Which of them did At least one succeeded count?
  - An Excluded parent counts as a success, so this join is met in every run.
  - Set the Run if of publish to **None failed**. All succeeded works too.
moral: >-
  After a branch one parent is always Excluded, and that counts as a success. So At least one succeeded guards nothing
  there.
rules: [excluded-is-success, at-least-one-success]
job:
  name: Product catalog
  parameters:
    - {name: mode, default: "delta"}
  tasks:
    - task_key: is_full
      condition_task: {op: EQUAL_TO, left: "{{job.parameters.mode}}", right: "full"}
    - task_key: full_load
      depends_on: [{task_key: is_full, outcome: "true"}]
      notebook_task: {notebook_path: /product_catalog/full_load}
    - task_key: delta_load
      depends_on: [{task_key: is_full, outcome: "false"}]
      notebook_task: {notebook_path: /product_catalog/delta_load}
    - task_key: publish
      depends_on: [{task_key: full_load}, {task_key: delta_load}]
      run_if: AT_LEAST_ONE_SUCCESS
      sql_task: {file: {path: /product_catalog/publish.sql}, warehouse_id: reporting}
