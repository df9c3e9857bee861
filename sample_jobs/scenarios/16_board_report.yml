# Expected values are model-labelled from the rules.
- name: The report goes out
  job: ../16_board_report.yml
  scenario:
    tasks:
      gather_figures: {duration: 180}
  expect:
    result: SUCCESS

- name: The charts fail
  job: ../16_board_report.yml
  scenario:
    tasks:
      draw_charts: {attempts: [fail]}
  expect:
    result: FAILED
    tasks:
      send_report: UPSTREAM_FAILED
