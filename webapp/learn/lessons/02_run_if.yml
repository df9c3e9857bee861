title: Run if
summary: The six conditions, and how a task ends when its own is not met.
rules: [all-success, at-least-one-success, none-failed, all-done, at-least-one-failed, all-failed]

text:
  - >-
    Once a task's parents have all ended, its **Run if** decides whether it runs. There are six conditions, in three
    families.
  - >-
    Three want good news. **All succeeded** (`ALL_SUCCESS`), the default, needs every parent to succeed.
    **At least one succeeded** (`AT_LEAST_ONE_SUCCESS`) is content with one. **None failed** (`NONE_FAILED`) is
    stopped by any failure; it is nearly the twin of the default, until a parent is disabled. When a failure leaves
    one of these unmet, the task ends **Upstream failed**. That is not Failed: it never started.
  - >-
    Two want bad news, and make a task a failure handler. **At least one failed** (`AT_LEAST_ONE_FAILED`) suits an
    alert. **All failed** (`ALL_FAILED`) needs every parent to fail, and suits a last resort. When one of these is
    unmet, the task ends **Excluded**: it was not needed.
  - >-
    One takes any news. **All done** (`ALL_DONE`) runs whether the parents succeeded or failed, which is what a
    cleanup needs. The next lesson shows an exception.

jobs:
  exchange_rates:
    name: Exchange rates
    tasks:
      - task_key: fetch_bank
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/fetch_bank.ipynb}
      - task_key: fetch_market
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/fetch_market.ipynb}
      - task_key: publish_rates
        depends_on: [{task_key: fetch_bank}, {task_key: fetch_market}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/publish_rates.ipynb}
      - task_key: page_on_call
        depends_on: [{task_key: fetch_bank}, {task_key: fetch_market}]
        run_if: AT_LEAST_ONE_FAILED
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/page_on_call.ipynb}
      - task_key: clean_up
        depends_on: [{task_key: fetch_bank}, {task_key: fetch_market}]
        run_if: ALL_DONE
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/clean_up.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: One parent fails
    notice: >-
      Three conditions judge the same two parents. `publish_rates` needed both, so it ends Upstream failed.
      `page_on_call` and `clean_up` run.
    task: publish_rates
    scenario:
      tasks:
        fetch_bank: {attempts: [fail]}
    expect:
      tasks: {publish_rates: UPSTREAM_FAILED, page_on_call: SUCCESS, clean_up: SUCCESS}

  - label: Both succeed
    notice: >-
      With no failure to handle, `page_on_call` ends Excluded. `publish_rates` runs, and so does `clean_up` again.
    task: page_on_call
    scenario: {}
    expect:
      tasks: {publish_rates: SUCCESS, page_on_call: EXCLUDED, clean_up: SUCCESS}

  - label: Settle for one source
    notice: >-
      `publish_rates` is now At least one succeeded. `fetch_bank` fails, but `fetch_market` is enough, so it runs.
    task: publish_rates
    run_if: {publish_rates: AT_LEAST_ONE_SUCCESS}
    scenario:
      tasks:
        fetch_bank: {attempts: [fail]}
    expect:
      tasks: {fetch_bank: FAILED, publish_rates: SUCCESS}

  - label: Try None failed
    notice: >-
      `publish_rates` is now None failed. One good parent does not make up for the failed one, so it ends Upstream
      failed.
    task: publish_rates
    run_if: {publish_rates: NONE_FAILED}
    scenario:
      tasks:
        fetch_bank: {attempts: [fail]}
    expect:
      tasks: {fetch_market: SUCCESS, publish_rates: UPSTREAM_FAILED}

  - label: Try All failed
    notice: >-
      `page_on_call` is now All failed. Only one of its two parents fails, so it ends Excluded. Fail `fetch_market`
      too, and it runs.
    task: page_on_call
    run_if: {page_on_call: ALL_FAILED}
    scenario:
      tasks:
        fetch_bank: {attempts: [fail]}
    expect:
      tasks: {fetch_bank: FAILED, page_on_call: EXCLUDED}

checkpoints:
  - {focus: at-least-one-success, kind: pick-run-if, level: 1}
  - {focus: failure-is-inherited, kind: end-state, level: 1}
  - {focus: all-failed, kind: match, level: 1}
