# Expected values are model-labelled from the rules.
- name: Clean data skips the All done task
  job: ../04_sensor_quarantine.yml
  scenario: {}
  expect:
    result: SUCCESS
    duration: 240
    tasks:
      quarantine_batch: EXCLUDED
      notify_vendor: EXCLUDED
      release_lock: {state: EXCLUDED, rule: all-excluded}
      close_batch: {state: SUCCESS, start: 180}

- name: Validation fails
  job: ../04_sensor_quarantine.yml
  scenario:
    tasks:
      validate_readings: {attempts: [fail]}
  expect:
    result: FAILED
    duration: 300
    tasks:
      merge_readings: UPSTREAM_FAILED
      quarantine_batch: SUCCESS
      release_lock: SUCCESS
      close_batch: UPSTREAM_FAILED

- name: The quarantine fails too
  job: ../04_sensor_quarantine.yml
  scenario:
    tasks:
      validate_readings: {attempts: [fail]}
      quarantine_batch: {attempts: [fail]}
  expect:
    result: FAILED
    duration: 240
    tasks: {notify_vendor: UPSTREAM_FAILED, release_lock: SUCCESS}
