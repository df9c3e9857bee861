# Expected values are model-labelled from the rules.
- name: One feed fails
  job: ../02_exchange_rates.yml
  scenario:
    tasks:
      fetch_bank_rates: {duration: 20, attempts: [fail]}
  expect:
    result: FAILED
    duration: 120
    tasks:
      compare_feeds: UPSTREAM_FAILED
      publish_rates: SUCCESS
      mark_feeds_healthy: UPSTREAM_FAILED
      log_fetch_times: SUCCESS
      open_ticket: {state: SUCCESS, start: 60}
      reuse_last_rates: EXCLUDED

- name: Both feeds fail
  job: ../02_exchange_rates.yml
  scenario:
    tasks:
      fetch_bank_rates: {attempts: [fail]}
      fetch_broker_rates: {attempts: [fail]}
  expect:
    result: FAILED
    tasks:
      compare_feeds: UPSTREAM_FAILED
      publish_rates: UPSTREAM_FAILED
      mark_feeds_healthy: UPSTREAM_FAILED
      log_fetch_times: SUCCESS
      open_ticket: SUCCESS
      reuse_last_rates: SUCCESS

- name: Both feeds succeed
  job: ../02_exchange_rates.yml
  scenario: {}
  expect:
    result: SUCCESS
    tasks:
      compare_feeds: SUCCESS
      publish_rates: SUCCESS
      mark_feeds_healthy: SUCCESS
      log_fetch_times: SUCCESS
      open_ticket: EXCLUDED
      reuse_last_rates: EXCLUDED

- name: One feed is disabled
  job: ../02_exchange_rates.yml
  scenario:
    disable: [fetch_broker_rates]
  expect:
    result: SUCCESS
    tasks:
      compare_feeds: DISABLED
      publish_rates: SUCCESS
      mark_feeds_healthy: SUCCESS
      log_fetch_times: SUCCESS
      open_ticket: EXCLUDED
      reuse_last_rates: DISABLED
