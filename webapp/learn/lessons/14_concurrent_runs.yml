title: When runs overlap
summary: What happens to a run that comes due while another is still going.
rules: [max-concurrent-runs, queueing, queue-default, pipeline-cap, zero-concurrent-runs]

text:
  - >-
    A job has **one run at a time**, unless `max_concurrent_runs` allows more. That limit counts runs of the whole job,
    however they were started. It has nothing to do with how many tasks run side by side within one run.
  - >-
    A run that finds no room is **queued** if queueing is on, for up to 48 hours. Otherwise it is **skipped**, and
    never made up. Either way, the run that is going carries on.
  - >-
    Queueing is **on by default** for bundles, Jobs API 2.2 and new jobs made in the UI. It is off by default for API
    2.0 and 2.1. A queue absorbs one slow run, but if every run outlasts the schedule, the queue only grows.
  - >-
    Two cases surprise people. A job with a **pipeline task** has one run at a time, whatever its limit. And a limit
    of **0** does not mean unlimited: it skips every run. A backfill obeys the same limits, so with a pipeline task
    its runs go one by one.

jobs:
  stock_levels:
    name: Stock levels
    schedule: {quartz_cron_expression: 0 0/15 * * * ?, timezone_id: UTC}
    tasks:
      - task_key: load_stock
        notebook_task: {notebook_path: ../src/load_stock.ipynb}
      - task_key: load_orders
        notebook_task: {notebook_path: ../src/load_orders.ipynb}
      - task_key: net_stock
        depends_on: [{task_key: load_stock}, {task_key: load_orders}]
        notebook_task: {notebook_path: ../src/net_stock.ipynb}
      - task_key: publish
        depends_on: [{task_key: net_stock}]
        notebook_task: {notebook_path: ../src/publish.ipynb}

experiments:
  - label: One slow run
    notice: Runs are due every 15 minutes. The second takes 22, so the third is queued for 7. Then the job has caught up.
    plan: &one_slow
      from: 2027-01-11T09:00
      to: 2027-01-11T10:15
      duration: 6m
      mishaps: [{run: 2, duration: 22m}]
    expect: {runs: ["09:00", "09:15", "09:37", "09:45", "10:00"]}
  - label: Turn queueing off
    notice: The run that is due at 09:30 finds no room, so it is skipped and never made up.
    settings: {queue: {enabled: false}}
    plan: *one_slow
    expect: {runs: ["09:00", "09:15", SKIPPED, "09:45", "10:00"]}
  - label: Allow two at once
    notice: With `max_concurrent_runs` at 2, the third run starts on time, beside the slow one.
    settings: {max_concurrent_runs: 2}
    plan: *one_slow
    expect: {runs: ["09:00", "09:15", "09:30", "09:45", "10:00"]}
  - label: Every run is slow
    notice: Each run takes 19 minutes, so each waits 4 minutes longer than the one before.
    plan: {from: 2027-01-11T09:00, to: 2027-01-11T10:00, duration: 19m}
    expect: {runs: ["09:00", "09:19", "09:38", "09:57"]}
  - label: Set the limit to 0
    notice: Every run is skipped, although queueing is on.
    settings: {max_concurrent_runs: 0}
    plan: *one_slow
    expect: {runs: [SKIPPED, SKIPPED, SKIPPED, SKIPPED, SKIPPED]}

checkpoints:
  - {focus: late-runs-always-wait, kind: run-count}
  - {focus: runs-overlap-freely, kind: start-time}
  - {focus: pipelines-overlap, kind: queued-or-skipped, level: 2}
