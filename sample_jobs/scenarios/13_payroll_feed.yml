# Expected values are model-labelled from the rules.
- name: A failure sends the success e-mail
  job: ../13_payroll_feed.yml
  scenario:
    tasks:
      calculate_pay: {attempts: [fail]}
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks: {calculate_pay: FAILED, send_to_bank: UPSTREAM_FAILED, archive_inputs: SUCCESS}

- name: An alert for every failed attempt
  job: ../13_payroll_feed.yml
  scenario:
    tasks:
      fetch_timesheets: {attempts: [fail, fail, succeed]}
  expect:
    result: SUCCESS
    duration: 360
    tasks: {fetch_timesheets: {state: SUCCESS, attempts: 3}}

- name: An alert for the last attempt only
  job: ../13_payroll_feed.yml
  scenario:
    tasks:
      send_to_bank: {attempts: [fail]}
  expect:
    result: SUCCESS_WITH_FAILURES
    duration: 360
    tasks: {send_to_bank: {state: FAILED, attempts: 3}}

- name: A canceled run counts as a failure
  job: ../13_payroll_feed.yml
  scenario:
    cancel_run_at: 90
  expect:
    result: CANCELED
    tasks: {calculate_pay: CANCELED, send_to_bank: UPSTREAM_CANCELED}
