# Expected values are model-labelled from the rules.
- name: The old CRM stays off
  job: ../06_crm_migration.yml
  scenario: {}
  expect:
    result: SUCCESS
    duration: 180
    tasks:
      load_old_crm: DISABLED
      convert_old_ids: {state: DISABLED, rule: downstream-disabled}
      compare_systems: DISABLED
      merge_contacts: {state: SUCCESS, start: 60}
      refresh_sales_board: SUCCESS
      purge_old_exports: {state: SUCCESS, start: 0}

- name: The new CRM load fails
  job: ../06_crm_migration.yml
  scenario:
    tasks:
      load_new_crm: {attempts: [fail]}
  expect:
    result: FAILED
    tasks: {compare_systems: DISABLED, merge_contacts: UPSTREAM_FAILED, purge_old_exports: SUCCESS}

- name: Disable both loads
  job: ../06_crm_migration.yml
  scenario:
    disable: [load_new_crm]
  expect:
    result: SUCCESS
    duration: 60
    tasks: {merge_contacts: DISABLED, refresh_sales_board: DISABLED, purge_old_exports: SUCCESS}

- name: Run the disabled load by name
  job: ../06_crm_migration.yml
  scenario:
    only: [load_old_crm, convert_old_ids]
  expect:
    result: SUCCESS
    duration: 120
    tasks: {load_old_crm: SUCCESS, convert_old_ids: SUCCESS, load_new_crm: DISABLED}
