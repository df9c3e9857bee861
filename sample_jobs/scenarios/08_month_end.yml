# Expected values are model-labelled from the rules.
- name: Month 12.0 is not month 12
  job: ../08_month_end.yml
  scenario:
    tasks:
      inspect_ledger: {values: {open_entries: 0, month: 12.0}}
  expect:
    result: SUCCESS
    duration: 240
    tasks:
      has_open_entries: {outcome: "false"}
      post_open_entries: EXCLUDED
      is_december: {state: SUCCESS, outcome: "false"}
      close_year: EXCLUDED
      close_month: SUCCESS
      publish_accounts: SUCCESS

- name: Month 12 closes the year
  job: ../08_month_end.yml
  scenario:
    tasks:
      inspect_ledger: {values: {open_entries: 37, month: 12}}
  expect:
    result: SUCCESS
    duration: 300
    tasks:
      post_open_entries: SUCCESS
      is_december: {outcome: "true"}
      close_year: SUCCESS
      close_month: EXCLUDED

- name: A list where a number belongs
  job: ../08_month_end.yml
  scenario:
    tasks:
      inspect_ledger: {values: {open_entries: [4711, 4712], month: 11}}
  expect:
    result: FAILED
    duration: 60
    tasks:
      has_open_entries: {state: FAILED, rule: operand-types}
      post_open_entries: UPSTREAM_FAILED
      publish_accounts: UPSTREAM_FAILED
