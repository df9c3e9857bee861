title: Retries and timeouts
summary: Count the attempts, and the minutes that they take.
rules: [retries, retry-interval, task-timeout, job-timeout, warning]

text:
  - >-
    Retries are set on each task, and by default there are none. `max_retries: 2` allows **three attempts**: the first
    and two more. `-1` means no limit. The tasks below wait, and only the last attempt counts. Serverless tasks and
    continuous jobs are the exceptions to that default: they can retry without being asked.
  - >-
    The retry interval, `min_retry_interval_millis`, counts from the **start** of the failed attempt, not from its
    end. If the attempt outlasts the interval, there is no wait.
  - >-
    A task's `timeout_seconds` applies to **each attempt**. One that overruns ends Timed out, and is retried only if
    `retry_on_timeout` is on. How Run if treats a Timed out parent is not documented; Dagplay assumes that it counts
    as a failure.
  - >-
    The job's own timeout covers the whole run, which then ends **Timed out**, not Failed. A **duration warning** is
    gentler. It can send a notification, but it stops nothing.

jobs:
  supplier_prices:
    name: Supplier prices
    timeout_seconds: 3600
    tasks:
      - task_key: fetch_rates
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/fetch_rates.ipynb}
        max_retries: 2
        min_retry_interval_millis: 300000
        timeout_seconds: 600
        retry_on_timeout: false
      - task_key: fetch_prices
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/fetch_prices.ipynb}
        max_retries: 3
        timeout_seconds: 600
        retry_on_timeout: true
      - task_key: build_catalog
        depends_on: [{task_key: fetch_rates}, {task_key: fetch_prices}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/build_catalog.ipynb}
        health:
          rules:
            - {metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: 900}
        email_notifications:
          on_duration_warning_threshold_exceeded: [on-call@example.com]
      - task_key: publish_catalog
        depends_on: [{task_key: build_catalog}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/publish_catalog.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Third time lucky
    notice: >-
      `fetch_rates` has 2 retries and a 5-minute interval. Its 2-minute attempts start at minutes 0, 5 and 10. The
      third works, so the run is plainly Succeeded.
    task: fetch_rates
    scenario:
      tasks:
        fetch_rates: {duration: 120, attempts: [fail, fail, succeed]}
    expect:
      result: SUCCESS
      tasks:
        fetch_rates: {state: SUCCESS, attempts: 3, end: 720}

  - label: Run out of retries
    notice: >-
      Two retries make three attempts, and all three fail. `build_catalog` stays Blocked until the last one ends, at
      minute 12, and then ends Upstream failed.
    task: fetch_rates
    scenario:
      tasks:
        fetch_rates: {duration: 120, attempts: [fail]}
    expect:
      tasks:
        fetch_rates: {state: FAILED, attempts: 3, end: 720}
        build_catalog: {state: UPSTREAM_FAILED, end: 720}

  - label: Both fetches hang
    notice: >-
      Each has a 10-minute timeout. `fetch_rates` does not retry on timeout, so it stops after one attempt.
      `fetch_prices` does, and its 3 retries bring it to 40 minutes.
    task: fetch_prices
    scenario:
      tasks:
        fetch_rates: {attempts: [hang]}
        fetch_prices: {attempts: [hang]}
    expect:
      tasks:
        fetch_rates: {state: TIMEDOUT, attempts: 1, end: 600}
        fetch_prices: {state: TIMEDOUT, attempts: 4, end: 2400}

  - label: Slow, but only warned
    notice: >-
      `build_catalog` passes its 15-minute warning, and on-call@example.com is told. The task carries on, and succeeds
      after 20 minutes.
    task: build_catalog
    scenario:
      tasks:
        build_catalog: {duration: 1200}
    expect:
      result: SUCCESS
      tasks:
        build_catalog: {state: SUCCESS, start: 60, end: 1260}
      notifications:
        - {time: 960, task: build_catalog, event: on_duration_warning_threshold_exceeded, to: [on-call@example.com]}

  - label: Reach the job's timeout
    notice: >-
      `build_catalog` hangs and has no timeout of its own. After an hour the job's timeout ends the run as Timed out.
      The states of the unfinished tasks are not documented; Dagplay treats them as in a canceled run.
    scenario:
      tasks:
        build_catalog: {attempts: [hang]}
    expect:
      result: TIMEDOUT
      duration: 3600
      tasks: {build_catalog: CANCELED, publish_catalog: UPSTREAM_CANCELED}

checkpoints:
  - {focus: retries, kind: gap, level: 1}
  - {focus: timeouts-are-retried, kind: attempts, level: 1}
  - {focus: interval-from-end, kind: duration, level: 2}
