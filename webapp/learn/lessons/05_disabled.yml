title: Disabled or left out
summary: Disabling a task spreads downstream. Leaving it out of one run does not.
rules: [disabled-parent, downstream-disabled, near-twins, deselected, only, only-disabled]

text:
  - >-
    A **disabled** task (`disabled: true`) stays in the job but is skipped, run after run. It is **neither a success
    nor a failure**, so it sets off no failure handler.
  - >-
    Before anything starts, each task whose Run if can no longer be met is Disabled too, and so on down. For All
    succeeded and All failed, **one** Disabled parent does it. At least one succeeded, None failed and At least one
    failed go by their other parents, and are Disabled only if **all** parents are. All done still runs. This is where
    None failed and All succeeded part ways.
  - >-
    To skip tasks just once, start a **partial run**, and list the ones you want in `only`. `load` is that task alone,
    `+load` adds everything above it, `load+` everything below it, and `+load+` both. A disabled task runs if you name
    it, but a `+` never picks one up or reaches past it.
  - >-
    Tasks that you leave out also show as Disabled, but that **does not spread**. A selected task runs even though its
    parent was left out.

jobs:
  all_channels:
    name: Sales from all channels
    tasks:
      - task_key: load_web
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/load_web.ipynb}
      - task_key: load_stores
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/load_stores.ipynb}
      - task_key: merge_sales
        depends_on: [{task_key: load_web}, {task_key: load_stores}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/merge_sales.ipynb}
      - task_key: page_on_call
        depends_on: [{task_key: load_web}, {task_key: load_stores}]
        run_if: AT_LEAST_ONE_FAILED
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/page_on_call.ipynb}
      - task_key: clean_up
        depends_on: [{task_key: load_stores}]
        run_if: ALL_DONE
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/clean_up.ipynb}
      - task_key: publish_report
        depends_on: [{task_key: merge_sales}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/publish_report.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Disable a task
    notice: >-
      Disabling `load_stores` takes `merge_sales` and `publish_report` with it. `page_on_call` sees no failure and
      stays off, while `clean_up` still runs.
    task: merge_sales
    scenario: {disable: [load_stores]}
    expect:
      tasks:
        merge_sales: DISABLED
        publish_report: DISABLED
        page_on_call: {attempts: 0}
        clean_up: SUCCESS

  - label: Switch to None failed
    notice: >-
      `load_stores` is still disabled, but `merge_sales` is now None failed. Its other parent succeeds, so it runs, and
      so does `publish_report`.
    task: merge_sales
    run_if: {merge_sales: NONE_FAILED}
    scenario: {disable: [load_stores]}
    expect:
      tasks: {load_stores: DISABLED, merge_sales: SUCCESS, publish_report: SUCCESS}

  - label: Leave tasks out instead
    notice: >-
      This partial run asks for `merge_sales+`. Both loads are left out and show as Disabled, yet `merge_sales` runs,
      and `publish_report` after it.
    task: merge_sales
    scenario: {only: [merge_sales+]}
    expect:
      tasks: {load_web: DISABLED, load_stores: DISABLED, merge_sales: SUCCESS, publish_report: SUCCESS}

  - label: Move the plus
    notice: >-
      `+merge_sales` reaches up instead of down. Both loads and `merge_sales` run, and `publish_report` is left out.
    task: publish_report
    scenario: {only: [+merge_sales]}
    expect:
      tasks: {load_web: SUCCESS, load_stores: SUCCESS, merge_sales: SUCCESS, publish_report: DISABLED}

  - label: Name a disabled task
    notice: >-
      `load_stores` is disabled, but this partial run names it, so it runs. That lets you test a task without
      enabling it.
    task: load_stores
    scenario: {disable: [load_stores], only: [load_stores]}
    expect:
      tasks: {load_stores: SUCCESS}

checkpoints:
  - {focus: disabled-is-success, kind: paint, level: 1}
  - {focus: near-twins, kind: pick-run-if, level: 1}
  - {focus: deselecting-spreads, kind: which-run, level: 1}
