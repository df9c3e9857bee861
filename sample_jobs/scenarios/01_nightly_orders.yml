# Expected values are model-labelled from the rules.
- name: Customer load fails
  job: ../01_nightly_orders.yml
  scenario:
    tasks:
      load_customers: {duration: 40, attempts: [fail]}
  expect:
    result: FAILED
    duration: 120
    tasks:
      load_orders: SUCCESS
      load_customers: {state: FAILED, end: 40}
      reconcile: {state: UPSTREAM_FAILED, end: 60}
      refresh_dashboard: UPSTREAM_FAILED
      page_on_call: {state: SUCCESS, start: 60}
      cleanup: {state: SUCCESS, start: 60}

- name: Everything succeeds
  job: ../01_nightly_orders.yml
  scenario: {}
  expect:
    result: SUCCESS
    duration: 180
    tasks: {load_orders: {start: 0}, load_customers: {start: 0}, page_on_call: EXCLUDED, cleanup: SUCCESS}

- name: Slow orders hold up the join
  job: ../01_nightly_orders.yml
  scenario:
    tasks:
      load_orders: {duration: 240}
  expect:
    result: SUCCESS
    duration: 360
    tasks: {load_customers: {end: 60}, reconcile: {start: 240}}

- name: Dashboard fails and nobody is paged
  job: ../01_nightly_orders.yml
  scenario:
    tasks:
      refresh_dashboard: {attempts: [fail]}
  expect:
    result: FAILED
    tasks: {refresh_dashboard: FAILED, page_on_call: EXCLUDED, cleanup: SUCCESS}
