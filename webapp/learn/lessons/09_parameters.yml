title: Parameters and task values
summary: Which value a task gets, and how tasks pass values on.
rules: [job-parameter-wins, pushdown, values-survive-failure]

text:
  - >-
    A **job parameter** has a default, which you can replace when you start a run. A **task parameter** belongs to
    one task. If both have the same key, **the job parameter wins**, although the task's looks more specific.
  - >-
    Tasks that take key-value parameters get every job parameter **without asking**: notebooks, SQL, Run Job, and
    wheels with keyword arguments. Tasks that take a list of strings, such as Python scripts and JARs, get only
    what is in that list. To pass them a job parameter, write a reference there: `{{job.parameters.mode}}`.
  - >-
    A reference is swapped for its value in a task's settings. It is **never** replaced inside your code.
  - >-
    A **task value** carries a small result, up to 48 KiB of JSON, to later tasks. Only a Python notebook can set one,
    with `dbutils.jobs.taskValues.set`. Any task with parameters can read it, as in
    `{{tasks.load_orders.values.rows}}`. In recorded runs, a value can still be read if its task failed after
    setting it.

jobs:
  order_feed:
    name: Order feed
    parameters:
      - {name: mode, default: delta}
    tasks:
      - task_key: load_orders
        job_cluster_key: main
        notebook_task:
          notebook_path: ../src/load_orders.ipynb
          base_parameters: {mode: sample}
      - task_key: export_files
        depends_on: [{task_key: load_orders}]
        job_cluster_key: main
        spark_python_task:
          python_file: ../src/export_files.py
          parameters: [--mode, "{{job.parameters.mode}}"]
      - task_key: archive_files
        depends_on: [{task_key: export_files}]
        job_cluster_key: main
        spark_python_task:
          python_file: ../src/archive_files.py
          parameters: [--mode, copy]
      - task_key: write_audit_log
        depends_on: [{task_key: load_orders}]
        run_if: ALL_DONE
        job_cluster_key: main
        notebook_task:
          notebook_path: ../src/write_audit_log.ipynb
          base_parameters: {rows: "{{tasks.load_orders.values.rows}}"}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Job against task
    notice: >-
      `load_orders` sets `mode` to `sample` for itself, and the job's default is `delta`. The notebook gets `delta`.
    task: load_orders
    scenario:
      tasks:
        load_orders: {values: {rows: 1200}}
    expect:
      tasks:
        load_orders: {parameters: {mode: delta}}

  - label: Run with another value
    notice: >-
      This run starts with `mode` set to `full`, which replaces the default. `write_audit_log` never mentions `mode`,
      but it is a notebook, so it gets `full` too.
    task: write_audit_log
    scenario:
      parameters: {mode: full}
      tasks:
        load_orders: {values: {rows: 1200}}
    expect:
      tasks:
        load_orders: {parameters: {mode: full}}
        write_audit_log: {parameters: {mode: full}}

  - label: A script must ask
    notice: >-
      `mode` is `full`, but the script `archive_files` gets just what its list says: `--mode copy`. Now select
      `export_files`, which holds a reference and gets `--mode full`.
    task: archive_files
    scenario:
      parameters: {mode: full}
      tasks:
        load_orders: {values: {rows: 1200}}
    expect:
      tasks:
        archive_files: {parameters: {"[0]": --mode, "[1]": copy}}
        export_files: {parameters: {"[0]": --mode, "[1]": full}}

  - label: Set a value, then fail
    notice: >-
      `load_orders` sets `rows` to 800, then fails. `write_audit_log` is All done, so it runs, and it still gets 800.
    task: write_audit_log
    scenario:
      tasks:
        load_orders: {values: {rows: 800}, attempts: [fail]}
    expect:
      tasks:
        load_orders: FAILED
        write_audit_log: {state: SUCCESS, parameters: {rows: "800"}}

checkpoints:
  - {focus: task-parameter-wins, kind: parameter, level: 1}
  - {focus: parameters-need-references, kind: parameter, level: 1}
  - {focus: failure-loses-values, kind: parameter, level: 2}
