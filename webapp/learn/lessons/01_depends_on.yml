title: Depends on
summary: What runs side by side, and what has to wait.
rules: [parallel, waits-for-all]

text:
  - >-
    A job is a set of tasks joined by arrows. Each arrow is one entry in a task's **Depends on** field, `depends_on`
    in a file. We call the task at its tail a parent. The order in which tasks are listed means nothing.
  - >-
    Tasks without parents start as soon as the run does. Any two tasks with no path of arrows between them can run
    **at the same time**, with no setting to switch on. So a run lasts as long as its slowest path, not as long as
    all its tasks added up.
  - >-
    A task is Blocked until **every** parent has ended, retries included. Only then is its **Run if** condition
    judged. By default it runs if all of its parents succeeded.
  - >-
    Here is the trap. The conditions At least one succeeded and At least one failed sound as if one parent could set
    them off early. It cannot. Run if decides whether a task runs, never when.

jobs:
  daily_sales:
    name: Daily sales
    tasks:
      - task_key: extract_orders
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/extract_orders.ipynb}
      - task_key: extract_users
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/extract_users.ipynb}
      - task_key: clean_orders
        depends_on: [{task_key: extract_orders}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/clean_orders.ipynb}
      - task_key: join_sales
        depends_on: [{task_key: clean_orders}, {task_key: extract_users}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/join_sales.ipynb}
      - task_key: publish_report
        depends_on: [{task_key: join_sales}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/publish_report.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Watch a good run
    notice: >-
      Both extracts start at once. `clean_orders` starts at minute 2, while `extract_users` is still running, because
      no path joins them.
    task: clean_orders
    scenario:
      tasks:
        extract_orders: {duration: 120}
        extract_users: {duration: 300}
    expect:
      tasks:
        extract_orders: {start: 0}
        extract_users: {start: 0, end: 300}
        clean_orders: {state: SUCCESS, start: 120}

  - label: Speed up the wrong task
    notice: >-
      `extract_orders` now takes 1 minute instead of 2, yet the run still takes 7. `join_sales` has to wait for
      `extract_users`, which is on the slowest path.
    task: join_sales
    scenario:
      tasks:
        extract_orders: {duration: 60}
        extract_users: {duration: 300}
    expect:
      duration: 420
      tasks:
        extract_orders: {end: 60}
        join_sales: {start: 300}

  - label: Try to start early
    notice: >-
      `join_sales` is now At least one succeeded, and `clean_orders` has succeeded by minute 3. It waits until
      minute 5 all the same, when its last parent ends.
    task: join_sales
    run_if: {join_sales: AT_LEAST_ONE_SUCCESS}
    scenario:
      tasks:
        extract_orders: {duration: 120}
        extract_users: {duration: 300}
    expect:
      tasks:
        clean_orders: {state: SUCCESS, end: 180}
        join_sales: {state: SUCCESS, start: 300}

  - label: Fail one side
    notice: >-
      `extract_orders` fails, and the tasks that need it never start. `extract_users` does not depend on it, so it
      carries on and succeeds.
    task: extract_users
    scenario:
      tasks:
        extract_orders: {duration: 120, attempts: [fail]}
        extract_users: {duration: 300}
    expect:
      tasks:
        extract_orders: FAILED
        extract_users: {state: SUCCESS, end: 300}
        clean_orders: UPSTREAM_FAILED
        join_sales: UPSTREAM_FAILED
        publish_report: UPSTREAM_FAILED

checkpoints:
  - {focus: parallel, kind: starts-now, level: 1}
  - {focus: parallel, kind: duration, level: 1}
  - {focus: fires-early, kind: order-steps, level: 1}
