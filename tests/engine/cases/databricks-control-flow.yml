# Expected values are model-labelled from the rules of Databricks Lakeflow Jobs.
- name: a join after a branch runs
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: GREATER_THAN, left: '{{tasks.a.values.rows}}', right: '0'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: 'no'
      depends_on:
      - {task_key: c, outcome: 'false'}
    - task_key: join
      depends_on:
      - {task_key: 'yes'}
      - {task_key: 'no'}
  scenario:
    tasks:
      a:
        values: {rows: 0}
  expect:
    result: SUCCESS
    duration: 180
    tasks:
      a: SUCCESS
      c: {state: SUCCESS, outcome: 'false'}
      'yes': EXCLUDED
      'no': SUCCESS
      join: SUCCESS

- name: a value that the scenario leaves out takes the true branch
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: GREATER_THAN, left: '{{tasks.a.values.rows}}', right: '0'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: 'no'
      depends_on:
      - {task_key: c, outcome: 'false'}
    - task_key: join
      depends_on:
      - {task_key: 'yes'}
      - {task_key: 'no'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, c: SUCCESS, 'yes': SUCCESS, 'no': EXCLUDED, join: SUCCESS}

- name: a chosen outcome
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: GREATER_THAN, left: '{{tasks.a.values.rows}}', right: '0'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: 'no'
      depends_on:
      - {task_key: c, outcome: 'false'}
    - task_key: join
      depends_on:
      - {task_key: 'yes'}
      - {task_key: 'no'}
  scenario:
    tasks:
      c: {outcome: 'false'}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, c: SUCCESS, 'yes': EXCLUDED, 'no': SUCCESS, join: SUCCESS}

- name: 'compare: 12.0 EQUAL_TO 12'
  job:
    tasks:
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '12.0', right: '12'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      c: {state: SUCCESS, outcome: 'false'}

- name: 'compare: 12.0 NOT_EQUAL 12'
  job:
    tasks:
    - task_key: c
      condition_task: {op: NOT_EQUAL, left: '12.0', right: '12'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      c: {state: SUCCESS, outcome: 'true'}

- name: 'compare: 12.0 GREATER_THAN_OR_EQUAL 12'
  job:
    tasks:
    - task_key: c
      condition_task: {op: GREATER_THAN_OR_EQUAL, left: '12.0', right: '12'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      c: {state: SUCCESS, outcome: 'true'}

- name: 'compare: 9 LESS_THAN 10'
  job:
    tasks:
    - task_key: c
      condition_task: {op: LESS_THAN, left: '9', right: '10'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      c: {state: SUCCESS, outcome: 'true'}

- name: 'operand-types: a boolean is lower-case text'
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: EQUAL_TO, left: '{{tasks.a.values.ok}}', right: 'True'}
  scenario:
    tasks:
      a:
        values: {ok: true}
  expect:
    result: SUCCESS
    tasks:
      a: SUCCESS
      c: {state: SUCCESS, outcome: 'false'}

- name: 'operand-types: a list fails the task'
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: EQUAL_TO, left: '{{tasks.a.values.rows}}', right: '1'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
  scenario:
    tasks:
      a:
        values:
          rows: [1]
  expect:
    result: FAILED
    tasks: {a: SUCCESS, c: FAILED, 'yes': UPSTREAM_FAILED}

- name: bad-operand (assumed)
  job:
    tasks:
    - task_key: c
      condition_task: {op: GREATER_THAN, left: many, right: '1'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: 'no'
      depends_on:
      - {task_key: c, outcome: 'false'}
  scenario: {}
  expect:
    result: FAILED
    tasks: {c: FAILED, 'yes': UPSTREAM_FAILED, 'no': UPSTREAM_FAILED}

- name: a job parameter as operand
  job:
    tasks:
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '{{job.parameters.mode}}', right: full}
    parameters:
    - {name: mode, default: full}
  scenario:
    parameters: {mode: delta}
  expect:
    result: SUCCESS
    tasks:
      c: {state: SUCCESS, outcome: 'false'}

- name: 'references: result_state is lower case'
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: a}
      run_if: ALL_DONE
      condition_task: {op: EQUAL_TO, left: '{{tasks.a.result_state}}', right: failed}
    - task_key: h
      depends_on:
      - {task_key: c, outcome: 'true'}
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {a: FAILED, c: SUCCESS, h: SUCCESS}

- name: 'references: an unknown namespace stays text'
  job:
    tasks:
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '{{jobb.name}}', right: '{{jobb.name}}'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      c: {state: SUCCESS, outcome: 'true'}

- name: 'untaken: All done below it is Excluded'
  job:
    tasks:
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '0', right: '1'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: cleanup
      depends_on:
      - {task_key: 'yes'}
      run_if: ALL_DONE
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {c: SUCCESS, 'yes': EXCLUDED, cleanup: EXCLUDED}

- name: 'untaken: a join on the false edge, true taken'
  job:
    tasks:
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '1', right: '1'}
    - task_key: t
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: j
      depends_on:
      - {task_key: c, outcome: 'false'}
      - {task_key: t}
      run_if: AT_LEAST_ONE_SUCCESS
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {c: SUCCESS, t: SUCCESS, j: SUCCESS}

