title: Canceling
summary: Stopping one task is not the same as stopping the run.
rules: [cancel-task, cancel-siblings, cancel-run]

text:
  - >-
    Cancel **one task** and it ends Canceled. It is not retried. The tasks that needed it to succeed never start, and
    end **Upstream canceled** instead of Upstream failed.
  - >-
    For Run if, both of those states **count as a failure**. A failure handler below the canceled task runs, and so
    does an All done cleanup. Tasks on other branches carry on, and the run goes on with them.
  - >-
    Cancel **the run** and every running task is canceled. The run's result is **Canceled**, not Failed. Tasks that
    had already ended keep their states.
  - >-
    Does a cleanup still start in a canceled run? That is **not documented**: the docs promise it only when a task is
    canceled. Dagplay assumes that nothing new starts, while some study guides say that the cleanup runs. You can
    replay both below.

jobs:
  churn_model:
    name: Churn model
    tasks:
      - task_key: build_features
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/build_features.ipynb}
      - task_key: train_model
        depends_on: [{task_key: build_features}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/train_model.ipynb}
      - task_key: profile_data
        depends_on: [{task_key: build_features}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/profile_data.ipynb}
      - task_key: register_model
        depends_on: [{task_key: train_model}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/register_model.ipynb}
      - task_key: page_on_call
        depends_on: [{task_key: train_model}]
        run_if: AT_LEAST_ONE_FAILED
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/page_on_call.ipynb}
      - task_key: clean_up
        depends_on: [{task_key: register_model}]
        run_if: ALL_DONE
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/clean_up.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Cancel one task
    notice: >-
      `train_model` is canceled, so `register_model` ends Upstream canceled. `profile_data` is on another branch, and
      runs to its end.
    task: register_model
    scenario:
      tasks:
        train_model: {attempts: [cancel]}
    expect:
      tasks: {train_model: CANCELED, register_model: UPSTREAM_CANCELED, profile_data: SUCCESS}

  - label: See the handler run
    notice: >-
      No task ended Failed, yet `page_on_call` runs, because a cancel counts as a failure. `clean_up` runs as well.
    task: page_on_call
    scenario:
      tasks:
        train_model: {attempts: [cancel]}
    expect:
      tasks: {train_model: CANCELED, page_on_call: SUCCESS, clean_up: SUCCESS}

  - label: Cancel the run
    notice: >-
      Both running tasks are canceled, and the run ends Canceled. Here `clean_up` never starts, which is Dagplay's
      assumption and is not documented.
    task: clean_up
    scenario: {cancel_run_at: 90}
    expect:
      result: CANCELED
      tasks:
        build_features: SUCCESS
        train_model: CANCELED
        profile_data: CANCELED
        clean_up: {attempts: 0}

  - label: Replay the other reading
    notice: >-
      The same cancel, as some study guides tell it: `page_on_call` and `clean_up` still run. This is not documented
      either, so do not build a job that relies on it.
    task: clean_up
    scenario: {cancel_run_at: 90, other_readings: [cancel-run-waiting]}
    expect:
      result: CANCELED
      tasks: {page_on_call: SUCCESS, clean_up: SUCCESS}

checkpoints:
  - {focus: cancel-is-no-failure, kind: next, level: 1}
  - {focus: cancel-stops-run, kind: paint, level: 1}
  - {focus: canceled-run-fails, kind: result, level: 1}
