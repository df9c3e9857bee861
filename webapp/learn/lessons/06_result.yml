title: The run's result
summary: Why a run with a failed task is not always Failed.
rules: [leaves-decide, harmless-leaves, all-disabled]

text:
  - >-
    Unless a run is canceled or times out as a whole, its result comes from its **leaves**: the tasks that nothing
    depends on.
  - >-
    If any leaf is Failed or Upstream failed, the run is **Failed**, however well the other leaves did. If no leaf
    failed but some other task did, it is **Succeeded with failures**. If nothing failed, it is **Succeeded**.
  - >-
    So a failure handler does not wipe a failure away: the best that such a run can be is Succeeded with failures.
    And beware of a job whose only leaf is an All done cleanup. Every other task can fail, and as long as the cleanup
    works, the run is not Failed.
  - >-
    A leaf that is Excluded or Disabled does no harm. If every task is Disabled, the run is **Skipped**. Two corners
    are not documented: a leaf that was canceled or timed out, and a failed task with only Disabled tasks below it.
    Dagplay assumes Failed for both.

jobs:
  price_list:
    name: Price list
    tasks:
      - task_key: fetch_bank
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/fetch_bank.ipynb}
      - task_key: fetch_market
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/fetch_market.ipynb}
      - task_key: convert_prices
        depends_on: [{task_key: fetch_bank}, {task_key: fetch_market}]
        run_if: AT_LEAST_ONE_SUCCESS
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/convert_prices.ipynb}
      - task_key: publish_prices
        depends_on: [{task_key: convert_prices}]
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/publish_prices.ipynb}
      - task_key: page_on_call
        depends_on: [{task_key: convert_prices}]
        run_if: AT_LEAST_ONE_FAILED
        job_cluster_key: main
        notebook_task: {notebook_path: ../src/page_on_call.ipynb}
    job_clusters:
      - job_cluster_key: main
        new_cluster: {spark_version: 16.4.x-scala2.12, node_type_id: m5d.large, num_workers: 2}

experiments:
  - label: A failure, worked around
    notice: >-
      `fetch_bank` fails, but `convert_prices` needs only one source. Neither leaf, `publish_prices` or
      `page_on_call`, counts as failed, so the run is Succeeded with failures.
    scenario:
      tasks:
        fetch_bank: {attempts: [fail]}
    expect:
      result: SUCCESS_WITH_FAILURES
      tasks: {fetch_bank: FAILED, publish_prices: SUCCESS, page_on_call: EXCLUDED}

  - label: Nothing fails
    notice: The leaf `page_on_call` is Excluded. That spoils nothing, and the run is Succeeded.
    task: page_on_call
    scenario: {}
    expect:
      result: SUCCESS
      tasks: {page_on_call: EXCLUDED}

  - label: A failure reaches a leaf
    notice: >-
      `convert_prices` fails, and the leaf `publish_prices` ends Upstream failed. The other leaf succeeds, but one bad
      leaf is enough to make the run Failed.
    task: publish_prices
    scenario:
      tasks:
        convert_prices: {attempts: [fail]}
    expect:
      result: FAILED
      tasks: {publish_prices: UPSTREAM_FAILED, page_on_call: SUCCESS}

  - label: Hide it with All done
    notice: >-
      The same failure, but `publish_prices` is now All done. Both leaves succeed, so the run is Succeeded with
      failures, although no price was converted.
    task: publish_prices
    run_if: {publish_prices: ALL_DONE}
    scenario:
      tasks:
        convert_prices: {attempts: [fail]}
    expect:
      result: SUCCESS_WITH_FAILURES
      tasks: {convert_prices: FAILED, publish_prices: SUCCESS, page_on_call: SUCCESS}

  - label: Disable both sources
    notice: Disabling spreads to every task. With nothing left to run, the run is Skipped.
    scenario: {disable: [fetch_bank, fetch_market]}
    expect:
      result: SKIPPED
      tasks: {convert_prices: DISABLED, publish_prices: DISABLED, page_on_call: DISABLED}

checkpoints:
  - {focus: any-failure-fails-run, kind: result, level: 1}
  - {focus: handled-is-success, kind: true-false, level: 1}
  - {focus: any-success-saves-run, kind: result, level: 1}
