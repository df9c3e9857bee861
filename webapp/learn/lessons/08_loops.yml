title: For each and Run Job
summary: Repeat one task over a list, or call a whole job.
rules: [loop-concurrency, loop-pipeline, loop-failure, loop-empty, run-job]

text:
  - >-
    A **For each** task runs one nested task for every item of a JSON array. The nested task gets its item as
    `{{input}}`, and cannot be another For each. Other tasks depend on the loop, never on the task inside it.
  - >-
    **Concurrency** is how many iterations may run at once, from 1 to 100. The **default is 1**, so they take turns.
    A nested pipeline task always takes turns, whatever you set.
  - >-
    A failed iteration **does not stop the others**. The loop fails once they have all ended. Retries go on the
    nested task, and apply to each iteration. A loop over an empty array succeeds, and the tasks below it run.
  - >-
    A **Run Job** task starts another job, hands the job parameters down, and **waits** for that run to end. Jobs
    must not call each other in a circle, or nest more than three deep. Exactly which results fail the task is not
    documented; Dagplay assumes any but Succeeded and Succeeded with failures.

jobs:
  regional_sales:
    name: Regional sales
    tasks:
      - task_key: list_regions
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/list_regions.ipynb}
      - task_key: each_region
        depends_on: [{task_key: list_regions}]
        for_each_task:
          inputs: "{{tasks.list_regions.values.regions}}"
          concurrency: 2
          task:
            task_key: load_region
            job_cluster_key: main
            notebook_task:
              notebook_path: ../src/load_region.ipynb
              base_parameters: {region: "{{input}}"}
      - task_key: each_brand
        depends_on: [{task_key: each_region}]
        for_each_task:
          inputs: '["outlet", "online", "flagship"]'
          concurrency: 3
          task:
            task_key: refresh_mart
            pipeline_task: {pipeline_id: 66e14d28-c090-bdd4-04f1-d5da0872b4d1}
      - task_key: run_publishing
        depends_on: [{task_key: each_brand}]
        run_job_task: {job_id: "${resources.jobs.publishing.id}"}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}
  publishing:
    name: Publishing
    tasks:
      - task_key: export_report
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/export_report.ipynb}
      - task_key: mail_report
        depends_on: [{task_key: export_report}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/mail_report.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Five regions, two at once
    notice: >-
      Each region takes 1 minute, and the concurrency is 2. They go two, two and one, so `each_region` takes 3 minutes.
    task: each_region
    scenario:
      tasks:
        list_regions: {values: {regions: [north, south, east, west, central]}}
    expect:
      tasks:
        each_region: {state: SUCCESS, start: 60, end: 240}

  - label: Fail one region
    notice: >-
      `south` fails in the first round, and the other four regions still load. Only then does `each_region` fail, and
      `each_brand` end Upstream failed.
    task: each_region
    scenario:
      tasks:
        list_regions: {values: {regions: [north, south, east, west, central]}}
        each_region: {iterations: {1: {attempts: [fail]}}}
    expect:
      tasks:
        each_region:
          state: FAILED
          end: 240
          iterations:
            - {input: north, state: SUCCESS}
            - {input: south, state: FAILED}
            - {input: east, state: SUCCESS}
            - {input: west, state: SUCCESS}
            - {input: central, state: SUCCESS}
        each_brand: {state: UPSTREAM_FAILED, end: 240}

  - label: Pass an empty list
    notice: With no regions, `each_region` has nothing to do. It succeeds, and the job carries on.
    task: each_region
    scenario:
      tasks:
        list_regions: {values: {regions: []}}
    expect:
      result: SUCCESS
      tasks:
        each_region: {state: SUCCESS, iterations: []}
        each_brand: SUCCESS

  - label: A pipeline takes turns
    notice: >-
      `each_brand` has three inputs and a concurrency of 3, but its nested task is a pipeline. The iterations run one
      by one, and take 3 minutes instead of 1.
    task: each_brand
    scenario:
      tasks:
        list_regions: {values: {regions: [north, south, east, west, central]}}
    expect:
      tasks:
        each_brand: {state: SUCCESS, start: 240, end: 420}

  - label: Fail the other job
    notice: >-
      `run_publishing` waits 2 minutes while the Publishing job runs. That run ends Failed, and Dagplay fails the task
      with it, although the exact rule is not documented.
    task: run_publishing
    scenario:
      tasks:
        list_regions: {values: {regions: [north, south, east, west, central]}}
        run_publishing: {tasks: {mail_report: {attempts: [fail]}}}
    expect:
      tasks:
        run_publishing:
          state: FAILED
          start: 420
          end: 540
          tasks: {export_report: SUCCESS, mail_report: FAILED}

checkpoints:
  - {focus: loop-concurrency, kind: at-once, level: 1}
  - {focus: loop-failure, kind: iterations, level: 1}
  - {focus: run-job, kind: duration, level: 1}
