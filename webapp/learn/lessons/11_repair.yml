title: Repair and notifications
summary: What runs again after a failure, and who hears about it.
rules: [repair, green-with-failures, retry-silence, failure-events]

text:
  - >-
    A **repair** picks up a run that went wrong. It runs the tasks that count as failed **and everything below them**
    again, even a cleanup that had succeeded. The rest is left alone. It is still the same run, but it uses the job's
    current settings, so you can fix a task first. A one-task job cannot be repaired, only run again.
    Dagplay judges each Run if afresh in a repair, which is not documented.
  - >-
    A repaired task starts **from its beginning**. If it had appended half of its rows, they may be written twice.
    An overwrite or a merge avoids that.
  - >-
    A job or a task can send **notifications** on start, success, failure and duration warning. **Succeeded with
    failures sends the success notification**, not the failure one. A run that times out, is canceled or is skipped
    sends the failure notification, though you can mute the last two.
  - >-
    The job's notifications stay quiet while a task is retried. A task's own failure notification goes out for
    **every failed attempt**, unless `alert_on_last_attempt` is set.

jobs:
  insurance_claims:
    name: Insurance claims
    email_notifications:
      on_success: [reports@example.com]
      on_failure: [on-call@example.com]
    tasks:
      - task_key: extract_claims
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/extract_claims.ipynb}
      - task_key: load_policies
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/load_policies.ipynb}
      - task_key: append_claims
        depends_on: [{task_key: extract_claims}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/append_claims.ipynb}
        max_retries: 1
        email_notifications:
          on_failure: [authors@example.com]
      - task_key: clean_up
        depends_on: [{task_key: append_claims}]
        run_if: ALL_DONE
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/clean_up.ipynb}
      - task_key: score_fraud
        depends_on: [{task_key: append_claims}, {task_key: load_policies}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/score_fraud.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Fail, then repair
    notice: >-
      The repair runs `append_claims` again, then both tasks below it, although `clean_up` had already succeeded.
      `extract_claims` and `load_policies` are not repeated.
    task: clean_up
    scenario:
      tasks:
        append_claims: {attempts: [fail]}
      repairs: [{}]
    expect:
      result: SUCCESS
      tasks:
        extract_claims: {attempts: 1}
        load_policies: {attempts: 1}
        append_claims: {state: SUCCESS, attempts: 3}
        clean_up: {state: SUCCESS, attempts: 2}
        score_fraud: {state: SUCCESS, attempts: 1}

  - label: Count the failure e-mails
    notice: >-
      `append_claims` fails twice, and its own notification tells authors@example.com both times. The job tells
      on-call@example.com once, when the run ends Failed.
    task: append_claims
    scenario:
      tasks:
        append_claims: {attempts: [fail]}
    expect:
      result: FAILED
      notifications:
        - {time: 120, task: append_claims, event: on_failure, to: [authors@example.com]}
        - {time: 180, task: append_claims, event: on_failure, to: [authors@example.com]}
        - {time: 240, task: null, event: on_failure, to: [on-call@example.com]}

  - label: A failure nobody hears of
    notice: >-
      `load_policies` fails, but `score_fraud` is now All done, so the run is Succeeded with failures. The only e-mail
      is the success one, to reports@example.com.
    task: load_policies
    run_if: {score_fraud: ALL_DONE}
    scenario:
      tasks:
        load_policies: {attempts: [fail]}
    expect:
      result: SUCCESS_WITH_FAILURES
      notifications:
        - {time: 180, task: null, event: on_success, to: [reports@example.com]}

  - label: Cancel the run
    notice: >-
      No task ends Failed, but a canceled run sends the failure notification, so on-call@example.com is told.
      `no_alert_for_canceled_runs` would mute it.
    scenario: {cancel_run_at: 150}
    expect:
      result: CANCELED
      notifications:
        - {time: 150, task: null, event: on_failure, to: [on-call@example.com]}

checkpoints:
  - {focus: repair-runs-everything, kind: repair, level: 1}
  - {focus: partial-success-alerts, kind: notified, level: 1}
  - {focus: job-hears-every-attempt, kind: notified, level: 2}
