# Expected values are model-labelled from the rules.
- name: Revenue and all that it needs
  job: ../07_retail_lakehouse.yml
  scenario:
    only: [+gold_revenue]
  expect:
    result: SUCCESS
    duration: 240
    tasks:
      ingest_orders: SUCCESS
      ingest_customers: {state: DISABLED, rule: deselected}
      gold_revenue: {state: SUCCESS, start: 180}
      finance_dashboard: DISABLED

- name: Stock and all that follows
  job: ../07_retail_lakehouse.yml
  scenario:
    only: [clean_stock+]
  expect:
    result: SUCCESS
    duration: 240
    tasks:
      ingest_stock: DISABLED
      clean_stock: {state: SUCCESS, start: 0}
      forecast_demand: {state: SUCCESS, start: 120}
      optimize_tables: {state: SUCCESS, start: 120}
      gold_revenue: DISABLED

- name: One dashboard alone
  job: ../07_retail_lakehouse.yml
  scenario:
    only: [finance_dashboard]
  expect:
    result: SUCCESS
    duration: 60
    tasks: {gold_revenue: DISABLED, finance_dashboard: {state: SUCCESS, start: 0}}

- name: The whole job, with a failed feed
  job: ../07_retail_lakehouse.yml
  scenario:
    tasks:
      ingest_orders: {duration: 150}
      ingest_payments: {duration: 40, attempts: [fail]}
  expect:
    result: FAILED
    duration: 390
    tasks:
      match_payments: {state: UPSTREAM_FAILED, end: 210}
      finance_dashboard: UPSTREAM_FAILED
      export_segments: SUCCESS
      send_reorders: {state: SUCCESS, start: 330}
      optimize_tables: {state: SUCCESS, start: 270}
