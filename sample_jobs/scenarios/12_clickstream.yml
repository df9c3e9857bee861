# Expected values are model-labelled from the rules.
- name: The job parameter wins
  job: ../12_clickstream.yml
  scenario:
    tasks:
      load_clicks: {values: {rows: 48210}}
  expect:
    result: SUCCESS
    tasks:
      load_clicks: {parameters: {catalog: prod, mode: incremental}}
      rebuild_history: EXCLUDED
      record_run: {parameters: {rows: "48210", sessions_state: success}}

- name: Ask for a full rebuild in staging
  job: ../12_clickstream.yml
  scenario:
    parameters: {mode: full, catalog: staging}
  expect:
    result: SUCCESS
    tasks:
      is_full_rebuild: {outcome: "true"}
      rebuild_history: {state: SUCCESS, parameters: {catalog: staging}}
      build_sessions: {parameters: {"[1]": staging}}

- name: A reference reports a failure
  job: ../12_clickstream.yml
  scenario:
    tasks:
      build_sessions: {attempts: [fail]}
  expect:
    result: SUCCESS_WITH_FAILURES
    tasks:
      record_run: {state: SUCCESS, parameters: {sessions_state: failed}}
