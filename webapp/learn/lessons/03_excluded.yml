title: Excluded or Upstream failed
summary: Two ways not to run, with opposite effects on the tasks below.
rules: [excluded-is-success, all-excluded, upstream-is-failure]

text:
  - >-
    A task that ends Excluded and one that ends Upstream failed have one thing in common: neither started. To the
    tasks below them they are opposites.
  - >-
    **Upstream failed counts as a failure.** It travels down a chain of All succeeded tasks, and it sets off a
    failure handler just as a real failure would. So one handler at the end of such a chain watches every step of it.
  - >-
    **Excluded counts as a success.** A task with one parent that succeeded and one that is Excluded meets All
    succeeded, and runs. An Excluded parent never sets off a failure handler.
  - >-
    There is one exception. If **all** of a task's parents are Excluded, the task is Excluded too, whatever its Run
    if says, **even All done**. That can carry on down a whole chain. So when you work out a task's state, check
    this first, and only then count successes and failures.

jobs:
  invoice_export:
    name: Invoice export
    tasks:
      - task_key: read_invoices
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/read_invoices.ipynb}
      - task_key: export_files
        depends_on: [{task_key: read_invoices}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/export_files.ipynb}
      - task_key: roll_back
        depends_on: [{task_key: export_files}]
        run_if: AT_LEAST_ONE_FAILED
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/roll_back.ipynb}
      - task_key: log_rollback
        depends_on: [{task_key: roll_back}]
        run_if: ALL_DONE
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/log_rollback.ipynb}
      - task_key: close_batch
        depends_on: [{task_key: export_files}, {task_key: roll_back}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/close_batch.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Excluded beside a success
    notice: >-
      Nothing fails, so `roll_back` is Excluded. `close_batch` needs both of its parents to succeed, and it runs,
      because Excluded counts as a success.
    task: close_batch
    scenario: {}
    expect:
      tasks: {export_files: SUCCESS, roll_back: EXCLUDED, close_batch: SUCCESS}

  - label: All done stays off
    notice: >-
      `log_rollback` is All done, yet it does not run. Its only parent is Excluded, so it is Excluded too.
    task: log_rollback
    scenario: {}
    expect:
      tasks: {roll_back: EXCLUDED, log_rollback: EXCLUDED}

  - label: Fail the first task
    notice: >-
      `export_files` never starts, and ends Upstream failed. That counts as a failure, so `roll_back` runs, and
      `log_rollback` after it.
    task: roll_back
    scenario:
      tasks:
        read_invoices: {attempts: [fail]}
    expect:
      tasks:
        export_files: {state: UPSTREAM_FAILED, attempts: 0}
        roll_back: SUCCESS
        log_rollback: SUCCESS

  - label: Handled, but still failed
    notice: >-
      `export_files` fails and `roll_back` succeeds. The failure still stands, so `close_batch`, which needs both,
      ends Upstream failed.
    task: close_batch
    scenario:
      tasks:
        export_files: {attempts: [fail]}
    expect:
      tasks: {export_files: FAILED, roll_back: SUCCESS, close_batch: UPSTREAM_FAILED}

checkpoints:
  - {focus: only-real-failures-count, kind: paint, level: 1}
  - {focus: all-done-always-runs, kind: starts-now, level: 1}
  - {focus: excluded-is-failure, kind: starts-now, level: 1}
