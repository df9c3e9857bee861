# Expected values are model-labelled from the rules of Databricks Lakeflow Jobs.
# Each notification is [time, task or null for the job, event].
- name: "start and success"
  job:
    email_notifications: {on_start: [team@example.com], on_success: [team@example.com], on_failure: [team@example.com]}
    tasks:
      - {task_key: a}
  scenario: {}
  expect: {notifications: [[0, null, on_start], [60, null, on_success]]}

- name: "failure"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    tasks:
      - {task_key: a}
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect: {notifications: [[60, null, on_failure]]}

- name: "Succeeded with failures fires success"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    tasks:
      - {task_key: a}
      - {task_key: b, depends_on: [{task_key: a}], run_if: ALL_DONE}
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect: {notifications: [[120, null, on_success]]}

- name: "a timed-out run fires failure"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    timeout_seconds: 10
    tasks:
      - {task_key: a}
  scenario: {}
  expect: {notifications: [[10, null, on_failure]]}

- name: "a canceled run fires failure"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    tasks:
      - {task_key: a}
  scenario: {cancel_run_at: 5}
  expect: {notifications: [[5, null, on_failure]]}

- name: "a skipped run fires failure"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    tasks:
      - {task_key: a}
  scenario: {disable: [a]}
  expect: {notifications: [[0, null, on_failure]]}

- name: "canceled runs can be muted"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    notification_settings: {no_alert_for_canceled_runs: true}
    tasks:
      - {task_key: a}
  scenario: {cancel_run_at: 5}
  expect: {notifications: []}

- name: "skipped runs can be muted"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    notification_settings: {no_alert_for_skipped_runs: true}
    tasks:
      - {task_key: a}
  scenario: {disable: [a]}
  expect: {notifications: []}

- name: "the job is silent while a task is retried"
  job:
    email_notifications: {on_success: [team@example.com], on_failure: [team@example.com]}
    tasks:
      - {task_key: a, max_retries: 1}
  scenario: {tasks: {a: {attempts: [fail, succeed]}}}
  expect: {notifications: [[120, null, on_success]]}

- name: "a task announces each attempt"
  job:
    tasks:
      - {task_key: a, max_retries: 1, email_notifications: {on_start: [team@example.com], on_failure: [team@example.com]}}
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect: {notifications: [[0, a, on_start], [60, a, on_failure], [60, a, on_start], [120, a, on_failure]]}

- name: "or only its last"
  job:
    tasks:
      - {task_key: a, max_retries: 1, notification_settings: {alert_on_last_attempt: true}, email_notifications: {on_failure: [team@example.com]}}
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect: {notifications: [[120, a, on_failure]]}

- name: "a task that never started is silent"
  job:
    tasks:
      - {task_key: a}
      - {task_key: b, depends_on: [{task_key: a}], email_notifications: {on_start: [team@example.com], on_failure: [team@example.com]}}
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect: {notifications: []}

- name: "an If/else has no notifications"
  job:
    tasks:
      - {task_key: a, condition_task: {op: EQUAL_TO, left: "1", right: "1"}, email_notifications: {on_success: [team@example.com]}}
  scenario: {}
  expect: {notifications: []}

- name: "duration warnings stop nothing"
  job:
    health: {rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: 40}]}
    email_notifications: {on_duration_warning_threshold_exceeded: [team@example.com], on_success: [team@example.com]}
    tasks:
      - {task_key: a, health: {rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: 20}]}, email_notifications: {on_duration_warning_threshold_exceeded: [team@example.com]}}
  scenario: {}
  expect: {notifications: [[20, a, on_duration_warning_threshold_exceeded], [40, null, on_duration_warning_threshold_exceeded], [60, null, on_success]]}

- name: "a run that ends at its threshold is not slow"
  job:
    health: {rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: 60}]}
    email_notifications: {on_duration_warning_threshold_exceeded: [team@example.com]}
    tasks:
      - {task_key: a}
  scenario: {}
  expect: {notifications: []}
