# Expected values are model-labelled from the rules of Databricks Lakeflow Jobs.
- name: 'parallel: a diamond'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
    - task_key: d
      depends_on:
      - {task_key: b}
      - {task_key: c}
  scenario: {}
  expect:
    result: SUCCESS
    duration: 180
    tasks:
      a: SUCCESS
      b: {state: SUCCESS, start: 60}
      c: {state: SUCCESS, start: 60}
      d: {state: SUCCESS, start: 120}

- name: 'All succeeded: one parent fails'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: FAILED, b: SUCCESS, c: UPSTREAM_FAILED}

- name: 'upstream-is-failure: it passes down a chain'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: FAILED, b: UPSTREAM_FAILED, c: UPSTREAM_FAILED}

- name: 'At least one succeeded: met'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: AT_LEAST_ONE_SUCCESS
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: FAILED, b: SUCCESS, c: SUCCESS}

- name: 'At least one succeeded: unmet'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: AT_LEAST_ONE_SUCCESS
  scenario:
    tasks:
      a:
        attempts: [fail]
      b:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: FAILED, b: FAILED, c: UPSTREAM_FAILED}

- name: 'None failed: unmet'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: NONE_FAILED
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: FAILED, b: SUCCESS, c: UPSTREAM_FAILED}

- name: 'None failed: an Excluded parent passes'
  job:
    tasks:
    - {task_key: a}
    - task_key: h
      depends_on:
      - {task_key: a}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: h}
      run_if: NONE_FAILED
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, h: EXCLUDED, c: SUCCESS}

- name: 'All done: every parent failed'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: ALL_DONE
  scenario:
    tasks:
      a:
        attempts: [fail]
      b:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: FAILED, b: FAILED, c: SUCCESS}

- name: 'At least one failed: met'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: AT_LEAST_ONE_FAILED
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: FAILED, b: SUCCESS, c: SUCCESS}

- name: 'At least one failed: unmet'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: AT_LEAST_ONE_FAILED
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, b: SUCCESS, c: EXCLUDED}

- name: 'All failed: met'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: ALL_FAILED
  scenario:
    tasks:
      a:
        attempts: [fail]
      b:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: FAILED, b: FAILED, c: SUCCESS}

- name: 'All failed: unmet, and the Excluded leaf does no harm'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
      run_if: ALL_FAILED
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: FAILED, b: SUCCESS, c: EXCLUDED}

- name: 'waits-for-all: a handler waits for the slow parent'
  job:
    tasks:
    - {task_key: fast}
    - {task_key: slow}
    - task_key: h
      depends_on:
      - {task_key: fast}
      - {task_key: slow}
      run_if: AT_LEAST_ONE_FAILED
  scenario:
    tasks:
      fast:
        duration: 5
        attempts: [fail]
      slow: {duration: 300}
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks:
      fast: FAILED
      slow: SUCCESS
      h: {state: SUCCESS, start: 300}

- name: 'excluded-is-success: All succeeded runs'
  job:
    tasks:
    - {task_key: a}
    - task_key: h
      depends_on:
      - {task_key: a}
      run_if: ALL_FAILED
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: h}
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, h: EXCLUDED, c: SUCCESS}

- name: 'excluded-is-success: it satisfies At least one succeeded'
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: h
      depends_on:
      - {task_key: a}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: c
      depends_on:
      - {task_key: h}
      - {task_key: b}
      run_if: AT_LEAST_ONE_SUCCESS
  scenario:
    tasks:
      b:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: SUCCESS, b: FAILED, h: EXCLUDED, c: SUCCESS}

- name: 'all-excluded: it cascades past All done'
  job:
    tasks:
    - {task_key: root}
    - task_key: a
      depends_on:
      - {task_key: root}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
      run_if: ALL_DONE
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: EXCLUDED, b: EXCLUDED, c: EXCLUDED}

- name: 'all-excluded: None failed is Excluded, not Upstream failed'
  job:
    tasks:
    - {task_key: root}
    - task_key: a
      depends_on:
      - {task_key: root}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: b
      depends_on:
      - {task_key: a}
      run_if: NONE_FAILED
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: EXCLUDED, b: EXCLUDED}

