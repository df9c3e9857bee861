# Expected values are model-labelled from the rules.
- name: The carrier API fails twice
  job: ../11_shipment_tracking.yml
  scenario:
    tasks:
      call_carrier_api: {duration: 30, attempts: [fail, fail, succeed]}
  expect:
    result: SUCCESS
    duration: 390
    tasks:
      call_carrier_api: {state: SUCCESS, attempts: 3, end: 270}
      report_outage: EXCLUDED

- name: The API hangs on every attempt
  job: ../11_shipment_tracking.yml
  scenario:
    tasks:
      call_carrier_api: {attempts: [hang]}
  expect:
    result: FAILED
    duration: 780
    tasks:
      call_carrier_api: {state: TIMEDOUT, attempts: 4, end: 720}
      match_shipments: UPSTREAM_FAILED
      report_outage: SUCCESS

- name: A timeout that is not retried
  job: ../11_shipment_tracking.yml
  scenario:
    tasks:
      read_depot_scans: {attempts: [hang, succeed]}
  expect:
    result: FAILED
    duration: 300
    tasks:
      read_depot_scans: {state: TIMEDOUT, attempts: 1}

- name: A slow match only warns
  job: ../11_shipment_tracking.yml
  scenario:
    tasks:
      match_shipments: {duration: 420}
  expect:
    result: SUCCESS
    duration: 540
    tasks: {match_shipments: SUCCESS}

- name: The whole job times out
  job: ../11_shipment_tracking.yml
  scenario:
    tasks:
      match_shipments: {attempts: [hang]}
  expect:
    result: TIMEDOUT
    duration: 900
    tasks: {match_shipments: CANCELED, update_estimates: UPSTREAM_CANCELED}
