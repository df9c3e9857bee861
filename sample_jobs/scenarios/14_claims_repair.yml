# Expected values are model-labelled from the rules.
- name: Fail, then repair
  job: ../14_claims_repair.yml
  scenario:
    tasks:
      append_claims: {attempts: [fail]}
    repairs:
      - {}
  expect:
    result: SUCCESS
    duration: 360
    tasks:
      extract_claims: {attempts: 1}
      merge_policies: {attempts: 1}
      append_claims: {state: SUCCESS, attempts: 2}
      score_fraud: {state: SUCCESS, start: 240}
      open_incident: {state: EXCLUDED, attempts: 1}

- name: It takes two repairs
  job: ../14_claims_repair.yml
  scenario:
    tasks:
      append_claims: {attempts: [fail]}
    repairs:
      - tasks:
          score_fraud: {attempts: [fail]}
      - {}
  expect:
    result: SUCCESS
    duration: 420
    tasks:
      append_claims: {attempts: 2}
      score_fraud: {state: SUCCESS, attempts: 2}
      refresh_claims_board: {state: SUCCESS, attempts: 1}

- name: Repair a canceled run
  job: ../14_claims_repair.yml
  scenario:
    cancel_run_at: 150
    repairs:
      - {}
  expect:
    result: SUCCESS
    duration: 270
    tasks:
      append_claims: {attempts: 1}
      score_fraud: {state: SUCCESS, attempts: 2}
