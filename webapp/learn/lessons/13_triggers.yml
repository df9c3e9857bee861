title: What starts a run
summary: Schedules, new files and table updates, and the two ways to make a trigger wait.
rules: [schedule, file-arrival, table-update, min-time-between, wait-after-last-change, choosing-trigger]

text:
  - >-
    Without a trigger, a job runs only by hand. For data that comes at known times, use a **schedule**. It is a Quartz
    cron expression with a time zone: seconds come first, and **1 is Sunday**. So `0 30 6 ? * 2` is Monday at 06:30.
  - >-
    For files that come at any time, use **file arrival**. It looks about once a minute, in subfolders too. Only a
    **new** file fires it, so overwriting one starts nothing.
  - >-
    To follow another job's output, use **table update**. With several tables, `ANY_UPDATED` fires for each of them,
    and `ALL_UPDATED` waits until every one has changed.
  - >-
    Both take two waiting options. **Wait after last change** waits for quiet: each change restarts the wait, so a
    burst starts one run. **Minimum time between triggers** lets the first change through at once, and holds later
    ones until the interval has passed. With both, the interval passes first, and then the quiet. Only a
    **continuous** job reacts within a minute.

jobs:
  partner_feed:
    name: Partner feed
    tasks:
      - task_key: load_files
        notebook_task: {notebook_path: ../src/load_files.ipynb}
      - task_key: clean_orders
        depends_on: [{task_key: load_files}]
        notebook_task: {notebook_path: ../src/clean_orders.ipynb}
      - task_key: clean_returns
        depends_on: [{task_key: load_files}]
        notebook_task: {notebook_path: ../src/clean_returns.ipynb}
      - task_key: publish
        depends_on: [{task_key: clean_orders}, {task_key: clean_returns}]
        notebook_task: {notebook_path: ../src/publish.ipynb}

experiments:
  - label: New and overwritten files
    notice: Two new files start two runs. The overwrite between them starts none.
    settings:
      trigger: {file_arrival: {url: /Volumes/main/raw/orders/}}
    plan:
      from: 2027-01-11T09:00
      to: 2027-01-11T10:00
      duration: 8m
      events:
        - {at: 2027-01-11T09:05, kind: new_file}
        - {at: 2027-01-11T09:22, kind: overwritten_file}
        - {at: 2027-01-11T09:40, kind: new_file}
    expect: {runs: ["09:05", "09:40"]}
  - label: Wait for quiet
    notice: Each file restarts the 10 minutes of quiet, so the burst starts one run, at about 09:28.
    settings:
      trigger: {file_arrival: {url: /Volumes/main/raw/orders/, wait_after_last_change_seconds: 600}}
    plan: &burst
      from: 2027-01-11T09:00
      to: 2027-01-11T10:00
      duration: 8m
      events:
        - {at: 2027-01-11T09:05, kind: new_file}
        - {at: 2027-01-11T09:11, kind: new_file}
        - {at: 2027-01-11T09:18, kind: new_file}
    expect: {runs: ["09:28"]}
  - label: A minimum interval
    notice: >-
      The same burst. The first file fires at once, and the other two share one run when 30 minutes have passed.
      Whether those count from the first run's start or its end is not documented consistently.
    settings:
      trigger: {file_arrival: {url: /Volumes/main/raw/orders/, min_time_between_triggers_seconds: 1800}}
    plan: *burst
    expect: {runs: ["09:05", "09:35"]}
  - label: Wait for both tables
    notice: Under `ALL_UPDATED`, two commits to orders are not enough. The run starts once returns has changed too.
    settings:
      trigger: {table_update: {table_names: [main.raw.orders, main.raw.returns], condition: ALL_UPDATED}}
    plan:
      from: 2027-01-11T09:00
      to: 2027-01-11T10:00
      duration: 8m
      events:
        - {at: 2027-01-11T09:05, kind: table_commit, name: main.raw.orders}
        - {at: 2027-01-11T09:20, kind: table_commit, name: main.raw.orders}
        - {at: 2027-01-11T09:40, kind: table_commit, name: main.raw.returns}
    expect: {runs: ["09:40"]}
  - label: A weekday schedule
    notice: "`0 30 6 ? * 2-6` runs at 06:30 from Monday to Friday, because 1 is Sunday."
    settings:
      schedule: {quartz_cron_expression: 0 30 6 ? * 2-6, timezone_id: UTC}
    plan: {from: 2027-01-10, to: 2027-01-17, duration: 4h}
    expect: {runs: [Mon 06:30, Tue 06:30, Wed 06:30, Thu 06:30, Fri 06:30]}

checkpoints:
  - {focus: overwrites-fire, kind: run-count}
  - {focus: quiet-from-first-change, kind: start-time}
  - {focus: choosing-trigger, kind: which-trigger, level: 2}
