# Expected values are model-labelled from the rules.
- name: Cancel one task
  job: ../05_churn_training.yml
  scenario:
    tasks:
      train_model: {duration: 300, cancel_at: 100}
  expect:
    result: FAILED
    duration: 180
    tasks:
      train_model: {state: CANCELED, end: 100}
      register_model: UPSTREAM_CANCELED
      release_gpus: {state: SUCCESS, start: 100}
      profile_features: SUCCESS
      refresh_drift_board: SUCCESS

- name: Cancel the whole run
  job: ../05_churn_training.yml
  scenario:
    cancel_run_at: 100
  expect:
    result: CANCELED
    duration: 100
    tasks:
      build_features: SUCCESS
      train_model: CANCELED
      profile_features: CANCELED
      release_gpus: {state: UPSTREAM_CANCELED, grade: assumed}

- name: Cancel the run, read the other way
  job: ../05_churn_training.yml
  scenario:
    cancel_run_at: 100
    other_readings: [cancel-run-waiting]
  expect:
    result: CANCELED
    duration: 160
    tasks: {train_model: CANCELED, register_model: UPSTREAM_CANCELED, release_gpus: SUCCESS}