- name: 'upstream-is-failure: a handler fires for a task that never started'
  job:
    tasks:
    - {task_key: main}
    - task_key: fallback
      depends_on:
      - {task_key: main}
      run_if: ALL_FAILED
    - task_key: step
      depends_on:
      - {task_key: main}
    - task_key: h
      depends_on:
      - {task_key: step}
      run_if: ALL_FAILED
  scenario:
    tasks:
      main:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {main: FAILED, fallback: SUCCESS, step: UPSTREAM_FAILED, h: SUCCESS}

- name: 'leaves-decide: cleanup hides the failure'
  job:
    tasks:
    - {task_key: create}
    - task_key: work
      depends_on:
      - {task_key: create}
    - task_key: delete
      depends_on:
      - {task_key: work}
      run_if: ALL_DONE
  scenario:
    tasks:
      work:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {create: SUCCESS, work: FAILED, delete: SUCCESS}

- name: 'leaves-decide: a second leaf shows it again'
  job:
    tasks:
    - {task_key: create}
    - task_key: work
      depends_on:
      - {task_key: create}
    - task_key: delete
      depends_on:
      - {task_key: work}
      run_if: ALL_DONE
    - task_key: publish
      depends_on:
      - {task_key: work}
  scenario:
    tasks:
      work:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {create: SUCCESS, work: FAILED, delete: SUCCESS, publish: UPSTREAM_FAILED}

- name: 'cancel-task: cleanup runs, siblings go on'
  job:
    tasks:
    - {task_key: a}
    - {task_key: side}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
    - task_key: cleanup
      depends_on:
      - {task_key: c}
      run_if: ALL_DONE
  scenario:
    tasks:
      a:
        attempts: [cancel]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks:
      a: CANCELED
      side: SUCCESS
      b: UPSTREAM_CANCELED
      c: UPSTREAM_CANCELED
      cleanup: {state: SUCCESS, start: 30}

- name: 'cancel-task: a failure handler runs'
  job:
    tasks:
    - {task_key: a}
    - task_key: h
      depends_on:
      - {task_key: a}
      run_if: AT_LEAST_ONE_FAILED
  scenario:
    tasks:
      a:
        attempts: [cancel]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: CANCELED, h: SUCCESS}

- name: 'cancel-task: while it is still waiting'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    tasks:
      b: {cancel_at: 10}
  expect:
    result: FAILED
    tasks:
      a: SUCCESS
      b: {state: CANCELED, attempts: 0, start: null}
      c: UPSTREAM_CANCELED

- name: 'cancel-task: too late'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
  scenario:
    tasks:
      a: {cancel_at: 60}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, b: SUCCESS}

- name: cancel-or-fail (assumed)
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
  scenario:
    tasks:
      b:
        attempts: [fail]
      a:
        attempts: [cancel]
  expect:
    result: FAILED
    tasks: {a: CANCELED, b: FAILED, c: UPSTREAM_FAILED}

- name: cancel-run-waiting (assumed)
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: cleanup
      depends_on:
      - {task_key: b}
      run_if: ALL_DONE
  scenario: {cancel_run_at: 90}
  expect:
    result: CANCELED
    duration: 90
    tasks: {a: SUCCESS, b: CANCELED, cleanup: UPSTREAM_CANCELED}

- name: 'disabled: All succeeded, and it spreads'
  job:
    tasks:
    - {task_key: root}
    - task_key: a
      depends_on:
      - {task_key: root}
      disabled: true
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
      - {task_key: root}
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: DISABLED, b: DISABLED, c: DISABLED}

- name: 'disabled: At least one succeeded'
  job:
    tasks:
    - {task_key: a, disabled: true}
    - {task_key: c}
    - task_key: b
      depends_on:
      - {task_key: a}
      - {task_key: c}
      run_if: AT_LEAST_ONE_SUCCESS
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: DISABLED, c: SUCCESS, b: SUCCESS}

- name: 'disabled: None failed beside an Excluded parent'
  job:
    tasks:
    - {task_key: root}
    - {task_key: a, disabled: true}
    - task_key: c
      depends_on:
      - {task_key: root}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: b
      depends_on:
      - {task_key: a}
      - {task_key: c}
      run_if: NONE_FAILED
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: DISABLED, c: EXCLUDED, b: SUCCESS}

