title: False is not failed
level: Hard
story: validate sets `bad_rows`, a count. Bad batches should be quarantined, and they never are.
values:
  bad_rows: {reference: "{{tasks.validate.values.bad_rows}}", may_be: count}
needs:
  - says: validate runs every time, and promote exactly when it has succeeded and `bad_rows` is 0.
    claims:
      - runs(validate)
      - runs(promote) exactly when succeeds(validate) and bad_rows <= 0
  - says: quarantine runs exactly when validate has succeeded and `bad_rows` is above 0.
    claims:
      - runs(quarantine) exactly when succeeds(validate) and bad_rows > 0
  - says: open_ticket runs exactly when at least one of those three fails.
    claims:
      - runs(open_ticket) exactly when fails(validate) or fails(promote) or fails(quarantine)
hints:
  - An If/else that comes out false has succeeded. What is quarantine waiting for?
  - >-
    A branch is chosen by the outcome on its edge, and needs no special Run if. Then see which failures can reach
    open_ticket.
  - Set quarantine to **All succeeded**. Make open_ticket depend on quarantine and validate too.
moral: An outcome chooses a branch, and a Run if reacts to failures. A handler on a false edge mixes the two up.
rules: [false-is-success, at-least-one-failed]
job:
  name: Sensor batches
  tasks:
    - task_key: validate
      notebook_task: {notebook_path: /sensor_batches/validate}
    - task_key: is_clean
      depends_on: [{task_key: validate}]
      condition_task: {op: EQUAL_TO, left: "{{tasks.validate.values.bad_rows}}", right: "0"}
    - task_key: promote
      depends_on: [{task_key: is_clean, outcome: "true"}]
      sql_task: {file: {path: /sensor_batches/promote.sql}, warehouse_id: reporting}
    - task_key: quarantine
      depends_on: [{task_key: is_clean, outcome: "false"}]
      run_if: AT_LEAST_ONE_FAILED
      notebook_task: {notebook_path: /sensor_batches/quarantine}
    - task_key: open_ticket
      depends_on: [{task_key: promote}]
      run_if: AT_LEAST_ONE_FAILED
      spark_python_task: {python_file: /sensor_batches/open_ticket.py}
