title: Task types and compute
summary: What each kind of task runs on, and how big a job can get.
rules: [compute]

text:
  - >-
    Compute is chosen **per task**, so one job can mix several kinds. Notebook, Python script, Python wheel and JAR
    tasks run on **serverless compute or a cluster**. In production, prefer jobs compute to an all-purpose cluster.
  - >-
    SQL, dashboard and alert tasks need a **SQL warehouse**, serverless or pro. A notebook can use one only if it is
    all SQL. A pipeline task **brings its own** compute, and an If/else needs none.
  - >-
    Tasks with the same `job_cluster_key` **share a job cluster**. It starts with the first of them and stops after
    the last, which saves starting one for each. They also share its driver, so tasks that run side by side can
    overwrite each other's state. To prevent that, give them separate compute, or make one depend on the other.
  - >-
    A job holds up to **1,000 tasks**, with no cycles. Each `task_key` is unique in its job and case-sensitive, and
    has up to 100 ASCII letters, digits, hyphens and underscores. A workspace can have 2,000 task runs going at once.

jobs:
  retail_lakehouse:
    name: Retail lakehouse
    tasks:
      - task_key: ingest_sales
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/ingest_sales.ipynb}
      - task_key: ingest_stock
        job_cluster_key: main
        python_wheel_task: {package_name: stock, entry_point: ingest}
        libraries: [{whl: ../dist/*.whl}]
      - task_key: refresh_marts
        depends_on: [{task_key: ingest_sales}, {task_key: ingest_stock}]
        pipeline_task: {pipeline_id: 66e14d28-c090-bdd4-04f1-d5da0872b4d1}
      - task_key: sum_revenue
        depends_on: [{task_key: refresh_marts}]
        sql_task:
          warehouse_id: 4f1c9a7be2d05a63
          file: {path: ../src/sum_revenue.sql}
      - task_key: forecast_demand
        depends_on: [{task_key: refresh_marts}]
        notebook_task: {notebook_path: ../src/forecast_demand.ipynb}
      - task_key: watch_revenue
        depends_on: [{task_key: sum_revenue}]
        alert_task: {alert_id: 7b1e52c0-3d94-4a6f-9c28-e0a4f6d1b835, warehouse_id: 4f1c9a7be2d05a63}
      - task_key: refresh_board
        depends_on: [{task_key: sum_revenue}]
        dashboard_task: {dashboard_id: 01f0e45e1e9712f49f7f80c654de7bb5, warehouse_id: 4f1c9a7be2d05a63}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Two tasks, one cluster
    notice: >-
      The notebook `ingest_sales` and the wheel `ingest_stock` both name the job cluster `main`. No arrow joins them,
      so they run at the same time, on one driver.
    task: ingest_stock
    scenario: {}
    expect:
      tasks:
        ingest_sales: {start: 0, end: 60}
        ingest_stock: {start: 0, end: 60}

  - label: Fail the pipeline
    notice: >-
      `refresh_marts` runs on its pipeline's own compute, but Run if works the same across all types. When it fails,
      the four tasks below it end Upstream failed.
    task: refresh_marts
    scenario:
      tasks:
        refresh_marts: {attempts: [fail]}
    expect:
      tasks:
        sum_revenue: UPSTREAM_FAILED
        forecast_demand: UPSTREAM_FAILED
        watch_revenue: UPSTREAM_FAILED
        refresh_board: UPSTREAM_FAILED

  - label: Set off the alert
    notice: >-
      `watch_revenue` evaluates its alert on a SQL warehouse, and the alert fires. The task succeeds all the same: its
      work was to check, whatever the answer.
    task: watch_revenue
    scenario:
      tasks:
        watch_revenue: {output: {alert_state: TRIGGERED}}
    expect:
      result: SUCCESS
      tasks: {watch_revenue: SUCCESS}

  - label: Fail on serverless
    notice: >-
      `forecast_demand` names no cluster, so it runs on serverless compute, where Databricks may retry it unasked. How
      often is not documented, so Dagplay shows one attempt.
    task: forecast_demand
    scenario:
      tasks:
        forecast_demand: {attempts: [fail]}
    expect:
      tasks:
        forecast_demand: {state: FAILED, attempts: 1}

checkpoints:
  - {focus: compute, kind: compute, level: 1}
  - {focus: compute, kind: compute, level: 2}
  - {focus: compute, kind: compute, level: 3}
