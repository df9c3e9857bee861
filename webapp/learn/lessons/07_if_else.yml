title: If/else
summary: Branch on a value, and see why 12.0 is not 12.
rules: [compare, false-is-success, untaken, outcome-edges, disabled-supplier]

text:
  - >-
    Run if looks at how tasks ended. An **If/else** task looks at a value, such as a job parameter or a task value. It
    compares two operands, and needs no compute.
  - >-
    Its outcome is true or false, and **either way it succeeds**. Each task that depends on it says which outcome it
    follows, with `outcome: "true"` or `outcome: "false"` in its `depends_on` entry.
  - >-
    The branch not taken ends **Excluded**. That counts as a success, so a task that joins the ends of both branches
    runs, even under All succeeded.
  - >-
    Mind the operator. `==` and `!=` compare **text**, so `12.0 == 12` is false. A boolean task value reads as `true`
    or `false`, in lower case. `>`, `>=`, `<` and `<=` compare **numbers**, so `12.0 >= 12` is true. In a file they
    are spelled out, as in `EQUAL_TO` and `GREATER_THAN_OR_EQUAL`.
  - >-
    If the task that supplies an operand is disabled, the If/else is not Disabled with it. It **fails**.

jobs:
  store_files:
    name: Store files
    tasks:
      - task_key: count_files
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/count_files.ipynb}
      - task_key: is_exactly_12
        depends_on: [{task_key: count_files}]
        condition_task: {op: EQUAL_TO, left: "{{tasks.count_files.values.files}}", right: "12"}
      - task_key: is_12_or_more
        depends_on: [{task_key: count_files}]
        condition_task: {op: GREATER_THAN_OR_EQUAL, left: "{{tasks.count_files.values.files}}", right: "12"}
      - task_key: load_batch
        depends_on: [{task_key: is_exactly_12, outcome: "true"}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/load_batch.ipynb}
      - task_key: hold_batch
        depends_on: [{task_key: is_exactly_12, outcome: "false"}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/hold_batch.ipynb}
      - task_key: archive_files
        depends_on: [{task_key: is_12_or_more, outcome: "true"}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/archive_files.ipynb}
      - task_key: write_log
        depends_on: [{task_key: load_batch}, {task_key: hold_batch}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/write_log.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: Count 12 files
    notice: >-
      `is_exactly_12` comes out true, so `load_batch` runs and `hold_batch` is Excluded. `write_log` joins the two
      branches, and runs.
    task: write_log
    scenario:
      tasks:
        count_files: {values: {files: 12}}
    expect:
      tasks:
        is_exactly_12: {outcome: "true"}
        load_batch: SUCCESS
        hold_batch: EXCLUDED
        write_log: SUCCESS

  - label: Count 9 files
    notice: >-
      Both comparisons come out false, and both If/else tasks succeed. `hold_batch` runs in place of `load_batch`, and
      the run is Succeeded.
    task: is_exactly_12
    scenario:
      tasks:
        count_files: {values: {files: 9}}
    expect:
      result: SUCCESS
      tasks:
        is_exactly_12: {state: SUCCESS, outcome: "false"}
        is_12_or_more: {state: SUCCESS, outcome: "false"}
        load_batch: EXCLUDED
        hold_batch: SUCCESS

  - label: Count 12.0 files
    notice: >-
      One value gets two answers. As text, `12.0` is not `12`, so `is_exactly_12` is false. As a number it is 12, so
      `is_12_or_more` is true.
    task: is_exactly_12
    scenario:
      tasks:
        count_files: {values: {files: 12.0}}
    expect:
      tasks:
        is_exactly_12: {outcome: "false"}
        is_12_or_more: {outcome: "true"}

  - label: Disable the count
    notice: Both If/else tasks read a value from the disabled `count_files`. They end Failed, not Disabled.
    task: is_exactly_12
    scenario: {disable: [count_files]}
    expect:
      tasks: {count_files: DISABLED, is_exactly_12: FAILED, is_12_or_more: FAILED}

checkpoints:
  - {focus: equals-compares-numbers, kind: branch, level: 1}
  - {focus: untaken-is-failure, kind: end-state, level: 1}
  - {focus: outcome-edges, kind: gap, level: 1}