- name: 'disabled: None failed with only disabled parents'
  job:
    tasks:
    - {task_key: root}
    - {task_key: a, disabled: true}
    - task_key: b
      depends_on:
      - {task_key: a}
      run_if: NONE_FAILED
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: DISABLED, b: DISABLED}

- name: 'disabled: All done'
  job:
    tasks:
    - {task_key: a, disabled: true}
    - task_key: b
      depends_on:
      - {task_key: a}
      run_if: ALL_DONE
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: DISABLED, b: SUCCESS}

- name: 'disabled: At least one failed, another parent failed'
  job:
    tasks:
    - {task_key: a, disabled: true}
    - {task_key: c}
    - task_key: b
      depends_on:
      - {task_key: a}
      - {task_key: c}
      run_if: AT_LEAST_ONE_FAILED
  scenario:
    tasks:
      c:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: DISABLED, c: FAILED, b: SUCCESS}

- name: 'disabled: it does not set off a handler'
  job:
    tasks:
    - {task_key: root}
    - {task_key: a, disabled: true}
    - task_key: b
      depends_on:
      - {task_key: a}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: c
      depends_on:
      - {task_key: a}
      run_if: ALL_FAILED
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: DISABLED, b: DISABLED, c: DISABLED}

- name: 'disabled: All failed can no longer be met'
  job:
    tasks:
    - {task_key: a, disabled: true}
    - {task_key: c}
    - task_key: b
      depends_on:
      - {task_key: a}
      - {task_key: c}
      run_if: ALL_FAILED
    - task_key: d
      depends_on:
      - {task_key: c}
      run_if: ALL_DONE
  scenario:
    tasks:
      c:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: DISABLED, c: FAILED, b: DISABLED, d: SUCCESS}

- name: disabled-unmet (assumed)
  job:
    tasks:
    - {task_key: a, disabled: true}
    - {task_key: c}
    - task_key: b
      depends_on:
      - {task_key: a}
      - {task_key: c}
      run_if: AT_LEAST_ONE_SUCCESS
    - task_key: h
      depends_on:
      - {task_key: a}
      - {task_key: c}
      run_if: AT_LEAST_ONE_FAILED
  scenario:
    tasks:
      c:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: DISABLED, c: FAILED, b: UPSTREAM_FAILED, h: SUCCESS}

- name: disabled-keeps-order (assumed)
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
      disabled: true
    - task_key: c
      depends_on:
      - {task_key: b}
      run_if: ALL_DONE
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      a: SUCCESS
      b: DISABLED
      c: {state: SUCCESS, start: 60}

- name: disabled by the scenario
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    disable: [b]
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, b: DISABLED, c: DISABLED}

- name: all-disabled
  job:
    tasks:
    - {task_key: a, disabled: true}
    - task_key: b
      depends_on:
      - {task_key: a}
  scenario: {}
  expect:
    result: SKIPPED
    tasks: {a: DISABLED, b: DISABLED}

- name: leaves-that-take-part (assumed)
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
      disabled: true
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: FAILED, b: DISABLED}

- name: 'only: one task, nothing propagates'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    only: [b]
  expect:
    result: SUCCESS
    tasks: {a: DISABLED, b: SUCCESS, c: DISABLED}

- name: 'only: with ancestors'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    only: [+b]
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, b: SUCCESS, c: DISABLED}

- name: 'only: with descendants'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
    - {task_key: other}
  scenario:
    only: [b+]
  expect:
    result: SUCCESS
    tasks: {a: DISABLED, b: SUCCESS, c: SUCCESS, other: DISABLED}

- name: 'only-disabled: named, it runs'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
      disabled: true
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    only: [b]
  expect:
    result: SUCCESS
    tasks: {a: DISABLED, b: SUCCESS, c: DISABLED}

- name: 'only-disabled: a plus stops at it'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
      disabled: true
    - task_key: c
      depends_on:
      - {task_key: b}
  scenario:
    only: [a+]
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, b: DISABLED, c: DISABLED}

- name: deselected-edges (assumed)
  job:
    tasks:
    - {task_key: a}
    - {task_key: b}
    - task_key: c
      depends_on:
      - {task_key: a}
      - {task_key: b}
  scenario:
    only: [a, c]
    tasks:
      a:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {a: FAILED, b: DISABLED, c: UPSTREAM_FAILED}
