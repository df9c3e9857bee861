# Expected values are model-labelled from the rules.
- name: One stream fails
  job: ../15_card_fraud.yml
  scenario:
    tasks:
      score_payments: {attempts: [fail]}
  expect:
    result: FAILED
    tasks:
      score_payments: FAILED
      watch_logins: SUCCESS

- name: Both catch up
  job: ../15_card_fraud.yml
  scenario:
    tasks:
      score_payments: {duration: 240}
  expect:
    result: SUCCESS
