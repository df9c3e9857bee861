# Expected values are model-labelled from the rules of Databricks Lakeflow Jobs.
- name: no parents
  job: jobs/six_conditions.yml
  job_name: no_parents
  scenario: {}
  expect:
    tasks:
      all_success: SUCCESS
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: both succeeded
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {}
  expect:
    tasks:
      all_success: SUCCESS
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: one failed
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: SUCCESS
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: EXCLUDED

- name: both failed
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {attempts: [fail]}, b: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: UPSTREAM_FAILED
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: one canceled
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {attempts: [cancel]}}}
  expect:
    tasks:
      all_success: UPSTREAM_CANCELED
      one_success: SUCCESS
      none_failed: UPSTREAM_CANCELED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: EXCLUDED

- name: both canceled
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {attempts: [cancel]}, b: {attempts: [cancel]}}}
  expect:
    tasks:
      all_success: UPSTREAM_CANCELED
      one_success: UPSTREAM_CANCELED
      none_failed: UPSTREAM_CANCELED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: failed and canceled
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {attempts: [fail]}, b: {attempts: [cancel]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: UPSTREAM_FAILED
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: one timed out
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {b: {attempts: [hang]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: SUCCESS
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: EXCLUDED

- name: canceled and timed out
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {attempts: [cancel]}, b: {attempts: [hang]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: UPSTREAM_FAILED
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: disabled and succeeded
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {disable: [a]}
  expect:
    tasks:
      all_success: DISABLED
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: DISABLED

- name: disabled and failed
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {disable: [a], tasks: {b: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: DISABLED
      one_success: UPSTREAM_FAILED
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: DISABLED

- name: both disabled
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {disable: [a, b]}
  expect:
    tasks:
      all_success: DISABLED
      one_success: DISABLED
      none_failed: DISABLED
      all_done: SUCCESS
      one_failed: DISABLED
      all_failed: DISABLED

- name: both left out
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {only: [all_success, one_success, none_failed, all_done, one_failed, all_failed]}
  expect:
    tasks:
      all_success: SUCCESS
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: left out and succeeded
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {only: [b+]}
  expect:
    tasks:
      all_success: SUCCESS
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: left out and failed
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {only: [b+], tasks: {b: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: UPSTREAM_FAILED
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: only Excluded
  job: jobs/six_conditions.yml
  job_name: excluded
  scenario: {}
  expect:
    tasks:
      all_success: EXCLUDED
      one_success: EXCLUDED
      none_failed: EXCLUDED
      all_done: EXCLUDED
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: Excluded and succeeded
  job: jobs/six_conditions.yml
  job_name: beside_excluded
  scenario: {}
  expect:
    tasks:
      all_success: SUCCESS
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: Excluded and failed
  job: jobs/six_conditions.yml
  job_name: beside_excluded
  scenario: {tasks: {b: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: SUCCESS
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: EXCLUDED

- name: Excluded and disabled
  job: jobs/six_conditions.yml
  job_name: beside_excluded
  scenario: {disable: [b]}
  expect:
    tasks:
      all_success: DISABLED
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: DISABLED

- name: Excluded and left out
  job: jobs/six_conditions.yml
  job_name: beside_excluded
  scenario: {only: [ok+]}
  expect:
    tasks:
      all_success: EXCLUDED
      one_success: EXCLUDED
      none_failed: EXCLUDED
      all_done: EXCLUDED
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: only untaken
  job: jobs/six_conditions.yml
  job_name: untaken
  scenario: {}
  expect:
    tasks:
      all_success: EXCLUDED
      one_success: EXCLUDED
      none_failed: EXCLUDED
      all_done: EXCLUDED
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: a failed If/else
  job: jobs/six_conditions.yml
  job_name: untaken
  scenario: {tasks: {a: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: UPSTREAM_FAILED
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: SUCCESS

- name: untaken and succeeded
  job: jobs/six_conditions.yml
  job_name: beside_untaken
  scenario: {}
  expect:
    tasks:
      all_success: EXCLUDED
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: EXCLUDED

- name: untaken and failed
  job: jobs/six_conditions.yml
  job_name: beside_untaken
  scenario: {tasks: {b: {attempts: [fail]}}}
  expect:
    tasks:
      all_success: UPSTREAM_FAILED
      one_success: SUCCESS
      none_failed: UPSTREAM_FAILED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: EXCLUDED

- name: untaken and disabled
  job: jobs/six_conditions.yml
  job_name: beside_untaken
  scenario: {disable: [b]}
  expect:
    tasks:
      all_success: DISABLED
      one_success: SUCCESS
      none_failed: SUCCESS
      all_done: SUCCESS
      one_failed: EXCLUDED
      all_failed: DISABLED

- name: untaken and canceled, read the other way
  job: jobs/six_conditions.yml
  job_name: beside_untaken
  scenario: {other_readings: [untaken-and-failed], tasks: {b: {attempts: [cancel]}}}
  expect:
    tasks:
      all_success: UPSTREAM_CANCELED
      one_success: UPSTREAM_CANCELED
      none_failed: UPSTREAM_CANCELED
      all_done: SUCCESS
      one_failed: SUCCESS
      all_failed: EXCLUDED

- name: every condition waits for the slower parent
  job: jobs/six_conditions.yml
  job_name: two_parents
  scenario: {tasks: {a: {duration: 10, attempts: [fail]}, b: {duration: 90}}}
  expect:
    tasks:
      all_success: {end: 90}
      one_success: {end: 150}
      none_failed: {end: 90}
      all_done: {end: 150}
      one_failed: {end: 150}
      all_failed: {end: 90}
