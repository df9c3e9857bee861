# Expected values are model-labelled from the rules.
- name: Invoices fail, yet the run succeeds
  job: ../03_invoice_export.yml
  scenario:
    tasks:
      build_invoices: {attempts: [fail]}
  expect:
    result: SUCCESS_WITH_FAILURES
    duration: 180
    tasks: {build_invoices: FAILED, upload_invoices: UPSTREAM_FAILED, drop_staging: SUCCESS}

- name: Only the cleanup fails
  job: ../03_invoice_export.yml
  scenario:
    tasks:
      drop_staging: {attempts: [fail]}
  expect:
    result: FAILED
    duration: 240
    tasks: {upload_invoices: SUCCESS, drop_staging: FAILED}

- name: Without the cleanup, the failure shows
  job: ../03_invoice_export.yml
  scenario:
    disable: [drop_staging]
    tasks:
      build_invoices: {attempts: [fail]}
  expect:
    result: FAILED
    tasks: {upload_invoices: UPSTREAM_FAILED, drop_staging: DISABLED}
