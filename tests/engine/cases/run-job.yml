# Expected values are model-labelled from the rules of Databricks Lakeflow Jobs.
- name: "the task lasts as long as the other run"
  job: jobs/calling.yml
  job_name: plain
  scenario: {}
  expect: {result: SUCCESS, tasks: {call: {end: 120, grade: assumed}, after: {start: 120}}}

- name: "a failure inside fails the task"
  job: jobs/calling.yml
  job_name: plain
  scenario: {tasks: {call: {tasks: {first: {attempts: [fail]}}}}}
  expect: {duration: 60, tasks: {call: FAILED, after: UPSTREAM_FAILED}}

- name: "Succeeded with failures will do"
  job: jobs/calling.yml
  job_name: masked
  scenario: {tasks: {call: {tasks: {work: {attempts: [fail]}}}}}
  expect: {result: SUCCESS}

- name: "a Skipped run fails the task"
  job: jobs/calling.yml
  job_name: plain
  scenario: {tasks: {call: {disable: [first]}}}
  expect: {duration: 0, tasks: {call: FAILED}}

- name: "the other job's timeout fails the task"
  job: jobs/calling.yml
  job_name: slow_child
  scenario: {}
  expect: {duration: 30, tasks: {call: FAILED}}

- name: "canceling the other run fails the task"
  job: jobs/calling.yml
  job_name: plain
  scenario: {interventions: [{after_step: 3, inside: [call]}]}
  expect: {tasks: {call: {state: FAILED, tasks: {first: CANCELED}}}}

- name: "the task's timeout stops the other run"
  job: jobs/calling.yml
  job_name: impatient
  scenario: {}
  expect: {duration: 90, tasks: {call: {state: TIMEDOUT, tasks: {first: SUCCESS, second: CANCELED}}}}

- name: "three Run Job tasks deep"
  job: jobs/calling.yml
  job_name: three_deep
  scenario: {}
  expect: {result: SUCCESS, duration: 180}

- name: "a value is handed down"
  job: jobs/calling.yml
  job_name: passing
  scenario: {tasks: {source: {values: {mode: 2}}}}
  expect: {tasks: {call: {tasks: {check: {outcome: "false"}}}}}

- name: "an unknown value is still a choice one job down"
  job: jobs/calling.yml
  job_name: passing
  scenario: {}
  expect: {result: SUCCESS, tasks: {call: {tasks: {check: {outcome: "true"}, work: SUCCESS}}}}

- name: "placeholders are handed down without harm"
  job: jobs/calling.yml
  job_name: looping
  scenario: {}
  expect: {result: SUCCESS, duration: 180}

- name: "a cancel inside strikes one attempt only"
  job: jobs/calling.yml
  job_name: persistent
  scenario: {tasks: {call: {tasks: {first: {cancel_at: 10}}}}}
  expect: {result: SUCCESS, duration: 130, tasks: {call: {attempts: 2}}}

- name: "failures by hand do not make retries endless"
  job: jobs/calling.yml
  job_name: persistent
  scenario:
    interventions:
      - {after_step: 0, at: 10, inside: [call], task: first, do: fail}
      - {after_step: 0, at: 20, inside: [call], task: first, do: fail}
      - {after_step: 0, at: 30, inside: [call], task: first, do: fail}
  expect: {result: SUCCESS, duration: 150, tasks: {call: {attempts: 4}}}

- name: "a job that reads the execution count can recover"
  job: jobs/calling.yml
  job_name: counting
  scenario: {tasks: {call: {tasks: {refuse: {attempts: [fail]}}}}}
  expect: {result: SUCCESS, duration: 240, tasks: {call: {attempts: 4}}}

- name: "a job that always fails is retried for ever"
  job: jobs/calling.yml
  job_name: persistent
  scenario: {tasks: {call: {tasks: {second: {attempts: [fail]}}}}}
  expect: {result: RUNNING, duration: null}

- name: "a repair runs the whole other job again"
  job: jobs/calling.yml
  job_name: plain
  scenario: {tasks: {call: {tasks: {second: {attempts: [fail]}}}}, repairs: [{}]}
  expect: {result: SUCCESS, duration: 300, tasks: {call: {tasks: {first: {attempts: 2}}}}}
