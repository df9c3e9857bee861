# Expected values are model-labelled from the rules.
- name: Three at a time, then one at a time
  job: ../09_regional_sales.yml
  scenario:
    tasks:
      list_regions: {values: {regions: [north, south, east, west, central]}}
  expect:
    result: SUCCESS
    duration: 420
    tasks:
      each_region: {start: 60, end: 180}
      each_brand: {start: 180, end: 360}

- name: One region fails
  job: ../09_regional_sales.yml
  scenario:
    tasks:
      list_regions: {values: {regions: [north, south, east, west, central]}}
      each_region: {iterations: {1: {attempts: [fail]}}}
  expect:
    result: FAILED
    duration: 180
    tasks:
      each_region: {state: FAILED, end: 180}
      each_brand: UPSTREAM_FAILED

- name: One region recovers on its retry
  job: ../09_regional_sales.yml
  scenario:
    tasks:
      list_regions: {values: {regions: [north, south, east]}}
      each_region: {iterations: {1: {attempts: [fail, succeed]}}}
  expect:
    result: SUCCESS
    duration: 420
    tasks:
      each_region: {state: SUCCESS, end: 180}

- name: No regions at all
  job: ../09_regional_sales.yml
  scenario:
    tasks:
      list_regions: {values: {regions: []}}
  expect:
    result: SUCCESS
    duration: 300
    tasks:
      each_region: {state: SUCCESS, end: 60}
      each_brand: {state: SUCCESS, start: 60}