- name: 'untaken: a join on the false edge, false taken'
  job:
    tasks:
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '0', right: '1'}
    - task_key: t
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: j
      depends_on:
      - {task_key: c, outcome: 'false'}
      - {task_key: t}
      run_if: AT_LEAST_ONE_SUCCESS
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {c: SUCCESS, t: EXCLUDED, j: SUCCESS}

- name: untaken-default (assumed)
  job:
    tasks:
    - {task_key: a}
    - task_key: c
      condition_task: {op: EQUAL_TO, left: '0', right: '1'}
    - task_key: j
      depends_on:
      - {task_key: a}
      - {task_key: c, outcome: 'true'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {a: SUCCESS, c: SUCCESS, j: EXCLUDED}

- name: 'disabled-supplier: If/else fails'
  job:
    tasks:
    - {task_key: a, disabled: true}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: GREATER_THAN, left: '{{tasks.a.values.rows}}', right: '0'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
    - task_key: 'no'
      depends_on:
      - {task_key: c, outcome: 'false'}
  scenario: {}
  expect:
    result: FAILED
    tasks: {a: DISABLED, c: FAILED, 'yes': UPSTREAM_FAILED, 'no': UPSTREAM_FAILED}

- name: 'disabled-supplier: For each fails'
  job:
    tasks:
    - {task_key: a, disabled: true}
    - task_key: l
      depends_on:
      - {task_key: a}
      for_each_task:
        inputs: '{{tasks.a.values.tables}}'
        task: {task_key: each}
  scenario: {}
  expect:
    result: FAILED
    tasks: {a: DISABLED, l: FAILED}

- name: 'disabled-supplier: constant operands are only disabled'
  job:
    tasks:
    - {task_key: root}
    - {task_key: a, disabled: true}
    - task_key: c
      depends_on:
      - {task_key: a}
      condition_task: {op: EQUAL_TO, left: '1', right: '1'}
    - task_key: 'yes'
      depends_on:
      - {task_key: c, outcome: 'true'}
  scenario: {}
  expect:
    result: SUCCESS
    tasks: {root: SUCCESS, a: DISABLED, c: DISABLED, 'yes': DISABLED}

- name: 'loop-concurrency: serial by default'
  job:
    tasks:
    - task_key: l
      for_each_task:
        inputs: '[1, 2, 3]'
        task: {task_key: each}
  scenario: {}
  expect:
    result: SUCCESS
    duration: 180
    tasks: {l: SUCCESS}

- name: 'loop-concurrency: two at a time'
  job:
    tasks:
    - task_key: l
      for_each_task:
        inputs: '[1, 2, 3, 4, 5]'
        task: {task_key: each}
        concurrency: 2
  scenario: {}
  expect:
    result: SUCCESS
    duration: 180
    tasks: {l: SUCCESS}

- name: 'loop-pipeline: 20 inputs at concurrency 10'
  job:
    tasks:
    - task_key: l
      for_each_task:
        inputs: '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]'
        task:
          task_key: each
          pipeline_task: {pipeline_id: p}
        concurrency: 10
  scenario: {}
  expect:
    result: SUCCESS
    duration: 1200
    tasks: {l: SUCCESS}

- name: 'loop: inputs from a task value'
  job:
    tasks:
    - {task_key: a}
    - task_key: l
      depends_on:
      - {task_key: a}
      for_each_task:
        inputs: '{{tasks.a.values.tables}}'
        task: {task_key: each}
  scenario:
    tasks:
      a:
        values:
          tables: [x, y]
  expect:
    result: SUCCESS
    duration: 180
    tasks: {a: SUCCESS, l: SUCCESS}

- name: loop-empty
  job:
    tasks:
    - task_key: l
      for_each_task:
        inputs: '[]'
        task: {task_key: each}
    - task_key: b
      depends_on:
      - {task_key: l}
  scenario: {}
  expect:
    result: SUCCESS
    duration: 60
    tasks: {l: SUCCESS, b: SUCCESS}

- name: 'loop-failure: the other iterations go on'
  job:
    tasks:
    - task_key: l
      for_each_task:
        inputs: '[1, 2, 3]'
        task: {task_key: each}
    - task_key: b
      depends_on:
      - {task_key: l}
  scenario:
    tasks:
      l:
        iterations:
          '0':
            attempts: [fail]
  expect:
    result: FAILED
    duration: 180
    tasks: {l: FAILED, b: UPSTREAM_FAILED}

- name: 'loop-failure: an iteration is retried'
  job:
    tasks:
    - task_key: l
      for_each_task:
        inputs: '[1, 2]'
        task: {task_key: each, max_retries: 1}
  scenario:
    tasks:
      l:
        iterations:
          '0':
            attempts: [fail, succeed]
  expect:
    result: SUCCESS
    duration: 180
    tasks: {l: SUCCESS}

- name: a Run Job whose job is not at hand is a plain task
  job:
    tasks:
    - task_key: r
      run_job_task: {job_id: 123}
    - task_key: b
      depends_on:
      - {task_key: r}
  scenario:
    tasks:
      r:
        attempts: [fail]
  expect:
    result: FAILED
    tasks: {r: FAILED, b: UPSTREAM_FAILED}

- name: 'retries: none by default'
  job:
    tasks:
    - {task_key: a}
  scenario:
    tasks:
      a:
        attempts: [fail, succeed]
  expect:
    result: FAILED
    tasks:
      a: {state: FAILED, attempts: 1}

- name: 'retries: a recovered task wakes no handler'
  job:
    tasks:
    - {task_key: a, max_retries: 3}
    - task_key: h
      depends_on:
      - {task_key: a}
      run_if: AT_LEAST_ONE_FAILED
  scenario:
    tasks:
      a:
        attempts: [fail, fail, succeed]
  expect:
    result: SUCCESS
    tasks:
      a: {state: SUCCESS, attempts: 3, end: 180}
      h: EXCLUDED

- name: 'retries: a cancel is not retried'
  job:
    tasks:
    - {task_key: a, max_retries: 3}
    - {task_key: b}
  scenario:
    tasks:
      a:
        attempts: [cancel]
  expect:
    result: FAILED
    tasks:
      a: {state: CANCELED, attempts: 1}
      b: SUCCESS

- name: 'retry-interval: from the start of the failed attempt'
  job:
    tasks:
    - {task_key: a, max_retries: 1, min_retry_interval_millis: 100000}
  scenario:
    tasks:
      a:
        attempts: [fail]
  expect:
    result: FAILED
    duration: 160
    tasks: {a: FAILED}

- name: 'task-timeout: not retried by default'
  job:
    tasks:
    - {task_key: a, timeout_seconds: 600, max_retries: 3}
    - task_key: b
      depends_on:
      - {task_key: a}
  scenario:
    tasks:
      a:
        attempts: [hang]
  expect:
    result: FAILED
    duration: 600
    tasks: {a: TIMEDOUT, b: UPSTREAM_FAILED}

- name: 'task-timeout: it applies to each attempt'
  job:
    tasks:
    - {task_key: a, timeout_seconds: 600, max_retries: 3, retry_on_timeout: true}
    - task_key: b
      depends_on:
      - {task_key: a}
  scenario:
    tasks:
      a:
        attempts: [hang]
  expect:
    result: FAILED
    duration: 2400
    tasks: {a: TIMEDOUT, b: UPSTREAM_FAILED}

- name: job-timeout
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
    timeout_seconds: 90
  scenario: {}
  expect:
    result: TIMEDOUT
    duration: 90
    tasks: {a: SUCCESS, b: CANCELED, c: UPSTREAM_CANCELED}

- name: 'repair: only the unsuccessful tasks and those below'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
    - task_key: c
      depends_on:
      - {task_key: b}
    - task_key: side
      depends_on:
      - {task_key: a}
  scenario:
    repairs:
    - {}
    tasks:
      b:
        attempts: [fail]
  expect:
    result: SUCCESS
    duration: 240
    tasks:
      a: {state: SUCCESS, attempts: 1}
      b: {state: SUCCESS, attempts: 2}
      c: SUCCESS
      side: {state: SUCCESS, attempts: 1}

- name: 'repair: a second one'
  job:
    tasks:
    - {task_key: a}
    - task_key: b
      depends_on:
      - {task_key: a}
  scenario:
    repairs:
    - tasks:
        b:
          attempts: [fail]
    - {}
    tasks:
      b:
        attempts: [fail]
  expect:
    result: SUCCESS
    tasks:
      a: SUCCESS
      b: {state: SUCCESS, attempts: 3}

- name: repair-run-if (assumed)
  job:
    tasks:
    - {task_key: a}
    - task_key: h
      depends_on:
      - {task_key: a}
      run_if: AT_LEAST_ONE_FAILED
    - task_key: cleanup
      depends_on:
      - {task_key: a}
      run_if: ALL_DONE
  scenario:
    repairs:
    - {}
    tasks:
      a:
        attempts: [fail]
  expect:
    result: SUCCESS
    tasks:
      a: SUCCESS
      h: EXCLUDED
      cleanup: {state: SUCCESS, attempts: 2}
